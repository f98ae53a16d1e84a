// Leaves each pass with the code of its own side, while every declaration stays for the other side to name.
#pragma once

#include "compiler/source/edits.h"
#include "compiler/source/unit.h"

namespace toprope::compiler {

// Has every kernel emitted, whether or not the pass calls it.
void KeepKernels(const Unit& unit, Edits& edits);

// Empties them, but for those that instantiate a kernel template. Each calls toprope_host_only.
void DisableHostFunctions(const Unit& unit, Edits& edits);

// Empties them, and makes a call of one an error.
void DisableDeviceFunctions(const Unit& unit, Edits& edits);

}  // namespace toprope::compiler
