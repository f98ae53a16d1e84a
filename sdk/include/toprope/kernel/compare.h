// Comparisons, which give one bit a lane, and Select, which takes such bits.
#pragma once

#include "toprope/kernel/elementwise.h"

namespace AscendC {

enum class CMPMODE : uint8_t { LT = 0, GT, EQ, LE, GE, NE };
enum class SELMODE : uint8_t { VSEL_CMPMASK_SPR = 0, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE };

}  // namespace AscendC

namespace toprope {

template <VectorOp kOp, typename Bits, typename T>
constexpr VectorOperation ComparisonOf(AscendC::CMPMODE mode) {
  return {kOp, Checked<kOp, Bits, T>::kOperation.src, static_cast<Comparison>(mode)};
}

template <typename T, typename Bits>
inline void SelectAs(AscendC::SELMODE mode, const Operands& operands, const View* bits, bool from_register,
                     const Repeats& repeats, Site site) {
  static_assert(std::is_unsigned_v<AscendC::PrimT<Bits>>, "selMask is a tensor of an unsigned integer type");
  SelectLanes(static_cast<Selection>(mode), Checked<VectorOp::kSelect, T>::kOperation.src, operands, bits,
              from_register, repeats, {"Select", site});
}

}  // namespace toprope

namespace AscendC {

// The last arguments follow dst and src0 in the Operands.
#define TOPROPE_COMPARISON(Name, op, Second, Params, ...)                                            \
  template <typename T, typename U>                                                                  \
  inline void Name(const LocalTensor<U>& dst, const LocalTensor<T>& src0, Second src1, CMPMODE mode, \
                   uint32_t count, TOPROPE_SITE) {                                                   \
    toprope::Compute(toprope::ComparisonOf<toprope::VectorOp::op, U, T>(mode),                       \
                     {&ViewOf(dst), &ViewOf(src0), __VA_ARGS__}, count, {#Name, site});              \
  }                                                                                                  \
  template <typename T, typename U, bool isSetMask = true>                                           \
  inline void Name(const LocalTensor<U>& dst, const LocalTensor<T>& src0, Second src1, CMPMODE mode, \
                   TOPROPE_REPEATED(ConstMaskArgument, Params), TOPROPE_SITE) {                      \
    toprope::Compute(toprope::ComparisonOf<toprope::VectorOp::op, U, T>(mode),                       \
                     {&ViewOf(dst), &ViewOf(src0), __VA_ARGS__}, TOPROPE_REPEATS, {#Name, site});    \
  }
TOPROPE_COMPARISON(Compare, kCompare, const LocalTensor<T>&, BinaryRepeatParams, &ViewOf(src1))
TOPROPE_COMPARISON(Compares, kCompares, T, UnaryRepeatParams, nullptr, toprope::ToBits(src1))
TOPROPE_COMPARISON(CompareScalar, kCompares, T, UnaryRepeatParams, nullptr, toprope::ToBits(src1))
#undef TOPROPE_COMPARISON

template <typename T, bool isSetMask = true>
inline void Compare(const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE mode,
                    toprope::ConstMaskArgument mask, const BinaryRepeatParams& strides, TOPROPE_SITE) {
  toprope::CompareIntoRegister(toprope::ComparisonOf<toprope::VectorOp::kCompare, uint8_t, T>(mode),
                               {nullptr, &ViewOf(src0), &ViewOf(src1)},
                               toprope::RepeatsOf(mask.If(isSetMask), 1, strides), {"Compare", site});
}

template <typename T>
inline void GetCmpMask(const LocalTensor<T>& dst, TOPROPE_SITE) {
  toprope::StoreCompareRegister(ViewOf(dst), {"GetCmpMask", site});
}
template <typename T>
inline void SetCmpMask(const LocalTensor<T>& src, TOPROPE_SITE) {
  toprope::LoadCompareRegister(ViewOf(src), {"SetCmpMask", site});
}

#define TOPROPE_SELECT(Second, ...)                                                                     \
  template <typename T, typename U>                                                                     \
  inline void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src0, \
                     Second src1, SELMODE mode, uint32_t count, TOPROPE_SITE) {                         \
    toprope::SelectAs<T, U>(mode, {&ViewOf(dst), &ViewOf(src0), __VA_ARGS__}, &ViewOf(bits), false,     \
                            {toprope::Mask::Count(count)}, site);                                       \
  }                                                                                                     \
  template <typename T, typename U, bool isSetMask = true>                                              \
  inline void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src0, \
                     Second src1, SELMODE mode, TOPROPE_REPEATED(MaskArgument, BinaryRepeatParams),     \
                     TOPROPE_SITE) {                                                                    \
    toprope::SelectAs<T, U>(mode, {&ViewOf(dst), &ViewOf(src0), __VA_ARGS__}, &ViewOf(bits), false,     \
                            TOPROPE_REPEATS, site);                                                     \
  }
TOPROPE_SELECT(const LocalTensor<T>&, &ViewOf(src1))
TOPROPE_SELECT(T, nullptr, toprope::ToBits(src1))
#undef TOPROPE_SELECT

// These two follow SetVectorMask and SetCmpMask.
template <typename T, SELMODE mode>
inline void Select(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
                   toprope::RepeatCount times, const BinaryRepeatParams& strides, TOPROPE_SITE) {
  toprope::SelectAs<T, uint8_t>(mode, {&ViewOf(dst), &ViewOf(src0), &ViewOf(src1)}, nullptr, true,
                                toprope::RepeatsOf(toprope::Mask::Register(), times, strides), site);
}
template <typename T, typename U>
inline void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src0,
                   toprope::RepeatCount times, const BinaryRepeatParams& strides, TOPROPE_SITE) {
  toprope::SelectAs<T, U>(SELMODE::VSEL_TENSOR_SCALAR_MODE, {&ViewOf(dst), &ViewOf(src0)}, &ViewOf(bits),
                          true, toprope::RepeatsOf(toprope::Mask::Register(), times, strides), site);
}

}  // namespace AscendC
