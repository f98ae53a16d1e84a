// Reductions, and the registers that hold their results.
#pragma once

#include <cstdint>

#include "toprope/abi/repeats.h"
#include "toprope/abi/view.h"

namespace toprope {

// In the order of AscendC::ReduceType and ReduceOrder.
enum class Reduction : uint8_t { kSum, kMax, kMin };
enum class ExtremeResult : uint8_t { kValueThenIndex, kIndexThenValue, kValue, kIndex };

// The neighbouring lanes that give one result.
enum class LaneGroup : uint8_t { kPair, kBlock, kRepeat };

struct ReduceRepeats {
  Mask mask;
  int32_t times = 1;
  int32_t dst_stride = 1;  // In the results of one repeat.
  int32_t src_block_stride = 1;
  int32_t src_repeat_stride = 8;
};

// A group with no active lane leaves its result alone. `result` matters only to the extreme of a repeat.
void ReduceGroups(Reduction reduction, LaneGroup group, const View& dst, const View& src, DataType type,
                  const ReduceRepeats& repeats, ExtremeResult result, const Call& call);

// Adds the sums of the repeats one after another, into the sum register and `dst` if there is one.
void AccumulateRepeats(const View* dst, const View& src, DataType type, const ReduceRepeats& repeats,
                       const Call& call);

// ReduceSum, ReduceMax and ReduceMin, whose mask is a count or goes with repeats. Form::kRegister stands for
// the count form with isSetMask = false, and then `low` still holds the count.
void ReduceAll(Reduction reduction, const View& dst, const View& src, const View& scratch, DataType type,
               const ReduceRepeats& repeats, bool with_index, const Call& call);

// Values are bits. DataType::kOther takes whichever type the register holds.
uint64_t ReadSumRegister(DataType type, const Call& call);
struct Extreme {
  uint32_t value;
  uint32_t index;
};
Extreme ReadExtremeRegister(DataType type, bool with_index, const Call& call);

}  // namespace toprope
