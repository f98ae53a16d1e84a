// The overloads of DataCopy that slice, convert formats, or take enhanced parameters.
#pragma once

#include "toprope/abi/layout_copy.h"
#include "toprope/kernel/data_copy.h"
#include "toprope/kernel/format_params.h"

enum pad_t {
  PAD_NONE,
  PAD_MODE1,
  PAD_MODE2,
  PAD_MODE3,
  PAD_MODE4,
  PAD_MODE5,
  PAD_MODE6,
  PAD_MODE7,
  PAD_MODE8
};

namespace AscendC {

constexpr int32_t K_MAX_DIM = toprope::kMaxSliceRank;

struct SliceInfo {
  SliceInfo() {}
  SliceInfo(uint32_t first, uint32_t last, uint32_t gap, uint32_t burst_blocks, uint32_t size = 0)
      : startIndex(first), endIndex(last), stride(gap), burstLen(burst_blocks), shapeValue(size) {}
  uint32_t startIndex = 0;
  uint32_t endIndex = ONE_BLK_SIZE - 1;
  uint32_t stride = 0;
  uint32_t burstLen = ONE_BLK_SIZE;
  uint32_t shapeValue = 0;
};

enum class BlockMode : uint8_t {
  BLOCK_MODE_NORMAL,
  BLOCK_MODE_MATRIX,
  BLOCK_MODE_VECTOR,
  BLOCK_MODE_SMALL_CHANNEL,
  BLOCK_MODE_DEPTHWISE,
};
enum class DeqScale : uint8_t { DEQ_NONE, DEQ, VDEQ, DEQ8, VDEQ8, DEQ16, VDEQ16 };

// These take effect only on the way from L0C to UB.
struct DataCopyEnhancedParams {
  DataCopyEnhancedParams() {}
  DataCopyEnhancedParams(BlockMode block_mode, DeqScale scale_mode, uint64_t scale, uint8_t store_mode,
                         bool relu, pad_t pad_mode, uint64_t pad_value)
      : blockMode(block_mode),
        deqScale(scale_mode),
        deqValue(scale),
        sidStoreMode(store_mode),
        isRelu(relu),
        padMode(pad_mode),
        padValue(pad_value) {}
  BlockMode blockMode = BlockMode::BLOCK_MODE_NORMAL;
  DeqScale deqScale = DeqScale::DEQ_NONE;
  uint64_t deqValue = 0;
  uint8_t sidStoreMode = 0;
  bool isRelu = false;
  pad_t padMode = pad_t::PAD_NONE;
  uint64_t padValue = 0;
  uint64_t deqTensorAddr = 0;
};

}  // namespace AscendC

namespace toprope {

inline NdToNz ShapeOf(const AscendC::Nd2NzParams& params) {
  return {params.ndNum,     params.nValue,        params.dValue,       params.srcNdMatrixStride,
          params.srcDValue, params.dstNzC0Stride, params.dstNzNStride, params.dstNzMatrixStride};
}

inline void CopySlice(const View& dst, const View& src, DataType type, const AscendC::SliceInfo* dst_slice,
                      const AscendC::SliceInfo* src_slice, uint32_t rank, Site site) {
  SliceAxis axes[2][kMaxSliceRank];
  for (uint32_t axis = 0; axis < rank && axis < kMaxSliceRank; ++axis) {
    for (int side = 0; side < 2; ++side) {
      const AscendC::SliceInfo& info = (side == 0 ? dst_slice : src_slice)[axis];
      axes[side][axis] = {info.startIndex, info.endIndex, info.stride, info.burstLen, info.shapeValue};
    }
  }
  CopySlice(dst, src, type, axes[0], axes[1], rank, {"DataCopy", site});
}

constexpr bool IsEnhancedConversion(DataType to, DataType from) {
  if (from == DataType::kFloat) return to == DataType::kHalf || to == DataType::kBfloat16;
  if (from == DataType::kHalf) return to == DataType::kFloat;
  return from == DataType::kInt32 &&
         (to == DataType::kHalf || to == DataType::kInt16 || to == DataType::kInt8 || to == DataType::kUint8);
}

}  // namespace toprope

namespace AscendC {

template <typename T>
inline void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Nd2NzParams& params,
                     toprope::Site site = toprope::Site::Here()) {
  toprope::CopyNdToNz(ViewOf(dst), ViewOf(src), toprope::CopiedType<T>(), toprope::ShapeOf(params),
                      {"DataCopy", site});
}

template <typename T>
inline void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const Nz2NdParamsFull& params,
                     toprope::Site site = toprope::Site::Here()) {
  toprope::CopyNzToNd(ViewOf(dst), ViewOf(src), toprope::CopiedType<T>(),
                      {params.ndNum, params.nValue, params.dValue, params.srcNdMatrixStride,
                       params.srcNStride, params.dstDStride, params.dstNdMatrixStride},
                      {"DataCopy", site});
}

#define TOPROPE_SLICE_COPY(To, From)                                                                   \
  template <typename T>                                                                                \
  inline void DataCopy(const To<T>& dst, const From<T>& src, const SliceInfo dst_slice[],              \
                       const SliceInfo src_slice[], uint32_t rank = 1,                                 \
                       toprope::Site site = toprope::Site::Here()) {                                   \
    toprope::CopySlice(ViewOf(dst), ViewOf(src), toprope::CopiedType<T>(), dst_slice, src_slice, rank, \
                       site);                                                                          \
  }
TOPROPE_SLICE_COPY(LocalTensor, GlobalTensor)
TOPROPE_SLICE_COPY(GlobalTensor, LocalTensor)
#undef TOPROPE_SLICE_COPY

#define TOPROPE_ENHANCED_COPY(To, From)                                                                 \
  template <typename T>                                                                                 \
  inline void DataCopy(const To<T>& dst, const From<T>& src, const DataCopyParams& params,              \
                       const DataCopyEnhancedParams&, toprope::Site site = toprope::Site::Here()) {     \
    toprope::CopyEnhanced(ViewOf(dst), toprope::CopiedType<T>(), ViewOf(src), toprope::CopiedType<T>(), \
                          toprope::BurstsOf(params), {"DataCopy", site});                               \
  }
TOPROPE_ENHANCED_COPY(LocalTensor, GlobalTensor)
TOPROPE_ENHANCED_COPY(GlobalTensor, LocalTensor)
TOPROPE_ENHANCED_COPY(LocalTensor, LocalTensor)
#undef TOPROPE_ENHANCED_COPY

template <typename T, typename U,
          std::enable_if_t<toprope::IsEnhancedConversion(toprope::CopiedType<T>(), toprope::CopiedType<U>()),
                           bool> = true>
inline void DataCopy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const DataCopyParams& params,
                     const DataCopyEnhancedParams&, toprope::Site site = toprope::Site::Here()) {
  toprope::CopyEnhanced(ViewOf(dst), toprope::CopiedType<T>(), ViewOf(src), toprope::CopiedType<U>(),
                        toprope::BurstsOf(params), {"DataCopy", site});
}

template <typename T, typename U, std::enable_if_t<!std::is_same_v<T, U>, bool> = true>
inline void DataCopy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const DataCopyParams& params,
                     toprope::Site site = toprope::Site::Here()) {
  toprope::CopyEnhanced(ViewOf(dst), toprope::CopiedType<T>(), ViewOf(src), toprope::CopiedType<U>(),
                        toprope::BurstsOf(params), {"DataCopy", site});
}

}  // namespace AscendC
