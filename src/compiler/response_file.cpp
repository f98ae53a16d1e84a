#include "compiler/response_file.h"

#include <cctype>
#include <utility>

#include "compiler/system.h"

namespace toprope::compiler {

Strings ExpandResponseFiles(const Strings& arguments) {
  Strings expanded;
  for (const std::string& argument : arguments) {
    if (!argument.starts_with('@') || IsFile(argument)) {
      expanded.push_back(argument);
      continue;
    }
    const std::string text = ReadFile(argument.substr(1)) + "\n";
    std::string word;
    char quote = 0;
    for (size_t i = text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0; i < text.size(); ++i) {
      const char c = text[i];
      if (c == '\\' && quote != '\'') {
        word += text[++i];
      } else if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
        quote ^= c;
      } else if (quote != 0 || std::isspace(static_cast<unsigned char>(c)) == 0) {
        word += c;
      } else if (!word.empty()) {
        expanded.push_back(std::exchange(word, ""));
      }
    }
  }
  return expanded;
}

}  // namespace toprope::compiler
