// Roundings, powers, and the circular and hyperbolic functions. Coefficients are minimax fits.
#if defined(TOPROPE_HIGHLEVEL_ELEMENTARY_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TOPROPE_HIGHLEVEL_ELEMENTARY_INL_H
#undef TOPROPE_HIGHLEVEL_ELEMENTARY_INL_H
#else
#define TOPROPE_HIGHLEVEL_ELEMENTARY_INL_H
#endif

#include <numbers>

#include "machine/simd/math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace toprope::simd::HWY_NAMESPACE {

constexpr float kPi = std::numbers::pi_v<float>;

// Highway's portable roundings lose the sign of zero.
#if HWY_TARGET == HWY_SCALAR
HWY_INLINE Floats RoundUp(Floats x) { return Splat(std::ceil(x.raw)); }
HWY_INLINE Floats RoundDown(Floats x) { return Splat(std::floor(x.raw)); }
HWY_INLINE Floats RoundToEven(Floats x) { return Splat(std::nearbyint(x.raw)); }
HWY_INLINE Floats RoundToZero(Floats x) { return Splat(std::trunc(x.raw)); }
#else
HWY_INLINE Floats RoundUp(Floats x) { return hn::Ceil(x); }
HWY_INLINE Floats RoundDown(Floats x) { return hn::Floor(x); }
HWY_INLINE Floats RoundToEven(Floats x) { return hn::Round(x); }
HWY_INLINE Floats RoundToZero(Floats x) { return hn::Trunc(x); }
#endif

HWY_INLINE Floats SignBitOf(Floats x) { return hn::And(x, Splat(-0.0F)); }
HWY_INLINE Floats WithSignOf(Floats magnitude, Floats x) { return hn::Xor(magnitude, SignBitOf(x)); }
// Unlike hn::Min, it keeps a NaN on every target.
HWY_INLINE Floats AtMost(Floats x, Floats limit) { return hn::IfThenElse(hn::Gt(x, limit), limit, x); }
HWY_INLINE Floats AtLeast(Floats x, Floats limit) { return hn::IfThenElse(hn::Lt(x, limit), limit, x); }
HWY_INLINE Floats Plus(Floats x, float constant) { return hn::Add(x, Splat(constant)); }
HWY_INLINE Floats Times(Floats x, float constant) { return hn::Mul(x, Splat(constant)); }
HWY_INLINE Floats Over(float constant, Floats x) { return hn::Div(Splat(constant), x); }
HWY_INLINE Floats Minus(float constant, Floats x) { return hn::Sub(Splat(constant), x); }
HWY_INLINE Floats Square(Floats x) { return hn::Mul(x, x); }

HWY_INLINE Floats Sign(Floats x) {
  return hn::IfThenElseZero(hn::Gt(hn::Abs(x), Splat(0)), WithSignOf(Splat(1), x));
}

// a - trunc(a / b) * b, as documented: unlike C's fmod it is not exact.
HWY_INLINE Floats Fmod(Floats a, Floats b) {
  const Floats rest = hn::Sub(a, hn::Mul(RoundToZero(hn::Div(a, b)), b));
  return hn::IfThenElse(hn::Lt(hn::Abs(a), hn::Abs(b)), a, rest);
}

// e^(y ln |x|), as documented, with C's answers for signs and special values.
HWY_INLINE Floats Power(Floats x, Floats y) {
  const Floats size = hn::Abs(x);
  const auto is_one = hn::Or(hn::Eq(y, Splat(0)), hn::Eq(size, Splat(1)));
  const Floats result = Exp(hn::IfThenZeroElse(is_one, hn::Mul(y, Log(size))));
  if (HWY_LIKELY(hn::AllFalse(FloatTag(), hn::RebindMask(FloatTag(), hn::Lt(BitsOf(x), SplatInt(0))))))
    return result;
  const auto is_whole = hn::Eq(RoundToZero(y), y);
  const auto is_even = hn::Eq(Times(RoundToZero(Times(y, 0.5F)), 2), y);
  const auto needs_whole = hn::Or(hn::And(hn::Lt(x, Splat(0)), hn::Gt(x, Splat(-INFINITY))), hn::IsNaN(x));
  const Floats signed_result = hn::IfThenElse(hn::AndNot(is_even, is_whole), WithSignOf(result, x), result);
  return hn::IfThenElse(hn::AndNot(is_whole, needs_whole), TheNaN(), signed_result);
}

