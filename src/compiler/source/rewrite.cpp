#include "compiler/source/rewrite.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "compiler/source/kernels.h"
#include "compiler/source/qualifiers.h"
#include "compiler/source/steps.h"
#include "compiler/source/storage.h"

namespace toprope::compiler {
namespace {

// Expands what the macros of toprope/compiler/keywords.h leave behind.
void ExpandMarkers(const Tokens& tokens, Cores cores, Edits& edits) {
  const std::string_view constant = cores == Cores::kCube      ? "::AscendC::AIC"
                                    : cores == Cores::kCoupled ? "::AscendC::MIX"
                                                               : "::AscendC::AIV";
  for (size_t i = 0; i < tokens.size(); ++i) {
    // Host compilers have no such type, or one that rounds differently.
    if (tokens[i] == "__bf16" && !tokens[i].is_system) edits.Replace(i, "bfloat16_t");
    if (!tokens[i].text.starts_with("__toprope_")) continue;
    if (tokens[i] == "__toprope_pass_core") {
      edits.Replace(i, constant);
    } else if (tokens[i] == "__toprope_core") {
      edits.Replace(i, cores == Cores::kAny ? "::toprope::RunningCoreType()" : constant);
    } else if (tokens[i] == "__toprope_constexpr") {
      edits.Replace(i, cores != Cores::kAny && tokens[i - 1] == "if" ? "constexpr" : "");
    } else if (tokens[i] == "__toprope_task_type") {
      edits.Replace(i, "static_assert(KERNEL_TYPE_MAX >");
      edits.After(tokens.Next(i + 1) - 1, ")");
    }
  }
}

// Keeps the function a call of its own, whatever the user asked for, and gives it `attributes` too.
// Returns where its specifiers start.
size_t KeepApart(const Tokens& tokens, const Function& function, std::string_view attributes, Edits& edits) {
  size_t at = function.begin;
  while (tokens[at].IsOneOf({"extern", "template", "__extension__"}) || tokens[at].kind == Token::kLiteral ||
         tokens[at] == "[") {
    at = tokens.Next(at);
  }
  edits.Before(at, fmt::format("__attribute__((noinline{}))", attributes));
  for (size_t i = function.begin; i < function.name; ++i) {
    if (tokens[i].IsOneOf({"always_inline", "__always_inline__"})) {
      edits.Replace(i, tokens[i - 1] == "::" ? "unused" : "");
    }
  }
  return at;
}

Edits CommonEdits(const Unit& unit, Cores cores) {
  const Tokens& tokens = unit.tokens;
  Edits edits(tokens);
  EraseQualifiers(tokens, edits);
  ExpandMarkers(tokens, cores, edits);
  for (const Launch& launch : unit.launches) RewriteLaunch(tokens, launch, edits);
  for (const Function& function : unit.outline.functions) {
    // Each pass must emit the kernel under its own symbol, for the passes to be joined by it.
    const bool instantiates = FindSpecifier(tokens, function, {"template"}) != kNone;
    if (function.side == Side::kKernel && !instantiates && (function.body != kNone || function.is_template)) {
      KeepApart(tokens, function, ", used", edits);
    }
  }
  return edits;
}

// The host functions through which a kernel template can get instantiated.
class Instantiators {
 public:
  explicit Instantiators(const Unit& unit) : unit_(unit) {
    for (const Function& function : unit.outline.functions) {
      if (function.side == Side::kKernel && function.is_template) names_.insert(unit.NameOf(function));
    }
    for (size_t known = 0; known != names_.size() && !all_;) {
      known = names_.size();
      for (const Function& function : unit.outline.functions) {
        if (function.side != Side::kHost || !function.is_template || !Includes(function)) continue;
        // Constructors and operators are used without being named.
        all_ |= function.is_member || unit.tokens[function.name - 1] == "::" ||
                unit.NameOf(function) == "operator";
        names_.insert(unit.NameOf(function));
      }
    }
    all_ |= IsNamedOutsideFunctions();
  }

  bool Includes(const Function& function) const {
    return function.body != kNone && (all_ || Mentions(function.name + 1, unit_.EndOf(function)));
  }

 private:
  bool Mentions(size_t begin, size_t end) const {
    for (size_t i = begin; i < end && !names_.empty(); ++i) {
      if (unit_.tokens[i].is_word() && names_.contains(unit_.tokens[i].text)) return true;
    }
    return false;
  }

  // As in a generic lambda or a variable template, whose users are not traced.
  bool IsNamedOutsideFunctions() const {
    size_t begin = 0;
    for (const Function& function : unit_.outline.functions) {
      if (Mentions(begin, function.name)) return true;
      begin = function.body == kNone ? function.name + 1 : unit_.EndOf(function);
    }
    return Mentions(begin, unit_.tokens.size());
  }

