#include "toprope/host/reduce.h"

#include "tiling/rows.h"

namespace AscendC {

using toprope::AtLeastOneBlock;

void GetSumMaxMinTmpSize(uint32_t count, uint32_t type_size, bool reuse_source, uint32_t& max_value,
                         uint32_t& min_value) {
  GetMeanMaxMinTmpSize(count, type_size, type_size, reuse_source, max_value, min_value);
}
void GetMeanMaxMinTmpSize(uint32_t count, uint32_t type_size, uint32_t accumulator_size, bool,
                          uint32_t& max_value, uint32_t& min_value) {
  AtLeastOneBlock(toprope::SumScratch(count, type_size, accumulator_size)).Give(max_value, min_value);
}
// Enough for the widest accumulator: a row of half as float, and its partial sums.
void GetMeanTmpBufferFactorSize(uint32_t type_size, uint32_t& live_values, uint32_t& extra_bytes) {
  live_values = type_size == 2 ? 3 : 1;
  extra_bytes = 0;
}

void GetReduceXorSumMaxMinTmpSize(const TensorShape& shape, uint32_t, bool reuse_source, uint32_t& max_value,
                                  uint32_t& min_value) {
  AtLeastOneBlock(toprope::XorSumScratch(toprope::ElementsOf(shape), reuse_source))
      .Give(max_value, min_value);
}

#define TOPROPE_REDUCE_SIZES(name)                                                                          \
  void Get##name##MaxMinTmpSize(const TensorShape& shape, TensorDataType type, ReducePattern pattern, bool, \
                                bool reuse_source, uint32_t& max_value, uint32_t& min_value) {              \
    AtLeastOneBlock(toprope::ReduceScratch(toprope::RowShape::Of(shape), ge::GetSizeByDataType(type),       \
                                           pattern == ReducePattern::AR, reuse_source))                     \
        .Give(max_value, min_value);                                                                        \
  }
TOPROPE_REDUCE_SIZES(ReduceSum)
TOPROPE_REDUCE_SIZES(ReduceMean)
TOPROPE_REDUCE_SIZES(ReduceProd)
TOPROPE_REDUCE_SIZES(ReduceMax)
TOPROPE_REDUCE_SIZES(ReduceMin)
TOPROPE_REDUCE_SIZES(ReduceAny)
TOPROPE_REDUCE_SIZES(ReduceAll)

}  // namespace AscendC
