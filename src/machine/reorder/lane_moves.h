// The SIMD loops that move lanes and blocks of host memory. Elements have two or four bytes, strides are in
// bytes.
#pragma once

#include <cstddef>
#include <cstdint>

#include "machine/vector/sweep.h"

namespace toprope::simd {

template <typename Byte>
struct BlockRows {
  Byte* data;
  uint64_t block_stride;
  uint64_t row_stride;
};
using BlockTarget = BlockRows<std::byte>;
using BlockSource = BlockRows<const std::byte>;

// The bytes of a row: `whole` blocks, then `masked` more with one bit a byte.
struct RowShape {
  uint32_t whole = 0;
  uint32_t masked = 0;
  uint32_t byte_masks[kRepeatBlocks] = {};
};
void MoveBlocks(const BlockTarget& dst, const BlockSource& src, const RowShape& shape, uint32_t rows);

// Rows of eight blocks: copies of one element each, or fetched from `memory` + `base` + offset.
void SpreadElements(const BlockTarget& dst, const std::byte* src, uint32_t element, uint32_t rows);
void FetchBlocks(const BlockTarget& dst, const std::byte* memory, uint32_t base, const uint32_t* offsets,
                 uint32_t rows);

// It may read two bytes past an element.
void FetchElements(std::byte* dst, const std::byte* memory, uint32_t base, const uint32_t* offsets,
                   uint32_t element, size_t count);

// Of `base` + offset, which wraps round as on the chip.
struct AddressRange {
  uint32_t least = UINT32_MAX;
  uint32_t most = 0;
  uint32_t any_bits = 0;
};
void IncludeAddresses(AddressRange& range, uint32_t base, const uint32_t* offsets, size_t count);

// How many of the first `count` bits are set. It may read seven bytes past them.
uint64_t CountBits(const uint8_t* bits, uint64_t count);

// Packs the `kept` lanes whose bits are set. A `bit_step` of 0 uses one byte of bits for every eight lanes.
struct LaneChoice {
  BlockSource src;
  uint32_t element;
  uint32_t rows;
  uint32_t row_lanes;
  const uint8_t* bits;
  uint32_t bit_step;
  uint64_t bits_row_stride;
};
void KeepLanes(std::byte* dst, const LaneChoice& choice, uint64_t kept);

// Keeps lane `phase` of every 2 or 4, from whole repeats.
void KeepEveryNth(std::byte* dst, const std::byte* src, uint32_t element, uint32_t period, uint32_t phase,
                  size_t repeats);

// One repeat of half: the sum over `terms` of eight fetched blocks times their weights, rounded at every
// step.
struct WeightedBlocks {
  const std::byte* memory;
  uint32_t base;
  const uint32_t* offsets;
  const std::byte* weights;
  bool weight_per_block;
  uint32_t terms;
  bool saturates;
};
void SumWeightedBlocks(std::byte* dst, const WeightedBlocks& blocks);

}  // namespace toprope::simd
