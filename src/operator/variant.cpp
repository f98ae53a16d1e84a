#include "operator/variant.h"

#include <fmt/core.h>

#include "runtime/child_process.h"
#include "runtime/kernels.h"

namespace toprope::op {

const Kernel& KernelOf(Request& r, const BuiltOperator& built, const Variant& variant) {
  static auto& known = *new std::map<std::pair<const void*, std::vector<std::string>>, const Kernel*>;
  std::vector<std::string> words = {std::string(variant.chip.name), std::to_string(variant.key),
                                    variant.choice.arguments, variant.choice.kernel_type,
                                    variant.choice.tiling_struct};
  words.insert(words.end(), variant.macros.begin(), variant.macros.end());
  const Kernel*& kernel = known[{&built, words}];
  if (kernel != nullptr) return *kernel;

  std::string image;
  std::string log;
  {
    const runtime::Unlocked unlocked(r.lock);
    const runtime::TemporaryFolder folder;
    runtime::WriteFile(folder.path / "bundle", {built.bundle, built.bundle_bytes});
    words.insert(words.begin(), {kVariantCompiler, folder.path / "bundle", folder.path / "binary"});
    runtime::RunToprope(std::move(words), folder.path / "log");
    image = runtime::ReadFile(folder.path / "binary");
    log = runtime::ReadFile(folder.path / "log");
  }
  if (image.empty()) {
    while (log.ends_with('\n')) log.pop_back();
    Fail(r, kNoKernel,
         fmt::format("there is no kernel for its types and tiling key {}:\n{}", variant.key, log));
  }
  const std::string alias = fmt::format("{}0", runtime::kKernelAliasPrefix);
  const Kernel* found = runtime::LoadBinary(r, image, "the operator's kernel").Find(r, alias.c_str());
  if (found == nullptr) Fail(r, kNoKernel, "its entry function is not __global__");
  kernel = found;
  return *kernel;
}

}  // namespace toprope::op
