#include "machine/vector/access_list.h"

#include <new>

namespace toprope {

uint32_t ByteMaskOf(const LaneMap& map, const LaneSet& lanes, uint32_t block) {
  const uint32_t first = block * map.block_lanes;
  if (map.bits == 1) return LaneSet::Leading(map.Bytes(lanes.end())).low;
  const LaneSet within{lanes.Slice(first, map.block_lanes)};
  if (within == LaneSet::Leading(map.block_lanes))
    return LaneSet::Leading(map.Bytes(map.block_lanes)).low << map.start;
  uint32_t mask = 0;
  within.ForEachRun(64, [&](uint32_t lane, uint32_t count) {
    mask |= LaneSet::Leading(map.Bytes(lane + count)).low & ~LaneSet::Leading(lane * map.bits / 8).low;
  });
  return mask << map.start;
}

// Analyses are quickest on the plainest layout that says the same.
const Access& AccessList::AddRepeats(const View& view, Mode mode, const LaneMap& map, const LaneSet& lanes,
                                     uint32_t repeats) {
  const uint32_t end = lanes.end();
  const bool leading = map.start == 0 && (map.bits == 1 || lanes == LaneSet::Leading(end));
  if (leading && (map.unbroken(end) || map.block_stride == 0)) {
    const uint64_t bytes = map.Bytes(map.unbroken(end) ? end : map.block_lanes);
    return *new (&accesses_[size_++]) Access{&view, mode, Layout::Strided(bytes, repeats, map.repeat_stride)};
  }
  const uint32_t blocks = (end + map.block_lanes - 1) >> std::countr_zero(map.block_lanes);
  uint32_t* masks = leading && map.Bytes(end) == blocks * kBlockBytes ? nullptr : byte_masks_[size_];
  for (uint32_t block = 0; masks != nullptr && block < blocks; ++block)
    masks[block] = ByteMaskOf(map, lanes, block);
  return *new (&accesses_[size_++])
      Access{&view, mode, {kBlockBytes, blocks, repeats, map.block_stride, map.repeat_stride, masks}};
}

const Access& AccessList::Add(const View& view, Mode mode, const LaneMap& map, const Sweep& sweep) {
  if (sweep.tail == 0) return AddRepeats(view, mode, map, sweep.active, sweep.repeats);
  if (map.packed(sweep)) return Add({&view, mode, Layout::Contiguous(map.Bytes(sweep.total_lanes()))});
  const LaneSet tail = LaneSet::Leading(sweep.tail);
  if (sweep.repeats == 0) return AddRepeats(view, mode, map, tail, 1);
  const Access& first = AddRepeats(view, mode, map, sweep.active, sweep.repeats);
  AddRepeats(tails_[size_] = view.Advanced(uint64_t{sweep.repeats} * map.repeat_stride), mode, map, tail, 1);
  accesses_[size_ - 1].alignment = 1;
  return first;
}

}  // namespace toprope
