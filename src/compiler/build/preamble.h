// The headers that are read ahead of a source file, so that they can be precompiled.
#pragma once

#include <string>

#include "compiler/options.h"

namespace toprope::compiler {

struct Preamble {
  std::string text;  // A header.
  bool is_worth_precompiling = false;
  bool is_exact = true;  // It declares nothing that the source is not sure to include itself.
};

// Just the language's built-ins.
Preamble PlainPreamble(const Options& options);

// With kernel_operator.h and the usual standard headers too, if a first look at the source shows that it
// includes such headers and defines no macro that would have changed them.
Preamble PreambleFor(const std::string& source, const Options& options);

enum class Pass : uint8_t { kHost, kVector, kCube };

// The header that follows the preamble: keywords, the pass's macros and the user's.
std::string PassHeader(Pass pass, const Options& options);

// Whether the text names a macro that differs between host and device, or between cube and vector.
bool TellsHostFromDevice(std::string_view text);
bool TellsCubeFromVector(std::string_view text);

}  // namespace toprope::compiler
