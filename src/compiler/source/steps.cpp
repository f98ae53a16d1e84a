#include "compiler/source/steps.h"

#include <fmt/core.h>

namespace toprope::compiler {
namespace {

// '<' and '>' are left out, since most of them enclose template arguments.
bool IsOperator(const Tokens& tokens, size_t i) {
  if (tokens[i].kind != Token::kPunctuation)
    return tokens[i].IsOneOf({"if", "switch"}) && tokens[i + 1] == "(";
  if (tokens[i].IsOneOf({"*", "&"})) return !tokens[i + 1].IsOneOf({")", ">"});
  return tokens[i].IsOneOf({"+",  "-",  "/",  "%",  "<<", "|",  "^",  "~",  "[",  "?",  "++", "--",
                            "&&", "||", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<="});
}

struct Region {
  size_t first;  // Of the statement that runs in each turn.
  size_t last;
  uint32_t steps;
};

// The first token of the body of the loop at `i`, or kNone. The tail of a do-while has no body, and
// `do {...} while (0)` is no loop.
size_t LoopBody(const Tokens& tokens, size_t i) {
  if (tokens[i] == "do") return tokens[tokens.Next(i + 1) + 2].IsOneOf({"0", "false"}) ? kNone : i + 1;
  if (!tokens[i].IsOneOf({"for", "while"}) || tokens[i + 1] != "(") return kNone;
  const size_t body = tokens.Next(i + 1);
  return tokens[body] == ";" ? kNone : body;
}

void Emit(const Tokens& tokens, const Region& region, Edits& edits) {
  if (region.steps == 0) return;
  if (tokens[region.first] == "{") {
    edits.After(region.first, fmt::format("::toprope::Step({});", region.steps));
  } else {
    edits.After(region.first - 1, fmt::format("if (::toprope::Step({})) {{}} else", region.steps));
  }
}

}  // namespace

void CountSteps(const Unit& unit, const Function& function, Edits& edits) {
  const Tokens& tokens = unit.tokens;
  std::vector<Region> regions = {{function.body, unit.EndOf(function), 0}};
  for (size_t i = function.body; !regions.empty(); ++i) {
    if (const size_t body = LoopBody(tokens, i); body != kNone) {
      const size_t end = tokens.FindOutside(body, regions.back().last + 1, {"{", ";"});
      // Each turn also tests the condition and jumps.
      regions.push_back({body, end == kNone ? regions.back().last : tokens.Next(end) - 1, 1});
    }
    regions.back().steps += IsOperator(tokens, i);
    for (; !regions.empty() && regions.back().last <= i; regions.pop_back())
      Emit(tokens, regions.back(), edits);
  }
}

}  // namespace toprope::compiler
