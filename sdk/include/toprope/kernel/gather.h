// Gather, Gatherb, Scatter, GatherMask and BilinearInterpolation.
#pragma once

#include "toprope/abi/gather.h"
#include "toprope/kernel/mask.h"
#include "toprope/kernel/tensor.h"

namespace AscendC {

#define TOPROPE_BY_OFFSETS(name, entry, Stride)                                                             \
  template <typename T>                                                                                     \
  inline void name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                                    \
                   const LocalTensor<uint32_t>& offsets, uint32_t base, uint32_t count,                     \
                   toprope::Site site = toprope::Site::Here()) {                                            \
    toprope::entry(ViewOf(dst), ViewOf(src), ViewOf(offsets), base, toprope::kDataTypeOf<PrimT<T>>,         \
                   {toprope::Mask::Count(count)}, {#name, site});                                           \
  }                                                                                                         \
  template <typename T>                                                                                     \
  inline void name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                                    \
                   const LocalTensor<uint32_t>& offsets, uint32_t base, toprope::ConstMaskArgument mask,    \
                   toprope::RepeatCount times, Stride stride, toprope::Site site = toprope::Site::Here()) { \
    toprope::entry(ViewOf(dst), ViewOf(src), ViewOf(offsets), base, toprope::kDataTypeOf<PrimT<T>>,         \
                   {mask.mask, times, stride}, {#name, site});                                              \
  }
TOPROPE_BY_OFFSETS(Gather, GatherElements, uint16_t)
TOPROPE_BY_OFFSETS(Scatter, ScatterElements, uint8_t)
#undef TOPROPE_BY_OFFSETS

// Only the strides of dst have an effect.
struct GatherRepeatParams {
  GatherRepeatParams() {}
  GatherRepeatParams(uint8_t dst_block, uint8_t dst_repeat)
      : dstRepStride(dst_repeat), dstBlkStride(dst_block) {}
  uint32_t blockNumber = DEFAULT_BLK_NUM;
  uint16_t dstRepStride = DEFAULT_REPEAT_STRIDE;
  uint8_t dstBlkStride = DEFAULT_BLK_STRIDE;
  uint8_t src0BlkStride = DEFAULT_BLK_STRIDE;
  uint8_t src1BlkStride = DEFAULT_BLK_STRIDE;
  uint8_t src0RepStride = DEFAULT_REPEAT_STRIDE;
  uint8_t src1RepStride = DEFAULT_REPEAT_STRIDE;
  bool repeatStrideMode = false;
  bool strideSizeMode = false;
};

template <typename T>
inline void Gatherb(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                    const LocalTensor<uint32_t>& offsets, toprope::RepeatCount times,
                    const GatherRepeatParams& params, toprope::Site site = toprope::Site::Here()) {
  toprope::GatherBlocks(ViewOf(dst), ViewOf(src), ViewOf(offsets), toprope::kDataTypeOf<PrimT<T>>, times,
                        {params.dstBlkStride, params.dstRepStride}, {"Gatherb", site});
}

enum class GatherMaskMode : uint8_t { VERSION_V1, VERSION_V2 };
#if defined(TOPROPE_NPU_ARCH) && TOPROPE_NPU_ARCH != 2201
constexpr GatherMaskMode defaultGatherMaskMode = GatherMaskMode::VERSION_V1;
#else
constexpr GatherMaskMode defaultGatherMaskMode = GatherMaskMode::VERSION_V2;
#endif
constexpr GatherMaskMode defaultGahterMaskMode = defaultGatherMaskMode;  // Ascend C has both spellings.

struct GatherMaskParams {
  GatherMaskParams() {}
  GatherMaskParams(uint8_t src_block, uint16_t repeats, uint16_t src_repeat, uint8_t pattern_repeat)
      : src0BlockStride(src_block),
        repeatTimes(repeats),
        src0RepeatStride(src_repeat),
        src1RepeatStride(pattern_repeat) {}
  uint8_t src0BlockStride = DEFAULT_BLK_STRIDE;
  uint16_t repeatTimes = 0;
  uint16_t src0RepeatStride = DEFAULT_REPEAT_STRIDE;
  uint8_t src1RepeatStride = DEFAULT_REPEAT_STRIDE;
};

template <typename T, typename U, GatherMaskMode = defaultGatherMaskMode>
inline void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<U>& bits,
                       bool counted, uint32_t count, const GatherMaskParams& params, uint64_t& kept,
                       toprope::Site site = toprope::Site::Here()) {
  static_assert(std::is_unsigned_v<PrimT<U>> && sizeof(PrimT<U>) == sizeof(PrimT<T>),
                "GatherMask's pattern must be uint16_t for 16-bit elements, and uint32_t for 32-bit ones");
  kept = toprope::CompactLanes(ViewOf(dst), ViewOf(src), toprope::kDataTypeOf<PrimT<T>>,
                               {&ViewOf(bits),
                                0,
                                counted,
                                count,
                                params.repeatTimes,
                                {params.src0BlockStride, params.src0RepeatStride},
                                params.src1RepeatStride},
                               {"GatherMask", site});
}

template <typename T, GatherMaskMode = defaultGatherMaskMode>
inline void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint8_t pattern, bool counted,
                       uint32_t count, const GatherMaskParams& params, uint64_t& kept,
                       toprope::Site site = toprope::Site::Here()) {
  kept = toprope::CompactLanes(ViewOf(dst), ViewOf(src), toprope::kDataTypeOf<PrimT<T>>,
                               {nullptr,
                                pattern,
                                counted,
                                count,
                                params.repeatTimes,
                                {params.src0BlockStride, params.src0RepeatStride},
                                0},
                               {"GatherMask", site});
}

template <typename T>
inline void BilinearInterpolation(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                                  const LocalTensor<uint32_t>& offsets, const LocalTensor<T>& weights,
                                  toprope::MaskArgument mask, toprope::RepeatCount terms,
                                  bool weight_per_block, uint16_t dst_block_stride, uint16_t dst_row_stride,
                                  toprope::RepeatCount rows, const LocalTensor<uint8_t>& scratch,
                                  toprope::Site site = toprope::Site::Here()) {
  toprope::Interpolate(ViewOf(dst), ViewOf(src), ViewOf(offsets), ViewOf(weights), ViewOf(scratch),
                       toprope::kDataTypeOf<PrimT<T>>,
                       {mask.mask, terms, weight_per_block, dst_block_stride, dst_row_stride, rows},
                       {"BilinearInterpolation", site});
}

}  // namespace AscendC
