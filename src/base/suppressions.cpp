#include "base/suppressions.h"

#include <fmt/core.h>
#include <fnmatch.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <stdexcept>

namespace toprope {
namespace {

std::string_view Trim(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

// Removes and returns what stands before the first separator.
std::string_view TakeField(std::string_view& text, char separator) {
  const std::string_view field = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(field.size() + 1, text.size()));
  return Trim(field);
}

bool MatchesKind(const std::string& pattern, Kind kind) {
  return fnmatch(pattern.c_str(), std::string(NameOf(kind)).c_str(), FNM_CASEFOLD) == 0;
}

bool MatchesAnyKind(const std::string& pattern) {
  for (int kind = 0; kind <= static_cast<int>(Kind::kTimeout); ++kind) {
    if (MatchesKind(pattern, static_cast<Kind>(kind))) return true;
  }
  return false;
}

}  // namespace

Suppressions::Suppressions(std::string_view rules) {
  while (!rules.empty()) {
    const std::string_view rule = TakeField(rules, ',');
    if (rule.starts_with('@')) {
      AddFile(std::string(rule.substr(1)));
    } else {
      AddRule(rule);
    }
  }
}

void Suppressions::AddFile(const std::string& path) {
  if (access(path.c_str(), R_OK) != 0) throw std::invalid_argument(fmt::format("cannot read '{}'", path));
  for (std::string_view line : SourceLines(path)) AddRule(TakeField(line, '#'));
}

void Suppressions::AddRule(std::string_view text) {
  if (text.empty()) return;
  std::string_view rest = text;
  Rule rule{std::string(TakeField(rest, ':')), std::string(TakeField(rest, ':'))};
  if (!MatchesAnyKind(rule.kind)) {
    throw std::invalid_argument(fmt::format("'{}' is not a kind of finding", rule.kind));
  }
  if (rest = Trim(rest); !rest.empty()) {
    const char* end = std::from_chars(rest.begin(), rest.end(), rule.line).ptr;
    if (end != rest.end() || rule.line == 0) {
      throw std::invalid_argument(fmt::format("'{}' is not of the form KIND[:FILE[:LINE]]", text));
    }
  }
  rules_.push_back(std::move(rule));
}

bool Suppressions::Cover(Kind kind, const Location& location) const {
  return std::ranges::any_of(rules_, [&](const Rule& rule) {
    if (!MatchesKind(rule.kind, kind) || (rule.line != 0 && rule.line != location.line)) return false;
    return rule.file.empty() || fnmatch(rule.file.c_str(), location.file.c_str(), 0) == 0 ||
           fnmatch(("*/" + rule.file).c_str(), location.file.c_str(), 0) == 0;
  });
}

}  // namespace toprope
