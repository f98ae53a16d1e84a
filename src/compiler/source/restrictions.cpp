#include "compiler/source/restrictions.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "compiler/source/qualifiers.h"

namespace toprope::compiler {
namespace {

void CheckParameter(const Tokens& tokens, const Parameter& parameter, Diagnostics& diagnostics) {
  for (size_t i = parameter.begin; i < parameter.end; i = tokens.Next(i)) {
    if (IsAddressSpace(tokens[i]) && tokens[i] != "__gm__") {
      diagnostics.Error(tokens.Where(i), fmt::format("a kernel's parameter cannot be {}", tokens[i].text),
                        "the host can pass only __gm__ pointers");
    } else if (tokens[i].IsOneOf({"&", "&&"})) {
      diagnostics.Error(tokens.Where(i), "a kernel's parameter cannot be a reference");
    } else if (tokens[i].IsOneOf({"GlobalTensor", "LocalTensor"})) {
      diagnostics.Error(tokens.Where(i), fmt::format("a kernel's parameter cannot be a {}", tokens[i].text),
                        "pass a GM_ADDR, and bind it with GlobalTensor::SetGlobalBuffer in the kernel");
    } else if (tokens[i] == "<" && tokens.ClosingAngle(i) != kNone) {
      i = tokens.ClosingAngle(i);
    }
  }
}

void CheckKernel(const Tokens& tokens, const Function& kernel, Diagnostics& diagnostics) {
  const Location where = tokens.Where(kernel.name);
  const auto has = [&](Words words) { return FindSpecifier(tokens, kernel, words) != kNone; };
  if (has({"__aicpu__"}))
    return diagnostics.Error(where, "Toprope does not run AI CPU kernels [unsupported]");
  if (kernel.is_member) diagnostics.Error(where, "a kernel cannot be a member of a class");
  if (has({"__host__"})) diagnostics.Error(where, "a function cannot be both __global__ and __host__");
  for (const Parameter& parameter : ParametersOf(tokens, kernel))
    CheckParameter(tokens, parameter, diagnostics);
  // A result type with a name of its own may stand for void.
  for (size_t i = kernel.begin; i < kernel.name && tokens[i] != "<"; i = tokens.Next(i)) {
    if ((IsBuiltInType(tokens[i]) && tokens[i] != "void") || tokens[i].text.ends_with("_t") ||
        tokens[i] == "*") {
      if (tokens[i + 1] != "<") diagnostics.Error(where, "a kernel must return void");
    }
  }
}

// Only a statement that begins with a name that nothing but a kernel has is certainly a call of one.
void CheckPlainCalls(const Unit& unit, Diagnostics& diagnostics) {
  const Tokens& tokens = unit.tokens;
  std::set<std::string_view> kernels;
  for (const Function& function : unit.outline.functions) {
    if (function.side == Side::kKernel) kernels.insert(unit.NameOf(function));
  }
  for (const Function& function : unit.outline.functions) {
    if (function.side != Side::kKernel) kernels.erase(unit.NameOf(function));
  }
  for (const Function& function : unit.outline.functions) {
    if (function.side != Side::kHost || function.body == kNone || tokens[function.body].is_system) continue;
    for (size_t i = function.body; i < unit.EndOf(function); ++i) {
      if (!tokens[i].is_word() || !kernels.contains(tokens[i].text)) continue;
      const size_t closing = tokens[i + 1] == "<" ? tokens.ClosingAngle(i + 1) : i;
      if (tokens[i - 1].IsOneOf({";", "{", "}", ")", "else"}) && closing != kNone &&
          tokens[closing + 1] == "(") {
        diagnostics.Error(tokens.Where(i),
                          fmt::format("the kernel '{}' is called without a launch", tokens[i].text),
                          fmt::format("write {}<<<blocks, nullptr, stream>>>(...)", tokens[i].text));
      }
    }
  }
}

// The facility that the token at `i` uses and the cores lack, or nothing.
std::string_view MissingFacility(const Tokens& tokens, size_t i) {
  const Token& token = tokens[i];
  if (!token.is_word() || tokens[i - 1].IsOneOf({".", "->", "operator"})) return "";
  if (token.IsOneOf({"throw", "try"})) return "exceptions";
  if (token.IsOneOf({"typeid", "dynamic_cast"})) return "run-time type information";
  if ((token == "new" && tokens[i + 1] != "(") || (token == "delete" && tokens[i - 1] != "="))
    return "the heap";
  if (token.IsOneOf({"malloc", "calloc", "realloc"}) && tokens[i + 1] == "(") return "the heap";
  if (tokens[i - 1] == "::" && tokens[i - 2] == "std") {
    if (token.IsOneOf({"cout", "cerr", "clog", "cin", "ifstream", "ofstream", "stringstream"}))
      return "streams; use printf";
    if (token.IsOneOf({"vector", "string", "map", "unordered_map", "set", "list", "deque"}))
      return "the standard containers";
  }
  if (token == "sqrtf") return "sqrtf; the scalar function is sqrt";
  // A constant is worked out by the compiler, so only a variable needs the missing arithmetic.
  if (token == "double" && tokens[i + 1].is_word() && tokens[i - 1].IsOneOf({";", "{", "}", "("}))
    return "double";
  return "";
}

}  // namespace

void CheckKernels(const Unit& unit, Diagnostics& diagnostics) {
  const Tokens& tokens = unit.tokens;
  std::set<size_t> understood;
  for (const Function& function : unit.outline.functions) {
    if (function.side != Side::kKernel) continue;
    understood.insert(tokens.FindOutside(function.begin, tokens.size(), {"__global__"}));
    CheckKernel(tokens, function, diagnostics);
  }
  for (size_t i = 0; i < tokens.size() && tokens.balanced(); ++i) {
    if (tokens[i] == "__global__" && !understood.contains(i)) {
      // One that is only declared, inside a function, needs no rewriting.
      if (tokens[tokens.FindOutside(i, tokens.size(), {";", "{"})] == ";") continue;
      diagnostics.Error(tokens.Where(i), "__global__ belongs on a function at namespace scope",
                        "if this is one, look for a missing ';' before it");
    } else if (IsAddressSpace(tokens[i]) && IsAddressSpace(tokens[i + 1]) &&
               tokens[i] != tokens[i + 1].text) {
      diagnostics.Error(tokens.Where(i), "a type can have only one address space");
    } else if (IsOfLaterChips(tokens[i])) {
      diagnostics.Error(
          tokens.Where(i),
          fmt::format("{} needs dav-3510, which Toprope does not model [unsupported]", tokens[i].text));
    }
  }
}

void CheckLaunches(const Unit& unit, Diagnostics& diagnostics) {
  const auto& functions = unit.outline.functions;
  for (const Launch& launch : unit.launches) {
    const Location where = unit.tokens.Where(launch.open);
    if (launch.close == kNone || launch.close == launch.open + 2) {
      diagnostics.Error(where, "expected kernel<<<blocks, nullptr, stream>>>(arguments)");
    }
    const auto after =
        std::partition_point(functions.begin(), functions.end(),
                             [&](const Function& function) { return function.begin < launch.open; });
    if (after != functions.begin() && IsDeviceDefinition(after[-1]) && launch.open < unit.EndOf(after[-1])) {
      diagnostics.Error(where, "only host code can launch a kernel");
    }
  }
}

void CheckDeviceCode(const Unit& unit, Diagnostics& diagnostics) {
  const Tokens& tokens = unit.tokens;
  CheckPlainCalls(unit, diagnostics);
  for (const Function& function : unit.outline.functions) {
    if (function.side == Side::kHost || function.side == Side::kBoth) continue;
    if (const size_t word = FindSpecifier(tokens, function, {"virtual"}); word != kNone) {
      diagnostics.Error(tokens.Where(word), "a device function cannot be virtual");
    }
    if (function.body == kNone || function.is_constexpr) continue;
    for (size_t i = function.body; i < unit.EndOf(function); ++i) {
      const std::string_view facility = MissingFacility(tokens, i);
      if (!facility.empty())
        diagnostics.Error(tokens.Where(i), fmt::format("device code cannot use {}", facility));
      const size_t open = AssemblyOperands(tokens, i);
      if (open != kNone &&
          !tokens[open + 1].IsOneOf({"\"\"", "\"nop\"", "\"NOP\"", "\"trap\"", "\"TRAP\""})) {
        diagnostics.Error(tokens.Where(i), "Toprope does not run the chip's assembly language [unsupported]");
      }
    }
  }
}

void WarnOfDeviceOnlyLaunches(const Unit& host, const Unit& device, Diagnostics& diagnostics) {
  std::set<std::pair<std::string, uint32_t>> on_host;
  for (const Launch& launch : host.launches) {
    const Location where = host.tokens.Where(launch.open);
    on_host.emplace(where.file, where.line);
  }
  for (const Launch& launch : device.launches) {
    const Location where = device.tokens.Where(launch.open);
    if (on_host.contains({where.file, where.line})) continue;
    diagnostics.Warning(where,
                        "this launch exists only in the device pass, so the kernel never starts and its "
                        "output is never written",
                        "__CCE_AICORE__ and __NPU_ARCH__ are undefined while host code is compiled: move the "
                        "launch out of the #if, or also accept !defined(__CCE_AICORE__)");
  }
}

}  // namespace toprope::compiler
