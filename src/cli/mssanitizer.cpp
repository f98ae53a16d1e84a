#include <cstdlib>

#include "cli/command.h"
#include "cli/flags.h"
#include "compiler/system.h"

namespace toprope::cli {
namespace {

int RunChecked(const Strings& arguments) {
  Strings tools;
  Strings narrowing;
  std::string log_file;
  std::string unused;
  Strings program;
  ReadFlags(
      "mssanitizer", "Runs a program with all of Toprope's checks, which are on by default anyway.",
      arguments,
      {{"-t,--tool",
        "Accepted; every check always runs",
        &tools,
        {"memcheck", "racecheck", "initcheck", "synccheck"}},
       {"--log-file", "Also writes the findings to this file, as JSON", &log_file},
       {"--check-unused-memory",
        "Also warns of unused memory and of data that nothing reads",
        &unused,
        {"yes", "no"}},
       {"--log-level,--leak-check,--check-device-heap,--check-cann-heap,--kernel-name,"
        "--block-id,--cache-size,--full-backtrace,--demangle,--max-debuglog-size,--padding,--check-dcci,"
        "--check-cross-npu-races,--trace-non-default-spr-reg",
        "Accepted; every kernel and block is always checked", &narrowing}},
      &program);
  if (program.empty()) throw compiler::Error("no program to run; see `mssanitizer --help`");
  setenv("TOPROPE_CHECK", "1", 1);
  if (unused == "yes") setenv("TOPROPE_CHECK_UNUSED", "1", 1);
  if (!log_file.empty()) setenv("TOPROPE_REPORT", log_file.c_str(), 1);
  const bool is_here = !compiler::Contains(program[0], "/") && compiler::FindProgram(program[0]).empty();
  compiler::ReplaceProcess(is_here ? "./" + program[0] : program[0], program);
}

const Command kCommand("", "", RunChecked, {"mssanitizer"});

}  // namespace
}  // namespace toprope::cli
