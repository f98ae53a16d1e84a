// How the blocks of a launch map onto cores.
#pragma once

#include <cstdint>

#include "machine/launch.h"
#include "toprope/abi/registers.h"

namespace toprope {

// A block takes a group of cores: at most one cube core, then its vector cores. A slot is one physical core;
// the slots of group g run blocks g, g + groups, and so on.
struct Grid {
  explicit Grid(const Launch& launch);

  uint32_t cores_per_block() const { return cubes + vectors; }
  uint32_t slots() const { return groups * cores_per_block(); }
  CoreId IdOf(uint32_t slot, uint32_t block) const;
  Identity IdentityOf(CoreId id) const;

  uint32_t blocks;
  uint32_t cubes;    // In a block.
  uint32_t vectors;  // In a block.
  uint32_t groups;   // Blocks that run at once.
};

}  // namespace toprope
