// Changes to tokens that leave every line where it was, so that diagnostics and debuggers stay right.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "compiler/source/tokens.h"

namespace toprope::compiler {

// No added text may hold a newline. Each token's additions come out in the order in which they were made.
class Edits {
 public:
  explicit Edits(const Tokens& tokens) : tokens_(tokens) {}

  void Before(size_t token, std::string_view text) { edits_[token].before.append(text).append(" "); }
  void After(size_t token, std::string_view text) { edits_[token].after.append(" ").append(text); }
  void Replace(size_t token, std::string_view text) { edits_[token].replacement = text; }
  void Erase(size_t begin, size_t end);

  // Replaces all that is between the bracket `open` and its partner, other edits included.
  void ReplaceInside(size_t open, std::string_view text);

  std::string Apply() const;

 private:
  struct Edit {
    std::string before;
    std::optional<std::string> replacement;
    std::string after;
    std::optional<std::string> inside;
  };

  const Tokens& tokens_;
  std::map<size_t, Edit> edits_;
};

}  // namespace toprope::compiler
