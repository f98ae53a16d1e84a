// The SoftMax tiling, which both the host and a kernel's constant expressions compute.
#pragma once

#include <cstdint>

#include "toprope/abi/hardware.h"

namespace toprope {

// Each row in flight has a block for its statistic, a repeat for partial results if it is longer than one,
// and if `copies_row` room for itself as float.
constexpr uint64_t SoftmaxBytesPerRow(uint64_t columns, bool copies_row) {
  const uint64_t row = WholeBlocks(columns * sizeof(float));
  return kBlockBytes + (row > kRepeatBytes ? kRepeatBytes : 0) + (copies_row ? row : 0);
}

// Cuts the rows into as few pieces as fit in `space` bytes.
template <typename Tiling>
constexpr Tiling SplitSoftmax(uint32_t rows, uint32_t columns, uint32_t statistic_size, uint32_t space,
                              bool copies_row) {
  const uint32_t block = statistic_size == 0 ? 0 : kBlockBytes / statistic_size;
  uint32_t split = static_cast<uint32_t>(space / SoftmaxBytesPerRow(columns, copies_row));
  if (split > rows) split = rows;
  if (split > 8 && split < rows) split -= split % 8;
  if (split == 0) split = 1;
  const uint32_t tail = rows % split;
  return {rows,         columns, rows * columns,  rows,        block, rows * block,
          split,        columns, split * columns, split,       block, split * block,
          rows / split, tail,    tail * columns,  tail * block};
}

}  // namespace toprope
