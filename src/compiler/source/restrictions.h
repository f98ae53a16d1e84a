// What the chip's compiler rejects and the host's would accept, as far as tokens tell.
#pragma once

#include "compiler/diagnostics.h"
#include "compiler/source/unit.h"

namespace toprope::compiler {

void CheckKernels(const Unit& unit, Diagnostics& diagnostics);
void CheckLaunches(const Unit& unit, Diagnostics& diagnostics);
void CheckDeviceCode(const Unit& unit, Diagnostics& diagnostics);

// A launch is host code, so one that only a device pass sees never happens.
void WarnOfDeviceOnlyLaunches(const Unit& host, const Unit& device, Diagnostics& diagnostics);

}  // namespace toprope::compiler
