#include "compiler/source/sides.h"

#include <fmt/core.h>

#include <set>

namespace toprope::compiler {
namespace {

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
    all_ |= IsNamedOutsideFunctions() || IsNamedBesideAGenericLambda();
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

  // Any template that is handed the lambda may be the one that instantiates it.
  bool IsNamedBesideAGenericLambda() const {
    const Tokens& tokens = unit_.tokens;
    for (const Function& function : unit_.outline.functions) {
      if (function.side != Side::kHost || !Includes(function)) continue;
      for (size_t i = function.body; i < unit_.EndOf(function); ++i) {
        if (tokens[i] == "]" && tokens[i + 1] == "(" &&
            tokens.FindOutside(i + 2, tokens[i + 1].partner, {"auto"}) != kNone)
          return true;
      }
    }
    return false;
  }

  const Unit& unit_;
  std::set<std::string_view> names_;
  bool all_ = false;
};

bool InstantiatesAClass(const Tokens& tokens) {
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i] == "template" && tokens[i + 1].IsOneOf({"class", "struct"}) && !tokens[i].is_system)
      return true;
  }
  return false;
}

}  // namespace

void KeepKernels(const Unit& unit, Edits& edits) {
  const Tokens& tokens = unit.tokens;
  for (const Function& function : unit.outline.functions) {
    // Each pass must emit the kernel under its own symbol, for the passes to be joined by it.
    const bool instantiates = FindSpecifier(tokens, function, {"template"}) != kNone;
    if (function.side == Side::kKernel && !instantiates && (function.body != kNone || function.is_template)) {
      KeepApart(tokens, function, ", used", edits);
    }
  }
}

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

void DisableDeviceFunctions(const Unit& unit, Edits& edits) {
  const Tokens& tokens = unit.tokens;
  // An explicit instantiation emits a class's constructors, with their calls, even in the host pass.
  const std::string_view error =
      InstantiatesAClass(tokens) ? "" : ", error(\"host code cannot call an __aicore__ function\")";
  for (const Function& function : unit.outline.functions) {
    if (function.side != Side::kDevice || function.is_constexpr) continue;
    if (FindSpecifier(tokens, function, {"template", "friend"}) != kNone && function.body == kNone) continue;
    if (tokens[tokens.FindOutside(function.parameters, tokens.size(), {"=", "{", ";"})] == "=") continue;
    const size_t start = KeepApart(tokens, function, error, edits);
    if (function.body == kNone) continue;
    // So that the host pass emits nothing for it.
    if (FindSpecifier(tokens, function, {"inline", "__inline__", "__inline"}) == kNone)
      edits.Before(start, "inline");
    if (!function.deduces_result) edits.ReplaceInside(function.body, "__builtin_trap();");
  }
}

}  // namespace toprope::compiler
