// half and bfloat16_t. They are classes because compilers round their own 16-bit types differently.
#pragma once

#include <cstdint>
#include <type_traits>

namespace toprope {

// Cuts a double down to a float such that rounding that float to 16 bits rounds only once.
constexpr float RoundToOdd(double value) {
  const auto nearest = static_cast<float>(value);
  if (nearest == value || value != value) return nearest;
  const bool rounded_outward = value < 0 ? nearest < value : nearest > value;
  return __builtin_bit_cast(float, (__builtin_bit_cast(uint32_t, nearest) - rounded_outward) | 1U);
}

struct HalfFormat {
  static constexpr uint16_t FromFloat(float value) {
    const auto bits = __builtin_bit_cast(uint32_t, value);
    const uint32_t sign = (bits >> 16) & 0x8000;
    const uint32_t magnitude = bits & 0x7FFFFFFF;
    if (magnitude > 0x7F800000) return sign | 0x7E00 | ((magnitude >> 13) & 0x3FF);
    if (magnitude >= 0x47800000) return sign | 0x7C00;
    // Adding 0.5 lines a subnormal result up with the float's last place, so the addition rounds it.
    if (magnitude < 0x38800000) {
      return sign | (__builtin_bit_cast(uint32_t, __builtin_bit_cast(float, magnitude) + 0.5F) & 0x7FF);
    }
    return sign | ((magnitude - 0x38000000 + 0xFFF + ((magnitude >> 13) & 1)) >> 13);
  }

  static constexpr float ToFloat(uint16_t bits) {
    const uint32_t sign = (bits & 0x8000U) << 16;
    const uint32_t magnitude = bits & 0x7FFFU;
    uint32_t widened = (magnitude << 13) + 0x38000000;
    if (magnitude >= 0x7C00) widened |= 0x7F800000;
    if (magnitude < 0x400) widened = __builtin_bit_cast(uint32_t, static_cast<float>(magnitude) * 0x1p-24F);
    return __builtin_bit_cast(float, sign | widened);
  }
};

struct Bfloat16Format {
  static constexpr uint16_t FromFloat(float value) {
    const auto bits = __builtin_bit_cast(uint32_t, value);
    if (value != value) return (bits >> 16) | 0x40;
    return (bits + 0x7FFF + ((bits >> 16) & 1)) >> 16;
  }

  static constexpr float ToFloat(uint16_t bits) { return __builtin_bit_cast(float, uint32_t{bits} << 16); }
};

// Conversions round to nearest, ties to even.
template <typename Format>
class Float16 {
 public:
  Float16() = default;
  template <typename T, std::enable_if_t<std::is_arithmetic_v<T> || std::is_enum_v<T>, int> = 0>
  constexpr Float16(T value) : bits_(Round(value)) {}
  template <typename Other>
  explicit constexpr Float16(Float16<Other> value) : bits_(Format::FromFloat(value)) {}

  static constexpr Float16 FromBits(uint16_t bits) { return __builtin_bit_cast(Float16, bits); }
  constexpr uint16_t bits() const { return bits_; }
  constexpr operator float() const { return Format::ToFloat(bits_); }

  constexpr Float16 operator-() const { return FromBits(bits_ ^ 0x8000); }
  constexpr Float16& operator+=(float other) { return *this = float{*this} + other; }
  constexpr Float16& operator-=(float other) { return *this = float{*this} - other; }
  constexpr Float16& operator*=(float other) { return *this = float{*this} * other; }
  constexpr Float16& operator/=(float other) { return *this = float{*this} / other; }

 private:
  template <typename T>
  static constexpr uint16_t Round(T value) {
    if constexpr (std::is_same_v<T, float>) {
      return Format::FromFloat(value);
    } else {
      return Format::FromFloat(RoundToOdd(static_cast<double>(value)));
    }
  }

  uint16_t bits_;
};

// Two operands of one 16-bit type give that type; any other mix is computed as float.
template <typename Format>
constexpr Float16<Format> operator+(Float16<Format> a, Float16<Format> b) {
  return a += b;
}
template <typename Format>
constexpr Float16<Format> operator-(Float16<Format> a, Float16<Format> b) {
  return a -= b;
}
template <typename Format>
constexpr Float16<Format> operator*(Float16<Format> a, Float16<Format> b) {
  return a *= b;
}
template <typename Format>
constexpr Float16<Format> operator/(Float16<Format> a, Float16<Format> b) {
  return a /= b;
}

using Half = Float16<HalfFormat>;
using Bfloat16 = Float16<Bfloat16Format>;

}  // namespace toprope
