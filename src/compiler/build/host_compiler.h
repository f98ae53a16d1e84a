// The commands that g++ or clang is given for the steps of one source file.
#pragma once

#include <optional>
#include <string>

#include "compiler/build/cache.h"
#include "compiler/build/preamble.h"
#include "compiler/options.h"

namespace toprope::compiler {

class HostCompiler {
 public:
  // Precompiles the preamble if that is worth it and has not been done. `work` takes the files made on the
  // way.
  HostCompiler(const Options& options, const Preamble& preamble, const Entry& work);

  // Writes `stem`.ii and `stem`.d.
  Strings Preprocess(const std::string& source, Pass pass, const std::string& stem) const;

  // From `stem`.ii to `stem`.s. Device code gets a call before each load and store.
  Strings Compile(bool for_device, const std::string& stem) const;

  // From `stem`.s to `stem`.o.
  static Strings Assemble(const std::string& stem);

  // The whole compilation of a plain C or C++ file, to `stem`.o and `stem`.d.
  static Strings CompileHostOnly(const Options& options, const Input& source, const std::string& stem);

  // What the precompiled header was made from.
  Strings PreambleFiles() const;

 private:
  const Options& options_;
  std::optional<Entry> precompiled_;
  std::optional<Entry> for_clang_device_;
  std::string preamble_;
};

}  // namespace toprope::compiler
