// Operator projects: building their aclnn library, and the kernels that it asks for. Failures throw Error.
#pragma once

#include <map>

#include "compiler/system.h"
#include "operator/signature.h"
#include "project/description.h"

namespace toprope::project {

using compiler::Error;
using compiler::Strings;

// All that compiling an operator's kernel needs. The library carries it, and so needs no project folder.
struct Bundle {
  static Bundle Unpack(std::string_view bytes);
  std::string Pack() const;

  std::string function;
  std::string file;
  std::string tiling_structs;                // The kernel's form of the host's tiling classes.
  std::map<std::string, std::string> files;  // By absolute path.
};

// With `file` and the headers that it includes from its own folders.
Bundle MakeBundle(const std::string& type, const std::string& function, const std::string& file);

// `words` are those of op::kVariantCompiler from the chip on; an empty key is the kernel's first. Returns
// the library's path in the cache, or nothing after diagnostics.
std::optional<std::string> CompileVariant(const Bundle& bundle, const Strings& words);

// Writes aclnn_NAME.h to `include` and returns the source of its functions.
std::string WriteApi(const ops::OpDef& definition, const op::Signature& signature, const Bundle& bundle,
                     const std::string& include);

// "ThreeNNGrad" gives "three_nn_grad".
std::string SnakeCase(const std::string& name);

// Writes a project that builds and passes its test, unless one of its files is already there.
void WriteStarter(const Description& description, const std::string& folder);

// Returns whether it succeeded.
bool BuildProject(const std::string& folder, const std::string& output);

}  // namespace toprope::project
