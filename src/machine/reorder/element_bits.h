// Elements of two or four bytes, as their bits.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace toprope {

inline uint32_t LoadBits(const std::byte* from, uint32_t bytes) {
  if (bytes == 2) {
    uint16_t bits;
    std::memcpy(&bits, from, 2);
    return bits;
  }
  uint32_t bits;
  std::memcpy(&bits, from, 4);
  return bits;
}

inline void StoreBits(std::byte* to, uint32_t bits, uint32_t bytes) {
  if (bytes == 2) {
    std::memcpy(to, &bits, 2);
  } else {
    std::memcpy(to, &bits, 4);
  }
}

}  // namespace toprope
