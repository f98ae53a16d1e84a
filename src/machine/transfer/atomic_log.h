// Atomic copies to GM that wait for their turn.
//
// Floating-point sums depend on their order. To give one result on any number of host threads, the cores of
// a round land their atomic copies in the order of their numbers. A core keeps its copies here and runs on,
// rather than wait for the cores before it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "isa/instruction.h"
#include "machine/registers.h"

namespace toprope {

class Core;

class AtomicLog {
 public:
  // Combines `bytes` bytes at `from` into GM at `to` under the core's atomic mode, now or later.
  void Combine(Core& core, std::byte* to, const std::byte* from, uint64_t bytes);

  bool empty() const { return entries_.empty(); }
  void Commit(Core& core);
  void CommitIfTouched(Core& core, std::span<const Access> accesses);

 private:
  struct Entry {
    std::byte* to;
    uint64_t bytes;
    AtomicOp op;
    DataType type;
  };

  std::vector<Entry> entries_;
  std::vector<std::byte> payload_;
  const std::byte* lowest_ = nullptr;
  const std::byte* highest_ = nullptr;
};

}  // namespace toprope
