#include "base/render.h"

#include <fmt/core.h>

#include <algorithm>

namespace toprope {
namespace {

constexpr size_t kLongestQuote = 400;
constexpr std::string_view kBold = "1", kRed = "1;31", kMagenta = "1;35", kCyan = "1;36", kGreen = "1;32";

std::string Heading(const Location& location) {
  return location.known() ? fmt::format("{}:{}:", location.file, location.line) : "toprope:";
}

std::string Quote(const Location& location) {
  if (!location.known()) return "";
  const std::vector<std::string>& lines = SourceLines(location.file);
  if (location.line > lines.size() || lines[location.line - 1].size() > kLongestQuote) return "";
  std::string text = lines[location.line - 1];
  std::erase_if(text, [](unsigned char c) { return c < ' ' && c != '\t'; });
  return fmt::format("{:5} | {}\n", location.line, text);
}

}  // namespace

Position PositionOf(const Finding& finding) {
  Position position{Locate(finding.site), UserFrames(finding.stack)};
  std::vector<Location>& callers = position.callers;
  callers.erase(std::unique(callers.begin(), callers.end(), [](auto& a, auto& b) { return a.SameLine(b); }),
                callers.end());
  if (callers.empty()) return position;
  if (!position.location.known()) position.location = callers.front();

  // A stack that does not pass through the finding's line says nothing about how that line was reached.
  // Compilers disagree on which line of a long call is the call's.
  constexpr int kLongestCall = 8;
  const auto own = std::ranges::find_if(callers, [&](const Location& frame) {
    return frame.file == position.location.file &&
           std::abs(static_cast<int>(frame.line - position.location.line)) <= kLongestCall;
  });
  callers.erase(callers.begin(), own == callers.end() ? own : own + 1);
  return position;
}

std::string_view NameOf(Severity severity) { return severity == Severity::kError ? "error" : "warning"; }

std::string Render(const Finding& finding, bool colour) {
  const auto paint = [colour](std::string_view style, std::string_view text) {
    return colour ? fmt::format("\x1b[{}m{}\x1b[0m", style, text) : std::string(text);
  };
  const Position position = PositionOf(finding);
  const std::string_view tone = finding.severity == Severity::kError ? kRed : kMagenta;
  std::string text = fmt::format("{} {} {} [{}]\n", paint(kBold, Heading(position.location)),
                                 paint(tone, fmt::format("{}:", NameOf(finding.severity))),
                                 paint(kBold, finding.message), paint(tone, NameOf(finding.kind)));
  text += Quote(position.location);
  for (const Note& note : finding.notes) {
    const Location location = Locate(note.site);
    if (location.known()) text += paint(kBold, Heading(location)) + " ";
    text += fmt::format("{} {}\n", paint(kCyan, "note:"), note.message);
  }
  for (const Location& caller : position.callers) {
    text += fmt::format("{} {} called from here\n", paint(kBold, Heading(caller)), paint(kCyan, "note:"));
  }
  if (!finding.help.empty()) text += fmt::format("{} {}\n", paint(kGreen, "help:"), finding.help);
  if (!finding.context.empty()) text += fmt::format("in {}\n", finding.context);
  return text;
}

}  // namespace toprope
