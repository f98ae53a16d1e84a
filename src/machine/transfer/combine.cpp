#include "machine/transfer/combine.h"

#include <cstring>

#include "machine/vector/plan.h"

namespace toprope {

void CombineInto(std::byte* to, const std::byte* from, uint64_t bytes, AtomicOp op, DataType type) {
  const Plan& plan = kPlans.Find({op == AtomicOp::kAdd   ? VectorOp::kAdd
                                  : op == AtomicOp::kMax ? VectorOp::kMax
                                                         : VectorOp::kMin,
                                  type});
  const uint32_t element = plan.dst_bits / 8;
  const auto count = static_cast<uint32_t>(bytes / element);
  const uint32_t rest = count % plan.step();
  if (count != rest) plan.Run({.dst = to, .src = {to, from}, .lanes = count - rest});
  if (rest == 0) return;
  constexpr size_t kVectorBytes = 64;
  // Unlike UB, an allocation has no slack for a kernel to read.
  const uint64_t done = uint64_t{count - rest} * element;
  std::byte old[kVectorBytes] = {};
  std::byte value[kVectorBytes] = {};
  std::memcpy(old, to + done, rest * element);
  std::memcpy(value, from + done, rest * element);
  plan.Run({.dst = old, .src = {old, value}, .lanes = rest});
  std::memcpy(to + done, old, rest * element);
}

}  // namespace toprope
