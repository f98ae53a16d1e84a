// Transposes the tiles that fractals are made of.
#pragma once

#include <cstddef>
#include <cstdint>

#include "isa/dataflow.h"

namespace toprope::cube {

// Rows and columns are those of the source, and are multiples of 16, or of 4 for 32-bit elements. Strides are
// in bytes.
struct Tile {
  uint32_t rows;
  uint32_t columns;
  uint32_t element_bits;
  uint32_t src_stride;
  uint32_t dst_stride;
};

void TransposeTile(std::byte* dst, const std::byte* src, const Tile& tile);
void TraceTile(Dataflow& flow, Place dst, Place src, const Tile& tile);

}  // namespace toprope::cube
