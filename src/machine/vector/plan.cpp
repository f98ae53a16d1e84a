#include "machine/vector/plan.h"

#include "machine/vector/support.h"

namespace toprope {
namespace {

using enum VectorOp;

Opcode OpcodeOf(VectorOp op) {
  switch (op) {
    case kDiv:
    case kExp:
    case kLn:
    case kSqrt: return Opcode::kDivideOrExp;
    case kMulAddDst: return Opcode::kHalfRate;
    case kCast:
    case kDequantize: return Opcode::kConvert;
    default: return Opcode::kArithmetic;
  }
}

// VectorOp is grouped by operands.
uint8_t SourcesOf(VectorOp op) {
  if (op <= kMulAddRelu || op == kSelect) return 2;
  return op == kDuplicate || op == kCreateVecIndex ? 0 : 1;
}

Plan PlanOf(VectorOperation operation) {
  const VectorOp op = operation.op;
  Plan plan{.key = std::bit_cast<uint32_t>(operation),
            .oldest_chip = OldestChipWith(operation).value_or(Plan::kNoChip),
            .sources = SourcesOf(op),
            .reads_dst = op >= kMulAddDst && op <= kAxpy,
            .dst_bits = static_cast<uint8_t>(IsComparison(op) ? 1 : BitsOf(operation.dst)),
            .src_bits = static_cast<uint8_t>(BitsOf(operation.src)),
            .widest = BitsOf(operation.dst) > BitsOf(operation.src) ? operation.dst : operation.src,
            .opcode = OpcodeOf(op)};
  plan.plain = plan.dst_bits >= 8 && plan.src_bits >= 8 && !IsShift(op) && !UsesHalfScale(operation);
  return plan;
}

}  // namespace

PlanTable::PlanTable() {
  for (const simd::Target target : simd::HostTargets()) {
    for (const auto family :
         {simd::ArithmeticKernels, simd::CompoundKernels, simd::ConversionKernels, simd::ComparisonKernels}) {
      for (const simd::Kernel& kernel : family(target)) {
        Plan& plan = plans_[SlotOf(kernel.operation)];
        if (plan.key == Plan::kEmptyKey) plan = PlanOf(kernel.operation);
        plan.kernels[static_cast<int>(target)] = kernel.run;
        plan.steps[static_cast<int>(target)] = kernel.step;
      }
    }
  }
}

const PlanTable kPlans;

const Plan& RequirePlan(Core& core, VectorOperation operation, const Call& call) {
  const Plan& plan = kPlans.Find(operation);
  if (plan.oldest_chip > core.arch().number) [[unlikely]]
    RejectOperation(core, operation, call);
  return plan;
}

}  // namespace toprope
