// The findings that the user asked not to see.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/finding.h"
#include "base/symbolize.h"

namespace toprope {

class Suppressions {
 public:
  // `rules` is a comma-separated list of KIND[:FILE[:LINE]] and @RULE_FILE. Throws std::invalid_argument.
  explicit Suppressions(std::string_view rules);

  bool empty() const { return rules_.empty(); }
  bool Cover(Kind kind, const Location& location) const;

 private:
  struct Rule {
    std::string kind;  // Patterns, as in the shell.
    std::string file;
    uint32_t line = 0;  // 0 for any.
  };

  void AddRule(std::string_view text);
  void AddFile(const std::string& path);

  std::vector<Rule> rules_;
};

}  // namespace toprope
