// The host's side of a kernel: its stub, and the aclrtlaunch function and header of older builds.
#pragma once

#include <map>
#include <string>

#include "compiler/options.h"
#include "compiler/source/edits.h"
#include "compiler/source/unit.h"

namespace toprope::compiler {

struct CoresUsed {
  bool cube = false;
  bool vector = false;
};

// The kinds of core that the unit's kernels may run on.
CoresUsed CoresUsedBy(const Unit& unit);

// Replaces the body of each kernel in `host` with one that queues it. Types are read from `device`, since a
// declaration of one is often hidden from the host.
void WriteStubs(const Unit& host, const Unit& device, const Options& options, Edits& edits);

// Stubs for the kernels that the preprocessor hides from the host, which can still be started by name.
std::string StubsOfHiddenKernels(const Unit& host, const Unit& device, const Options& options);

// The text of each aclrtlaunch_KERNEL.h, by file name.
std::map<std::string, std::string> LaunchHeaders(const Unit& device);

}  // namespace toprope::compiler
