// What an instruction that stays within its core costs.
#pragma once

#include <array>

#include "timing/trace.h"

namespace toprope::timing {

class CostModel {
 public:
  // Fills in the step's cycles, latency and operations. `fused` marks a high-level call, which stands for
  // several passes over its operands.
  void Price(const Instruction& instruction, bool fused, Step& step);

 private:
  void PriceVector(const Instruction& instruction, bool fused, Step& step);
  double BankCyclesPerRepeat(const Instruction& instruction);

  // Counting conflicts takes longer than running a short instruction, and loops repeat their patterns.
  struct Remembered {
    uint64_t pattern = 0;
    double cycles = 1;
  };
  std::array<Remembered, 256> remembered_{};
};

}  // namespace toprope::timing
