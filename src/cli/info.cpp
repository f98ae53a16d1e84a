#include <fmt/core.h>

#include "base/settings.h"
#include "chip/chip.h"
#include "chip/devices.h"
#include "cli/command.h"
#include "cli/flags.h"
#include "compiler/build/cache.h"
#include "compiler/build/toolchain.h"
#include "compiler/system.h"
#include "machine/simd/target.h"

namespace toprope::cli {
namespace {

constexpr std::string_view kClangdSettings = R"(If:
  PathMatch: .*\.(asc|h)
CompileFlags:
  Compiler: clang++
  Remove: [-x, --npu-*, --cce-*, --run-mode*, -dc]
  Add: [-xcuda, --cuda-host-only, -nocudainc, -nocudalib, -Xclang, -fcuda-allow-variadic-functions, -std=c++17,
        -isystem, {}, -isystem, {}, -include, toprope/compiler/editor.h]
)";

void PrintChips() {
  fmt::print("\n  {:<16}{:<10}{:>5}{:>8}{:>6}{:>8}{:>8}{:>12}\n", "Chip", "Arch", "Cube", "Vector", "MHz",
             "UB KiB", "L1 KiB", "Memory GiB");
  for (const Chip& chip : AllChips()) {
    fmt::print("{} {:<16}{:<10}{:>5}{:>8}{:>6}{:>8}{:>8}{:>12}\n", &chip == &SelectedChip() ? '*' : ' ',
               chip.name, chip.arch.name, chip.cube_cores, chip.vector_cores, chip.clock_mhz,
               chip.arch.BytesOf(Space::kUb) >> 10, chip.arch.BytesOf(Space::kL1) >> 10,
               chip.memory_bytes >> 30);
  }
}

int Describe(const Strings& arguments) {
  bool clangd = false;
  ReadFlags("toprope info", "Describes the simulated chips and this host.", arguments,
            {{"--clangd", "Prints a .clangd file with which editors understand Ascend C", &clangd}});
  if (clangd) {
    const std::string root = compiler::InstallRoot();
    fmt::print(kClangdSettings, compiler::Quote(root + "/include"), compiler::Quote(root + "/asc/include"));
    return 0;
  }
  const compiler::Toolchain& toolchain = compiler::GetToolchain();
  const std::string version = compiler::Execute({toolchain.compiler, "--version"}).output;
  fmt::print("Toprope {} in {}\n", TOPROPE_VERSION, toolchain.root);
  fmt::print("Simulating:    {} x {}\n", VisibleDevices().size(), SelectedChip().name);
  fmt::print("Host:          {} threads, vector target {}\n", GetSettings().threads,
             simd::NameOf(simd::current_target));
  fmt::print("Host compiler: {}\n", version.substr(0, version.find('\n')));
  fmt::print("Cache:         {} ({} of {} MiB)\n", compiler::CacheFolder(), compiler::CacheBytes() >> 20,
             compiler::CacheLimitBytes() >> 20);
  PrintChips();
  return 0;
}

const Command kCommand("info", "Show the simulated chips, the host and the cache", Describe);

}  // namespace
}  // namespace toprope::cli
