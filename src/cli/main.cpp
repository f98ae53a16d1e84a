#include <fmt/core.h>

#include <algorithm>
#include <exception>

#include "cli/command.h"
#include "compiler/system.h"

namespace toprope::cli {
namespace {

void PrintUsage(std::FILE* stream) {
  fmt::print(stream,
             "Runs Ascend C and AscendCL programs on the CPU.\n\nUsage: toprope COMMAND [ARGUMENTS]\n\n");
  auto commands = Command::All();
  std::sort(commands.begin(), commands.end(), [](auto a, auto b) { return a->name < b->name; });
  for (const Command* command : commands) {
    if (!command->name.empty()) fmt::print(stream, "  {:<9}{}\n", command->name, command->summary);
  }
  fmt::print(stream, "\n`toprope COMMAND --help` says more.\n");
}

int Dispatch(std::string_view program, const Strings& arguments) {
  for (const Command* command : Command::All()) {
    if (std::count(command->programs.begin(), command->programs.end(), program) > 0)
      return command->function(arguments);
  }
  if (arguments.empty()) {
    PrintUsage(stderr);
    return 2;
  }
  const std::string& name = arguments[0];
  for (const Command* command : Command::All()) {
    if (!name.empty() && command->name == name)
      return command->function({arguments.begin() + 1, arguments.end()});
  }
  if (name == "--version") {
    fmt::print("toprope {}\n", TOPROPE_VERSION);
  } else if (name == "help" || AsksForHelp({name})) {
    PrintUsage(stdout);
  } else {
    fmt::print(stderr, "toprope: error: '{}' is not a command; {}\n", name,
               compiler::IsFile(name) ? "did you mean `toprope run " + name + "`?" : "see `toprope --help`");
    return 2;
  }
  return 0;
}

}  // namespace
}  // namespace toprope::cli

int main(int argc, char** argv) {
  try {
    return toprope::cli::Dispatch(toprope::compiler::NameOf(argv[0]), {argv + 1, argv + argc});
  } catch (const std::exception& error) {
    fmt::print(stderr, "toprope: error: {}\n", error.what());
    return 1;
  }
}
