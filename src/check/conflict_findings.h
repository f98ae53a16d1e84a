// Words the conflicts between cores.
#pragma once

#include "check/core_races.h"

namespace toprope {

// How many cores of each kind a launch has.
struct CoreCensus {
  CoreCensus(const Kernel& kernel, const Architecture& arch, uint32_t blocks);

  uint32_t total() const { return blocks * (cubes + vectors); }

  const char* kernel_name;
  uint32_t blocks;
  uint32_t cubes = 0;  // In a block.
  uint32_t vectors = 1;
};

Finding Explain(const Conflict& conflict, const CoreCensus& census);

}  // namespace toprope
