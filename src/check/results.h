// Judges undefined bytes in GM at the moment that the host gets to see them.
#pragma once

#include <vector>

#include "check/global_shadow.h"

namespace toprope {

// One finding for each store of undefined data within `bytes`. `host_copy` is the call that reads them, or
// unknown if the host owns the memory.
std::vector<Finding> CheckResult(const GlobalShadow& shadow, Interval bytes, Call host_copy);

}  // namespace toprope
