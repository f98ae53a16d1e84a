// The compiler as a whole. Diagnostics go to standard error; a failure with no source line throws Error.
#pragma once

#include <optional>
#include <string>

#include "compiler/options.h"

namespace toprope::compiler {

// Does what the command line asks. Returns whether it succeeded.
bool Build(const Options& options);

// The path of the linked program, in the cache. A C++ file that holds a kernel or a launch is taken for
// Ascend C.
std::optional<std::string> BuildToRun(Options options);

}  // namespace toprope::compiler
