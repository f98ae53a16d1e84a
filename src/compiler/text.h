// Small helpers for text.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace toprope::compiler {

using Strings = std::vector<std::string>;
using Words = std::initializer_list<std::string_view>;

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

bool IsOneOf(std::string_view text, Words choices);
bool StartsWithOneOf(std::string_view text, Words prefixes);
inline bool Contains(std::string_view text, std::string_view part) { return text.find(part) != text.npos; }

// Bytes above 127 count, since identifiers may be in UTF-8.
constexpr bool IsWordCharacter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' || c == '$' ||
         (c & 0x80) != 0;
}

// Removes the first word from `text`, with whatever precedes it. Empty when none is left.
std::string_view TakeWord(std::string_view& text);
bool ContainsWord(std::string_view text, std::string_view word);

std::string_view Trim(std::string_view text);
std::vector<std::string_view> Lines(std::string_view text);
std::string Join(const Strings& parts, std::string_view separator);
void Append(Strings& to, const Strings& more);

std::string Quote(std::string_view text);

// Reads a C string literal, whose opening quote is at the front of `text`, and removes it.
std::string TakeQuoted(std::string_view& text);

}  // namespace toprope::compiler
