// The order of a row of scores, on host memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "toprope/abi/hardware.h"

namespace toprope {

struct Scores {
  const std::byte* data;
  uint32_t stride;  // In bytes.
  uint32_t count;
  DataType type;
};

// The positions of the `wanted` largest scores, or smallest. NaN comes first either way, and equal scores
// keep their order. The result lasts until the thread's next call.
std::span<const uint32_t> OrderOf(const Scores& scores, uint32_t wanted, bool largest = true);

}  // namespace toprope
