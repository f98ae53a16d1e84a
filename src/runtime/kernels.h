// The kernels that the process knows: its own, and those of the binaries that it loads.
#pragma once

#include <string_view>
#include <vector>

#include "runtime/request.h"
#include "toprope/abi/kernel.h"

namespace toprope::runtime {

// An aclrtFuncHandle is the address of its Kernel. Refuses the call unless `function` is one, or a kernel's
// host function.
const Kernel& KernelOf(Request& r, const void* function);

// The kernels of a shared object. It is never unloaded, as queued work and findings point into it, but the
// same bytes are loaded only once. `name` is for messages.
const std::vector<const Kernel*>& LoadBinary(Request& r, std::string_view image, std::string_view name);

}  // namespace toprope::runtime
