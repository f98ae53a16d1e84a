// From objects to what the user asked for. The tools' messages go to standard error.
#pragma once

#include <optional>
#include <string>

#include "compiler/options.h"

namespace toprope::compiler {

// Makes one object that any linker can use, given libtoprope.so.
bool Combine(const Strings& objects, const std::string& output);

bool Archive(const Strings& inputs, const std::string& output);

// A program or a shared library, which finds libtoprope.so with no variable set.
bool Link(const Strings& inputs, const Options& options, const std::string& output);

// The path of the program.
std::optional<std::string> LinkInCache(const Strings& inputs, const Options& options);

}  // namespace toprope::compiler
