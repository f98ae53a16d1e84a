// The chip's rounding modes, and its conversions to integers.
#if defined(TOPROPE_SIMD_ROUNDING_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TOPROPE_SIMD_ROUNDING_INL_H
#undef TOPROPE_SIMD_ROUNDING_INL_H
#else
#define TOPROPE_SIMD_ROUNDING_INL_H
#endif

#include <limits>

#include "machine/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace toprope::simd::HWY_NAMESPACE {

// To a whole number, for lanes of float or double.
template <Rounding kMode, typename V>
HWY_INLINE V RoundToWhole(V x) {
  const hn::DFromV<V> tag;
  using T = hn::TFromV<V>;
  if constexpr (kMode == Rounding::kRound) {
    // Adding 0.5 itself would carry the number just below it up to 1.
    constexpr T kNearlyHalf = T{0.5} - std::numeric_limits<T>::epsilon() / 4;
    return RoundToWhole<Rounding::kTrunc>(hn::Add(x, hn::CopySign(hn::Set(tag, kNearlyHalf), x)));
  } else if constexpr (kMode == Rounding::kOdd) {
    const V pairs = RoundToWhole<Rounding::kFloor>(hn::Mul(x, hn::Set(tag, T{0.5})));
    const V odd = hn::Add(hn::Add(pairs, pairs), hn::Set(tag, T{1}));
    return hn::IfThenElse(hn::Eq(RoundToWhole<Rounding::kFloor>(x), x), x, odd);
  } else {
#if HWY_TARGET == HWY_SCALAR
    // Highway's portable versions lose the sign of a zero.
    if constexpr (kMode == Rounding::kFloor) return hn::Set(tag, std::floor(x.raw));
    if constexpr (kMode == Rounding::kCeil) return hn::Set(tag, std::ceil(x.raw));
    if constexpr (kMode == Rounding::kTrunc) return hn::Set(tag, std::trunc(x.raw));
    return hn::Set(tag, std::rint(x.raw));
#else
    if constexpr (kMode == Rounding::kFloor) return hn::Floor(x);
    if constexpr (kMode == Rounding::kCeil) return hn::Ceil(x);
    if constexpr (kMode == Rounding::kTrunc) return hn::Trunc(x);
    return hn::Round(x);
#endif
  }
}

// Rounds the last kDropped bits of each significand away. Not for NaN.
template <Rounding kMode, int kDropped, typename V>
HWY_INLINE V RoundSignificand(V x) {
  const hn::RebindToUnsigned<hn::DFromV<V>> tag;
  using Word = hn::TFromD<decltype(tag)>;
  constexpr Word kUnit = Word{1} << kDropped;
  const auto bits = hn::BitCast(tag, x);
  const auto negative = hn::Sub(hn::Zero(tag), hn::ShiftRight<sizeof(Word) * 8 - 1>(bits));
  auto bias = hn::Set(tag, kMode == Rounding::kRound ? kUnit / 2 : 0);
  if constexpr (kMode == Rounding::kRint)
    bias = hn::Add(hn::Set(tag, kUnit / 2 - 1), hn::And(hn::ShiftRight<kDropped>(bits), hn::Set(tag, 1)));
  if constexpr (kMode == Rounding::kFloor) bias = hn::And(negative, hn::Set(tag, kUnit - 1));
  if constexpr (kMode == Rounding::kCeil) bias = hn::AndNot(negative, hn::Set(tag, kUnit - 1));
  return hn::BitCast(hn::DFromV<V>(), hn::AndNot(hn::Set(tag, kUnit - 1), hn::Add(bits, bias)));
}

