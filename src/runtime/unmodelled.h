// The answer to a call that is declared but not modelled. Includes no AscendCL header.
#pragma once

#include "toprope/abi/site.h"

namespace toprope::runtime {

// Reports an `unsupported` finding, and returns ACL_ERROR_RT_FEATURE_NOT_SUPPORT.
int RefuseUnmodelled(Call call);

}  // namespace toprope::runtime
