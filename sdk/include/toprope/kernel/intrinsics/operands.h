// Pointers as operands, and the argument lists that the raw intrinsics and the C API have in common.
#pragma once

#include "toprope/abi/elementwise.h"
#include "toprope/abi/intrinsics.h"
#include "toprope/abi/reduce.h"
#include "toprope/abi/scalar_access.h"
#include "toprope/kernel/mask.h"

namespace toprope::raw {

inline View InGm(const volatile void* pointer, Site site) { return ViewOfPointer(Space::kGm, pointer, site); }
inline View InUb(const volatile void* pointer, Site site) { return ViewOfUbPointer(pointer, site); }

// A scalar takes the type of the pointers beside it.
template <typename T>
using Scalar = std::common_type_t<T>;

// The raw intrinsics take untyped pointers to int4b_t.
template <typename T>
using Operand = std::conditional_t<kDataTypeOf<T> == DataType::kInt4, void, T>*;

// A conversion that ends an operation makes it another operation.
constexpr VectorOp Narrowing(VectorOp op) {
  return op == VectorOp::kAddRelu   ? VectorOp::kAddReluCast
         : op == VectorOp::kSubRelu ? VectorOp::kSubReluCast
                                    : op;
}

// `extent` is a count or Repeats. Sources that the operation lacks are null.
template <typename Dst, typename Src, typename Extent>
void Issue(VectorOp op, Dst* dst, const Src* src0, const Scalar<Src>* src1, uint64_t scalar,
           const Extent& extent, const Call& call, Rounding rounding = Rounding::kNone) {
  const View views[] = {InUb(dst, call.site), InUb(src0, call.site), InUb(src1, call.site)};
  Compute({std::is_same_v<Dst, Src> ? op : Narrowing(op), kDataTypeOf<Dst>, kDataTypeOf<Src>, rounding},
          {&views[0], &views[1], &views[2], scalar}, extent, call);
}

// With a `scalar` there is no `src1`, and with `to_register` no `dst`.
template <typename T>
void Compare(Comparison comparison, uint8_t* dst, const T* src0, const Scalar<T>* src1,
             const uint64_t* scalar, bool to_register, const Repeats& repeats, const Call& call) {
  const View views[] = {InUb(dst, call.site), InUb(src0, call.site), InUb(src1, call.site)};
  const VectorOperation operation{scalar != nullptr ? VectorOp::kCompares : VectorOp::kCompare,
                                  kDataTypeOf<T>, comparison};
  const Operands operands{&views[0], &views[1], &views[2], scalar != nullptr ? *scalar : 0};
  to_register ? CompareIntoRegister(operation, operands, repeats, call)
              : Compute(operation, operands, repeats, call);
}

template <typename T>
void Reduce(Reduction reduction, LaneGroup group, T* dst, const Scalar<T>* src, const ReduceRepeats& repeats,
            ExtremeResult result, const Call& call) {
  ReduceGroups(reduction, group, InUb(dst, call.site), InUb(src, call.site), kDataTypeOf<T>, repeats, result,
               call);
}

// Holds the mask register in counter mode, which turns a repeated form into a count form.
class CountedLanes {
 public:
  CountedLanes(uint32_t count, Site site) : site_(site) {
    AscendC::SetMaskCount(site);
    AscendC::SetVectorMask<half>(0, count, site);
  }
  CountedLanes(const CountedLanes&) = delete;
  ~CountedLanes() {
    AscendC::SetMaskNorm(site_);
    AscendC::ResetMask(site_);
  }

 private:
  Site site_;
};

}  // namespace toprope::raw

#define TOPROPE_SITE toprope::Site site = toprope::Site::Here()

// The parameters that follow the operands of a repeated call, and the Repeats that they make.
#define TOPROPE_BINARY_STEPS                                                                                 \
  toprope::RepeatCount times, uint8_t dst_block, uint8_t src0_block, uint8_t src1_block, uint8_t dst_repeat, \
      uint8_t src0_repeat, uint8_t src1_repeat
#define TOPROPE_BINARY_REPEATS                 \
  (toprope::Repeats{toprope::Mask::Register(), \
                    times,                     \
                    {dst_block, dst_repeat},   \
                    {src0_block, src0_repeat}, \
                    {src1_block, src1_repeat}})
