// DataCopy and DataCopyPad.
#pragma once

#include "toprope/abi/copy.h"
#include "toprope/kernel/tensor.h"

namespace AscendC {

struct DataCopyParams {
  DataCopyParams() {}
  DataCopyParams(uint16_t count, uint16_t length, uint16_t source_gap, uint16_t destination_gap)
      : blockCount(count), blockLen(length), srcStride(source_gap), dstStride(destination_gap) {}
  uint16_t blockCount = 1;
  uint16_t blockLen = 0;
  union {
    uint16_t srcGap = 0;
    uint16_t srcStride;
  };
  union {
    uint16_t dstGap = 0;
    uint16_t dstStride;
  };
};

struct DataCopyExtParams {
  DataCopyExtParams() {}
  DataCopyExtParams(uint16_t count, uint32_t length, uint32_t source_gap, uint32_t destination_gap,
                    uint32_t reserved)
      : blockCount(count),
        blockLen(length),
        srcStride(source_gap),
        dstStride(destination_gap),
        rsv(reserved) {}
  uint16_t blockCount = 1;
  uint32_t blockLen = 0;
  uint32_t srcStride = 0;
  uint32_t dstStride = 0;
  uint32_t rsv = 0;
};

template <typename T>
struct DataCopyPadExtParams {
  DataCopyPadExtParams() {}
  DataCopyPadExtParams(bool use_value, uint8_t left, uint8_t right, T value)
      : isPad(use_value), leftPadding(left), rightPadding(right), paddingValue(value) {}
  bool isPad = false;
  uint8_t leftPadding = 0;
  uint8_t rightPadding = 0;
  T paddingValue = 0;
};

// Its padding value is a bit pattern.
struct DataCopyPadParams {
  DataCopyPadParams() {}
  DataCopyPadParams(bool use_value, uint8_t left, uint8_t right, uint64_t value)
      : isPad(use_value), leftPadding(left), rightPadding(right), paddingValue(value) {}
  bool isPad = false;
  uint8_t leftPadding = 0;
  uint8_t rightPadding = 0;
  uint64_t paddingValue = 0;
};

}  // namespace AscendC

namespace toprope {

// Copies care only for an element's width.
template <typename T>
constexpr DataType CopiedType() {
  using Element = AscendC::PrimT<T>;
  if (kDataTypeOf<Element> != DataType::kOther) return kDataTypeOf<Element>;
  if (sizeof(Element) == 8) return DataType::kUint64;
  return sizeof(Element) == 4 ? DataType::kUint32 : DataType::kOther;
}

template <typename Params>
Bursts BurstsOf(const Params& params) {
  return {params.blockCount, params.blockLen, params.srcStride, params.dstStride};
}

template <typename Params>
Padding PaddingOf(const Params& params) {
  return {params.isPad, params.leftPadding, params.rightPadding, ToBits(params.paddingValue)};
}

}  // namespace toprope

namespace AscendC {

#define TOPROPE_DATA_COPY(To, From)                                                                    \
  template <typename T>                                                                                \
  inline void DataCopy(const To<T>& dst, const From<T>& src, uint32_t count,                           \
                       toprope::Site site = toprope::Site::Here()) {                                   \
    toprope::CopyElements(ViewOf(dst), ViewOf(src), toprope::CopiedType<T>(),                          \
                          toprope::BytesOfElements<PrimT<T>>(count), site);                            \
  }                                                                                                    \
  template <typename T>                                                                                \
  inline void DataCopy(const To<T>& dst, const From<T>& src, const DataCopyParams& params,             \
                       toprope::Site site = toprope::Site::Here()) {                                   \
    toprope::CopyBursts(ViewOf(dst), ViewOf(src), toprope::CopiedType<T>(), toprope::BurstsOf(params), \
                        {"DataCopy", site});                                                           \
  }
TOPROPE_DATA_COPY(LocalTensor, GlobalTensor)
TOPROPE_DATA_COPY(GlobalTensor, LocalTensor)
TOPROPE_DATA_COPY(LocalTensor, LocalTensor)
#undef TOPROPE_DATA_COPY

#define TOPROPE_DATA_COPY_PAD(Params, PadParams)                                                           \
  template <typename T>                                                                                    \
  inline void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Params& params,     \
                          const PadParams& padding, toprope::Site site = toprope::Site::Here()) {          \
    toprope::CopyPadded(ViewOf(dst), ViewOf(src), toprope::CopiedType<T>(), toprope::BurstsOf(params),     \
                        toprope::PaddingOf(padding), {"DataCopyPad", site});                               \
  }                                                                                                        \
  template <typename T>                                                                                    \
  inline void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const Params& params,     \
                          toprope::Site site = toprope::Site::Here()) {                                    \
    toprope::CopyPadded(ViewOf(dst), ViewOf(src), toprope::CopiedType<T>(), toprope::BurstsOf(params), {}, \
                        {"DataCopyPad", site});                                                            \
  }
TOPROPE_DATA_COPY_PAD(DataCopyExtParams, DataCopyPadExtParams<PrimT<T>>)
TOPROPE_DATA_COPY_PAD(DataCopyParams, DataCopyPadParams)
#undef TOPROPE_DATA_COPY_PAD

template <typename T, TPosition = TPosition::MAX>
inline void SetPadValue(T value, toprope::Site site = toprope::Site::Here()) {
  toprope::SetPaddingRegister(toprope::ToBits(value), {"SetPadValue", site});
}

}  // namespace AscendC
