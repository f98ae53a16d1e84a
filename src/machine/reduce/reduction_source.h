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

  // Returns the extreme of each packed repeat at `chunk`, without saturation.
  const std::byte* Offer(const std::byte* chunk, uint32_t first, uint32_t repeats) {
    const Folding& folding = source_.folding;
    const uint32_t element = folding.element_bytes();
    const auto extreme = [&](uint32_t repeat) { return LoadBits(extremes_ + repeat * element, element); };
    const auto rank = [&](uint32_t repeat) { return folding.RankOf(source_.Saturated(extreme(repeat))); };
    uint32_t repeat = simd::FoldRepeatExtremes(folding, chunk, repeats, extremes_);
    if (folding.saturates) {
      repeat = 0;
      for (uint32_t other = 1; other < repeats; ++other) repeat = rank(other) > rank(repeat) ? other : repeat;
    }
    if (rank(repeat) <= rank_) return extremes_;
    rank_ = rank(repeat);
    value_ = source_.Saturated(extreme(repeat));
    repeat_ = first + repeat;
    lane_ = source_.LaneOf(chunk + repeat * kRepeatBytes, repeat_, extreme(repeat));
    return extremes_;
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
  std::byte extremes_[simd::kChunkRepeats * sizeof(float) + kRepeatBytes];
};

}  // namespace toprope