#define TOPROPE_UNARY_STEPS \
  toprope::RepeatCount times, uint16_t dst_block, uint16_t src_block, uint16_t dst_repeat, uint16_t src_repeat
#define TOPROPE_UNARY_REPEATS \
  (toprope::Repeats{toprope::Mask::Register(), times, {dst_block, dst_repeat}, {src_block, src_repeat}})
#define TOPROPE_REDUCE_STEPS \
  toprope::RepeatCount times, uint16_t dst_repeat, uint16_t src_block, uint16_t src_repeat
#define TOPROPE_REDUCE_REPEATS \
  (toprope::ReduceRepeats{toprope::Mask::Register(), times, dst_repeat, src_block, src_repeat})

// Each defines the function `name` for one shape of operands. What follows `after` is the parameters that
// give `extent`.
#define TOPROPE_RAW_BINARY(name, op, extent, after, ...)                                   \
  template <typename Dst, typename Src>                                                    \
  inline void name(Dst* dst, Src* src0, Src* src1, __VA_ARGS__, TOPROPE_SITE) {            \
    toprope::raw::Issue(toprope::VectorOp::op, dst, src0, src1, 0, extent, {#name, site}); \
    after;                                                                                 \
  }
#define TOPROPE_RAW_SCALAR(name, op, sign, extent, after, ...)                                        \
  template <typename Dst, typename Src>                                                               \
  inline void name(Dst* dst, Src* src, toprope::raw::Scalar<Src> scalar, __VA_ARGS__, TOPROPE_SITE) { \
    toprope::raw::Issue(toprope::VectorOp::op, dst, src, nullptr,                                     \
                        toprope::ToBits(static_cast<Src>(sign scalar)), extent, {#name, site});       \
    after;                                                                                            \
  }
#define TOPROPE_RAW_UNARY(name, op, extent, after, ...)                                      \
  template <typename T>                                                                      \
  inline void name(T* dst, T* src, __VA_ARGS__, TOPROPE_SITE) {                              \
    toprope::raw::Issue(toprope::VectorOp::op, dst, src, nullptr, 0, extent, {#name, site}); \
    after;                                                                                   \
  }
// The types are template parameters only so that a function costs nothing until it is called.
#define TOPROPE_RAW_CAST(name, To, From, rounding, extent, after, ...)                                     \
  template <typename Dst = To, typename Src = From>                                                        \
  inline void name(toprope::raw::Operand<To> dst, toprope::raw::Operand<From> src, __VA_ARGS__,            \
                   TOPROPE_SITE) {                                                                         \
    toprope::raw::Issue(toprope::VectorOp::kCast, static_cast<Dst*>(dst), static_cast<Src*>(src), nullptr, \
                        0, extent, {#name, site}, toprope::Rounding::rounding);                            \
    after;                                                                                                 \
  }
#define TOPROPE_RAW_COMPARE(lanes, into_register, with_scalar, comparison)                           \
  template <typename T>                                                                              \
  inline void lanes(uint8_t* dst, T* src0, T* src1, TOPROPE_BINARY_STEPS, TOPROPE_SITE) {            \
    toprope::raw::Compare(toprope::Comparison::comparison, dst, src0, src1, nullptr, false,          \
                          TOPROPE_BINARY_REPEATS, {#lanes, site});                                   \
  }                                                                                                  \
  template <typename T>                                                                              \
  inline void into_register(T* src0, T* src1, TOPROPE_BINARY_STEPS, TOPROPE_SITE) {                  \
    toprope::raw::Compare(toprope::Comparison::comparison, nullptr, src0, src1, nullptr, true,       \
                          TOPROPE_BINARY_REPEATS, {#into_register, site});                           \
  }                                                                                                  \
  template <typename T>                                                                              \
  inline void with_scalar(uint8_t* dst, T* src, toprope::raw::Scalar<T> scalar, TOPROPE_UNARY_STEPS, \
                          TOPROPE_SITE) {                                                            \
    const uint64_t bits = toprope::ToBits(scalar);                                                   \
    toprope::raw::Compare(toprope::Comparison::comparison, dst, src, nullptr, &bits, false,          \
                          TOPROPE_UNARY_REPEATS, {#with_scalar, site});                              \
  }
