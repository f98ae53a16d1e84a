#include <fmt/core.h>

#include <stdexcept>

#include "chip/chip.h"
#include "chip/devices.h"
#include "cli/command.h"
#include "cli/flags.h"

namespace toprope::cli {
namespace {

// Scripts put "Ascend" before this to get the chip's name.
std::string_view ShortName(const Chip& chip) { return chip.name.substr(std::string_view("Ascend").size()); }

void PrintTable(const Chip& chip) {
  const auto rule = [](char c) {
    fmt::print("+{0}+{1}+{2}+\n", std::string(25, c), std::string(15, c), std::string(36, c));
  };
  const auto row = [](std::string_view id, std::string_view name, std::string_view health,
                      std::string_view rest) {
    fmt::print("| {:<7} {:<16}| {:<14}| {:<35}|\n", id, name, health, rest);
  };
  rule('-');
  fmt::print("| {:<77}|\n",
             fmt::format("npu-smi (Toprope {}): these devices are simulated on the CPU", TOPROPE_VERSION));
  rule('-');
  row("NPU", "Name", "Health", "AI Cores   Clock(MHz)   HBM(MB)");
  rule('=');
  for (int32_t id = 0; id < kDeviceCount; ++id) {
    row(std::to_string(id), ShortName(chip), "OK",
        fmt::format("{:<11}{:<13}{}", chip.cube_cores, chip.clock_mhz, chip.memory_bytes >> 20));
  }
  rule('-');
}

void PrintField(std::string_view name, std::string_view value) { fmt::print("\t{:<31}: {}\n", name, value); }

// The names of the A3 parts, such as Ascend910_9391, come in two halves.
void PrintBoard(const Chip& chip, int id) {
  const size_t split = chip.name.find('_');
  PrintField("NPU ID", std::to_string(id));
  PrintField("Chip Type", "Ascend");
  PrintField("Chip Name", split == chip.name.npos ? ShortName(chip) : chip.name.substr(0, split));
  if (split != chip.name.npos) PrintField("NPU Name", chip.name.substr(split + 1));
  PrintField("Product Name", "simulated by Toprope");
}

int Describe(const Strings& arguments) {
  std::string command;
  std::string type;
  bool list = false;
  bool map = false;
  int id = 0;
  int chip_id = 0;
  ReadFlags("npu-smi", "Describes Toprope's simulated devices.", arguments,
            {{"command", "What to do", &command, {"info"}},
             {"-l", "Lists the devices", &list},
             {"-m", "Lists the chips", &map},
             {"-t", "Describes one device", &type, {"board"}},
             {"-i", "The device for -t", &id},
             {"-c", "The chip for -t", &chip_id, {"0"}}});
  if (id < 0 || id >= kDeviceCount) throw std::runtime_error(fmt::format("there is no device {}", id));
  const Chip& chip = SelectedChip();
  if (!type.empty()) {
    PrintBoard(chip, id);
  } else if (list) {
    PrintField("Total Count", fmt::format("{}", kDeviceCount));
    for (id = 0; id < kDeviceCount; ++id) {
      fmt::print("\n");
      PrintField("NPU ID", std::to_string(id));
      PrintField("Product Name", "simulated by Toprope");
      PrintField("Chip Count", "1");
    }
  } else if (map) {
    fmt::print("\tNPU ID\tChip ID\tChip Logic ID\tChip Name (simulated)\n");
    for (id = 0; id < kDeviceCount; ++id) fmt::print("\t{0}\t0\t{0}\tAscend {1}\n", id, ShortName(chip));
  } else {
    PrintTable(chip);
  }
  return 0;
}

const Command kCommand("", "", Describe, {"npu-smi"});

}  // namespace
}  // namespace toprope::cli
