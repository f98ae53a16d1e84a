#include "compiler/text.h"

#include <algorithm>

namespace toprope::compiler {

bool IsOneOf(std::string_view text, Words choices) {
  return std::find(choices.begin(), choices.end(), text) != choices.end();
}

bool StartsWithOneOf(std::string_view text, Words prefixes) {
  return std::any_of(prefixes.begin(), prefixes.end(), [&](auto prefix) { return text.starts_with(prefix); });
}

std::string_view TakeWord(std::string_view& text) {
  const auto begin = std::find_if(text.begin(), text.end(), IsWordCharacter);
  const auto end = std::find_if_not(begin, text.end(), IsWordCharacter);
  text = {end, text.end()};
  return {begin, end};
}

bool ContainsWord(std::string_view text, std::string_view word) {
  for (size_t at = text.find(word); at != text.npos; at = text.find(word, at + 1)) {
    const size_t end = at + word.size();
    if ((at == 0 || !IsWordCharacter(text[at - 1])) && (end == text.size() || !IsWordCharacter(text[end]))) {
      return true;
    }
  }
  return false;
}

std::string_view Trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  const size_t begin = text.find_first_not_of(kSpace);
  return begin == text.npos ? "" : text.substr(begin, text.find_last_not_of(kSpace) + 1 - begin);
}

std::vector<std::string_view> Lines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    const size_t end = std::min(text.find('\n'), text.size());
    lines.push_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return lines;
}

std::string Join(const Strings& parts, std::string_view separator) {
  std::string joined;
  for (const std::string& part : parts) {
    if (&part != parts.data()) joined += separator;
    joined += part;
  }
  return joined;
}

void Append(Strings& to, const Strings& more) { to.insert(to.end(), more.begin(), more.end()); }

std::string Quote(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\' || c == '\n') quoted += '\\';
    quoted += c == '\n' ? 'n' : c;
  }
  return quoted + '"';
}

std::string TakeQuoted(std::string_view& text) {
  const auto is_octal = [&](size_t i) { return i < text.size() && text[i] >= '0' && text[i] <= '7'; };
  std::string value;
  size_t i = 1;
  while (i < text.size() && text[i] != '"') {
    if (text[i] == '\\' && is_octal(i + 1)) {
      int byte = 0;
      for (const size_t end = ++i + 3; i < end && is_octal(i); ++i) byte = byte * 8 + (text[i] - '0');
      value += static_cast<char>(byte);
      continue;
    }
    if (text[i] == '\\' && i + 1 < text.size()) ++i;
    value += text[i++];
  }
  text.remove_prefix(std::min(i + 1, text.size()));
  return value;
}

}  // namespace toprope::compiler
