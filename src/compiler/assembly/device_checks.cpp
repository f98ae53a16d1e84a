#include "compiler/assembly/device_checks.h"

#include <fmt/core.h>

#include <algorithm>

namespace toprope::compiler {
namespace {

// What Toprope's library provides, and what a compiler calls on its own account.
bool IsAvailableOnDevice(std::string_view symbol) {
  if (StartsWithOneOf(symbol, {"__cxa_throw", "__cxa_allocate", "__cxa_rethrow", "__dynamic_cast"}))
    return false;
  if (symbol.starts_with("__tsan_atomic")) return symbol == "__tsan_atomic8_load";
  if (symbol.starts_with("__")) return !symbol.ends_with("printf_chk");
  return StartsWithOneOf(symbol,
                         {"_ZN7toprope", "_ZNK7toprope", "_ZN7AscendC", "_ZNK7AscendC", "_Unwind_"}) ||
         IsOneOf(symbol, {"memcpy", "memmove", "memset", "memcmp", "sqrt", "sqrtf", "_ZSt9terminatev"});
}

bool IsHostFunction(const Symbol& symbol) {
  return std::any_of(symbol.uses.begin(), symbol.uses.end(),
                     [](const Use& use) { return use.symbol == "toprope_host_only"; });
}

bool IsNamedIn(const Symbols& names, std::string_view symbol) {
  if (StartsWithOneOf(symbol, {"_ZSt", "_ZNSt", "_ZNKSt", "_ZN7toprope"})) return false;
  const std::string spelled = Demangle(symbol);
  // The function's own name is the last word before its parameters that is in no template's arguments.
  std::string outer;
  int depth = 0;
  for (const char c : spelled.substr(0, spelled.find('('))) {
    depth += (c == '<') - (c == '>');
    if (depth == 0 && c != '>') outer += c;
  }
  return names.contains(Contains(spelled, "operator") ? "operator"
                                                      : outer.substr(outer.find_last_of(": ~") + 1));
}

class Tracer {
 public:
  Tracer(const Listing& listing, const Unit& unit, const Symbols& kernels, const Options& options,
         Diagnostics& diagnostics)
      : listing_(listing), kernels_(kernels), options_(options), diagnostics_(diagnostics) {
    for (const Function& function : unit.outline.functions) {
      if (function.side != Side::kDevice && function.side != Side::kBoth) continue;
      (function.body == kNone ? declared_ : defined_).emplace(unit.NameOf(function));
    }
  }

  DeviceCode Trace() {
    for (const auto& [name, symbol] : listing_.symbols()) {
      const bool is_kernel = kernels_.contains(name);
      const bool is_export = options_.relocatable && !is_kernel && symbol.is_function && symbol.is_global &&
                             !IsHostFunction(symbol) && IsNamedIn(defined_, name);
      if (is_export) code_.exported.emplace(name);
      if (is_kernel || is_export) Visit(name, symbol, {});
    }
    return std::move(code_);
  }

 private:
  void Visit(std::string_view name, const Symbol& symbol, const Location& caller) {
    if (!code_.reached.emplace(name).second) return;
    active_.insert(name);
    for (Use use : symbol.uses) {
      // GCC calls a function in the same file by this other name.
      use.symbol = use.symbol.substr(0, use.symbol.find(".localalias"));
      const Origin origin = listing_.FileOf(use.file).origin;
      const Location where =
          use.user_line == 0 ? caller : Location{listing_.FileOf(use.user_file).name, use.user_line};
      const auto target = listing_.symbols().find(use.symbol);
      if (target == listing_.symbols().end()) {
        if (use.is_call) CheckOutsideCall(use, origin, where);
      } else if (IsHostFunction(target->second)) {
        Reject(where, "device code cannot call the host function '{}'", use.symbol,
               "if it is meant for the device, declare it __aicore__ inline");
      } else if (use.is_call && kernels_.contains(use.symbol)) {
        Reject(where, "device code cannot call the kernel '{}'", use.symbol,
               "move the shared work to an __aicore__ inline function");
      } else if (use.is_call && origin == Origin::kUser && active_.contains(use.symbol)) {
        Reject(where, "device code cannot be recursive, as '{}' is", use.symbol, "");
      } else {
        if (target->second.is_writable) code_.variables.emplace(use.symbol, where);
        Visit(use.symbol, target->second, where);
      }
    }
    active_.erase(name);
  }

  void CheckOutsideCall(const Use& use, Origin origin, const Location& where) {
    if (use.symbol.starts_with("__tsan_") && IsAvailableOnDevice(use.symbol)) return;
    if (origin != Origin::kSdk && IsNamedIn(declared_, use.symbol)) {
      code_.imported.emplace(use.symbol);
      if (options_.relocatable) return;
      diagnostics_.Error(
          where, fmt::format("the device function '{}' is not defined in this file", Demangle(use.symbol)),
          "to call device code in other files, compile each of them with -dc");
    } else if ((origin != Origin::kSdk || use.symbol.starts_with("__tsan_")) &&
               !IsAvailableOnDevice(use.symbol)) {
      Reject(where, "device code cannot call the host function '{}'", use.symbol,
             "a core has no heap, files, streams, containers or C library");
    }
  }

  void Reject(const Location& where, std::string_view message, std::string_view symbol,
              std::string_view help) {
    // One statement with a stream or a container makes many calls.
    if (options_.IsCpuMode() || !rejected_.emplace(where.file, where.line).second) return;
    diagnostics_.Error(where, fmt::format(fmt::runtime(message), Demangle(symbol)), help);
  }

  const Listing& listing_;
  const Symbols& kernels_;
  const Options& options_;
  Diagnostics& diagnostics_;
  Symbols declared_;  // The device functions' names in the source.
  Symbols defined_;
  std::set<std::string_view> active_;
  std::set<std::pair<std::string, uint32_t>> rejected_;
  DeviceCode code_;
};

}  // namespace

DeviceCode TraceDeviceCode(const Listing& listing, const Unit& unit, const Symbols& kernels,
                           const Options& options, Diagnostics& diagnostics) {
  return Tracer(listing, unit, kernels, options, diagnostics).Trace();
}

}  // namespace toprope::compiler
