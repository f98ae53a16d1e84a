// The elementary functions of the vector unit, on float lanes. Each gives TheNaN() where it has no value.
#if defined(TOPROPE_SIMD_MATH_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TOPROPE_SIMD_MATH_INL_H
#undef TOPROPE_SIMD_MATH_INL_H
#else
#define TOPROPE_SIMD_MATH_INL_H
#endif

#include "machine/simd/floats-inl.h"

HWY_BEFORE_NAMESPACE();
namespace toprope::simd::HWY_NAMESPACE {

// The first part is short enough for its product with any exponent to be exact.
constexpr float kLn2High = 0x1.62E4p-1F;
constexpr float kLn2Low = 0x1.7F7D1Cp-20F;

// The polynomial with these coefficients, constant term first.
template <typename... Higher>
HWY_INLINE Floats Polynomial(Floats x, float constant, Higher... higher) {
  if constexpr (sizeof...(higher) == 0) {
    return Splat(constant);
  } else {
    return Fma(Polynomial(x, higher...), x, Splat(constant));
  }
}

// Splits e^x into a value near 1 and a power of two, whose exponent comes in the low bits of `power`.
HWY_INLINE Floats ExpSignificand(Floats x, Ints& power) {
  const Floats shifter = Splat(0x1.8p23F);
  const Floats shifted = Fma(x, Splat(0x1.715476p0F), shifter);
  const Floats n = hn::Sub(shifted, shifter);
  const Floats r = Fma(n, Splat(-kLn2Low), Fma(n, Splat(-kLn2High), x));
  power = BitsOf(shifted);
  // A minimax fit over |r| <= ln(2) / 2.
  return Polynomial(r, 1.0F, 1.0F, 0x1.fffffcp-2F, 0x1.555492p-3F, 0x1.5558b6p-5F, 0x1.1239a2p-7F,
                    0x1.6a4746p-10F);
}

// Within 1 ulp, subnormal results included.
HWY_INLINE Floats Exp(Floats x) {
  Ints power;
  if (HWY_LIKELY(hn::AllTrue(FloatTag(), hn::Lt(hn::Abs(x), Splat(87.0F))))) {
    const Floats significand = ExpSignificand(x, power);
    return FromBits(hn::Add(BitsOf(significand), hn::ShiftLeft<23>(power)));
  }
  // Lanes that vanish are kept out of the arithmetic, which is slow on subnormals.
  const auto vanishes = hn::Lt(x, Splat(-104.0F));
  const Floats significand = ExpSignificand(hn::IfThenZeroElse(vanishes, hn::Min(x, Splat(89.0F))), power);
  power = hn::Sub(power, BitsOf(Splat(0x1.8p23F)));
  const Ints part = hn::ShiftRight<1>(power);
  const Floats rest = FromBits(hn::ShiftLeft<23>(hn::Add(hn::Sub(power, part), SplatInt(127))));
  const Floats result = hn::Mul(FromBits(hn::Add(BitsOf(significand), hn::ShiftLeft<23>(part))), rest);
  return hn::IfThenElse(hn::IsNaN(x), TheNaN(), hn::IfThenZeroElse(vanishes, result));
}

// ln(x) + bias * ln(2), for a positive normal x.
HWY_INLINE Floats LogOfNormal(Floats x, Floats bias) {
  const Ints exponent = hn::ShiftRight<23>(hn::Sub(BitsOf(x), BitsOf(Splat(0x1.6A09E6p-1F))));
  const Floats f = hn::Sub(FromBits(hn::Sub(BitsOf(x), hn::ShiftLeft<23>(exponent))), Splat(1.0F));
  const Floats n = hn::Add(hn::ConvertTo(FloatTag(), exponent), bias);
  // ln(1 + f) = 2 atanh(s), arranged so that the leading term f is exact.
  const Floats s = hn::Div(f, hn::Add(f, Splat(2.0F)));
  const Floats z = hn::Mul(s, s);
  const Floats half_square = hn::Mul(hn::Mul(f, f), Splat(0.5F));
  const Floats series = Fma(z, Polynomial(z, 2.0F / 3, 2.0F / 5, 2.0F / 7, 2.0F / 9), half_square);
  const Floats small = hn::Sub(Fma(s, series, hn::Mul(n, Splat(kLn2Low))), half_square);
  return Fma(n, Splat(kLn2High), hn::Add(small, f));
}

// Within 1 ulp.
HWY_INLINE Floats Log(Floats x) {
  const Floats zero = Splat(0.0F);
  const Floats infinity = Splat(INFINITY);
  const auto normal = hn::Ge(x, Splat(0x1p-126F));
  if (HWY_LIKELY(hn::AllTrue(FloatTag(), hn::And(normal, hn::Lt(x, infinity))))) return LogOfNormal(x, zero);
  Floats result = LogOfNormal(hn::IfThenElse(normal, x, hn::Mul(x, Splat(0x1p24F))),
                              hn::IfThenZeroElse(normal, Splat(-24.0F)));
  result = hn::IfThenElse(hn::Eq(x, infinity), infinity, result);
  result = hn::IfThenElse(hn::Eq(x, zero), Splat(-INFINITY), result);
  return hn::IfThenElse(hn::Ge(x, zero), result, TheNaN());
}

// The chip's estimates look at the leading bits of x alone, and give 8 bits of fraction: `kRoot` ? 1 /
// sqrt(x) : 1 / x, at the middle of the interval that those bits span. docs/numerics.md has the evidence.
template <bool kRoot>
HWY_INLINE Floats Estimate(Floats x) {
  const auto at_middle = [](Floats normal) HWY_ATTR {
    constexpr int32_t kInterval = 1 << (kRoot ? 16 : 15);
    const Floats middle =
        FromBits(hn::Or(hn::And(BitsOf(normal), SplatInt(-kInterval)), SplatInt(kInterval / 2)));
    const Floats exact = hn::Div(Splat(1.0F), kRoot ? hn::Sqrt(middle) : middle);
    return FromBits(hn::And(hn::Add(BitsOf(exact), SplatInt(1 << 14)), SplatInt(-(1 << 15))));
  };
  const Floats size = kRoot ? x : hn::Abs(x);
  const auto small = hn::Lt(size, Splat(0x1p-64F));
  if (HWY_LIKELY(hn::AllTrue(FloatTag(), hn::AndNot(small, hn::Lt(size, Splat(0x1p64F))))))
    return at_middle(x);
  const Floats scale = hn::IfThenElse(small, Splat(0x1p16F), Splat(0x1p-16F));
  const Floats square = hn::Mul(scale, scale);
  const Floats result = hn::Mul(at_middle(hn::Mul(x, square)), kRoot ? scale : square);
  const auto ordinary = hn::And(hn::Gt(size, Splat(0.0F)), hn::Lt(size, Splat(INFINITY)));
  return hn::IfThenElse(ordinary, result, Canonical(hn::Div(Splat(1.0F), kRoot ? hn::Sqrt(x) : x)));
}

HWY_INLINE Floats ReciprocalEstimate(Floats x) { return Estimate<false>(x); }
HWY_INLINE Floats RsqrtEstimate(Floats x) { return Estimate<true>(x); }

}  // namespace toprope::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