// To a float that StoreFloats turns into the T that the mode asks for.
template <typename T, Rounding kMode>
HWY_INLINE Floats RoundFor(Floats x) {
  if constexpr (std::is_same_v<T, float> || kMode == Rounding::kRint) {
    return x;
  } else if constexpr (std::is_same_v<T, Bfloat16>) {
    return hn::IfThenElse(hn::IsNaN(x), x, RoundSignificand<kMode, 16>(x));
  } else {
    // Counts in units of the result's last place, which stops shrinking at the subnormals.
    const Ints exponent = hn::Max(hn::And(BitsOf(x), SplatInt(0xFF << 23)), SplatInt((127 - 14) << 23));
    const Ints unit = hn::Sub(exponent, SplatInt(10 << 23));
    const Floats per_unit = FromBits(hn::Sub(SplatInt(254 << 23), unit));
    const Floats rounded = hn::Mul(RoundToWhole<kMode>(hn::Mul(x, per_unit)), FromBits(unit));
    if constexpr (kMode == Rounding::kRound) return rounded;
    // A finite value never rounds to infinity against the mode's direction.
    const Floats least = Splat(kMode == Rounding::kFloor ? -INFINITY : -65504.0F);
    const Floats most = Splat(kMode == Rounding::kCeil ? INFINITY : 65504.0F);
    return hn::IfThenElse(hn::Lt(hn::Abs(x), Splat(INFINITY)), hn::Min(hn::Max(rounded, least), most), x);
  }
}

// From whole numbers to signed integers as wide. They saturate, or keep their low bits, which for
// infinity are 0. NaN gives 0.
template <typename V>
HWY_INLINE auto WholeToInteger(V whole, bool wrap) {
  const hn::DFromV<V> tag;
  using T = hn::TFromV<V>;
  constexpr T kModulus = sizeof(T) == 4 ? 0x1p32 : 0x1p64;
  if (HWY_UNLIKELY(wrap)) {
    const V turns = RoundToWhole<Rounding::kRint>(hn::Mul(whole, hn::Set(tag, 1 / kModulus)));
    const V rest = hn::Sub(whole, hn::Mul(turns, hn::Set(tag, kModulus)));
    whole = hn::IfThenElse(hn::Eq(rest, hn::Set(tag, kModulus / 2)), hn::Neg(rest), rest);
  }
  const hn::RebindToSigned<decltype(tag)> integers;
#if HWY_TARGET == HWY_SCALAR
  // Highway's portable version overflows at exactly 2^63.
  if (whole.raw >= kModulus / 2) return hn::Set(integers, hwy::LimitsMax<hn::TFromD<decltype(integers)>>());
#endif
  return hn::ConvertTo(integers, hn::IfThenElseZero(hn::Eq(whole, whole), whole));
}

// Brings lanes into the range of a narrower integer.
template <int kBits, bool kSigned, typename V>
HWY_INLINE V Fit(V value, bool wrap) {
  const hn::DFromV<V> tag;
  constexpr int64_t kLeast = kSigned ? -(int64_t{1} << (kBits - 1)) : 0;
  constexpr int64_t kMask = (int64_t{1} << kBits) - 1;
  const V least = hn::Set(tag, kLeast);
  if (HWY_UNLIKELY(wrap)) return hn::Add(hn::And(hn::Sub(value, least), hn::Set(tag, kMask)), least);
  return hn::Min(hn::Max(value, least), hn::Set(tag, kLeast + kMask));
}

// These two are for integers of up to 32 bits.
template <typename T>
HWY_INLINE Ints LoadInts(const std::byte* row, size_t lane) {
  const auto stored = hn::LoadU(hn::Rebind<T, IntTag>(), At<T>(row, lane));
  if constexpr (sizeof(T) == 4) {
    return stored;
  } else {
    return hn::PromoteTo(IntTag(), stored);
  }
}

template <typename T>
HWY_INLINE void StoreInts(Ints value, const Work& work, size_t lane) {
  const hn::Rebind<T, IntTag> tag;
  if constexpr (sizeof(T) == 4) {
    hn::StoreU(value, tag, At<T>(work.dst, lane));
  } else {
    // Signed demotion saturates by itself.
    if (!std::is_signed_v<T> || HWY_UNLIKELY(work.overflow.wrap_casts))
      value = Fit<8 * sizeof(T), std::is_signed_v<T>>(value, work.overflow.wrap_casts);
    hn::StoreU(hn::DemoteTo(tag, value), tag, At<T>(work.dst, lane));
  }
}

// Converts to any type of 8 to 32 bits.
template <typename T, Rounding kMode = Rounding::kRint>
HWY_INLINE void StoreConverted(Floats value, const Work& work, size_t lane) {
  if constexpr (kIsFloating<T>) {
    Store<T>(RoundFor<T, kMode>(value), work, lane);
  } else {
    StoreInts<T>(WholeToInteger(RoundToWhole<kMode>(value), work.overflow.wrap_casts), work, lane);
  }
}

}  // namespace toprope::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
