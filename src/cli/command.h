// The subcommands of `toprope`. Each is one file, which defines a Command at namespace scope.
#pragma once

#include <string_view>
#include <vector>

#include "compiler/text.h"

namespace toprope::cli {

using compiler::Strings;

class Command {
 public:
  // Returns the exit status. A std::exception that escapes is printed as an error, with status 1.
  using Function = int (*)(const Strings& arguments);

  // `name` follows `toprope`, and may be empty. `programs` are the names of CANN's that it also answers to,
  // each of which needs a link in sdk/CMakeLists.txt.
  Command(std::string_view name, std::string_view summary, Function function, compiler::Words programs = {});

  static std::vector<const Command*>& All();

  const std::string_view name;
  const std::string_view summary;
  const Function function;
  const std::vector<std::string_view> programs;
};

// Removes "--" and what follows it from `arguments`, and returns the latter.
Strings TakeProgramArguments(Strings& arguments);

bool AsksForHelp(const Strings& arguments);

}  // namespace toprope::cli
