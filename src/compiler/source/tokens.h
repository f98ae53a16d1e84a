// Preprocessed text as tokens that know their line and their matching bracket.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/diagnostics.h"
#include "compiler/text.h"

namespace toprope::compiler {

constexpr size_t kNone = SIZE_MAX;

struct Token {
  enum Kind : uint8_t { kWord, kLiteral, kPunctuation, kEnd };

  std::string_view text;
  Kind kind = kEnd;
  bool is_system = false;  // From a system header or, under GCC, from a macro of one.
  uint32_t file = 0;
  uint32_t line = 0;
  size_t partner = kNone;  // The other one of a pair of (), [] or {}.

  bool is_word() const { return kind == kWord; }
  bool opens() const { return kind == kPunctuation && (text == "(" || text == "[" || text == "{"); }
  bool operator==(std::string_view other) const { return text == other; }
  bool IsOneOf(Words choices) const { return compiler::IsOneOf(text, choices); }
};

class Tokens {
 public:
  explicit Tokens(std::string text);
  Tokens(const Tokens&) = delete;  // The tokens point into the text.
  Tokens& operator=(const Tokens&) = delete;

  // Past either end there are empty tokens, so looking around needs no check.
  const Token& operator[](size_t index) const { return index < tokens_.size() ? tokens_[index] : end_; }
  size_t size() const { return tokens_.size(); }
  const std::string& text() const { return text_; }

  // False if some bracket has no partner. The host compiler then has the better error to give.
  bool balanced() const { return balanced_; }

  Location Where(size_t index) const { return {files_[tokens_[index].file], tokens_[index].line}; }

  // The token after `index`, or after the whole bracketed group if it opens one.
  size_t Next(size_t index) const;
  // The '>' that ends the template arguments opened at `index`, or kNone if that '<' means "less than".
  size_t ClosingAngle(size_t index) const;
  // The first of `choices` in [begin, end) outside any brackets, or kNone.
  size_t FindOutside(size_t begin, size_t end, Words choices) const;
  // [begin, end) on one line.
  std::string Spell(size_t begin, size_t end) const;

 private:
  void FollowLineMarker(std::string_view directive, Token& place);
  void PairBrackets();

  std::string text_;
  std::vector<Token> tokens_;
  Strings files_{""};
  Token end_;
  bool balanced_ = true;
};

}  // namespace toprope::compiler
