// Host memory that kernel code uses as a matter of course, and that is neither GM nor on-chip memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace toprope {

// The ranges that a block is known to use: parts of loaded modules, and __BLOCK_LOCAL__ variables.
struct PlainMemory {
  bool Holds(uint64_t address) const;
  // Adds the segment or thread-local block of the loaded module that holds `address`, if any does.
  bool Learn(uint64_t address);

  std::vector<std::span<const std::byte>> ranges;
};

}  // namespace toprope
