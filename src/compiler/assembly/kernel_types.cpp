#include "compiler/assembly/kernel_types.h"

#include <fmt/core.h>

#include "compiler/build/toolchain.h"
#include "compiler/system.h"

namespace toprope::compiler {
namespace {

// These few headers declare what either kind of core does. The rest of the library is vector work.
bool IsForEitherCore(std::string_view symbol) {
  static const std::string declarations = [] {
    std::string text;
    for (const char* name : {"buffers", "copy", "debug", "faults", "layout_copy", "registers",
                             "scalar_access", "scalar_code", "sync"}) {
      text += TryReadFile(fmt::format("{}/toprope/abi/{}.h", GetToolchain().include, name)).value_or("");
    }
    return text;
  }();
  std::string name = Demangle(symbol);
  name = name.substr(0, name.find('('));
  return Contains(declarations, " " + name.substr(name.rfind(':') + 1) + "(");
}

std::set<std::string_view> LibraryCalls(const Listing& listing, std::string_view kernel) {
  std::set<std::string_view> calls;
  std::set<std::string_view> seen = {kernel};
  for (std::vector<std::string_view> waiting = {kernel}; !waiting.empty();) {
    const auto symbol = listing.symbols().find(waiting.back());
    waiting.pop_back();
    if (symbol == listing.symbols().end()) continue;
    for (const Use& use : symbol->second.uses) {
      if (!seen.insert(use.symbol).second) continue;
      if (listing.symbols().contains(use.symbol)) {
        waiting.push_back(use.symbol);
      } else if (StartsWithOneOf(use.symbol, {"_ZN7toprope", "_ZNK7toprope"}) &&
                 Contains(Demangle(use.symbol), "(")) {
        calls.insert(use.symbol);
      }
    }
  }
  return calls;
}

}  // namespace

void NoteUnitsUsed(const Listing& listing, std::string_view kernel, UnitsUsed& used) {
  for (const std::string_view call : LibraryCalls(listing, kernel)) {
    const std::string_view scope = call.substr(call.find("7toprope"));
    const bool is_cube = scope.starts_with("7toprope4cube");
    used.cube |= is_cube;
    // A client is a vector core that has a cube core multiply for it.
    used.vector =
        used.vector || (is_cube ? scope.starts_with("7toprope4cube6client") : !IsForEitherCore(call));
  }
}

KernelType TypeFor(UnitsUsed used) {
  if (!used.cube) return KernelType::kUndeclared;
  return used.vector ? KernelType::kMix1To2 : KernelType::kMixCubeOnly;
}

}  // namespace toprope::compiler
