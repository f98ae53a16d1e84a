// What the last reductions left in the core's result registers. Reach it through Core::State.
#pragma once

#include "toprope/abi/reduce.h"

namespace toprope {

struct ResultRegister {
  Call producer{nullptr, Site()};  // Its name is null until the register is written.
  DataType type = DataType::kOther;
  Extreme result{UINT32_MAX, UINT32_MAX};
  bool is_reliable = true;  // The chip's is not after strided or counted repeats.
};

struct ReductionRegisters {
  ResultRegister sum;
  ResultRegister extreme;
};

}  // namespace toprope
