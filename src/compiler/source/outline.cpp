#include "compiler/source/outline.h"

#include "compiler/source/qualifiers.h"

namespace toprope::compiler {
namespace {

// Far deeper than any program nests its namespaces and classes.
constexpr int kMaxDepth = 256;

struct Scope {
  bool is_class = false;
  bool is_template = false;
  int depth = 0;
};

class Outliner {
 public:
  explicit Outliner(const Tokens& tokens) : tokens_(tokens) {}

  void ReadScope(size_t begin, size_t end, Scope scope) {
    if (++scope.depth > kMaxDepth) return;
    while (begin < end) begin = ReadDeclaration(begin, end, scope);
  }

  Outline outline;

 private:
  // Returns where the next declaration begins, as do the other readers.
  size_t ReadDeclaration(size_t i, size_t end, Scope scope) {
    if (tokens_[i].IsOneOf({"public", "protected", "private"})) return i + 2;
    while (tokens_[i] == "template" && tokens_[i + 1] == "<" && tokens_.ClosingAngle(i + 1) != kNone) {
      scope.is_template |= tokens_[i + 2] != ">";
      i = tokens_.ClosingAngle(i + 1) + 1;
    }
    const size_t begin = i;
    if (tokens_[i].IsOneOf({"using", "typedef", "static_assert"}) && tokens_[i + 1] != "struct") {
      return SkipStatement(i, end);
    }
    while (i < end) {
      const Token& token = tokens_[i];
      if (const size_t after = SkipAttribute(tokens_, i); after != i) {
        i = after;
      } else if (token.IsOneOf({"decltype", "typeof", "__typeof__", "explicit"}) && tokens_[i + 1] == "(") {
        i = tokens_.Next(i + 1);
      } else if (token == "operator") {
        const size_t parameters = tokens_.FindOutside(tokens_.Next(i + 1), end, {"(", ";"});
        return tokens_[parameters] == "(" ? ReadFunction({begin, i, parameters}, end, scope)
                                          : SkipStatement(i, end);
      } else if (token.is_word() && tokens_[AfterArguments(i)] == "(" && !IsBuiltInType(token)) {
        return ReadFunction({begin, i, AfterArguments(i)}, end, scope);
      } else if (token.is_word()) {
        i = AfterArguments(i);
      } else if (token == "{") {
        return ReadBraces(begin, i, end, scope);
      } else if (token.IsOneOf({";", "="})) {
        return ReadVariable(begin, end, scope);
      } else {
        i = tokens_.Next(i);
      }
    }
    return end;
  }

  size_t AfterArguments(size_t name) const {
    const size_t closing = tokens_[name + 1] == "<" ? tokens_.ClosingAngle(name + 1) : kNone;
    return (closing == kNone ? name : closing) + 1;
  }

  size_t SkipStatement(size_t i, size_t end) const {
    const size_t semicolon = tokens_.FindOutside(i, end, {";"});
    return semicolon == kNone ? end : semicolon + 1;
  }

  size_t ReadVariable(size_t begin, size_t end, Scope scope) {
    const size_t next = SkipStatement(begin, end);
    if (!scope.is_class && next - 1 > begin) outline.declarations.push_back({begin, next - 1});
    return next;
  }

  size_t ReadBraces(size_t begin, size_t open, size_t end, Scope scope) {
    const auto has = [&](Words words) { return tokens_.FindOutside(begin, open, words) != kNone; };
    if (has({"enum"})) return tokens_.Next(open);
    const bool is_class = has({"class", "struct", "union"});
    const bool is_linkage = tokens_[open - 2] == "extern" && tokens_[open - 1].kind == Token::kLiteral;
    if (!is_class && !is_linkage && !has({"namespace"})) return ReadVariable(begin, end, scope);
    scope.is_class = is_class;
    ReadScope(open + 1, tokens_[open].partner, scope);
    return tokens_.Next(open);
  }

