// The functions and variables that a translation unit declares, found without knowing any type.
//
// This is no C++ parser. What it does not recognise is left as it is in every pass, which is safe for all but
// a kernel.
#pragma once

#include <vector>

#include "compiler/source/tokens.h"

namespace toprope::compiler {

// Where a function may run.
enum class Side : uint8_t { kHost, kDevice, kBoth, kKernel };

// Positions are token indices.
struct Function {
  size_t begin = kNone;  // After any template<...>.
  size_t name = kNone;
  size_t parameters = kNone;  // Its '('.
  size_t body = kNone;        // Its '{', or kNone for a declaration.
  Side side = Side::kHost;
  bool is_template = false;  // Or a member of one.
  bool is_member = false;
  bool is_constexpr = false;
  bool deduces_result = false;
};

struct Parameter {
  size_t begin;
  size_t end;   // Before any default argument.
  size_t name;  // kNone if it has none.
  bool is_pack;
};

// A declaration at namespace scope that is not a function's.
struct Declaration {
  size_t begin;
  size_t end;  // Its ';'.
};

struct Outline {
  std::vector<Function> functions;  // In source order; those local to another are part of its body.
  std::vector<Declaration> declarations;
};

Outline OutlineOf(const Tokens& tokens);
std::vector<Parameter> ParametersOf(const Tokens& tokens, const Function& function);

// The first of `words` between the start of the declaration and its parameters, or kNone.
size_t FindSpecifier(const Tokens& tokens, const Function& function, Words words);

// The end of the attribute that starts at `index`, or `index` if none does.
size_t SkipAttribute(const Tokens& tokens, size_t index);

}  // namespace toprope::compiler
