// The scale register of the dequantising conversions.
#pragma once

#include "machine/core.h"

namespace toprope {

// Stops the kernel if it has not set the register.
uint64_t RequireScale(Core& core, const Call& call);

}  // namespace toprope
