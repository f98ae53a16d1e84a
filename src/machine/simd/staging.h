// Moves the blocks of a strided or masked operand to and from rows that a kernel can sweep.
#pragma once

#include <cstddef>
#include <cstdint>

namespace toprope::simd {

// `rows` rows of `blocks` 32-byte blocks, with strides in bytes. Staged rows are kRepeatBytes apart.
struct BlockGrid {
  uint32_t rows;
  uint32_t row_stride;
  uint32_t blocks;
  uint32_t block_stride;
};

void StageBlocks(std::byte* staged, const std::byte* from, const BlockGrid& grid);

// Block b of a row is staged `b * step` bytes into it. Only the bytes that byte_masks[b] names change.
// The rows at `to` must not overlap.
void UnstageBlocks(std::byte* to, const std::byte* staged, const BlockGrid& grid, uint32_t step,
                   const uint32_t* byte_masks);

}  // namespace toprope::simd
