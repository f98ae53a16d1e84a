// Device code has its own copy of a variable, for which no constructor runs. Programs that expect otherwise.
#pragma once

#include "compiler/assembly/joining.h"

namespace toprope::compiler {

void CheckVariables(const Listing& host, const Listing& device, const DeviceCode& code, const Seam& seam,
                    Diagnostics& diagnostics);

}  // namespace toprope::compiler
