#include "compiler/source/storage.h"

#include <fmt/core.h>

#include <map>

#include "compiler/source/qualifiers.h"

namespace toprope::compiler {
namespace {

struct Variables {
  std::string_view space;  // The qualifier, or empty.
  bool is_block_local = false;
  bool is_extern = false;
  bool is_pointer = false;
  bool is_initialised = false;
  std::string alignment = "1";
  std::vector<size_t> names;
  std::vector<size_t> unwanted;  // Where specifiers begin that a typedef cannot have.
  size_t end = kNone;

  bool on_chip() const { return !space.empty() && space != "__gm__" && !is_pointer && !is_initialised; }
};

// Reads the statement at `begin` as a declaration. It has no names if it is something else.
Variables ReadVariables(const Tokens& tokens, size_t begin) {
  Variables result;
  size_t last_word = kNone;
  for (size_t i = begin;;) {
    const Token& token = tokens[i];
    size_t next = tokens.Next(i);
    if (SkipBlockLocal(tokens, i) != i) {
      result.is_block_local = true;
    } else if (SkipAttribute(tokens, i) != i) {
      next = SkipAttribute(tokens, i);
      for (size_t j = i; j < next; ++j) {
        if (!tokens[j].IsOneOf({"alignas", "aligned", "__aligned__"}) || tokens[j + 1] != "(") continue;
        result.alignment = tokens.Spell(j + 1, tokens.Next(j + 1));
        result.unwanted.push_back(i);
      }
    } else if (IsAddressSpace(token)) {
      result.space = token.text;
    } else if (token.IsOneOf({"static", "extern"})) {
      result.is_extern |= token == "extern";
      result.unwanted.push_back(i);
    } else if (token.is_word() && !token.IsOneOf({"typedef", "using", "return", "case", "else", "do"})) {
      last_word = i;
    } else if (token == "<" && tokens.ClosingAngle(i) != kNone) {
      next = tokens.ClosingAngle(i) + 1;
    } else if (token.IsOneOf({"*", "&"})) {
      result.is_pointer = true;
    } else if (token.IsOneOf({"=", "{"}) && result.names.size() + (last_word != kNone) > 0) {
      result.is_initialised = true;
      if (!result.is_block_local && result.space.empty()) return {};
      next = tokens.FindOutside(i, tokens.size(), {",", ";"});
    } else if (token.IsOneOf({",", ";"}) && last_word != kNone) {
      result.names.push_back(std::exchange(last_word, kNone));
      result.end = i;
      if (token == ";") return result;
    } else if (!token.IsOneOf({"[", "::"})) {
      return {};
    }
    i = next;
  }
}

std::string_view SpaceOf(std::string_view qualifier) {
  static const std::map<std::string_view, std::string_view> kSpaces = {
      {"__ubuf__", "kUb"}, {"__cbuf__", "kL1"},      {"__ca__", "kL0A"},      {"__cb__", "kL0B"},
      {"__cc__", "kL0C"},  {"__fbuf__", "kFixpipe"}, {"__biasbuf__", "kBias"}};
  return kSpaces.at(qualifier);
}

bool IsDynamic(const Tokens& tokens, const Variables& variables, size_t name) {
  return variables.is_extern && tokens[name + 1] == "[" && tokens[name + 2] == "]";
}

std::string OnChip(const Tokens& tokens, const Variables& variables, size_t name, std::string_view type,
                   std::string_view key) {
  if (IsDynamic(tokens, variables, name)) return fmt::format("::toprope::InDynamicUb<{}>()", type);
  return fmt::format("::toprope::OnChip<{}>(&{}, ::toprope::Space::{}, {})", type, key,
                     SpaceOf(variables.space), variables.alignment);
}

// The declaration is kept under another name, and the user's name becomes a reference.
void PlaceLocal(const Tokens& tokens, size_t begin, const Variables& variables, Edits& edits) {
  if (!variables.is_block_local) {
    while (SkipAttribute(tokens, begin) != begin) begin = SkipAttribute(tokens, begin);
    edits.Before(begin, "typedef");
    for (const size_t i : variables.unwanted) edits.Erase(i, std::max(SkipAttribute(tokens, i), i + 1));
  }
  for (const size_t name : variables.names) {
    const std::string hidden = fmt::format("toprope_{}", tokens[name].text);
    edits.Replace(name, hidden);
    if (!variables.is_block_local) edits.After(variables.end, fmt::format("static char {}_key;", hidden));
    edits.After(variables.end, fmt::format("[[maybe_unused]] auto& {} = {};", tokens[name].text,
                                           variables.is_block_local
                                               ? fmt::format("::toprope::OfThisCore({})", hidden)
                                               : OnChip(tokens, variables, name, hidden, hidden + "_key")));
  }
}

struct Global {
  Variables variables;
  size_t name;
};
using Globals = std::map<std::string_view, Global>;

// Whether the name at `i` is being declared, and so hides the global from here on.
bool Declares(const Tokens& tokens, size_t i) {
  size_t type = i - 1;
  while (tokens[type].IsOneOf({"*", "&"})) --type;
  if (!tokens[type].is_word() || tokens[type].IsOneOf({"return", "else", "do", "sizeof"})) return false;
  // `a * name` is a product unless it begins a statement.
  return type == i - 1 || IsBuiltInType(tokens[type]) || IsTypeQualifier(tokens[type - 1]) ||
         tokens[StartOfName(tokens, type) - 1].IsOneOf({";", "{", "}"});
}

void RedirectGlobals(const Unit& unit, const Function& function, const Globals& globals, Edits& edits) {
  const Tokens& tokens = unit.tokens;
  std::map<std::string_view, size_t> hidden_until;
  for (const Parameter& parameter : ParametersOf(tokens, function)) {
    hidden_until[tokens[parameter.name].text] = unit.EndOf(function);
  }
  std::vector<size_t> block_ends;
  for (size_t i = function.body; i < unit.EndOf(function); ++i) {
    if (tokens[i] == "{") block_ends.push_back(tokens[i].partner);
    if (tokens[i] == "}") block_ends.pop_back();
    const auto found = globals.find(tokens[i].text);
    if (found == globals.end() || tokens[i - 1].IsOneOf({".", "->"})) continue;
    size_t& until = hidden_until[found->first];
    if (Declares(tokens, i)) until = std::max(until, block_ends.back());
    if (i < until && tokens[i - 1] != "::") continue;

    const size_t first = StartOfName(tokens, i);
    const std::string name = tokens.Spell(first, i + 1);
    const auto& [variables, declared] = found->second;
    edits.Erase(first, i);
    edits.Replace(i, variables.is_block_local
                         ? fmt::format("::toprope::OfThisCore({})", name)
                         : OnChip(tokens, variables, declared, fmt::format("decltype({})", name), name));
  }
}

}  // namespace

void PlaceCoreVariables(const Unit& unit, Edits& edits) {
  const Tokens& tokens = unit.tokens;
  Globals globals;
  for (const Declaration& declaration : unit.outline.declarations) {
    const Variables variables = ReadVariables(tokens, declaration.begin);
    if (!variables.is_block_local && !variables.on_chip()) continue;
    for (const size_t name : variables.names) globals[tokens[name].text] = {variables, name};
  }
  for (const Function& function : unit.outline.functions) {
    if (!IsDeviceDefinition(function) || function.side == Side::kBoth) continue;
    if (!globals.empty()) RedirectGlobals(unit, function, globals, edits);
    for (size_t i = function.body + 1; i < unit.EndOf(function); ++i) {
      if (!tokens[i - 1].IsOneOf({";", "{", "}"})) continue;
      const Variables variables = ReadVariables(tokens, i);
      if (variables.is_block_local || variables.on_chip()) PlaceLocal(tokens, i, variables, edits);
    }
  }
}

std::set<std::string> GlobalMemoryVariables(const Unit& unit) {
  std::set<std::string> names;
  for (const Declaration& declaration : unit.outline.declarations) {
    const Variables variables = ReadVariables(unit.tokens, declaration.begin);
    if (variables.space != "__gm__") continue;
    for (const size_t name : variables.names) names.emplace(unit.tokens[name].text);
  }
  return names;
}

}  // namespace toprope::compiler
