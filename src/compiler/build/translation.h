// One source file's objects, from the cache or made now.
#pragma once

#include <string>

#include "compiler/options.h"

namespace toprope::compiler {

// Paths are in the cache, and stay there for some minutes at least.
struct Translation {
  bool succeeded = false;
  std::string diagnostics;
  Strings objects;
  Strings launch_headers;
  Strings files_read;
};

Translation Translate(const Input& source, const Options& options);

// The text of the first device pass, or of a plain C++ file's only pass.
Translation Preprocess(const Input& source, const Options& options, std::string& text);

}  // namespace toprope::compiler
