// Arithmetic and bit counts on the scalar unit.
#pragma once

#include <cstdint>

#include "toprope/kernel/types.h"

namespace AscendC {

constexpr int32_t CeilDivision(int32_t dividend, int32_t divisor) {
  return divisor == 0 ? 0 : (dividend + divisor - 1) / divisor;
}
constexpr uint32_t DivCeil(uint32_t dividend, uint32_t divisor) { return (dividend + divisor - 1) / divisor; }
constexpr uint32_t ConstCeil(uint32_t dividend, uint32_t divisor) { return DivCeil(dividend, divisor); }
constexpr uint32_t Ceil(uint32_t dividend, uint32_t divisor) { return DivCeil(dividend, divisor); }
constexpr uint32_t AlignUp(uint32_t value, uint32_t unit) { return DivCeil(value, unit) * unit; }

// Many kernels define a CeilDiv of their own beside `using namespace AscendC`. The empty pack makes this one
// lose to theirs rather than clash with it.
template <typename T, typename... None>
constexpr T CeilDiv(T dividend, T divisor, None...) {
  static_assert(sizeof...(None) == 0, "CeilDiv takes two arguments");
  return divisor == 0 ? 0 : (dividend + divisor - 1) / divisor;
}

template <int bit>
constexpr int64_t GetBitCount(uint64_t value) {
  static_assert(bit == 0 || bit == 1, "a bit is 0 or 1");
  return __builtin_popcountll(bit == 1 ? value : ~value);
}

// The position of the lowest such bit, or -1.
template <int bit>
constexpr int64_t GetSFFValue(uint64_t value) {
  static_assert(bit == 0 || bit == 1, "a bit is 0 or 1");
  return __builtin_ffsll(static_cast<int64_t>(bit == 1 ? value : ~value)) - 1;
}

constexpr int64_t CountLeadingZero(uint64_t value) { return value == 0 ? 64 : __builtin_clzll(value); }
constexpr int64_t CountBitsCntSameAsSignBit(int64_t value) {
  return value == 0 || value == -1 ? -1 : __builtin_clrsbll(value);
}

template <typename T, std::enable_if_t<std::is_same_v<T, bfloat16_t>, int> = 0>
constexpr float Cast(const T& value) {
  return value;
}
template <typename T, std::enable_if_t<std::is_same_v<T, float>, int> = 0>
constexpr bfloat16_t Cast(const T& value) {
  return value;
}

// The older spellings.
template <int bit>
constexpr int64_t ScalarGetCountOfValue(uint64_t value) {
  return GetBitCount<bit>(value);
}
template <int bit>
constexpr int64_t ScalarGetSFFValue(uint64_t value) {
  return GetSFFValue<bit>(value);
}
constexpr int64_t ScalarCountLeadingZero(uint64_t value) { return CountLeadingZero(value); }
template <typename T>
constexpr float ToFloat(const T& value) {
  static_assert(std::is_same_v<T, bfloat16_t>, "ToFloat takes a bfloat16_t");
  return value;
}
constexpr bfloat16_t ToBfloat16(float value) { return value; }

template <typename T>
inline uint64_t GetScalarBitcodeValue(T value) {
  return toprope::ToBits(value);
}
template <typename From, typename To>
inline To GetScalarBitcodeValue(From value) {
  return toprope::FromBits<To>(toprope::ToBits(value));
}

}  // namespace AscendC

// The compiler's own min and max. Like CeilDiv, they lose to a program's, and to those of `using namespace
// std`.
template <typename T, typename... None>
constexpr std::enable_if_t<std::is_arithmetic_v<T> && sizeof...(None) == 0, T> min(T a, T b, None...) {
  return b < a ? b : a;
}
template <typename T, typename... None>
constexpr std::enable_if_t<std::is_arithmetic_v<T> && sizeof...(None) == 0, T> max(T a, T b, None...) {
  return a < b ? b : a;
}
