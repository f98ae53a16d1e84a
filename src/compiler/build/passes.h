// Compiles one Ascend C file as the chip's compiler does: a host pass, and a device pass for each kind of
// core that the source tells apart.
#pragma once

#include <string>

#include "compiler/build/cache.h"
#include "compiler/build/preamble.h"
#include "compiler/diagnostics.h"
#include "compiler/options.h"

namespace toprope::compiler {

struct PassResult {
  Diagnostics diagnostics;
  Strings objects;  // Names of files in the work folder, as are the headers.
  Strings launch_headers;
  Strings files_read;
};

PassResult RunPasses(const std::string& source, const Options& options, const Preamble& preamble,
                     const Entry& work);

}  // namespace toprope::compiler
