// Copy, Brcb and VectorPadding.
#pragma once

#include "toprope/abi/gather.h"
#include "toprope/kernel/mask.h"
#include "toprope/kernel/tensor.h"

namespace AscendC {

struct CopyRepeatParams {
  CopyRepeatParams() {}
  CopyRepeatParams(uint16_t dst_block, uint16_t src_block, uint16_t dst_repeat, uint16_t src_repeat)
      : dstStride(dst_block), srcStride(src_block), dstRepeatSize(dst_repeat), srcRepeatSize(src_repeat) {}
  uint16_t dstStride = DEFAULT_DATA_COPY_STRIDE;
  uint16_t srcStride = DEFAULT_DATA_COPY_STRIDE;
  uint16_t dstRepeatSize = DEFAULT_REPEAT_STRIDE;
  uint16_t srcRepeatSize = DEFAULT_REPEAT_STRIDE;
};

template <typename T, bool isSetMask = true>
inline void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, toprope::ConstMaskArgument mask,
                 toprope::RepeatCount times, const CopyRepeatParams& params,
                 toprope::Site site = toprope::Site::Here()) {
  toprope::CopyLanes(ViewOf(dst), ViewOf(src), toprope::kDataTypeOf<PrimT<T>>,
                     {mask.If(isSetMask),
                      times,
                      {params.dstStride, params.dstRepeatSize},
                      {params.srcStride, params.srcRepeatSize}},
                     {"Copy", site});
}

// Only the strides of dst have an effect.
struct BrcbRepeatParams {
  BrcbRepeatParams() {}
  BrcbRepeatParams(uint16_t dst_block, uint16_t dst_repeat)
      : dstRepStride(dst_repeat), dstBlkStride(dst_block) {}
  uint32_t blockNumber = DEFAULT_BLK_NUM;
  uint16_t dstRepStride = DEFAULT_REPEAT_STRIDE;
  uint16_t dstBlkStride = DEFAULT_BLK_STRIDE;
  uint8_t src0BlkStride = DEFAULT_BLK_STRIDE;
  uint8_t src1BlkStride = DEFAULT_BLK_STRIDE;
  uint8_t src0RepStride = DEFAULT_REPEAT_STRIDE;
  uint8_t src1RepStride = DEFAULT_REPEAT_STRIDE;
  bool repeatStrideMode = false;
  bool strideSizeMode = false;
};

template <typename T>
inline void Brcb(const LocalTensor<T>& dst, const LocalTensor<T>& src, toprope::RepeatCount times,
                 const BrcbRepeatParams& params, toprope::Site site = toprope::Site::Here()) {
  toprope::BroadcastBlocks(ViewOf(dst), ViewOf(src), toprope::kDataTypeOf<PrimT<T>>, times,
                           {params.dstBlkStride, params.dstRepStride}, {"Brcb", site});
}

template <typename T>
inline void VectorPadding(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint8_t mode, bool right,
                          uint32_t count, toprope::Site site = toprope::Site::Here()) {
  toprope::PadBlocks(ViewOf(dst), ViewOf(src), toprope::kDataTypeOf<PrimT<T>>, mode, right,
                     {toprope::Mask::Count(count)}, {"VectorPadding", site});
}

template <typename T, bool isSetMask = true>
inline void VectorPadding(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint8_t mode, bool right,
                          toprope::ConstMaskArgument mask, toprope::RepeatCount times,
                          const UnaryRepeatParams& strides, toprope::Site site = toprope::Site::Here()) {
  toprope::PadBlocks(ViewOf(dst), ViewOf(src), toprope::kDataTypeOf<PrimT<T>>, mode, right,
                     toprope::RepeatsOf(mask.If(isSetMask), times, strides), {"VectorPadding", site});
}

}  // namespace AscendC
