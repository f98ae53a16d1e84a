#include <fmt/core.h>

#include <cstdlib>

#include "cli/command.h"
#include "compiler/driver.h"
#include "compiler/system.h"

namespace toprope::cli {
namespace {

constexpr std::string_view kHelp =
    R"(Compiles a program, runs it and checks it. Its output and exit status pass through.

Usage: toprope run FILE... [FLAGS] [-- ARGUMENTS]

  --soc NAME     The chip to simulate; `toprope info` lists them
  --no-check     Leaves out the checks for races and undefined data

The flags of `toprope cc`, such as -D, -I, -O and -g, work here too.
)";

int Run(const Strings& all_arguments) {
  Strings arguments = all_arguments;
  Strings argv = TakeProgramArguments(arguments);
  if (AsksForHelp(arguments)) {
    fmt::print("{}", kHelp);
    return 0;
  }
  if (std::erase(arguments, "--no-check") > 0) setenv("TOPROPE_CHECK", "0", 1);
  const compiler::Options options = compiler::ParseOptions(arguments);
  const auto program = compiler::BuildToRun(options);
  if (!program) return 1;
  setenv("TOPROPE_SOC", std::string(options.chip->name).c_str(), 1);
  argv.emplace(argv.begin(), compiler::StemOf(options.inputs.front().text));
  compiler::ReplaceProcess(*program, argv);
}

const Command kCommand("run", "Compile, run and check a program", Run);

}  // namespace
}  // namespace toprope::cli
