// Describing a short vector instruction costs more than doing it, so it is left out while nothing watches.
#pragma once

#include "machine/core.h"

namespace toprope {

// Whether Issue would accept this operand. If so, its bytes are ready for use.
inline bool ReadyInUb(Core& core, const View& view, uint64_t extent) {
  const uint32_t size = core.memory.size(Space::kUb);
  if (view.space != Space::kUb || view.address % kBlockBytes != 0 || view.address >= size ||
      extent > size - view.address) [[unlikely]]
    return false;
  core.memory.Prepare(Space::kUb, view.address + extent);
  return true;
}

// For an instruction whose operands are all ReadyInUb. On false, the caller must describe and Issue it.
[[gnu::always_inline]] inline bool IssueUnwatched(Core& core, const Call& call) {
  if (core.observer() != nullptr || !core.registers.watchpoints.empty() || !core.deferred_loads.empty())
    return false;
  core.Issue({call, Pipe::kV, Opcode::kArithmetic, DataType::kOther});
  return true;
}

}  // namespace toprope
