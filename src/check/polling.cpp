#include "check/polling.h"

#include <array>
#include <cctype>
#include <string>

#include "base/symbolize.h"

namespace toprope {
namespace {

constexpr uint64_t kLargestFlags = 4096;
constexpr uint64_t kLongestPoll = 1500;  // In characters of code. A longer loop is a kernel's main one.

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

// The name of the function whose body holds `at`, or nothing.
std::string_view FunctionAround(std::string_view text, size_t at) {
  for (int depth = 0; at-- > 0;) {
    depth += (text[at] == '}') - (text[at] == '{');
    if (depth >= 0) continue;
    depth = 0;
    std::string_view head = text.substr(0, at);
    if (head.ends_with("const")) head.remove_suffix(5);
    if (!head.ends_with(')')) continue;
    for (int open = 0; !head.empty() && (open != 0 || head.back() == ')'); head.remove_suffix(1)) {
      open += (head.back() == ')') - (head.back() == '(');
    }
    const std::string_view name(std::find_if_not(head.rbegin(), head.rend(), IsWord).base(), head.end());
    constexpr std::array<std::string_view, 5> kStatements = {"if", "constexpr", "for", "while", "switch"};
    if (std::ranges::find(kStatements, name) == kStatements.end()) return name;
  }
  return {};
}

// Directly, or through a helper with a telling name.
bool MayCleanCache(std::string text) {
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return std::ranges::any_of(std::array{"clean", "dcci", "flush", "invalid", "cache"},
                             [&](const char* word) { return text.find(word) != std::string::npos; });
}

}  // namespace

Polling JudgePolling(const GlobalRecord& read) {
  const Layout& layout = read.footprint.layout;
  if (!read.reaches_scalar || layout.bytes * layout.count > kLargestFlags) return Polling::kNo;
  const Location location = Locate(read.call.site);
  const std::vector<std::string>& lines = SourceLines(location.file);
  if (!location.known() || location.line > lines.size()) return Polling::kPerhaps;

  const Code code = Strip(lines, location.line);
  const std::string_view text = code.text;
  // Otherwise the chip would read its own cache for ever.
  if (read.cached && !MayCleanCache(code.text)) return Polling::kNo;
  const std::string_view function =
      FunctionAround(text, code.line.end - (code.line.end != 0 && text[code.line.end - 1] == '}'));
  const std::string call = std::string(function) + "(";
  for (size_t at = 0; at < text.size(); ++at) {
    const std::optional<Interval> loop = OpenLoopAt(text, at);
    if (!loop || loop->bytes() > kLongestPoll) continue;
    const bool calls_it = !function.empty() && text.substr(at, loop->bytes()).find(call) != text.npos;
    if (loop->Meets(code.line) || calls_it) return Polling::kYes;
  }
  // A header's helper that hands the value back may be called from a loop in another file.
  const bool hands_back =
      text.substr(code.line.begin, text.find('}', code.line.begin) - code.line.begin).find("return") !=
      text.npos;
  return hands_back && text.find("__global__") == text.npos ? Polling::kPerhaps : Polling::kNo;
}

}  // namespace toprope
