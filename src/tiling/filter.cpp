#include "toprope/host/filter.h"

#include "tiling/rows.h"

namespace AscendC {
namespace {

// One of the two sources is a scalar.
toprope::ScratchSize SelectScratch(const TensorShape& a, const TensorShape& b) {
  return toprope::ByteMaskScratch(std::max(toprope::ElementsOf(a), toprope::ElementsOf(b)));
}

}  // namespace

#define TOPROPE_SELECT_SIZES(name)                                                                         \
  uint32_t Get##name##MinTmpSize(const TensorShape& a, const TensorShape& b, uint32_t, const TensorShape&, \
                                 uint32_t, bool) {                                                         \
    return SelectScratch(a, b).least;                                                                      \
  }                                                                                                        \
  uint32_t Get##name##MaxTmpSize(const TensorShape& a, const TensorShape& b, uint32_t, const TensorShape&, \
                                 uint32_t, bool) {                                                         \
    return SelectScratch(a, b).most;                                                                       \
  }                                                                                                        \
  void Get##name##MaxMinTmpSize(const TensorShape& a, const TensorShape& b, uint32_t, const TensorShape&,  \
                                uint32_t, bool, uint32_t& max_value, uint32_t& min_value) {                \
    SelectScratch(a, b).Give(max_value, min_value);                                                        \
  }
TOPROPE_SELECT_SIZES(Select)
TOPROPE_SELECT_SIZES(SelectWithBytesMask)

uint32_t GetDropOutMinTmpSize(const TensorShape& shape, uint32_t, bool) {
  return toprope::ByteMaskScratch(toprope::ElementsOf(shape)).least;
}
uint32_t GetDropOutMaxTmpSize(const TensorShape& shape, uint32_t, bool) {
  return toprope::ByteMaskScratch(toprope::ElementsOf(shape)).most;
}
void GetDropOutMaxMinTmpSize(const TensorShape& shape, uint32_t, bool, uint32_t& max_value,
                             uint32_t& min_value) {
  toprope::ByteMaskScratch(toprope::ElementsOf(shape)).Give(max_value, min_value);
}

void GetArangeMaxMinTmpSize(uint32_t& max_value, uint32_t& min_value) { max_value = min_value = 0; }
void GetArithProgressionMaxMinTmpSize(uint32_t& max_value, uint32_t& min_value) {
  GetArangeMaxMinTmpSize(max_value, min_value);
}

}  // namespace AscendC
