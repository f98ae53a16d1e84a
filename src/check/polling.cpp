#include "check/polling.h"

#include <cctype>
#include <string>

#include "base/symbolize.h"

namespace toprope {
namespace {

constexpr uint64_t kLargestFlags = 4096;

// A file's code with no comments, literals or white space, except for one blank between two words.
struct Code {
  std::string text;
  Interval line;  // Where the line of interest is in it.
};

bool IsWord(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

Code Strip(const std::vector<std::string>& lines, uint32_t line_of_interest) {
  Code code;
  bool in_comment = false;
  for (uint32_t number = 1; number <= lines.size(); ++number) {
    if (number == line_of_interest) code.line.begin = code.text.size();
    const std::string_view line = lines[number - 1];
    bool after_space = true;
    for (size_t at = 0; at < line.size(); ++at) {
      const std::string_view rest = line.substr(at);
      if (rest.starts_with(in_comment ? "*/" : "/*")) {
        in_comment = !in_comment;
        ++at;
      } else if (in_comment || std::isspace(static_cast<unsigned char>(line[at])) != 0) {
        after_space = true;
      } else if (rest.starts_with("//")) {
        break;
      } else if (line[at] == '"') {
        for (++at; at < line.size() && line[at] != '"'; ++at) at += line[at] == '\\';
      } else {
        if (after_space && IsWord(line[at]) && !code.text.empty() && IsWord(code.text.back()))
          code.text += ' ';
        code.text += line[at];
        after_space = false;
      }
    }
    if (number == line_of_interest) code.line.end = code.text.size();
  }
  return code;
}

// Just past the bracketed group or plain statement that starts at `at`.
size_t Skip(std::string_view text, size_t at) {
  const bool is_group = at < text.size() && (text[at] == '(' || text[at] == '{');
  for (int depth = 0; at < text.size(); ++at) {
    depth += (text[at] == '(' || text[at] == '{') - (text[at] == ')' || text[at] == '}');
    if (depth <= 0 && (is_group || text[at] == ';' || text[at] == '}')) return at + 1;
  }
  return at;
}

// The text of the loop with no count that starts at `at`, if one does.
std::optional<Interval> OpenLoopAt(std::string_view text, size_t at) {
  if (at > 0 && IsWord(text[at - 1])) return std::nullopt;
  const std::string_view rest = text.substr(at);
  const auto never_repeats = [&](size_t loop) {
    return text.substr(loop).starts_with("while(0)") || text.substr(loop).starts_with("while(false)");
  };
  if (rest.starts_with("do{")) {
    const size_t condition = Skip(text, at + 2);
    if (!never_repeats(condition)) return Interval{at, Skip(text, condition)};
  }
  if (!rest.starts_with("while(") && !rest.starts_with("for(")) return std::nullopt;
  const size_t body = Skip(text, text.find('(', at));
  const Interval loop{at, Skip(text, body)};
  if (rest.starts_with("while(")) return never_repeats(at) ? std::nullopt : std::optional(loop);
  // A counted loop that can be left early is a poll with a time limit.
  const bool is_open = text.substr(at, body - at).find(";;") != std::string_view::npos ||
                       text.substr(at, loop.bytes()).find("break;") != std::string_view::npos;
  return is_open ? std::optional(loop) : std::nullopt;
}

}  // namespace

Polling JudgePolling(const GlobalRecord& read) {
  const Layout& layout = read.footprint.layout;
  if (!read.reaches_scalar || layout.bytes * layout.count > kLargestFlags) return Polling::kNo;
  const Location location = Locate(read.call.site);
  const std::vector<std::string>& lines = SourceLines(location.file);
  if (!location.known() || location.line > lines.size()) return Polling::kPerhaps;

  const Code code = Strip(lines, location.line);
  const auto mentions = [&](const char* name) { return code.text.find(name) != std::string::npos; };
  // Without these, the chip would read its own cache for ever.
  if (read.cached && !mentions("DataCacheCleanAndInvalid") && !mentions("dcci")) return Polling::kNo;
  Polling verdict = Polling::kNo;
  for (size_t at = 0; at < code.text.size(); ++at) {
    const std::optional<Interval> loop = OpenLoopAt(code.text, at);
    if (!loop) continue;
    if (loop->Meets(code.line)) return Polling::kYes;
    verdict = Polling::kPerhaps;
  }
  return verdict;
}

}  // namespace toprope