// A negative exponent gives the true value, cut to an integer. Overflow wraps.
HWY_INLINE Ints Power(Ints base, Ints exponent) {
  const WordTag words;
  const Ints one = SplatInt(1);
  const auto is_negative = hn::Lt(exponent, SplatInt(0));
  const auto is_unit = hn::Or(hn::Eq(base, one), hn::Eq(base, SplatInt(-1)));
  Words result = hn::BitCast(words, hn::IfThenZeroElse(hn::AndNot(is_unit, is_negative), one));
  Words left = hn::BitCast(words, hn::IfThenElse(is_negative, hn::And(exponent, one), exponent));
  for (Words factor = hn::BitCast(words, base); !hn::AllTrue(words, hn::Eq(left, hn::Zero(words)));
       factor = hn::Mul(factor, factor), left = hn::ShiftRight<1>(left)) {
    result = hn::IfThenElse(hn::TestBit(left, hn::Set(words, 1)), hn::Mul(result, factor), result);
  }
  return hn::BitCast(IntTag(), result);
}

// Adding this rounds a float to an integer, which is then in the low bits.
constexpr float kShifter = 0x1.8p23F;

// x - turns * pi. Far past the documented range the turns no longer fit in a float, and there is no value.
HWY_INLINE Floats Reduced(Floats x, Floats turns) {
  Floats rest = Fma(turns, Splat(-kPi), x);
  rest = Fma(turns, Splat(0x1.777A5Cp-24F), rest);
  rest = Fma(turns, Splat(0x1.EE59DAp-49F), rest);
  return hn::IfThenElse(hn::Lt(hn::Abs(x), Splat(0x1p22F)), rest, TheNaN());
}

// For |x| up to a little over pi / 2.
HWY_INLINE Floats SinNearZero(Floats x) {
  const Floats z = Square(x);
  return Fma(
      hn::Mul(x, z),
      Polynomial(z, -0.166666667F, 0.00833333266F, -0.000198410606F, 2.75345942e-06F, -2.40386805e-08F), x);
}

HWY_INLINE Floats NegatedIfOdd(Floats x, Floats shifted) {
  return hn::Xor(x, FromBits(hn::ShiftLeft<31>(BitsOf(shifted))));
}

HWY_INLINE Floats Sin(Floats x) {
  const Floats size = hn::Abs(x);
  const Floats shifted = Fma(size, Splat(1 / kPi), Splat(kShifter));
  return WithSignOf(NegatedIfOdd(SinNearZero(Reduced(size, Plus(shifted, -kShifter))), shifted), x);
}

HWY_INLINE Floats Cos(Floats x) {
  const Floats shifted = Plus(Fma(x, Splat(1 / kPi), Splat(0.5F)), kShifter);
  return NegatedIfOdd(SinNearZero(Reduced(x, Plus(Plus(shifted, -kShifter), -0.5F))), shifted);
}

HWY_INLINE Floats Tan(Floats x) {
  const Floats size = hn::Abs(x);
  const Floats shifted = Fma(size, Splat(2 / kPi), Splat(kShifter));
  const Floats rest = Reduced(size, Times(Plus(shifted, -kShifter), 0.5F));
  const Floats z = Square(rest);
  const Floats p = Fma(hn::Mul(rest, z), Splat(-0.0958084522F), rest);
  const Floats q = Polynomial(z, 1.0F, -0.429142482F, 0.00971921176F);
  const auto is_odd = hn::RebindMask(FloatTag(), hn::TestBit(BitsOf(shifted), SplatInt(1)));
  return WithSignOf(hn::Div(hn::IfThenElse(is_odd, hn::Neg(q), p), hn::IfThenElse(is_odd, p, q)), x);
}