  size_t ReadFunction(Function function, size_t end, Scope scope) {
    const size_t after_parameters = tokens_.Next(function.parameters);
    bool in_initializers = false;
    size_t i = after_parameters;
    for (; i < end && !tokens_[i].IsOneOf({";", "="}); i = tokens_.Next(i)) {
      in_initializers |= tokens_[i] == ":";
      if (tokens_[i] != "{") continue;
      if (in_initializers && (tokens_[i - 1].is_word() || tokens_[i - 1] == ">")) continue;
      if (tokens_[i - 1] == "requires" || tokens_[tokens_[i - 1].partner - 1] == "requires") {
        if (tokens_[tokens_.Next(i)].IsOneOf({"{", "&&", "||", ";"})) continue;
      }
      function.body = i;
      break;
    }
    const auto trails = [&](Words words) { return tokens_.FindOutside(after_parameters, i, words) != kNone; };
    const auto leads = [&](Words words) { return FindSpecifier(tokens_, function, words) != kNone; };
    function.side = SideOf(function.begin, i);
    function.is_member = scope.is_class && !leads({"friend"});
    function.is_template = scope.is_template || tokens_.FindOutside(function.parameters + 1,
                                                                    after_parameters - 1, {"auto"}) != kNone;
    function.is_constexpr = leads({"constexpr", "consteval"});
    function.deduces_result =
        trails({"auto", "decltype"}) || (leads({"auto", "decltype"}) && !trails({"->"}));
    if (!trails({"try"}) && tokens_[function.name] != "catch") outline.functions.push_back(function);
    return function.body == kNone ? SkipStatement(i, end) : tokens_.Next(i);
  }

  Side SideOf(size_t begin, size_t end) const {
    bool host = false;
    bool device = false;
    for (size_t i = begin; i < end; i = tokens_.Next(i)) {
      if (tokens_[i] == "__global__") return Side::kKernel;
      const size_t last = tokens_[i] == "[" ? tokens_[i].partner : i;
      if (!IsExecutionSpace(tokens_, i)) continue;
      for (size_t j = i; j <= last; ++j) {
        host |= tokens_[j].IsOneOf({"__host__", "host"});
        device |= tokens_[j].IsOneOf({"__aicore__", "aicore", "__vector__", "__cube__"}) ||
                  IsOfLaterChips(tokens_[j]);
      }
    }
    return !device ? Side::kHost : host ? Side::kBoth : Side::kDevice;
  }

  const Tokens& tokens_;
};

Parameter ReadParameter(const Tokens& tokens, size_t begin, size_t end) {
  Parameter parameter{begin, end, kNone, false};
  bool has_type = false;
  for (size_t i = begin; i < end; i = tokens.Next(i)) {
    if (const size_t after = SkipAttribute(tokens, i); after != i) i = after;
    if (i >= end || tokens[i] == "=") {
      parameter.end = i;
      break;
    }
    const Token& token = tokens[i];
    parameter.is_pack |= token == "...";
    if (token == "<" && tokens.ClosingAngle(i) != kNone) i = tokens.ClosingAngle(i);
    if (!token.is_word() || IsTypeQualifier(token) ||
        token.IsOneOf({"struct", "enum", "typename", "template"})) {
      continue;
    }
    if (has_type && !IsBuiltInType(token) && tokens[i - 1] != "::" && tokens[i + 1] != "::")
      parameter.name = i;
    has_type = true;
  }
  return parameter;
}

}  // namespace

Outline OutlineOf(const Tokens& tokens) {
  Outliner outliner(tokens);
  if (tokens.balanced()) outliner.ReadScope(0, tokens.size(), {});
  return std::move(outliner.outline);
}

std::vector<Parameter> ParametersOf(const Tokens& tokens, const Function& function) {
  std::vector<Parameter> parameters;
  const size_t end = tokens[function.parameters].partner;
  size_t begin = function.parameters + 1;
  if (begin == end || (begin + 1 == end && tokens[begin] == "void")) return parameters;
  for (size_t i = begin; i <= end; i = tokens.Next(i)) {
    if (tokens[i] == "<" && tokens.ClosingAngle(i) != kNone) i = tokens.ClosingAngle(i);
    if (i != end && tokens[i] != ",") continue;
    parameters.push_back(ReadParameter(tokens, begin, i));
    begin = i + 1;
  }
  return parameters;
}

size_t FindSpecifier(const Tokens& tokens, const Function& function, Words words) {
  return tokens.FindOutside(function.begin, function.parameters, words);
}

size_t SkipAttribute(const Tokens& tokens, size_t index) {
  if (tokens[index] == "[" && tokens[index + 1] == "[") return tokens.Next(index);
  const bool takes_arguments =
      tokens[index].IsOneOf({"__attribute__", "__attribute", "alignas", "__mix__", "__schedmode__"});
  return takes_arguments && tokens[index + 1] == "(" ? tokens.Next(index + 1) : index;
}

}  // namespace toprope::compiler
