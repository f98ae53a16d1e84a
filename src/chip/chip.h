// The simulated chips.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "toprope/abi/hardware.h"

namespace toprope {

struct Architecture {
  std::string_view name;       // As in --npu-arch: "dav-2201".
  std::string_view ccec_name;  // As in --cce-aicore-arch: "dav-c220".
  uint32_t number;             // __NPU_ARCH__
  uint32_t ccec_number;        // __CCE_AICORE__
  bool split_cores;            // Cube and vector units are separate cores.
  uint32_t event_ids;          // For each pair of pipes.
  uint32_t local_bytes[kSpaceCount];

  uint32_t BytesOf(Space space) const { return local_bytes[static_cast<int>(space)]; }
};

struct Chip {
  std::string_view name;  // As aclrtGetSocName gives it.
  const Architecture& arch;
  uint32_t cube_cores;    // AI Cores.
  uint32_t vector_cores;  // Cores that run a vector kernel: the AI Cores themselves unless they are split.
  uint32_t clock_mhz;
  uint64_t l2_bytes;
  uint64_t memory_bytes;
};

std::span<const Chip> AllChips();

// Ignores letter case and accepts the family names of build scripts ("ascend910b"). Null if unknown.
const Chip* FindChip(std::string_view name);

// The default chip of "dav-2201" or "dav-c220". Null if unknown.
const Chip* FindChipOfArchitecture(std::string_view name);

// A program that was compiled for another chip than the default calls this while it loads.
void PreferChip(const char* name);

// TOPROPE_SOC, or the preferred chip, or Ascend910B1. Ends the process with a message if the variable names
// no chip.
const Chip& SelectedChip();

}  // namespace toprope
