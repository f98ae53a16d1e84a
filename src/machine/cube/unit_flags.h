// The full/empty bits by which Mmad and Fixpipe hand over parts of L0C without events.
#pragma once

#include <cstdint>

#include "machine/core.h"

namespace toprope::cube {

// Wraps the issue of one instruction on pipe M or FIX. With mode 2 or 3 it waits for its fractals to be empty
// (M) or full (FIX), and with mode 3 it flips them afterwards. Observers see each hand-over as an event whose
// id is kUnitFlagEventId or above.
void IssueWithUnitFlag(Core& core, const Instruction& instruction, const Access& l0c, uint32_t mode);

}  // namespace toprope::cube