  const Unit& unit_;
  std::set<std::string_view> names_;
  bool all_ = false;
};

void DisableHostFunctions(const Unit& unit, Edits& edits) {
  const Instantiators instantiators(unit);
  for (const Function& function : unit.outline.functions) {
    if (function.side != Side::kHost || function.body == kNone || function.is_constexpr) continue;
    if (unit.tokens[function.body].is_system) continue;
    KeepApart(unit.tokens, function, "", edits);
    if (function.deduces_result || instantiators.Includes(function)) {
      // Still compiled, but no code comes of it.
      edits.After(function.body, "if (false) {");
      edits.Before(unit.EndOf(function), "} toprope_host_only();");
    } else {
      edits.ReplaceInside(function.body, "toprope_host_only();");
    }
  }
}

void UseKernelPrintf(const Unit& unit, const Function& function, Edits& edits) {
  const Tokens& tokens = unit.tokens;
  for (size_t i = function.body; i < unit.EndOf(function); ++i) {
    if (tokens[i] != "printf" || tokens[i + 1] != "(" || tokens[i - 1].IsOneOf({".", "->"})) continue;
    const size_t first = StartOfName(tokens, i);
    if (first + 1 < i) continue;  // From a namespace that the user chose.
    edits.Erase(first, i);
    edits.Replace(i, "::AscendC::printf");
  }
}

void UseKernelTrap(const Unit& unit, const Function& function, Edits& edits) {
  for (size_t i = function.body; i < unit.EndOf(function); ++i) {
    const size_t open = AssemblyOperands(unit.tokens, i);
    if (open == kNone || !unit.tokens[open + 1].IsOneOf({"\"trap\"", "\"TRAP\""})) continue;
    edits.Erase(i, unit.tokens.Next(open));
    edits.Replace(i, "::AscendC::Trap()");
  }
}

// Older builds name the workspace by position: it is last, or last but for the tiling data.
void BindWorkspace(const Unit& unit, const Function& kernel, const Options& options, Edits& edits) {
  const Tokens& tokens = unit.tokens;
  const std::vector<Parameter> parameters = ParametersOf(tokens, kernel);
  const size_t from_end = options.Defines("HAVE_TILING") ? 2 : 1;
  for (const Parameter& parameter : parameters) {
    const bool marked = tokens.FindOutside(parameter.begin, parameter.end, {"__kfc_workspace__"}) != kNone;
    const bool placed =
        options.Defines("HAVE_WORKSPACE") && &parameter + from_end == parameters.data() + parameters.size();
    if (parameter.name == kNone || (!marked && !placed)) continue;
    edits.After(kernel.body, fmt::format("::AscendC::SetSysWorkspace({});", tokens[parameter.name].text));
    if (!marked) {
      edits.After(kernel.body,
                  fmt::format("{0} = ::AscendC::GetUserWorkspace({0});", tokens[parameter.name].text));
    }
  }
}

}  // namespace

std::string RewriteForHost(const Unit& host, const Unit& device, const Options& options) {
  const Tokens& tokens = host.tokens;
  Edits edits = CommonEdits(host, Cores::kCoupled);
  WriteStubs(host, device, options, edits);
  for (const Function& function : host.outline.functions) {
    if (function.side != Side::kDevice || function.is_constexpr || options.IsCpuMode()) continue;
    if (FindSpecifier(tokens, function, {"template", "friend"}) != kNone && function.body == kNone) continue;
    if (tokens[tokens.FindOutside(function.parameters, tokens.size(), {"=", "{", ";"})] == "=") continue;
    const size_t start =
        KeepApart(tokens, function, ", error(\"host code cannot call an __aicore__ function\")", edits);
    if (function.body == kNone) continue;
    // So that the host pass emits nothing for it.
    if (FindSpecifier(tokens, function, {"inline", "__inline__", "__inline"}) == kNone)
      edits.Before(start, "inline");
    if (!function.deduces_result) edits.ReplaceInside(function.body, "__builtin_trap();");
  }
  std::string text = edits.Apply() + StubsOfHiddenKernels(host, device, options);
  if (options.prefers_chip) {
    text += fmt::format(
        "\n__attribute__((constructor(101))) static void toprope_prefer_chip() {{ "
        "::toprope::PreferChip(\"{}\"); }}",
        options.chip->name);
  }
  return text + "\n";
}

std::string RewriteForDevice(const Unit& unit, Cores cores, const Options& options) {
  Edits edits = CommonEdits(unit, cores);
  if (!options.IsCpuMode()) DisableHostFunctions(unit, edits);
  for (const Function& function : unit.outline.functions) {
    if (!IsDeviceDefinition(function)) continue;
    if (function.side == Side::kKernel) BindWorkspace(unit, function, options, edits);
    UseKernelPrintf(unit, function, edits);
    UseKernelTrap(unit, function, edits);
    if (!function.is_constexpr) CountSteps(unit, function, edits);
  }
  PlaceCoreVariables(unit, edits);
  return edits.Apply();
}

bool NeedsConstantCoreType(const Unit& unit) {
  const Tokens& tokens = unit.tokens;
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i] == "g_coreType" && !tokens.Where(i).file.ends_with("toprope/compiler/keywords.h"))
      return true;
  }
  return false;
}

}  // namespace toprope::compiler
