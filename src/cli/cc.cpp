#include <fmt/core.h>

#include <algorithm>

#include "cli/command.h"
#include "compiler/build/toolchain.h"
#include "compiler/driver.h"

namespace toprope::cli {
namespace {

constexpr std::string_view kHelp =
    R"(Compiles Ascend C, with bisheng's flags. The result runs on its own, with checks on.

Usage: toprope cc FILE... [FLAGS]      (or bisheng, or ccec)

  -o FILE                   Where the result goes
  -c, -shared, -lib         An object, a shared library or a static one, not a program
  -dc                       An object whose device code other files may call
  -x asc                    Takes the files that follow for Ascend C, whatever their names
  --npu-arch=ARCH           dav-2201 (the default), dav-2002 or dav-1001
  --soc NAME, --npu-soc     The chip that the program runs on; `toprope info` lists them
  --run-mode=npu|sim|cpu    cpu defines ASCENDC_CPU_DEBUG
  --cce-auto-sync=off       Checks the kernels as if the compiler inserted no synchronisation
  --cce-disable-asc-reserved-ubuf
                            Gives the kernels the UB that some APIs keep for themselves
  --aclrtlaunch-dir=DIR     Defines aclrtlaunch_KERNEL for each kernel, with its header in DIR

-D, -I, -O, -g, -W, -l, -MD and the like mean what they do to g++. Code is optimised unless -O0 is given.
)";

int Compile(const Strings& arguments) {
  if (AsksForHelp(arguments)) {
    fmt::print("{}", kHelp);
  } else if (std::count(arguments.begin(), arguments.end(), "--version") > 0 || arguments == Strings{"-v"}) {
    fmt::print("Toprope {}: Ascend C for the CPU, through {}\n", TOPROPE_VERSION,
               compiler::GetToolchain().compiler);
  } else if (!compiler::Build(compiler::ParseOptions(arguments))) {
    return 1;
  }
  return 0;
}

const Command kCommand("cc", "Compile, with bisheng's flags", Compile, {"bisheng", "ccec"});

}  // namespace
}  // namespace toprope::cli
