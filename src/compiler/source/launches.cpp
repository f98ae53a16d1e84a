#include "compiler/source/launches.h"

#include <fmt/core.h>

#include "compiler/source/qualifiers.h"

namespace toprope::compiler {
namespace {

size_t OpeningAngle(const Tokens& tokens, size_t close) {
  for (size_t i = close - 1; i < close && !tokens[i].opens() && tokens[i] != ";"; --i) {
    if (tokens[i].partner < i) i = tokens[i].partner;
    if (tokens[i] == "<" && tokens[i - 1].is_word() && tokens.ClosingAngle(i) == close) return i;
  }
  return kNone;
}

// Whether the token can end something that is then called, indexed or qualified.
bool EndsOperand(const Tokens& tokens, size_t i) {
  const Token& token = tokens[i];
  if (token.is_word()) return !token.IsOneOf({"return", "else", "do", "co_return", "decltype", "noexcept"});
  if (token == ">") return OpeningAngle(tokens, i) != kNone;
  if (token != ")") return token == "]";
  const size_t open = token.partner;
  return !tokens[open - 1].IsOneOf({"if", "while", "for", "switch", "constexpr"}) &&
         tokens[open + 1] != "void";
}

size_t StartOfCallee(const Tokens& tokens, size_t last) {
  for (;;) {
    if (tokens[last].IsOneOf({")", "]"})) {
      const size_t open = tokens[last].partner;
      if (!EndsOperand(tokens, open - 1)) return open;
      last = open - 1;
    } else if (const size_t first = StartOfName(tokens, last); tokens[first - 1].IsOneOf({".", "->"})) {
      last = first - 2;
    } else {
      return first;
    }
  }
}

size_t FindClose(const Tokens& tokens, size_t i) {
  for (; i < tokens.size() && !tokens[i].IsOneOf({";", ")", "]", "}"}); i = tokens.Next(i)) {
    if (tokens[i] == ">" && tokens[i + 1] == ">" && tokens[i + 2] == ">" && tokens[i + 3] == "(") return i;
  }
  return kNone;
}

}  // namespace

size_t StartOfName(const Tokens& tokens, size_t last) {
  for (;;) {
    size_t first = last;
    if (tokens[last] == ">" && OpeningAngle(tokens, last) != kNone) first = OpeningAngle(tokens, last) - 1;
    if (tokens[first - 1] == "template") --first;
    if (tokens[first - 1] != "::") return first;
    if (tokens[first - 2].IsOneOf({")", "]"}) || !EndsOperand(tokens, first - 2)) return first - 1;
    last = first - 2;
  }
}

std::vector<Launch> FindLaunches(const Tokens& tokens) {
  std::vector<Launch> launches;
  for (size_t i = 1; i < tokens.size() && tokens.balanced(); ++i) {
    if (tokens[i] != "<<" || tokens[i + 1] != "<" || tokens[i - 1] == "operator") continue;
    launches.push_back({StartOfCallee(tokens, i - 1), i, FindClose(tokens, i + 2)});
  }
  return launches;
}

void RewriteLaunch(const Tokens& tokens, const Launch& launch, bool has_value, Edits& edits) {
  std::string configuration;
  for (size_t i = launch.open + 2; i < launch.close; ++i) {
    if (IsAddressSpace(tokens[i])) continue;
    if (tokens[i - 1].text.end() != tokens[i].text.begin()) configuration += ' ';
    configuration += tokens[i].text;
  }
  edits.Before(launch.callee, fmt::format("(::toprope::PendingLaunch({}),", configuration));
  edits.Erase(launch.open, launch.close + 3);
  edits.After(tokens[launch.close + 3].partner, has_value ? ", ::toprope::LastLaunchResult())" : ")");
}

}  // namespace toprope::compiler
