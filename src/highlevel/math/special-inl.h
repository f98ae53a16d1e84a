// The error and gamma functions. Coefficients are minimax fits, or terms of Stirling's series.
#if defined(TOPROPE_HIGHLEVEL_SPECIAL_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TOPROPE_HIGHLEVEL_SPECIAL_INL_H
#undef TOPROPE_HIGHLEVEL_SPECIAL_INL_H
#else
#define TOPROPE_HIGHLEVEL_SPECIAL_INL_H
#endif

#include "highlevel/math/elementary-inl.h"

HWY_BEFORE_NAMESPACE();
namespace toprope::simd::HWY_NAMESPACE {

HWY_INLINE Floats Erf(Floats x) {
  // From here on it rounds to 1.
  const Floats size = AtMost(hn::Abs(x), Splat(3.92F));
  const Floats z = Square(size);
  const Floats p = Polynomial(z, 1.12837915F, 0.190407267F, 0.0527488349F, 0.00376565305F, 0.000284883842F,
                              2.05008501e-06F);
  const Floats q =
      Polynomial(z, 1.0F, 0.502076787F, 0.114109448F, 0.0149692884F, 0.00116254485F, 3.80917501e-05F);
  const Floats value = AtMost(hn::Div(hn::Mul(size, p), q), Splat(1));
  return WithSignOf(hn::IfThenElse(hn::Eq(size, Splat(3.92F)), Splat(1), value), x);
}

// e^(-x^2) times a rational function, as documented.
HWY_INLINE Floats Erfc(Floats x) {
  const Floats size = AtMost(hn::Abs(x), Splat(10.2F));
  const Floats p = Polynomial(size, 1.0F, 1.23925262F, 0.732486828F, 0.229639774F, 0.0328849677F);
  const Floats q = Polynomial(size, 1.0F, 2.36763238F, 2.40406438F, 1.32701642F, 0.4070519F, 0.0582864029F);
  const Floats tail = hn::Mul(Exp(hn::Neg(Square(size))), hn::Div(p, q));
  return hn::IfThenElse(hn::Lt(x, Splat(0)), Minus(2, tail), tail);
}

// For x >= 0. Below 4.5, x = k + t with k whole is moved to 2 + t, so the zeros at 1 and 2 stay exact.
HWY_INLINE Floats LgammaOfPositive(Floats x) {
  const Floats k = RoundToEven(x);
  const Floats t = hn::Sub(x, k);
  const auto is_large = hn::Gt(k, Splat(4));
  const auto is_below = hn::Lt(k, Splat(2));
  const Floats up = hn::IfThenElse(hn::Eq(k, Splat(0)), Fma(x, x, x), x);
  const Floats down = hn::Mul(hn::IfThenElse(hn::Gt(k, Splat(2)), Plus(t, 2), Splat(1)),
                              hn::IfThenElse(hn::Gt(k, Splat(3)), Plus(t, 3), Splat(1)));
  const Floats log = Log(hn::IfThenElse(is_large, x, hn::IfThenElse(is_below, up, down)));

  const Floats slope =
      Polynomial(t, 0.422784335F, 0.322467019F, -0.0673522188F, 0.0205816019F, -0.00738742714F,
                 0.00287905681F, -0.00117784227F, 0.000569821453F, -0.000269850755F);
  const Floats near = Fma(t, slope, hn::IfThenElse(is_below, hn::Neg(log), log));
  const Floats inverse = Over(1, x);
  const Floats series =
      Fma(inverse, Polynomial(Square(inverse), 1.0F / 12, -1.0F / 360, 1.0F / 1260), Splat(0.418938533F));
  return hn::IfThenElse(is_large, Fma(Plus(x, -0.5F), Plus(log, -1), series), near);
}

// Both gamma functions reach negative x by reflection to 1 - x.
HWY_INLINE Floats Lgamma(Floats x) {
  const auto is_negative = hn::Lt(x, Splat(0));
  const Floats value = LgammaOfPositive(hn::IfThenElse(is_negative, Minus(1, x), x));
  if (HWY_LIKELY(hn::AllFalse(FloatTag(), is_negative))) return value;
  const Floats sine = SinNearZero(Times(hn::Abs(hn::Sub(x, RoundToEven(x))), kPi));
  const Floats reflected = hn::Neg(hn::Add(Log(Times(sine, 1 / kPi)), value));
  return hn::IfThenElse(is_negative, hn::IfThenElse(hn::Eq(x, RoundToEven(x)), Splat(INFINITY), reflected),
                        value);
}

// For x >= 0, by five steps of psi(x) = psi(x + 1) - 1 / x, of which the last four share a division.
HWY_INLINE Floats DigammaOfPositive(Floats x) {
  const auto is_small = hn::Lt(x, Splat(64));
  const Floats outer = hn::Mul(Plus(x, 1), Plus(x, 4));
  const Floats inner = Plus(outer, 2);
  const Floats four =
      hn::Div(hn::Mul(Fma(x, Splat(2), Splat(5)), hn::Add(outer, inner)), hn::Mul(outer, inner));
  const Floats steps = hn::IfThenElseZero(is_small, hn::Add(Over(1, x), four));
  const Floats y = hn::IfThenElse(is_small, Plus(x, 5), x);
  const Floats inverse = Over(1, y);
  const Floats series = Fma(
      inverse, Polynomial(Square(inverse), -1.0F / 12, 1.0F / 120, -1.0F / 252, 1.0F / 240), Splat(-0.5F));
  return hn::Sub(Fma(inverse, series, Log(y)), steps);
}

HWY_INLINE Floats Digamma(Floats x) {
  const auto is_negative = hn::Lt(x, Splat(0));
  const Floats value = DigammaOfPositive(hn::IfThenElse(is_negative, Minus(1, x), x));
  if (HWY_LIKELY(hn::AllFalse(FloatTag(), is_negative))) return value;
  const Floats t = hn::Sub(x, RoundToEven(x));
  const Floats cotangent =
      hn::Div(SinNearZero(Times(Minus(0.5F, hn::Abs(t)), kPi)), SinNearZero(Times(t, kPi)));
  const Floats reflected = hn::IfThenElse(hn::Eq(t, Splat(0)), TheNaN(), Fma(cotangent, Splat(-kPi), value));
  return hn::IfThenElse(is_negative, reflected, value);
}

}  // namespace toprope::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
