// Makes a constant of a tiling that is known, as bytes, when the kernel is compiled.
#pragma once

#include <cstddef>
#include <cstdint>

template <typename T>
constexpr T convert_from_bytes(const uint8_t* bytes) {
  struct {
    uint8_t bytes[sizeof(T)];
  } copy{};
  for (size_t index = 0; index < sizeof(T); ++index) copy.bytes[index] = bytes[index];
  return __builtin_bit_cast(T, copy);
}
