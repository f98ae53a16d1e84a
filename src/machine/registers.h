// The mode registers that instructions capture when they are issued.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "isa/instruction.h"
#include "toprope/abi/elementwise.h"
#include "toprope/abi/registers.h"

namespace toprope {

struct MaskRegister {
  uint64_t low = UINT64_MAX;  // Lanes 0 to 63, or in counter mode the number of elements.
  uint64_t high = UINT64_MAX;
  bool counter_mode = false;
  // Known only while the register holds what the program itself put there.
  Site value_site{};
  Site mode_site{};
};

struct AtomicRegister {
  AtomicOp op = AtomicOp::kNone;
  DataType type = DataType::kFloat;
  Site site{};
};

struct Registers {
  bool Control(int bit) const { return (control >> bit & 1) != 0; }
  // Results of half and bfloat16_t then hold no infinity or NaN.
  bool saturates_floats() const { return !Control(kFloatOverflowBit); }

  MaskRegister mask;
  AtomicRegister atomic;
  std::optional<uint64_t> padding;  // SetPadValue
  std::optional<uint64_t> scale;    // SetDeqScale
  uint64_t control = uint64_t{1} << kFloatOverflowBit;
  uint64_t compare[2] = {};
  uint8_t* system_workspace = nullptr;
  std::vector<Watchpoint> watchpoints;  // Empty until the first is set.
};

class Core;

void CheckWatchpoints(Core& core, const Call& call, Pipe pipe, std::span<const Access> accesses);

// Reports modes that would leak into the next kernel.
void CheckRegistersAtExit(Core& core);

}  // namespace toprope
