#include "compiler/source/tokens.h"

#include <algorithm>
#include <charconv>

namespace toprope::compiler {
namespace {

bool IsDigit(char c) { return c >= '0' && c <= '9'; }
bool IsSpace(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

// Each of these gives the length of the token at the front of `text`.

size_t QuotedLength(std::string_view text) {
  size_t i = 1;
  while (i < text.size() && text[i] != text[0] && text[i] != '\n') i += text[i] == '\\' ? 2 : 1;
  return i < text.size() && text[i] == text[0] ? i + 1 : std::min(i, text.size());
}

size_t RawStringLength(std::string_view text) {
  const std::string closing = ")" + std::string(text.substr(1, text.find('(') - 1)) + '"';
  const size_t end = text.find(closing);
  return end == text.npos ? text.size() : end + closing.size();
}

size_t NumberLength(std::string_view text) {
  size_t i = 1;
  for (; i < text.size(); ++i) {
    const bool is_sign = (text[i] == '+' || text[i] == '-') && Contains("eEpP", text.substr(i - 1, 1));
    const bool is_separator = text[i] == '\'' && i + 1 < text.size() && IsWordCharacter(text[i + 1]);
    if (!IsWordCharacter(text[i]) && text[i] != '.' && !is_sign && !is_separator) break;
  }
  return i;
}

// '>' never joins another, since two may close two templates.
size_t PunctuationLength(std::string_view text) {
  if (StartsWithOneOf(text, {"...", "<=>", "<<="})) return 3;
  if (text.size() > 1 && text[1] == '=' && Contains("+-*/%&|^<>=!", text.substr(0, 1))) return 2;
  return StartsWithOneOf(text, {"::", "->", "<<", "&&", "||", "++", "--"}) ? 2 : 1;
}

Token ReadToken(std::string_view text) {
  if (IsDigit(text[0]) || (text[0] == '.' && text.size() > 1 && IsDigit(text[1]))) {
    return {text.substr(0, NumberLength(text)), Token::kLiteral};
  }
  if (text[0] == '"' || text[0] == '\'') return {text.substr(0, QuotedLength(text)), Token::kLiteral};
  // GCC spells letters outside ASCII as \U0000abcd.
  const auto in_word = [](char c) { return IsWordCharacter(c) || c == '\\'; };
  if (!in_word(text[0])) return {text.substr(0, PunctuationLength(text)), Token::kPunctuation};
  const std::string_view word(text.begin(), std::find_if_not(text.begin(), text.end(), in_word));
  const std::string_view rest = text.substr(word.size());
  if (rest.starts_with('"') && IsOneOf(word, {"R", "LR", "uR", "UR", "u8R"})) {
    return {text.substr(0, word.size() + RawStringLength(rest)), Token::kLiteral};
  }
  return {word, Token::kWord};
}

}  // namespace

Tokens::Tokens(std::string text) : text_(std::move(text)) {
  Token place{.line = 1};
  bool starts_line = true;
  for (std::string_view rest = text_; !rest.empty();) {
    if (IsSpace(rest[0])) {
      starts_line |= rest[0] == '\n';
      place.line += rest[0] == '\n';
      rest.remove_prefix(1);
    } else if (starts_line && rest[0] == '#') {
      const std::string_view directive = rest.substr(0, rest.find('\n'));
      FollowLineMarker(directive, place);
      rest.remove_prefix(directive.size());
    } else {
      const Token token = ReadToken(rest);
      tokens_.push_back({token.text, token.kind, place.is_system, place.file, place.line});
      if (token.kind == Token::kLiteral) place.line += std::count(token.text.begin(), token.text.end(), '\n');
      rest.remove_prefix(token.text.size());
      starts_line = false;
    }
  }
  PairBrackets();
}

// # LINE "FILE" FLAGS, where flag 3 marks a system header.
void Tokens::FollowLineMarker(std::string_view directive, Token& place) {
  directive = Trim(directive.substr(1));
  if (directive.empty() || !IsDigit(directive[0]) || !Contains(directive, "\"")) return;
  std::from_chars(directive.data(), directive.data() + directive.size(), place.line);
  --place.line;
  directive.remove_prefix(directive.find('"'));
  std::string name = TakeQuoted(directive);
  place.is_system = Contains(directive, " 3");
  if (name == files_[place.file]) return;
  place.file = files_.size();
  files_.push_back(std::move(name));
}

void Tokens::PairBrackets() {
  std::vector<size_t> open;
  for (size_t i = 0; i < tokens_.size() && balanced_; ++i) {
    Token& token = tokens_[i];
    if (token.opens()) {
      open.push_back(i);
    } else if (token.kind == Token::kPunctuation && token.IsOneOf({")", "]", "}"})) {
      balanced_ = !open.empty() && tokens_[open.back()] == (token == ")" ? "(" : token == "]" ? "[" : "{");
      if (!balanced_) break;
      token.partner = open.back();
      tokens_[open.back()].partner = i;
      open.pop_back();
    }
  }
  balanced_ &= open.empty();
}

size_t Tokens::Next(size_t index) const {
  const Token& token = (*this)[index];
  return token.opens() && token.partner != kNone ? token.partner + 1 : index + 1;
}

size_t Tokens::ClosingAngle(size_t index) const {
  int depth = 1;
  for (size_t i = index + 1; i < size(); i = Next(i)) {
    const Token& token = tokens_[i];
    if (token.IsOneOf({";", ")", "]", "}"})) break;
    if (token == "{" && !(*this)[Next(i)].IsOneOf({">", ",", ".", "("})) break;
    if (token == ">" && --depth == 0) return i;
    // Without knowing which names are templates, spaces on both sides are the best sign of a comparison.
    const bool spaced = token.text.data()[-1] == ' ' && token.text.data()[1] == ' ';
    if (token == "<" && tokens_[i - 1].is_word() && (!spaced || tokens_[i - 1] == "template")) ++depth;
  }
  return kNone;
}

size_t Tokens::FindOutside(size_t begin, size_t end, Words choices) const {
  for (size_t i = begin; i < std::min(end, size()); i = Next(i)) {
    if (tokens_[i].IsOneOf(choices)) return i;
  }
  return kNone;
}

std::string Tokens::Spell(size_t begin, size_t end) const {
  std::string spelling;
  for (size_t i = begin; i < end; ++i) {
    if (i > begin && tokens_[i - 1].text.end() != tokens_[i].text.begin()) spelling += ' ';
    spelling += tokens_[i].text;
  }
  return spelling;
}

}  // namespace toprope::compiler
