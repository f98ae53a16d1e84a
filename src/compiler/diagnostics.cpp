#include "compiler/diagnostics.h"

#include <fmt/core.h>

#include "compiler/real_names.h"
#include "compiler/system.h"

namespace toprope::compiler {
namespace {

std::string WithoutColour(std::string_view line) {
  std::string plain;
  for (size_t i = 0; i < line.size(); ++i) {
    if (line[i] != '\x1b') {
      plain += line[i];
    } else if (i = line.find_first_of("mK", i); i == line.npos) {
      break;
    }
  }
  return plain;
}

// An error or warning, with the lines that lead up to it and the notes that follow.
struct Message {
  std::string headline;
  std::string quoted_source;
  std::string text;
};

std::vector<Message> Split(std::string_view output) {
  std::vector<Message> messages(1);
  bool after_headline = false;
  for (const std::string_view line : Lines(output)) {
    std::string plain = WithoutColour(line);
    const bool is_headline = Contains(plain, " error: ") || Contains(plain, " warning: ");
    const bool is_context = plain.starts_with("In file included") || Contains(plain, ": In ") ||
                            plain.starts_with("In ") || Contains(plain, ": At global scope");
    if ((is_headline || is_context) && !messages.back().headline.empty()) messages.emplace_back();
    Message& message = messages.back();
    message.text.append(line).append("\n");
    if (after_headline && !is_headline) message.quoted_source = plain;
    if (is_headline) message.headline = std::move(plain);
    after_headline = is_headline;
  }
  return messages;
}

}  // namespace

void Diagnostics::Error(const Location& where, std::string_view message, std::string_view help) {
  failed_ = true;
  Add(where, "error", message, help);
}

void Diagnostics::Warning(const Location& where, std::string_view message, std::string_view help) {
  Add(where, "warning", message, help);
}

void Diagnostics::Add(const Location& where, std::string_view severity, std::string_view message,
                      std::string_view help) {
  const std::string headline = fmt::format("{}:{}: {}: {}\n", where.file, where.line, severity, message);
  if (!seen_.insert(headline).second) return;
  text_ += headline;
  const std::string source = TryReadFile(where.file).value_or("");
  if (const auto lines = Lines(source); where.line >= 1 && where.line <= lines.size()) {
    const std::string_view line = lines[where.line - 1];
    text_ += fmt::format("{:5} | {}\n", where.line, line.substr(0, line.find('\r')));
  }
  if (!help.empty()) text_ += fmt::format("help: {}\n", help);
}

void Diagnostics::AddOutput(std::string_view output, bool succeeded) {
  failed_ |= !succeeded;
  std::set<std::string> earlier = seen_;
  for (const Message& message : Split(output)) {
    const std::string& key = message.headline.empty() ? message.text : message.headline;
    if (earlier.contains(key)) continue;
    seen_.insert(key);
    text_ += message.text;
    if (!Contains(message.headline, " error: ")) continue;
    for (const std::string& help : RealSpellings(message.headline, message.quoted_source)) {
      if (seen_.insert(help).second) text_ += fmt::format("help: {}\n", help);
    }
  }
}

}  // namespace toprope::compiler
