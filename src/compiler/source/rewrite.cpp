#include "compiler/source/rewrite.h"

#include <fmt/core.h>

#include "compiler/source/kernels.h"
#include "compiler/source/qualifiers.h"
#include "compiler/source/sides.h"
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

Edits CommonEdits(const Unit& unit, Cores cores, const Options& options) {
  const Tokens& tokens = unit.tokens;
  Edits edits(tokens);
  EraseQualifiers(tokens, edits);
  ExpandMarkers(tokens, cores, edits);
  // In older builds a launch is a call of the aclrtlaunch function, and has its value.
  for (const Launch& launch : unit.launches) {
    RewriteLaunch(tokens, launch, !options.launch_header_folder.empty(), edits);
  }
  KeepKernels(unit, edits);
  return edits;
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
  Edits edits = CommonEdits(host, Cores::kCoupled, options);
  WriteStubs(host, device, options, edits);
  if (!options.IsCpuMode()) DisableDeviceFunctions(host, edits);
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
  Edits edits = CommonEdits(unit, cores, options);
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

bool AsksWhichCore(const Unit& unit) { return ContainsWord(unit.tokens.text(), "__toprope_core"); }

bool NeedsConstantCoreType(const Unit& unit) {
  const Tokens& tokens = unit.tokens;
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i] == "g_coreType" && !tokens.Where(i).file.ends_with("toprope/compiler/keywords.h"))
      return true;
  }
  return false;
}

}  // namespace toprope::compiler
