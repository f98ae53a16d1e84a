// Conversions between element types, and the operations that end in one.
#pragma once

#include "toprope/kernel/elementwise.h"

namespace AscendC {

enum class RoundMode : uint8_t {
  CAST_NONE = 0,
  CAST_RINT,
  CAST_FLOOR,
  CAST_CEIL,
  CAST_ROUND,
  CAST_TRUNC,
  CAST_ODD
};

constexpr int32_t VDEQ_TENSOR_SIZE = 16;

struct VdeqInfo {
  VdeqInfo() {}
  VdeqInfo(const float* scales, const int16_t* offsets, const bool* signs) {
    for (int32_t entry = 0; entry < VDEQ_TENSOR_SIZE; ++entry) {
      vdeqScale[entry] = scales[entry];
      vdeqOffset[entry] = offsets[entry];
      vdeqSignMode[entry] = signs[entry];
    }
  }
  float vdeqScale[VDEQ_TENSOR_SIZE] = {};
  int16_t vdeqOffset[VDEQ_TENSOR_SIZE] = {};
  bool vdeqSignMode[VDEQ_TENSOR_SIZE] = {};
};

}  // namespace AscendC

namespace toprope {

// Any pair compiles, as it does for the chip: generic kernels choose between casts with a plain `if`.
template <typename Dst, typename Src>
constexpr VectorOperation CastOf(AscendC::RoundMode mode) {
  return {VectorOp::kCast, kLaneType<Dst>, kLaneType<Src>, static_cast<Rounding>(mode)};
}

template <typename Dst, typename Src>
inline void CastDequantized(const Operands& operands, bool by_table, bool upper_half, const Repeats& repeats,
                            const Call& call) {
  if constexpr (kLaneType<Dst> == DataType::kHalf && kLaneType<Src> == DataType::kInt32) {
    Compute(CastOf<Dst, Src>(AscendC::RoundMode::CAST_NONE), operands, repeats, call);
  } else {
    Dequantize(Checked<VectorOp::kDequantize, Dst, Src>::kOperation.dst, operands, by_table, upper_half,
               repeats, call);
  }
}

}  // namespace toprope

namespace AscendC {

template <typename T, typename U>
inline void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode mode, uint32_t count,
                 TOPROPE_SITE) {
  toprope::Compute(toprope::CastOf<T, U>(mode), {&ViewOf(dst), &ViewOf(src)}, count, {"Cast", site});
}
template <typename T, typename U, bool isSetMask = true>
inline void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode mode,
                 TOPROPE_REPEATED(ConstMaskArgument, UnaryRepeatParams), TOPROPE_SITE) {
  toprope::Compute(toprope::CastOf<T, U>(mode), {&ViewOf(dst), &ViewOf(src)}, TOPROPE_REPEATS,
                   {"Cast", site});
}

#define TOPROPE_DEQUANTIZING(Name)                                                                       \
  template <typename T, typename U, bool isVecDeq = true, bool halfBlock = true>                         \
  inline void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, uint32_t count, TOPROPE_SITE) { \
    toprope::CastDequantized<T, U>({&ViewOf(dst), &ViewOf(src)}, isVecDeq, halfBlock,                    \
                                   {toprope::Mask::Count(count)}, {#Name, site});                        \
  }                                                                                                      \
  template <typename T, typename U, bool isSetMask = true, bool isVecDeq = true, bool halfBlock = true>  \
  inline void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src,                                 \
                   TOPROPE_REPEATED(ConstMaskArgument, UnaryRepeatParams), TOPROPE_SITE) {               \
    toprope::CastDequantized<T, U>({&ViewOf(dst), &ViewOf(src)}, isVecDeq, halfBlock, TOPROPE_REPEATS,   \
                                   {#Name, site});                                                       \
  }
TOPROPE_DEQUANTIZING(CastDequant)
TOPROPE_DEQUANTIZING(CastDeq)
#undef TOPROPE_DEQUANTIZING

TOPROPE_LANES_BINARY_MIXED(MulCast, kMulCast, MaskArgument)
TOPROPE_LANES_BINARY_MIXED(AddReluCast, kAddReluCast, MaskArgument)
TOPROPE_LANES_BINARY_MIXED(SubReluCast, kSubReluCast, MaskArgument)
TOPROPE_LANES_BINARY_MIXED(AddDeqRelu, kAddDeqRelu, MaskArgument)

template <bool isSetMask>
inline void AddDeqRelu(const LocalTensor<half>& dst, const LocalTensor<int32_t>& src0,
                       const LocalTensor<int32_t>& src1, TOPROPE_REPEATED(MaskArgument, BinaryRepeatParams),
                       TOPROPE_SITE) {
  AddDeqRelu<half, int32_t, isSetMask>(dst, src0, src1, mask, times, strides, site);
}

inline void SetDeqScale(half scale, TOPROPE_SITE) {
  toprope::SetScaleRegister(scale.bits(), {"SetDeqScale", site});
}
inline void SetDeqScale(float scale, int16_t offset, bool is_signed, TOPROPE_SITE) {
  toprope::SetScaleRegister(toprope::PackDequantization(scale, offset, is_signed), {"SetDeqScale", site});
}
template <typename T>
inline void SetDeqScale(const LocalTensor<T>& table, const VdeqInfo& info, TOPROPE_SITE) {
  static_assert(toprope::kLaneType<T> == toprope::DataType::kUint64, "the table is a tensor of uint64_t");
  uint64_t words[VDEQ_TENSOR_SIZE];
  for (int32_t entry = 0; entry < VDEQ_TENSOR_SIZE; ++entry)
    words[entry] =
        toprope::PackDequantization(info.vdeqScale[entry], info.vdeqOffset[entry], info.vdeqSignMode[entry]);
  toprope::SetScaleTable(ViewOf(table), words, {"SetDeqScale", site});
}

}  // namespace AscendC
