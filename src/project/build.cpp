#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "compiler/build/cache.h"
#include "compiler/driver.h"
#include "project/project.h"

namespace toprope::project {
namespace {

namespace fs = std::filesystem;

constexpr const char* kApiPrologue = R"(#include <initializer_list>
#include "aclnn/acl_meta.h"
#include "toprope/abi/operator.h"
using Pointers = std::initializer_list<const void*>;
template <typename T> static const T* Address(const T& value) { return &value; }
)";

Strings SourcesIn(const fs::path& folder) {
  if (!fs::is_directory(folder))
    throw Error(fmt::format("{}: no such folder; a project has op_host and op_kernel", folder.string()));
  Strings sources;
  for (const auto& file : fs::recursive_directory_iterator(fs::canonical(folder))) {
    if (compiler::IsOneOf(file.path().extension().string(), {".cpp", ".cc"})) sources.push_back(file.path());
  }
  if (sources.empty()) throw Error(fmt::format("{} has no .cpp file", folder.string()));
  std::ranges::sort(sources);
  return sources;
}

// The file that is named after the kernel, or else the one that defines it.
std::string KernelFile(const Strings& sources, const std::string& stem, const std::string& function) {
  Strings found;
  for (const std::string& source : sources) {
    if (compiler::StemOf(source) == stem) return source;
    const std::string text = compiler::ReadFile(source);
    if (compiler::Contains(text, "__global__") && compiler::ContainsWord(text, function))
      found.push_back(source);
  }
  if (found.size() != 1)
    throw Error(
        fmt::format("op_kernel has no {}.cpp, and {} files with a kernel {}", stem, found.size(), function));
  return found[0];
}

// The source of its API, or nothing if its kernel does not compile.
std::optional<std::string> BuildOperator(const ops::OpDef& definition, const Strings& kernels,
                                         const std::string& include) {
  const std::string type = FactsOf(definition).type.GetString();
  if (CoreFactsOf(definition).tiling == nullptr) throw op::BadDefinition("it does not call SetTiling");
  const Chip* chip = &SelectedChip();
  for (const Chip& other : AllChips()) {
    if (op::ConfigFor(definition, *chip) == nullptr) chip = &other;
  }
  const ChipFacts* config = op::ConfigFor(definition, *chip);
  if (config == nullptr) throw op::BadDefinition("no AddConfig names a chip that Toprope models");
  // Every chip's, so that no call meets a contradiction.
  for (const ChipFacts& other : CoreFactsOf(definition).chips)
    static_cast<void>(op::Signature(definition, other));
  const op::Signature signature(definition, *config);

  std::string stem = SnakeCase(type);
  std::string function = stem;
  for (const auto& [key, value] : config->settings) {
    if (key == "opFile.value") stem = value.GetString();
    if (key == "opInterface.value") function = value.GetString();
  }
  const Bundle bundle = MakeBundle(type, function, KernelFile(kernels, stem, function));
  Strings words = {std::string(chip->name), "", "", "", ""};
  compiler::Append(words, signature.MacrosOf(0));
  if (!CompileVariant(bundle, words)) return std::nullopt;
  return WriteApi(definition, signature, bundle, include);
}

}  // namespace

bool BuildProject(const std::string& folder, const std::string& output) {
  Strings host = SourcesIn(folder + "/op_host");
  const Strings kernels = SourcesIn(folder + "/op_kernel");
  const compiler::Entry work = compiler::Entry::Begin({});
  const auto link = [&](const std::string& library) {
    Strings flags = {
        "-shared", "-O0",  "-Wl,-Bsymbolic", "-I", folder + "/op_host", "-I", folder + "/op_kernel",
        "-o",      library};
    compiler::Append(flags, host);
    return compiler::Build(compiler::ParseOptions(flags));
  };
  if (!link(work.Path("host.so"))) return false;
  if (dlopen(work.Path("host.so").c_str(), RTLD_NOW) == nullptr) throw Error(dlerror());
  if (op::RegisteredOperators().empty()) throw Error(fmt::format("{}/op_host has no OP_ADD", folder));

  fs::create_directories(output + "/include");
  fs::create_directories(output + "/lib");
  std::string api = kApiPrologue;
  for (const OperatorEntry* entry : op::RegisteredOperators()) {
    try {
      const auto source = BuildOperator(entry->define(), kernels, output + "/include");
      if (!source) return false;
      api += *source;
    } catch (const op::BadDefinition& fault) {
      fmt::print(stderr, "{}:{}: error: in {}, {}\n", entry->line.file, entry->line.line,
                 FactsOf(entry->define()).type.GetString(), fault.what());
      return false;
    }
  }
  compiler::WriteFile(host.emplace_back(work.Path("aclnn.cpp")), api);
  return link(output + "/lib/libcust_opapi.so");
}

}  // namespace toprope::project
