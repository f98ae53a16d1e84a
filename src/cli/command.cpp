#include "cli/command.h"

#include <algorithm>

namespace toprope::cli {

Command::Command(std::string_view name, std::string_view summary, Function function, compiler::Words programs)
    : name(name), summary(summary), function(function), programs(programs) {
  All().push_back(this);
}

std::vector<const Command*>& Command::All() {
  static std::vector<const Command*> all;
  return all;
}

Strings TakeProgramArguments(Strings& arguments) {
  const auto separator = std::find(arguments.begin(), arguments.end(), "--");
  if (separator == arguments.end()) return {};
  Strings rest(separator + 1, arguments.end());
  arguments.erase(separator, arguments.end());
  return rest;
}

bool AsksForHelp(const Strings& arguments) {
  return std::any_of(arguments.begin(), arguments.end(), [](const std::string& word) {
    return compiler::IsOneOf(word, {"-h", "-help", "--help"});
  });
}

}  // namespace toprope::cli
