#include "machine/vector/sweep.h"

#include "machine/core.h"

namespace toprope {
namespace {

Sweep CountedSweep(Core& core, uint64_t count, uint32_t lanes, const char* what, const Call& call) {
  core.RequireRange(static_cast<int64_t>(count), 0, INT32_MAX, what, call);
  return Sweep::OfCount(count, lanes);
}

}  // namespace

Sweep SweepOf(Core& core, const Mask& mask, uint32_t times, uint32_t lanes, const Call& call) {
  MaskRegister& held = core.registers.mask;
  if (mask.form == Mask::Form::kCount) {
    held = {};
    return CountedSweep(core, mask.low, lanes, "count", call);
  }
  if (mask.form != Mask::Form::kRegister) {
    LaneSet value{mask.low, mask.high};
    if (mask.form == Mask::Form::kLeading && !held.counter_mode) {
      core.RequireRange(static_cast<int64_t>(mask.low), 0, INT64_MAX, "mask", call);
      value = LaneSet::Leading(mask.low);
    }
    held.low = value.low;
    held.high = value.high;
    held.value_site = Site();
  }
  if (held.counter_mode) return CountedSweep(core, held.low, lanes, "a counter-mode mask", call);
  return {lanes, times, 0, LaneSet{held.low, held.high} & LaneSet::Leading(lanes)};
}

void SetLeadingMask(int64_t lanes, const Call& call) {
  CurrentCore(call).RequireRange(lanes, 0, INT32_MAX, "len", call);
  const LaneSet value = LaneSet::Leading(lanes);
  SetMaskRegister(value.high, value.low, call);
}

}  // namespace toprope
