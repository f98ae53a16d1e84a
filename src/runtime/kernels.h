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

// A variable so named holds the address of a kernel's host function. It gives a template's instance a name.
constexpr std::string_view kKernelAliasPrefix = "toprope_kernel_alias_";

struct Module {
  // By its name in the source, its symbol, or an alias. Null if there is none.
  const Kernel* Find(Request& r, const char* name) const;

  void* library = nullptr;
  std::vector<const Kernel*> kernels;
};

// Loads a shared object. It is never unloaded, as queued work and findings point into it, but the same bytes
// are loaded only once. `name` is for messages.
const Module& LoadBinary(Request& r, std::string_view image, std::string_view name);

}  // namespace toprope::runtime
