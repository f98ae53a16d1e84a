// How much temporary space a high-level operation needs. The host's Get*TmpSize functions and the kernel's
// check of the buffer that it is given both come from these values.
#pragma once

#include <algorithm>
#include <cstdint>

#include "graph/tensor.h"
#include "toprope/abi/hardware.h"

namespace toprope {

struct ScratchSize {
  uint64_t least = 0;  // With less, the operation cannot run.
  uint64_t most = 0;   // The operation touches nothing beyond this.

  // As the host's functions give them.
  constexpr uint32_t Max() const { return std::min<uint64_t>(std::max(least, most), UINT32_MAX); }
  constexpr uint32_t Min() const { return std::min<uint64_t>(least, UINT32_MAX); }
  constexpr void Give(uint32_t& max_value, uint32_t& min_value) const {
    max_value = Max();
    min_value = Min();
  }
};

// For an operation that keeps `live_values` copies of its input, and takes the input in pieces if they do not
// fit. The chip's own minimum is not published; it is never below one repeat, so no more is demanded.
constexpr ScratchSize PiecewiseScratch(uint32_t live_values, uint64_t input_bytes, uint64_t extra_bytes = 0) {
  if (live_values == 0) return {extra_bytes, extra_bytes};
  return {kRepeatBytes + extra_bytes,
          live_values * std::max<uint64_t>(WholeBlocks(input_bytes), kRepeatBytes) + extra_bytes};
}

// A shape with an unknown length counts as empty.
inline uint64_t ElementsOf(const ge::Shape& shape) { return std::max<int64_t>(shape.GetShapeSize(), 0); }

}  // namespace toprope
