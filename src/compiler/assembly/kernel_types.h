// Deduces the type of a kernel that declares none from the library functions that it can reach.
#pragma once

#include <string_view>

#include "compiler/assembly/listing.h"
#include "toprope/abi/kernel.h"

namespace toprope::compiler {

struct UnitsUsed {
  bool cube = false;
  bool vector = false;
};

// Adds what the kernel does in one device pass.
void NoteUnitsUsed(const Listing& listing, std::string_view kernel, UnitsUsed& used);

// kUndeclared, which runs on vector cores, unless it uses the cube.
KernelType TypeFor(UnitsUsed used);

}  // namespace toprope::compiler
