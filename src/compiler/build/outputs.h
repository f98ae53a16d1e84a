// The files that a compilation writes besides its code.
#pragma once

#include <string>
#include <vector>

#include "compiler/build/translation.h"
#include "compiler/options.h"

namespace toprope::compiler {

// Throws Error if `output` is one of the sources, or is named like an existing source.
void RefuseToOverwriteSource(const std::string& output, const std::vector<Input>& sources);

// Leaves alone a header that is already right, so that its users are not rebuilt.
void WriteLaunchHeaders(const Translation& translation, const Options& options);

void WriteDependencyFile(const Translation& translation, const DependencyOptions& options,
                         const std::string& output);

}  // namespace toprope::compiler
