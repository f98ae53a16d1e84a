// Which chips have each lane-wise operation, and what to say when one does not.
#pragma once

#include <optional>

#include "machine/core.h"
#include "toprope/abi/elementwise.h"

namespace toprope {

constexpr bool IsComparison(VectorOp op) { return op == VectorOp::kCompare || op == VectorOp::kCompares; }
constexpr bool IsShift(VectorOp op) {
  return op >= VectorOp::kShiftLeft && op <= VectorOp::kShiftRightRounded;
}
constexpr bool UsesHalfScale(VectorOperation operation) {
  return operation.src == DataType::kInt32 && operation.dst == DataType::kHalf;
}

// For an operation that has a kernel.
std::optional<uint16_t> OldestChipWith(VectorOperation operation);

[[noreturn]] void RejectOperation(Core& core, VectorOperation operation, const Call& call);

}  // namespace toprope
