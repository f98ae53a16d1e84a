// Floating-point lanes that give the same bits on every target, and 16-bit formats held as float.
#if defined(TOPROPE_SIMD_FLOATS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TOPROPE_SIMD_FLOATS_INL_H
#undef TOPROPE_SIMD_FLOATS_INL_H
#else
#define TOPROPE_SIMD_FLOATS_INL_H
#endif

#include <hwy/highway.h>

#include <cmath>
#include <type_traits>

#include "toprope/abi/float16.h"

HWY_BEFORE_NAMESPACE();
namespace toprope::simd::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Tags with one number of lanes, and their vectors.
using FloatTag = hn::ScalableTag<float>;
using IntTag = hn::RebindToSigned<FloatTag>;
using WordTag = hn::RebindToUnsigned<FloatTag>;
using Floats = hn::Vec<FloatTag>;
using Ints = hn::Vec<IntTag>;
using Words = hn::Vec<WordTag>;
constexpr size_t kFloatLanes = hn::MaxLanes(FloatTag());

HWY_INLINE Floats Splat(float value) { return hn::Set(FloatTag(), value); }
HWY_INLINE Ints SplatInt(int32_t value) { return hn::Set(IntTag(), value); }
HWY_INLINE Ints BitsOf(Floats value) { return hn::BitCast(IntTag(), value); }
HWY_INLINE Floats FromBits(Ints bits) { return hn::BitCast(FloatTag(), bits); }

// a * b + c, rounded once. Highway's portable MulAdd rounds twice.
HWY_INLINE Floats Fma(Floats a, Floats b, Floats c) {
#if HWY_TARGET == HWY_SCALAR
  return Splat(std::fma(a.raw, b.raw, c.raw));
#else
  return hn::MulAdd(a, b, c);
#endif
}

// Hosts differ in the sign and payload of the NaN that an operation gives, so results carry this one.
HWY_INLINE Floats TheNaN() { return FromBits(SplatInt(INT32_MAX)); }
HWY_INLINE Floats Canonical(Floats value) { return hn::IfThenElse(hn::IsNaN(value), TheNaN(), value); }

// NaN wins, and +0 is greater than -0.
HWY_INLINE Floats Maximum(Floats a, Floats b) {
  return hn::IfThenElse(hn::Or(hn::IsNaN(a), hn::IsNaN(b)), TheNaN(), hn::And(hn::Max(a, b), hn::Max(b, a)));
}
HWY_INLINE Floats Minimum(Floats a, Floats b) {
  return hn::IfThenElse(hn::Or(hn::IsNaN(a), hn::IsNaN(b)), TheNaN(), hn::Or(hn::Min(a, b), hn::Min(b, a)));
}

// What saturation mode does to a result of type T: NaN becomes 0, and infinity the largest finite value.
template <typename T>
HWY_INLINE Floats Saturated(Floats value) {
  if constexpr (std::is_same_v<T, float>) return value;
  const float largest = std::is_same_v<T, Half> ? 65504.0F : 0x1.FEp127F;
  return hn::IfThenZeroElse(hn::IsNaN(value), hn::Min(hn::Max(value, Splat(-largest)), Splat(largest)));
}

using ShortTag = hn::Rebind<uint16_t, FloatTag>;
using Shorts = hn::Vec<ShortTag>;

// From the bits of a Half or Bfloat16.
template <typename T>
HWY_INLINE Floats Widen(Shorts bits) {
  if constexpr (std::is_same_v<T, Bfloat16>) {
    return FromBits(hn::ShiftLeft<16>(hn::PromoteTo(IntTag(), bits)));
  } else {
#if HWY_TARGET == HWY_SCALAR
    return Splat(HalfFormat::ToFloat(bits.raw));
#else
    return hn::PromoteTo(FloatTag(), hn::BitCast(hn::Rebind<hwy::float16_t, FloatTag>(), bits));
#endif
  }
}

// To the bits of the nearest Half or Bfloat16, with ties to even. A NaN stays a NaN.
template <typename T>
HWY_INLINE Shorts Narrow(Floats value) {
  if constexpr (std::is_same_v<T, Bfloat16>) {
    const Words bits = hn::BitCast(WordTag(), value);
    const Words odd = hn::And(hn::ShiftRight<16>(bits), hn::Set(WordTag(), 1));
    const Floats rounded = hn::BitCast(FloatTag(), hn::Add(hn::Add(bits, hn::Set(WordTag(), 0x7FFF)), odd));
    const Words kept = hn::BitCast(WordTag(), hn::IfThenElse(hn::IsNaN(value), TheNaN(), rounded));
    return hn::DemoteTo(ShortTag(), hn::BitCast(IntTag(), hn::ShiftRight<16>(kept)));
  } else {
#if HWY_TARGET == HWY_SCALAR
    return hn::Set(ShortTag(), HalfFormat::FromFloat(value.raw));
#else
    return hn::BitCast(ShortTag(), hn::DemoteTo(hn::Rebind<hwy::float16_t, FloatTag>(), value));
#endif
  }
}

// T is float, Half or Bfloat16 in these three. Pointers need no alignment.
template <typename T>
HWY_INLINE Floats LoadFloats(const T* from) {
  if constexpr (std::is_same_v<T, float>) {
    return hn::LoadU(FloatTag(), from);
  } else {
    return Widen<T>(hn::LoadU(ShortTag(), reinterpret_cast<const uint16_t*>(from)));
  }
}

template <typename T>
HWY_INLINE void StoreFloats(Floats value, T* to) {
  if constexpr (std::is_same_v<T, float>) {
    hn::StoreU(value, FloatTag(), to);
  } else {
    hn::StoreU(Narrow<T>(value), ShortTag(), reinterpret_cast<uint16_t*>(to));
  }
}

// As if stored and loaded again.
template <typename T>
HWY_INLINE Floats RoundedTo(Floats value) {
  if constexpr (std::is_same_v<T, float>) {
    return value;
  } else {
    return Widen<T>(Narrow<T>(value));
  }
}

}  // namespace toprope::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
