#include "compiler/assembly/joining.h"

#include <fmt/core.h>

#include <algorithm>

namespace toprope::compiler {
namespace {

// A listing with some of its lines changed.
class Patch {
 public:
  explicit Patch(const Listing& listing) : lines_(listing.lines()) {}

  void Set(size_t line, std::string text) { changes_[line] = std::move(text); }
  void Rename(const Use& use, std::string_view name) {
    const std::string_view line = lines_[use.line];
    Set(use.line, std::string(line).replace(use.symbol.data() - line.data(), use.symbol.size(), name));
  }
  void Alias(std::string_view name, std::string_view symbol) {
    tail_ += fmt::format(".weak {0}\n.hidden {0}\n.set {0}, {1}\n", name, symbol);
  }
  void Add(std::string_view directive, std::string_view symbol) {
    tail_ += fmt::format("{} {}\n", directive, symbol);
  }

  std::string Apply() const {
    std::string text;
    auto change = changes_.begin();
    for (size_t line = 0; line < lines_.size(); ++line) {
      text += change != changes_.end() && change->first == line ? change++->second : lines_[line];
      text += '\n';
    }
    return text + tail_;
  }

 private:
  const std::vector<std::string_view>& lines_;
  std::map<size_t, std::string> changes_;
  std::string tail_;
};

// The API checks its own accesses. But a half read through a raw pointer is read in the header of its class.
bool IsWatched(const Listing::File& file) {
  return file.origin != Origin::kSdk || file.name.ends_with("/float16.h");
}

// The callback that stands in for one of the thread sanitizer's, or nothing.
std::string CallbackFor(std::string_view symbol, bool is_watched) {
  std::string_view name = symbol.substr(std::string_view("__tsan_").size());
  if (name.starts_with("unaligned_")) name.remove_prefix(std::string_view("unaligned_").size());
  const bool is_needed = name == "atomic8_load" || (is_watched && StartsWithOneOf(name, {"read", "write"}));
  return is_needed ? fmt::format("toprope_{}", name) : "";
}

// The line just before a call that does nothing but set its first argument, or kNone. This is only an
// optimisation, so it is enough to know the instructions of x86-64 and AArch64.
size_t ArgumentLine(const Listing& listing, size_t call) {
  for (size_t line = call - 1; line < call; --line) {
    const auto [operation, operands] = Parse(listing.lines()[line]);
    if (operation == ".loc" || StartsWithOneOf(operation, {".LVL", ".LBB", ".LBE", ".LBI", ".Ltmp"}))
      continue;
    const bool sets_it = (IsOneOf(operation, {"leaq", "movq"}) && operands.ends_with(", %rdi")) ||
                         (IsOneOf(operation, {"add", "mov"}) && operands.starts_with("x0, "));
    return sets_it ? line : kNone;
  }
  return kNone;
}

bool TakesStackAddress(std::string_view line) {
  const auto [operation, operands] = Parse(line);
  return (operation == "leaq" && Contains(operands, "(%rsp)")) ||
         StartsWithOneOf(operands, {"%rsp, ", "x0, sp"});
}

void RedirectAccess(const Listing& listing, const Use& call, bool is_watched, Patch& patch) {
  const size_t argument = ArgumentLine(listing, call.line);
  if (argument != kNone && TakesStackAddress(listing.lines()[argument])) is_watched = false;
  const std::string callback = CallbackFor(call.symbol, is_watched);
  if (!callback.empty()) return patch.Rename(call, callback);
  patch.Set(call.line, "");
  if (argument != kNone) patch.Set(argument, "");
}

void RedirectCalls(const Listing& listing, const DeviceCode& code, const std::string& pass, Patch& patch) {
  for (const auto& [name, symbol] : listing.symbols()) {
    const bool is_reached = code.reached.contains(name);
    for (const Use& use : symbol.uses) {
      if (use.symbol.starts_with("__tsan_")) {
        RedirectAccess(listing, use, is_reached && IsWatched(listing.FileOf(use.file)), patch);
      } else if (use.symbol == "__assert_fail") {
        patch.Rename(use, "toprope_assert_fail");
      } else if (code.imported.contains(use.symbol)) {
        patch.Rename(use, fmt::format("{}.{}", use.symbol, pass));
      }
    }
  }
}

// .section NAME,"axG",@progbits,GROUP,comdat becomes .section NAME,"ax",@progbits
std::string WithoutGroup(std::string_view line) {
  std::string text(line.substr(0, line.rfind(',', line.rfind(",comdat") - 1)));
  return text.erase(text.find('G', text.find(",\"")), 1);
}

void Localise(const Listing& listing, const Seam& seam, Patch& patch) {
  bool in_constructors = false;
  for (size_t line = 0; line < listing.lines().size(); ++line) {
    auto [operation, operands] = Parse(listing.lines()[line]);
    if (IsOneOf(operation, {".section", ".text", ".data", ".bss"})) {
      in_constructors = StartsWithOneOf(operands, {".init_array", ".fini_array", ".ctors", ".dtors"});
      if (Contains(operands, ",comdat")) patch.Set(line, WithoutGroup(listing.lines()[line]));
    } else if (in_constructors && IsOneOf(operation, {".quad", ".xword"})) {
      patch.Set(line, "");
    } else if (IsOneOf(operation, {".globl", ".global", ".weak"})) {
      const auto found = listing.symbols().find(TakeSymbol(operands));
      if (found == listing.symbols().end()) continue;
      // The host's definition of a shared variable prevails over a weak one.
      patch.Set(line,
                IsShared(found->first, found->second, seam) ? fmt::format(".weak {}", found->first) : "");
    }
  }
}

}  // namespace

bool IsShared(std::string_view name, const Symbol& symbol, const Seam& seam) {
  if (symbol.is_function || !symbol.is_global) return false;
  if (seam.relocatable || (seam.shares_all_variables && !symbol.is_weak)) return !name.starts_with("_ZT");
  return std::any_of(
      seam.shared_variables.begin(), seam.shared_variables.end(), [&](const std::string& variable) {
        return name == variable || name.ends_with(fmt::format("{}{}E", variable.size(), variable));
      });
}

// An image is a static variable of its kernel, and so is named _ZZ, the kernel's name less its _Z, and its
// own.
Seam SeamOf(const Listing& host) {
  constexpr std::string_view kPrefix = "_ZZ";
  constexpr std::string_view kSuffix = "E14toprope_kernel";
  Seam seam;
  for (const auto& [name, symbol] : host.symbols()) {
    const bool is_image = std::any_of(symbol.uses.begin(), symbol.uses.end(),
                                      [](const Use& use) { return use.symbol == "toprope_host_function"; });
    if (!is_image || !name.starts_with(kPrefix) || !name.ends_with(kSuffix)) continue;
    const std::string_view encoding =
        name.substr(kPrefix.size(), name.size() - kPrefix.size() - kSuffix.size());
    std::string kernel = fmt::format("_Z{}", encoding);
    if (!host.symbols().contains(kernel)) {
      // It is extern "C".
      kernel = Demangle(kernel);
      kernel = kernel.substr(0, kernel.find('('));
      kernel.erase(0, kernel.rfind(':') + 1);
    }
    seam.kernels.insert(kernel);
    seam.kernel_of_image.emplace(name, kernel);
  }
  return seam;
}

std::string SeparateDeviceCode(const Listing& listing, const DeviceCode& code, const std::string& pass,
                               Seam& seam) {
  Patch patch(listing);
  RedirectCalls(listing, code, pass, patch);
  Localise(listing, seam, patch);
  for (const std::string& function : code.exported)
    patch.Alias(fmt::format("{}.{}", function, pass), function);
  for (const std::string& kernel : seam.kernels) {
    if (!listing.symbols().contains(kernel)) continue;
    patch.Alias(seam.entries[kernel][pass] = fmt::format("{}.{}.{}", kernel, pass, seam.id), kernel);
  }
  return patch.Apply();
}

std::string PointStubsAtDeviceCode(const Listing& host, const Seam& seam) {
  Patch patch(host);
  for (const auto& [image, kernel] : seam.kernel_of_image) {
    const Symbol& symbol = host.symbols().at(image);
    // Two modules in one process may each have a kernel of this name.
    if (symbol.is_global) patch.Add(".hidden", image);
    const auto entries = seam.entries.find(kernel);
    const bool has_code = entries != seam.entries.end();
    for (const Use& use : symbol.uses) {
      if (use.symbol == "toprope_host_function") patch.Rename(use, kernel);
      if (use.symbol == "toprope_deduced_type") {
        const UnitsUsed used = seam.units.contains(kernel) ? seam.units.at(kernel) : UnitsUsed{};
        patch.Rename(use, std::to_string(static_cast<int>(TypeFor(used))));
      }
      // "cube" sorts before "vector". Where there is one pass, both kinds of core run it.
      if (use.symbol == "toprope_cube_function")
        patch.Rename(use, has_code ? entries->second.begin()->second : "0");
      if (use.symbol == "toprope_vector_function")
        patch.Rename(use, has_code ? entries->second.rbegin()->second : "0");
    }
  }
  return patch.Apply();
}

}  // namespace toprope::compiler
