// The mask register, and the parameters that every repeated vector call shares.
//
// A call has a count form and two repeated forms, which MaskArgument folds into one overload:
//
//   template <typename T, bool isSetMask = true>
//   void Api(..., toprope::MaskArgument mask, toprope::RepeatCount times, const UnaryRepeatParams& strides,
//            toprope::Site site = toprope::Site::Here()) {
//     toprope::Entry(..., toprope::RepeatsOf(mask.If(isSetMask), times, strides), {"Api", site});
//   }
#pragma once

#include "toprope/abi/registers.h"
#include "toprope/abi/repeats.h"
#include "toprope/kernel/constants.h"
#include "toprope/kernel/types.h"

namespace AscendC {

struct UnaryRepeatParams {
  UnaryRepeatParams() {}
  UnaryRepeatParams(uint16_t dst_block, uint16_t src_block, uint8_t dst_repeat, uint8_t src_repeat,
                    bool half_block = false)
      : dstBlkStride(dst_block),
        srcBlkStride(src_block),
        dstRepStride(dst_repeat),
        srcRepStride(src_repeat),
        halfBlock(half_block) {}
  uint32_t blockNumber = DEFAULT_BLK_NUM;
  uint16_t dstBlkStride = DEFAULT_BLK_STRIDE;
  uint16_t srcBlkStride = DEFAULT_BLK_STRIDE;
  uint8_t dstRepStride = DEFAULT_REPEAT_STRIDE;
  uint8_t srcRepStride = DEFAULT_REPEAT_STRIDE;
  bool repeatStrideMode = false;
  bool strideSizeMode = false;
  bool halfBlock = false;
};

struct BinaryRepeatParams {
  BinaryRepeatParams() {}
  BinaryRepeatParams(uint8_t dst_block, uint8_t src0_block, uint8_t src1_block, uint8_t dst_repeat,
                     uint8_t src0_repeat, uint8_t src1_repeat)
      : dstBlkStride(dst_block),
        src0BlkStride(src0_block),
        src1BlkStride(src1_block),
        dstRepStride(dst_repeat),
        src0RepStride(src0_repeat),
        src1RepStride(src1_repeat) {}
  uint32_t blockNumber = DEFAULT_BLK_NUM;
  uint8_t dstBlkStride = DEFAULT_BLK_STRIDE;
  uint8_t src0BlkStride = DEFAULT_BLK_STRIDE;
  uint8_t src1BlkStride = DEFAULT_BLK_STRIDE;
  uint8_t dstRepStride = DEFAULT_REPEAT_STRIDE;
  uint8_t src0RepStride = DEFAULT_REPEAT_STRIDE;
  uint8_t src1RepStride = DEFAULT_REPEAT_STRIDE;
  bool repeatStrideMode = false;
  bool strideSizeMode = false;
};

enum class MaskMode : uint8_t { NORMAL = 0, COUNTER };

template <typename T, MaskMode mode = MaskMode::NORMAL>
inline void SetVectorMask(uint64_t high, uint64_t low, toprope::Site site = toprope::Site::Here()) {
  toprope::SetMaskRegister(high, low, {"SetVectorMask", site});
}
template <typename T, MaskMode mode = MaskMode::NORMAL>
inline void SetVectorMask(int32_t length, toprope::Site site = toprope::Site::Here()) {
  if constexpr (mode == MaskMode::COUNTER) {
    toprope::SetMaskRegister(0, length, {"SetVectorMask", site});
  } else {
    toprope::SetLeadingMask(length, {"SetVectorMask", site});
  }
}
inline void ResetMask(toprope::Site site = toprope::Site::Here()) {
  toprope::SetMaskRegister(FULL_MASK, FULL_MASK, {"ResetMask", site});
}
inline void SetMaskCount(toprope::Site site = toprope::Site::Here()) {
  toprope::SetMaskMode(true, {"SetMaskCount", site});
}
inline void SetMaskNorm(toprope::Site site = toprope::Site::Here()) {
  toprope::SetMaskMode(false, {"SetMaskNorm", site});
}

}  // namespace AscendC

namespace toprope {

// A parameter that takes a number of leading lanes, or an array of bits with the low word first.
template <typename Word>
struct BasicMaskArgument {
  template <typename Given, std::enable_if_t<std::is_convertible_v<Given, uint64_t>, int> = 0>
  constexpr BasicMaskArgument(Given lanes) : mask(Mask::Leading(static_cast<uint64_t>(lanes))) {}
  constexpr BasicMaskArgument(Word* bits) : mask(Mask::Bits(bits[1], bits[0])) {}

  constexpr Mask If(bool is_set_mask) const { return is_set_mask ? mask : Mask::Register(); }

  Mask mask;
};
// Most of Ascend C declares `uint64_t mask[]`, and so refuses a const array.
using MaskArgument = BasicMaskArgument<uint64_t>;
using ConstMaskArgument = BasicMaskArgument<const uint64_t>;

using RepeatCount = Narrow<uint8_t>;

inline Repeats RepeatsOf(const Mask& mask, uint8_t times, const AscendC::UnaryRepeatParams& strides) {
  return {mask,
          times,
          {strides.dstBlkStride, strides.dstRepStride},
          {strides.srcBlkStride, strides.srcRepStride}};
}

inline Repeats RepeatsOf(const Mask& mask, uint8_t times, const AscendC::BinaryRepeatParams& strides) {
  return {mask,
          times,
          {strides.dstBlkStride, strides.dstRepStride},
          {strides.src0BlkStride, strides.src0RepStride},
          {strides.src1BlkStride, strides.src1RepStride}};
}

}  // namespace toprope
