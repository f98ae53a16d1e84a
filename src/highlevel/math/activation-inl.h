// The activations, one basic instruction at a time. Each step is rounded to T, as on the chip.
#if defined(TOPROPE_HIGHLEVEL_ACTIVATION_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TOPROPE_HIGHLEVEL_ACTIVATION_INL_H
#undef TOPROPE_HIGHLEVEL_ACTIVATION_INL_H
#else
#define TOPROPE_HIGHLEVEL_ACTIVATION_INL_H
#endif

#include "highlevel/math/elementary-inl.h"

HWY_BEFORE_NAMESPACE();
namespace toprope::simd::HWY_NAMESPACE {

template <typename T>
struct Activations {
  static HWY_INLINE Floats Mul(Floats a, Floats b) { return RoundedTo<T>(hn::Mul(a, b)); }
  static HWY_INLINE Floats Add(Floats a, Floats b) { return RoundedTo<T>(hn::Add(a, b)); }
  static HWY_INLINE Floats Muls(Floats a, float b) { return Mul(a, RoundedTo<T>(Splat(b))); }
  static HWY_INLINE Floats Adds(Floats a, float b) { return Add(a, RoundedTo<T>(Splat(b))); }

  // numerator / (1 + e^exponent)
  static HWY_INLINE Floats Gated(Floats numerator, Floats exponent) {
    return hn::Div(numerator, Adds(RoundedTo<T>(Exp(exponent)), 1));
  }

  static HWY_INLINE Floats Sigmoid(Floats x) { return Gated(Splat(1), hn::Neg(x)); }
  static HWY_INLINE Floats Swish(Floats x, float beta) { return Gated(x, Muls(x, -beta)); }

  static HWY_INLINE Floats Gelu(Floats x) {
    return Gated(x, Muls(Add(Muls(Mul(Mul(x, x), x), 0.044715F), x), -1.59576912F));
  }

  // A parabola stands in for the normal distribution.
  static HWY_INLINE Floats FasterGeluV2(Floats x) {
    constexpr float kEnd = 1.769F;
    const Floats distance = Adds(AtMost(Muls(hn::Abs(x), 0.7071F), RoundedTo<T>(Splat(kEnd))), -kEnd);
    const Floats above_half = Adds(Muls(Mul(distance, distance), -0.1444F), 0.5F);
    return hn::Mul(x, Adds(WithSignOf(above_half, x), 0.5F));
  }
};

HWY_INLINE Floats GeGlu(Floats x, Floats gate) {
  const Floats exponent = Times(hn::Mul(Plus(Square(gate), 22.3638600F), gate), -0.0713548163F);
  return hn::Mul(x, Activations<float>::Gated(gate, exponent));
}

}  // namespace toprope::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
