// The errors and warnings of one compilation, as text in the convention that editors parse.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>

namespace toprope::compiler {

struct Location {
  std::string file;
  uint32_t line = 0;
};

class Diagnostics {
 public:
  void Error(const Location& where, std::string_view message, std::string_view help = "");
  void Warning(const Location& where, std::string_view message, std::string_view help = "");

  // Takes what a tool printed. Several passes read the same code, so repeats are dropped.
  void AddOutput(std::string_view output, bool succeeded);

  bool failed() const { return failed_; }
  const std::string& text() const { return text_; }

 private:
  void Add(const Location& where, std::string_view severity, std::string_view message, std::string_view help);

  std::string text_;
  std::set<std::string> seen_;
  bool failed_ = false;
};

}  // namespace toprope::compiler
