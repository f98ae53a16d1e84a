#include "compiler/assembly/variable_checks.h"

#include <fmt/core.h>

namespace toprope::compiler {
namespace {

bool IsStaticConstructor(std::string_view name) {
  return StartsWithOneOf(name, {"_GLOBAL__sub_I", "_Z41__static_initialization", "__cxx_global_var_init"});
}

std::set<std::string_view> UsedBy(const Listing& listing, bool constructors) {
  std::set<std::string_view> used;
  for (const auto& [name, symbol] : listing.symbols()) {
    if (!symbol.is_function || IsStaticConstructor(name) != constructors) continue;
    for (const Use& use : symbol.uses) used.insert(use.symbol);
  }
  return used;
}

}  // namespace

void CheckVariables(const Listing& host, const Listing& device, const DeviceCode& code, const Seam& seam,
                    Diagnostics& diagnostics) {
  const auto constructed = UsedBy(device, true);
  const auto used_on_host = UsedBy(host, false);
  for (const auto& [name, where] : code.variables) {
    const Symbol& symbol = device.symbols().at(name);
    if (IsShared(name, symbol, seam)) continue;
    if (symbol.starts_as_zero && constructed.contains(name)) {
      diagnostics.Error(where,
                        fmt::format("device code cannot use '{}', which gets its value when the host starts",
                                    Demangle(name)),
                        "make it constexpr, or pass it to the kernel");
    } else if (used_on_host.contains(name) && !symbol.is_weak && !name.starts_with("_ZZ")) {
      diagnostics.Warning(
          where, fmt::format("the device has its own '{}', and never sees the host's", Demangle(name)),
          "pass it to the kernel, or make it constexpr");
    }
  }
}

}  // namespace toprope::compiler
