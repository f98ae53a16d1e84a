// Everything about one lane-wise operation on one pair of types, found by a single look-up.
#pragma once

#include <array>
#include <bit>

#include "machine/core.h"
#include "machine/simd/kernel.h"

namespace toprope {

struct Plan {
  static constexpr uint32_t kEmptyKey = UINT32_MAX;
  static constexpr uint16_t kNoChip = UINT16_MAX;

  VectorOperation operation() const { return std::bit_cast<VectorOperation>(key); }
  void Run(const simd::Work& work) const { kernels[static_cast<int>(simd::current_target)](work); }
  uint32_t step() const { return steps[static_cast<int>(simd::current_target)]; }

  uint32_t key = kEmptyKey;
  uint16_t oldest_chip = kNoChip;  // As Architecture::number.
  uint8_t sources = 0;             // Tensors, not counting dst.
  bool reads_dst = false;
  bool plain = false;  // Its lanes are whole bytes, and it needs no check or register of its own.
  uint8_t dst_bits = 0;
  uint8_t src_bits = 0;
  DataType widest = DataType::kOther;
  Opcode opcode = Opcode::kArithmetic;
  uint8_t steps[simd::kTargetCount] = {};
  simd::KernelFunction kernels[simd::kTargetCount] = {};
};

class PlanTable {
 public:
  PlanTable();

  // An empty plan, which no chip has, if there is no such kernel.
  const Plan& Find(VectorOperation operation) const { return plans_[SlotOf(operation)]; }

 private:
  static constexpr int kSlotBits = 9;

  size_t SlotOf(VectorOperation operation) const {
    const auto key = std::bit_cast<uint32_t>(operation);
    size_t slot = key * 0x9E3779B1U >> (32 - kSlotBits);
    while (plans_[slot].key != key && plans_[slot].key != Plan::kEmptyKey) slot = (slot + 1) % plans_.size();
    return slot;
  }

  std::array<Plan, 1 << kSlotBits> plans_;
};

extern const PlanTable kPlans __attribute__((visibility("hidden")));

// Stops the kernel if the core's chip lacks the operation.
const Plan& RequirePlan(Core& core, VectorOperation operation, const Call& call);

inline simd::Overflow OverflowOf(const Registers& registers) {
  return {registers.saturates_floats(), registers.Control(kIntegerSaturationBit),
          registers.Control(kCastOverflowBit)};
}

}  // namespace toprope
