// Counts scalar work for the timing model.
//
// A step is one operator in the source. Counting there, not in the host's machine code, makes a prediction
// the same under every host compiler and -O level. Both arms of a branch are counted, as if both ran.
#pragma once

#include "compiler/source/edits.h"
#include "compiler/source/unit.h"

namespace toprope::compiler {

// Makes the function add to core_registers.scalar_steps on entry and in each turn of each loop.
void CountSteps(const Unit& unit, const Function& function, Edits& edits);

}  // namespace toprope::compiler