// asin(size) up to 0.5, and above that half of acos(size).
HWY_INLINE Floats ReducedAsin(Floats size) {
  const auto is_small = hn::Le(size, Splat(0.5F));
  const Floats z = hn::IfThenElse(is_small, Square(size), Times(Minus(1, size), 0.5F));
  const Floats s = hn::IfThenElse(is_small, size, hn::Sqrt(z));
  return Fma(
      hn::Mul(s, z),
      Polynomial(z, 0.166666663F, 0.0750009853F, 0.044598106F, 0.0311153349F, 0.0170815949F, 0.0337997992F),
      s);
}

HWY_INLINE Floats Asin(Floats x) {
  const Floats size = hn::Abs(x);
  const Floats part = ReducedAsin(size);
  return WithSignOf(hn::IfThenElse(hn::Le(size, Splat(0.5F)), part, Fma(part, Splat(-2), Splat(kPi / 2))), x);
}

HWY_INLINE Floats Acos(Floats x) {
  const Floats size = hn::Abs(x);
  const Floats part = WithSignOf(ReducedAsin(size), x);
  const Floats far = Fma(part, Splat(2), hn::IfThenElseZero(hn::Lt(x, Splat(0)), Splat(kPi)));
  return hn::IfThenElse(hn::Le(size, Splat(0.5F)), Minus(kPi / 2, part), far);
}

HWY_INLINE Floats Atan(Floats x) {
  const Floats size = hn::Abs(x);
  const auto is_large = hn::Gt(size, Splat(1));
  const Floats s = hn::IfThenElse(is_large, Over(1, size), size);
  const Floats z = Square(s);
  const Floats angle =
      Fma(hn::Mul(s, z),
          Polynomial(z, -0.333333319F, 0.199997562F, -0.142789084F, 0.110363951F, -0.0866695368F,
                     0.062712105F, -0.0361158668F, 0.0136558999F, -0.00242355781F),
          s);
  return WithSignOf(hn::IfThenElse(is_large, Minus(kPi / 2, angle), angle), x);
}

// The hyperbolic functions follow their documented formulas, which near 0 keep the absolute error small but
// not the relative one.

// (e^size + sign * e^-size) / 2, by way of e^(size / 2) so that it overflows no sooner than the result.
HWY_INLINE Floats HalfSumOfExponentials(Floats x, float sign) {
  const Floats root = Exp(Times(hn::Abs(x), 0.5F));
  const Floats half = hn::Mul(Times(root, 0.5F), root);
  return hn::Add(half, Over(0.25F * sign, half));
}
HWY_INLINE Floats Sinh(Floats x) { return WithSignOf(HalfSumOfExponentials(x, -1), x); }
HWY_INLINE Floats Cosh(Floats x) { return HalfSumOfExponentials(x, 1); }

HWY_INLINE Floats Tanh(Floats x) {
  const Floats e = Exp(Times(AtLeast(AtMost(x, Splat(10)), Splat(-10)), 2));
  return hn::Div(Plus(e, -1), Plus(e, 1));
}

// ln(x + sqrt(x^2 + addend)), without squaring a large x.
HWY_INLINE Floats LogOfSumWithRoot(Floats x, float addend) {
  const Floats root = hn::IfThenElse(hn::Gt(x, Splat(0x1p16F)), x, hn::Sqrt(Fma(x, x, Splat(addend))));
  return Log(hn::Add(x, root));
}
HWY_INLINE Floats Asinh(Floats x) { return WithSignOf(LogOfSumWithRoot(hn::Abs(x), 1), x); }
HWY_INLINE Floats Acosh(Floats x) {
  return hn::IfThenElse(hn::Lt(x, Splat(1)), TheNaN(), LogOfSumWithRoot(x, -1));
}
HWY_INLINE Floats Atanh(Floats x) { return Times(Log(hn::Div(Plus(x, 1), Minus(1, x))), 0.5F); }

}  // namespace toprope::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
