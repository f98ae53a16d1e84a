// The meaning of the basic arithmetic operations, for every type that has them.
#if defined(TOPROPE_SIMD_OPERATORS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TOPROPE_SIMD_OPERATORS_INL_H
#undef TOPROPE_SIMD_OPERATORS_INL_H
#else
#define TOPROPE_SIMD_OPERATORS_INL_H
#endif

#include "machine/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace toprope::simd::HWY_NAMESPACE {

// `wrapped`, except where `overflowed` is negative: there, the limit of T with the sign of `sign`.
template <typename T, typename V = VecOf<T>>
HWY_INLINE V Limited(V wrapped, V overflowed, V sign) {
  const V limit = hn::Xor(hn::BroadcastSignBit(sign), hn::Set(TagOf<T>(), hwy::LimitsMax<T>()));
  return hn::IfThenElse(hn::Lt(overflowed, hn::Zero(TagOf<T>())), limit, wrapped);
}

struct Sum {
  template <typename T, typename V>
  static HWY_INLINE V Of(V a, V b, const Overflow& overflow) {
    const V sum = hn::Add(a, b);
    if constexpr (kIsFloating<T>) {
      return Canonical(sum);
    } else {
      if (HWY_LIKELY(!overflow.saturate_integers)) return sum;
      return Limited<T>(sum, hn::AndNot(hn::Xor(a, b), hn::Xor(a, sum)), a);
    }
  }
};

struct Difference {
  template <typename T, typename V>
  static HWY_INLINE V Of(V a, V b, const Overflow& overflow) {
    const V difference = hn::Sub(a, b);
    if constexpr (kIsFloating<T>) {
      return Canonical(difference);
    } else {
      if (HWY_LIKELY(!overflow.saturate_integers)) return difference;
      return Limited<T>(difference, hn::And(hn::Xor(a, b), hn::Xor(a, difference)), a);
    }
  }
};

struct Product {
  template <typename T, typename V>
  static HWY_INLINE V Of(V a, V b, const Overflow& overflow) {
    const V low = hn::Mul(a, b);
    if constexpr (kIsFloating<T>) {
      return Canonical(low);
    } else {
      if (HWY_LIKELY(!overflow.saturate_integers)) return low;
      const TagOf<T> tag;
      const V sign = hn::Xor(a, b);
      if constexpr (sizeof(T) == 2) {
        return Limited<T>(low, hn::VecFromMask(tag, hn::Ne(hn::MulHigh(a, b), hn::BroadcastSignBit(low))),
                          sign);
      } else {
        // A product well under 2^32 has overflowed only if its sign came out wrong.
        const Floats size = hn::Abs(hn::Mul(hn::ConvertTo(FloatTag(), a), hn::ConvertTo(FloatTag(), b)));
        const V huge = BitsOf(hn::Sub(Splat(0x1.8p31F), size));
        const V flipped = hn::IfThenZeroElse(hn::Eq(low, hn::Zero(tag)), hn::Xor(low, sign));
        return Limited<T>(low, hn::Or(huge, flipped), sign);
      }
    }
  }
};

struct Rectifier {
  template <typename T, typename V>
  static HWY_INLINE V Of(V a) {
    if constexpr (kIsFloating<T>) {
      return Canonical(hn::IfThenZeroElse(hn::Le(a, Splat(0.0F)), a));
    } else {
      return hn::Max(a, hn::Zero(TagOf<T>()));
    }
  }
};

}  // namespace toprope::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
