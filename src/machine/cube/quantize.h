// The conversions that Fixpipe makes on the way out of L0C.
#pragma once

#include <cstddef>
#include <cstdint>

#include "toprope/abi/cube.h"

namespace toprope::cube {

struct StripConversion {
  std::byte* dst;  // Receives 16 elements a row.
  size_t dst_stride;
  const std::byte* src;
  uint32_t rows;
  DataType dst_type;
  DataType src_type;
  bool relu;
  bool saturates;
  const uint64_t* scales;  // One word for each of the 16 columns; null for a plain cast.
};

void ConvertStrip(const StripConversion& strip);

}  // namespace toprope::cube
