// The bytes that one operand covers.
#pragma once

#include <bit>
#include <cstdint>

namespace toprope {

// `outer_count` rows of `count` runs of `bytes` bytes, from the operand's address. Strides are in bytes,
// from start to start, and may be zero.
struct Layout {
  uint64_t bytes = 0;
  uint32_t count = 1;
  uint32_t outer_count = 1;
  uint64_t stride = 0;
  uint64_t outer_stride = 0;
  // For a masked vector operand, whose runs are 32-byte blocks: bit b of byte_masks[i] says whether byte b
  // of each row's run i is touched. The last run's mask is not zero. Null when runs are whole.
  const uint32_t* byte_masks = nullptr;

  static constexpr Layout Contiguous(uint64_t bytes) { return {.bytes = bytes}; }
  static constexpr Layout Strided(uint64_t bytes, uint32_t count, uint64_t stride) {
    if (count == 1 || stride == bytes) return Contiguous(bytes * count);
    return {.bytes = bytes, .count = count, .stride = stride};
  }

  constexpr bool contiguous() const { return count == 1 && outer_count == 1 && byte_masks == nullptr; }
  constexpr bool empty() const { return bytes == 0 || count == 0 || outer_count == 0; }

  // From the operand's address to the end of the last byte touched.
  constexpr uint64_t Extent() const {
    if (contiguous()) return bytes;
    if (empty()) return 0;
    uint64_t last_run = bytes;
    if (byte_masks != nullptr && stride != 0) last_run = std::bit_width(byte_masks[count - 1]);
    return (outer_count - 1) * outer_stride + (count - 1) * stride + last_run;
  }

  // A byte that several runs touch counts once for each.
  constexpr uint64_t TouchedBytes() const {
    if (byte_masks == nullptr) return bytes * count * outer_count;
    uint64_t row = 0;
    for (uint32_t run = 0; run < count; ++run) row += std::popcount(byte_masks[run]);
    return row * outer_count;
  }

  // Calls visit(offset, bytes) for every unbroken stretch within a run.
  template <typename Visit>
  constexpr void ForEachRun(Visit visit) const {
    if (empty()) return;
    for (uint32_t row = 0; row < outer_count; ++row) {
      for (uint32_t run = 0; run < count; ++run) {
        const uint64_t offset = row * outer_stride + run * stride;
        if (byte_masks == nullptr) {
          visit(offset, bytes);
          continue;
        }
        for (uint64_t mask = byte_masks[run]; mask != 0;) {
          const int first = std::countr_zero(mask);
          const int length = std::countr_one(mask >> first);
          visit(offset + first, static_cast<uint64_t>(length));
          mask &= ~uint64_t{0} << (first + length);
        }
      }
    }
  }
};

}  // namespace toprope
