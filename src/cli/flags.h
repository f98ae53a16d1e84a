// Reads a subcommand's flags. This is the only use of CLI11, which is slow to compile.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "cli/command.h"

namespace toprope::cli {

struct Flag {
  std::string names;  // "-o,--output", or a bare word for a positional argument.
  std::string help;
  std::variant<bool*, int*, std::string*, Strings*> value;
  Strings choices = {};  // If empty, any value will do.
};

// Prints help or a mistake and ends the process, if that is what the arguments call for. With `rest`, flags
// end at "--" or at the first other word, and the remaining words go there.
void ReadFlags(const std::string& command, const std::string& description, const Strings& arguments,
               const std::vector<Flag>& flags, Strings* rest = nullptr);

}  // namespace toprope::cli
