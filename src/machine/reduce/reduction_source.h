// The checked source operand of a reduction.
#pragma once

#include "machine/reduce/fold.h"
#include "machine/reorder/operands.h"
#include "machine/vector/access_list.h"

namespace toprope {

constexpr TypeSet kReducedTypes = {DataType::kHalf, DataType::kFloat};

struct ReductionSource {
  ReductionSource(Core& core, Reduction reduction, const View& view, DataType type,
                  const ReduceRepeats& repeats, int32_t most_repeats, const Call& call)
      : view(view),
        folding{reduction, type, type == DataType::kHalf && core.registers.saturates_floats()},
        sweep(SweepOf(core, repeats.mask, repeats.times, LanesPerRepeat(type), call)),
        map(LaneMap::Strided(BitsOf(type), {static_cast<uint16_t>(repeats.src_block_stride),
                                            static_cast<uint16_t>(repeats.src_repeat_stride)})) {
    if (!core.registers.mask.counter_mode)
      core.RequireRange(repeats.times, 0, most_repeats, "repeatTime", call);
    core.RequireRange(repeats.src_block_stride, 0, UINT16_MAX, "srcBlkStride", call);
    core.RequireRange(repeats.src_repeat_stride, 0, UINT16_MAX, "srcRepStride", call);
  }

  // Makes `bytes` bytes at result_of(repeat, group) depend on the active lanes of each group of `width`.
  template <typename ResultOf>
  void Trace(Dataflow& flow, uint32_t width, uint32_t bytes, ResultOf result_of) const {
    sweep.ForEachRun(map.unbroken(width) ? width : map.block_lanes,
                     [&](uint32_t repeat, uint32_t lane, uint32_t count) {
                       flow.Derive(result_of(repeat, lane / width), bytes, At(view, map.Offset(repeat, lane)),
                                   map.Bytes(count), 1);
                     });
  }

  // The first active lane of a packed repeat that holds its extreme, given without saturation.
  uint32_t LaneOf(const std::byte* repeat, uint32_t number, uint32_t extreme) const {
    if (extreme != folding.identity()) return simd::FindLane(folding, repeat, extreme);
    const LaneSet active = sweep.ActiveIn(number);
    return active.low != 0 ? std::countr_zero(active.low) : 64 + std::countr_zero(active.high);
  }

  // What saturation mode makes of an extreme.
  uint32_t Saturated(uint32_t bits) const {
    const uint32_t magnitude = bits & (folding.sign_bit() - 1);
    if (!folding.saturates || magnitude < folding.infinity()) return bits;
    return magnitude == folding.infinity() ? bits - 1 : 0;
  }

  const View& view;
  Folding folding;
  Sweep sweep;
  LaneMap map;
};

// Keeps the first of the most extreme results of a series of repeats.
class BestRepeat {
 public:
  explicit BestRepeat(const ReductionSource& source) : source_(source) {}

  // `extremes` are those of the packed repeats at `chunk`, without saturation.
  void Offer(const std::byte* chunk, const std::byte* extremes, uint32_t first, uint32_t repeats) {
    const Folding& folding = source_.folding;
    const uint32_t element = folding.element_bytes();
    const auto extreme = [&](uint32_t repeat) { return LoadBits(extremes + repeat * element, element); };
    uint32_t value = source_.Saturated(extreme(0));
    uint32_t repeat = 0;
    if (repeats > 1) {
      // The extremes fit in one repeat, and are reduced as any other is.
      alignas(64) std::byte lanes[kRepeatBytes];
      simd::PackRepeats(lanes, extremes, LaneMap::Packed(8 * element, source_.sweep.lanes),
                        LaneSet::Leading(repeats), 1, folding.identity());
      for (uint32_t lane = 0; folding.saturates && lane < repeats; ++lane)
        StoreBits(lanes + lane * element, source_.Saturated(extreme(lane)), element);
      value = simd::FoldExtreme(folding, lanes, 1);
      repeat = simd::FindLane(folding, lanes, value);
    }
    if (folding.RankOf(value) <= rank_) return;
    rank_ = folding.RankOf(value);
    value_ = value;
    repeat_ = first + repeat;
    lane_ = source_.LaneOf(chunk + repeat * kRepeatBytes, repeat_, extreme(repeat));
  }

  // The index counts elements from the start of the source.
  Extreme extreme() const {
    return {value_,
            static_cast<uint32_t>(source_.map.Offset(repeat_, lane_) / source_.folding.element_bytes())};
  }

 private:
  const ReductionSource& source_;
  int64_t rank_ = INT64_MIN;
  uint32_t value_ = 0;
  uint32_t repeat_ = 0;
  uint32_t lane_ = 0;
};

}  // namespace toprope
