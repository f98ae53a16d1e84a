// Conversions on the scalar unit that name their rounding.
#pragma once

#include "toprope/kernel/cast.h"

namespace AscendC {

template <typename From, typename To, RoundMode mode>
inline To Cast(From value) {
  static_assert(std::is_same_v<From, float>, "the scalar Cast takes a float");
  if constexpr (std::is_same_v<To, half>) {
    static_assert(mode == RoundMode::CAST_ODD, "the scalar Cast to half takes only CAST_ODD");
    const half nearest = value;
    if (nearest == value || __builtin_isnan(value)) return nearest;
    return half::FromBits((nearest.bits() - (__builtin_fabsf(nearest) > __builtin_fabsf(value))) | 1);
  } else {
    static_assert(std::is_same_v<To, int32_t>, "the scalar Cast gives a half or an int32_t");
    static_assert(mode == RoundMode::CAST_RINT || mode == RoundMode::CAST_FLOOR ||
                      mode == RoundMode::CAST_CEIL || mode == RoundMode::CAST_ROUND,
                  "the scalar Cast to int32_t takes CAST_RINT, CAST_FLOOR, CAST_CEIL or CAST_ROUND");
    if (!(__builtin_fabsf(value) < 0x1p31F))
      return __builtin_isnan(value) ? 0 : value < 0 ? INT32_MIN : INT32_MAX;
    const auto whole = static_cast<int32_t>(value);
    const float rest = value - static_cast<float>(whole);
    if (mode == RoundMode::CAST_FLOOR) return whole - (rest < 0);
    if (mode == RoundMode::CAST_CEIL) return whole + (rest > 0);
    const bool tie_goes_out = mode == RoundMode::CAST_ROUND || whole % 2 != 0;
    const bool goes_out = __builtin_fabsf(rest) > 0.5F || (__builtin_fabsf(rest) == 0.5F && tie_goes_out);
    return whole + (goes_out ? (rest < 0 ? -1 : 1) : 0);
  }
}

template <typename From, typename To, RoundMode mode>
inline To ScalarCast(From value) {
  return Cast<From, To, mode>(value);
}

}  // namespace AscendC
