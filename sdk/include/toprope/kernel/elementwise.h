// The call forms that the lane-wise instructions share. Each macro declares all the overloads of one name.
#pragma once

#include "toprope/abi/elementwise_types.h"
#include "toprope/kernel/mask.h"
#include "toprope/kernel/position.h"
#include "toprope/kernel/tensor.h"

namespace toprope {

template <typename T>
inline constexpr DataType kLaneType = kDataTypeOf<AscendC::PrimT<T>>;

// Naming it is what refuses the types that the real compiler refuses.
template <VectorOp kOp, typename Dst, typename Src = Dst>
struct Checked {
  static_assert(Takes(kArch, kOp, kLaneType<Dst>, kLaneType<Src>),
                "this instruction does not take these element types on this chip");
  static constexpr VectorOperation kOperation{kOp, kLaneType<Dst>, kLaneType<Src>};
};

template <typename T, typename Scalar>
using IfElementOf = std::enable_if_t<std::is_same_v<AscendC::PrimT<T>, Scalar>, bool>;

}  // namespace toprope

#define TOPROPE_SITE toprope::Site site = toprope::Site::Here()
#define TOPROPE_REPEATED(Mask, Params) toprope::Mask mask, toprope::RepeatCount times, const Params &strides
#define TOPROPE_REPEATS toprope::RepeatsOf(mask.If(isSetMask), times, strides)
#define TOPROPE_COMPUTE(Name, op, Src, extent, ...)                                                          \
  toprope::Compute(toprope::Checked<toprope::VectorOp::op, T, Src>::kOperation, {&ViewOf(dst), __VA_ARGS__}, \
                   extent, {#Name, site})

#define TOPROPE_LANES_UNARY(Name, op)                                                                   \
  template <typename T>                                                                                 \
  inline void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t count, TOPROPE_SITE) { \
    TOPROPE_COMPUTE(Name, op, T, count, &ViewOf(src));                                                  \
  }                                                                                                     \
  template <typename T, bool isSetMask = true>                                                          \
  inline void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                                \
                   TOPROPE_REPEATED(MaskArgument, UnaryRepeatParams), TOPROPE_SITE) {                   \
    TOPROPE_COMPUTE(Name, op, T, TOPROPE_REPEATS, &ViewOf(src));                                        \
  }

// The last arguments declare T, and Src if it is another type.
#define TOPROPE_LANES_BINARY_REPEATED(Name, op, Src, Mask, ...)                                           \
  template <__VA_ARGS__, bool isSetMask = true>                                                           \
  inline void Name(const LocalTensor<T>& dst, const LocalTensor<Src>& src0, const LocalTensor<Src>& src1, \
                   TOPROPE_REPEATED(Mask, BinaryRepeatParams), TOPROPE_SITE) {                            \
    TOPROPE_COMPUTE(Name, op, Src, TOPROPE_REPEATS, &ViewOf(src0), &ViewOf(src1));                        \
  }
#define TOPROPE_LANES_BINARY_FORMS(Name, op, Src, Mask, ...)                                              \
  template <__VA_ARGS__>                                                                                  \
  inline void Name(const LocalTensor<T>& dst, const LocalTensor<Src>& src0, const LocalTensor<Src>& src1, \
                   int32_t count, TOPROPE_SITE) {                                                         \
    TOPROPE_COMPUTE(Name, op, Src, count, &ViewOf(src0), &ViewOf(src1));                                  \
  }                                                                                                       \
  TOPROPE_LANES_BINARY_REPEATED(Name, op, Src, Mask, __VA_ARGS__)
#define TOPROPE_LANES_BINARY(Name, op) TOPROPE_LANES_BINARY_FORMS(Name, op, T, MaskArgument, typename T)
#define TOPROPE_LANES_BINARY_MIXED(Name, op, Mask) \
  TOPROPE_LANES_BINARY_FORMS(Name, op, U, Mask, typename T, typename U)

// A scalar has the tensors' type T, or for a TensorTrait the element type U. The last arguments declare them.
#define TOPROPE_SCALAR_COUNTED(Name, op, Scalar, ...)                                                  \
  template <__VA_ARGS__>                                                                               \
  inline void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Scalar& scalar,         \
                   int32_t count, TOPROPE_SITE) {                                                      \
    if constexpr (isSetMask) {                                                                         \
      TOPROPE_COMPUTE(Name, op, T, count, &ViewOf(src), nullptr, toprope::ToBits(scalar));             \
    } else {                                                                                           \
      TOPROPE_COMPUTE(Name, op, T, toprope::Repeats{toprope::Mask::Register()}, &ViewOf(src), nullptr, \
                      toprope::ToBits(scalar));                                                        \
    }                                                                                                  \
  }
#define TOPROPE_SCALAR_FORMS(Name, op, Scalar, ...)                                                \
  TOPROPE_SCALAR_COUNTED(Name, op, Scalar, __VA_ARGS__)                                            \
  template <__VA_ARGS__>                                                                           \
  inline void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Scalar& scalar,     \
                   TOPROPE_REPEATED(MaskArgument, UnaryRepeatParams), TOPROPE_SITE) {              \
    TOPROPE_COMPUTE(Name, op, T, TOPROPE_REPEATS, &ViewOf(src), nullptr, toprope::ToBits(scalar)); \
  }
#define TOPROPE_FOR_BOTH_SCALARS(FORMS, Name, op)       \
  FORMS(Name, op, T, typename T, bool isSetMask = true) \
  FORMS(Name, op, U, typename T, typename U, bool isSetMask = true, toprope::IfElementOf<T, U> = true)
#define TOPROPE_WITH_SCALAR(Name, op) TOPROPE_FOR_BOTH_SCALARS(TOPROPE_SCALAR_FORMS, Name, op)
