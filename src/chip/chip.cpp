#include "chip/chip.h"

#include <fmt/core.h>
#include <strings.h>

#include <array>
#include <string>
#include <utility>

#include "base/settings.h"

namespace toprope {
namespace {

constexpr uint32_t kKiB = 1024;
constexpr uint64_t kMiB = uint64_t{1} << 20;
constexpr uint64_t kGiB = uint64_t{1} << 30;

// Sizes are in the order of Space: GM, UB, L1, L0A, L0B, L0C, bias, fixpipe.
constexpr Architecture kDav2201 = {
    "dav-2201",
    "dav-c220",
    2201,
    220,
    true,
    8,
    {0, 192 * kKiB, 512 * kKiB, 64 * kKiB, 64 * kKiB, 128 * kKiB, kKiB, 2 * kKiB}};
constexpr Architecture kDav2002 = {"dav-2002",
                                   "dav-m200",
                                   2002,
                                   200,
                                   false,
                                   8,
                                   {0, 256 * kKiB, 1024 * kKiB, 64 * kKiB, 64 * kKiB, 256 * kKiB, 0, 0}};
constexpr Architecture kDav1001 = {"dav-1001",
                                   "dav-c100",
                                   1001,
                                   100,
                                   false,
                                   4,
                                   {0, 256 * kKiB, 1024 * kKiB, 64 * kKiB, 64 * kKiB, 256 * kKiB, 0, 0}};

// From the platform files of CANN 8.1. They give no memory size for the 910B2C, which takes its sibling's,
// or for the 910A, which was sold with 32 GiB. The first chip of an architecture is its default.
constexpr std::array kChips = {
    Chip{"Ascend910B1", kDav2201, 24, 48, 1850, 192 * kMiB, 64 * kGiB},
    Chip{"Ascend910B2", kDav2201, 24, 48, 1800, 192 * kMiB, 64 * kGiB},
    Chip{"Ascend910B2C", kDav2201, 24, 48, 1800, 192 * kMiB, 64 * kGiB},
    Chip{"Ascend910B3", kDav2201, 20, 40, 1800, 192 * kMiB, 64 * kGiB},
    Chip{"Ascend910B4", kDav2201, 20, 40, 1650, 96 * kMiB, 32 * kGiB},
    Chip{"Ascend910B4-1", kDav2201, 20, 40, 1500, 168 * kMiB, 32 * kGiB},
    Chip{"Ascend910_9362", kDav2201, 20, 40, 1500, 168 * kMiB, 32 * kGiB},
    Chip{"Ascend910_9372", kDav2201, 20, 40, 1800, 192 * kMiB, 64 * kGiB},
    Chip{"Ascend910_9381", kDav2201, 24, 48, 1800, 192 * kMiB, 64 * kGiB},
    Chip{"Ascend910_9382", kDav2201, 24, 48, 1800, 192 * kMiB, 64 * kGiB},
    Chip{"Ascend910_9391", kDav2201, 24, 48, 1850, 192 * kMiB, 64 * kGiB},
    Chip{"Ascend910_9392", kDav2201, 24, 48, 1850, 192 * kMiB, 64 * kGiB},
    Chip{"Ascend310P3", kDav2002, 8, 8, 1060, 16 * kMiB, 24'000'000'000},
    Chip{"Ascend310P1", kDav2002, 10, 10, 1060, 16 * kMiB, 24'000'000'000},
    Chip{"Ascend910A", kDav1001, 32, 32, 1000, 32 * kMiB, 32 * kGiB},
};

constexpr std::array<std::pair<std::string_view, std::string_view>, 4> kFamilies = {{
    {"Ascend910B", "Ascend910B1"},
    {"Ascend910_93", "Ascend910_9391"},
    {"Ascend310P", "Ascend310P3"},
    {"Ascend910", "Ascend910A"},
}};

bool SameIgnoringCase(std::string_view a, std::string_view b) {
  return a.size() == b.size() && strncasecmp(a.data(), b.data(), a.size()) == 0;
}

const Chip* preferred_chip = kChips.data();

const Chip& ChipFromSettings() {
  const std::string& name = GetSettings().soc;
  if (name.empty()) return *preferred_chip;
  if (const Chip* chip = FindChip(name)) return *chip;
  ExitWithUsageError(fmt::format("TOPROPE_SOC is '{}', which is not a chip that `toprope info` lists", name));
}

}  // namespace

std::span<const Chip> AllChips() { return kChips; }

const Chip* FindChip(std::string_view name) {
  for (const auto& [family, member] : kFamilies) {
    if (SameIgnoringCase(name, family)) name = member;
  }
  for (const Chip& chip : kChips) {
    if (SameIgnoringCase(name, chip.name)) return &chip;
  }
  return nullptr;
}

const Chip* FindChipOfArchitecture(std::string_view name) {
  for (const Chip& chip : kChips) {
    if (name == chip.arch.name || name == chip.arch.ccec_name) return &chip;
  }
  return nullptr;
}

void PreferChip(const char* name) {
  if (const Chip* chip = FindChip(name)) preferred_chip = chip;
}

const Chip& SelectedChip() {
  static const Chip& chip = ChipFromSettings();
  return chip;
}

}  // namespace toprope
