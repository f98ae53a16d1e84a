// Lane-wise arithmetic, logic and fills.
#pragma once

#include "toprope/kernel/elementwise.h"

namespace toprope {

// The count form of And and Or on dav-2201 accepts 32-bit integers, and counts their 16-bit halves.
template <typename T>
using BitwiseLane = std::conditional_t<
    kArch == 2201 && (kLaneType<T> == DataType::kInt32 || kLaneType<T> == DataType::kUint32), uint16_t, T>;

// It covers all of dst, or for a comparison all of src0.
template <typename T, VectorOp kOp, Comparison kComparison>
struct TensorExpression {
  template <typename Dst>
  void AssignTo(const AscendC::LocalTensor<Dst>& dst) const {
    const Operands operands{&ViewOf(dst), &src0, &src1};
    if constexpr (kOp == VectorOp::kCompare) {
      static_assert(kLaneType<T> != DataType::kInt32,
                    "only tensors of half or float have comparison operators");
      const uint32_t count = TensorOf<AscendC::LocalTensor<T>>(src0).GetSize();
      Compute({kOp, Checked<kOp, Dst, T>::kOperation.src, kComparison}, operands, count, call);
    } else {
      static_assert(std::is_same_v<Dst, T>, "all three tensors must have one type");
      using Lane = std::conditional_t<kOp == VectorOp::kAnd || kOp == VectorOp::kOr, BitwiseLane<T>, T>;
      Compute(Checked<kOp, Lane>::kOperation, operands, dst.GetSize(), call);
    }
  }

  View src0;
  View src1;
  Call call;
};

}  // namespace toprope

namespace AscendC {

TOPROPE_LANES_BINARY(Add, kAdd)
TOPROPE_LANES_BINARY(Sub, kSub)
TOPROPE_LANES_BINARY(Mul, kMul)
TOPROPE_LANES_BINARY(Div, kDiv)
TOPROPE_LANES_BINARY(Max, kMax)
TOPROPE_LANES_BINARY(Min, kMin)

TOPROPE_WITH_SCALAR(Adds, kAdds)
TOPROPE_WITH_SCALAR(Muls, kMuls)
TOPROPE_WITH_SCALAR(Maxs, kMaxs)
TOPROPE_WITH_SCALAR(Mins, kMins)
TOPROPE_WITH_SCALAR(LeakyRelu, kLeakyRelu)

TOPROPE_LANES_UNARY(Abs, kAbs)
TOPROPE_LANES_UNARY(Relu, kRelu)
TOPROPE_LANES_UNARY(Exp, kExp)
TOPROPE_LANES_UNARY(Ln, kLn)
TOPROPE_LANES_UNARY(Sqrt, kSqrt)
TOPROPE_LANES_UNARY(Rsqrt, kRsqrt)
TOPROPE_LANES_UNARY(Reciprocal, kReciprocal)

TOPROPE_LANES_BINARY(AddRelu, kAddRelu)
TOPROPE_LANES_BINARY(SubRelu, kSubRelu)
TOPROPE_LANES_BINARY(FusedMulAdd, kFusedMulAdd)
TOPROPE_LANES_BINARY(MulAddRelu, kMulAddRelu)
TOPROPE_LANES_BINARY(FusedMulAddRelu, kMulAddRelu)
TOPROPE_LANES_BINARY_MIXED(MulAddDst, kMulAddDst, ConstMaskArgument)

template <typename T, typename U>
inline void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const U& scalar, int32_t count,
                 TOPROPE_SITE) {
  TOPROPE_COMPUTE(Axpy, kAxpy, U, count, &ViewOf(src), nullptr, toprope::ToBits(scalar));
}
template <typename T, typename U, bool isSetMask = true>
inline void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const U& scalar,
                 TOPROPE_REPEATED(MaskArgument, UnaryRepeatParams), TOPROPE_SITE) {
  TOPROPE_COMPUTE(Axpy, kAxpy, U, TOPROPE_REPEATS, &ViewOf(src), nullptr, toprope::ToBits(scalar));
}

#define TOPROPE_BITWISE(Name, op)                                                                     \
  template <typename T>                                                                               \
  inline void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, \
                   int32_t count, TOPROPE_SITE) {                                                     \
    toprope::Compute(toprope::Checked<toprope::VectorOp::op, toprope::BitwiseLane<T>>::kOperation,    \
                     {&ViewOf(dst), &ViewOf(src0), &ViewOf(src1)}, count, {#Name, site});             \
  }                                                                                                   \
  TOPROPE_LANES_BINARY_REPEATED(Name, op, T, MaskArgument, typename T)
TOPROPE_BITWISE(And, kAnd)
TOPROPE_BITWISE(Or, kOr)
#undef TOPROPE_BITWISE
TOPROPE_LANES_UNARY(Not, kNot)

TOPROPE_WITH_SCALAR(ShiftLeft, kShiftLeft)
#define TOPROPE_ROUNDING_SHIFT(Name, op, Scalar, ...)                                                     \
  TOPROPE_SCALAR_COUNTED(Name, op, Scalar, __VA_ARGS__)                                                   \
  template <__VA_ARGS__>                                                                                  \
  inline void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Scalar& scalar,            \
                   TOPROPE_REPEATED(MaskArgument, UnaryRepeatParams), bool round = false, TOPROPE_SITE) { \
    if (round)                                                                                            \
      return TOPROPE_COMPUTE(Name, kShiftRightRounded, T, TOPROPE_REPEATS, &ViewOf(src), nullptr,         \
                             toprope::ToBits(scalar));                                                    \
    TOPROPE_COMPUTE(Name, op, T, TOPROPE_REPEATS, &ViewOf(src), nullptr, toprope::ToBits(scalar));        \
  }
TOPROPE_FOR_BOTH_SCALARS(TOPROPE_ROUNDING_SHIFT, ShiftRight, kShiftRight)
#undef TOPROPE_ROUNDING_SHIFT

template <typename T>
inline void Duplicate(const LocalTensor<T>& dst, const T& scalar, int32_t count, TOPROPE_SITE) {
  TOPROPE_COMPUTE(Duplicate, kDuplicate, T, count, nullptr, nullptr, toprope::ToBits(scalar));
}
template <typename T, bool isSetMask = true>
inline void Duplicate(const LocalTensor<T>& dst, const T& scalar, toprope::MaskArgument mask,
                      toprope::RepeatCount times, uint16_t block_stride, uint8_t repeat_stride,
                      TOPROPE_SITE) {
  const toprope::Repeats repeats{mask.If(isSetMask), times, {block_stride, repeat_stride}};
  TOPROPE_COMPUTE(Duplicate, kDuplicate, T, repeats, nullptr, nullptr, toprope::ToBits(scalar));
}

template <typename T>
inline void CreateVecIndex(LocalTensor<T> dst, const T& first, uint32_t count, TOPROPE_SITE) {
  TOPROPE_COMPUTE(CreateVecIndex, kCreateVecIndex, T, count, nullptr, nullptr, toprope::ToBits(first));
}
template <typename T>
inline void CreateVecIndex(LocalTensor<T>& dst, const T& first, toprope::MaskArgument mask,
                           toprope::RepeatCount times, uint16_t block_stride, uint8_t repeat_stride,
                           TOPROPE_SITE) {
  const toprope::Repeats repeats{mask.mask, times, {block_stride, repeat_stride}};
  TOPROPE_COMPUTE(CreateVecIndex, kCreateVecIndex, T, repeats, nullptr, nullptr, toprope::ToBits(first));
}

}  // namespace AscendC
