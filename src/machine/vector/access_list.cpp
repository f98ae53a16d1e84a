#include "machine/vector/access_list.h"

namespace toprope {

uint32_t ByteMaskOf(const LaneMap& map, const LaneSet& lanes, uint32_t block) {
  const uint32_t first = block * map.block_lanes;
  if (map.bits == 1) return LaneSet::Leading(map.Bytes(lanes.end())).low;
  uint32_t mask = 0;
  LaneSet{lanes.Slice(first, map.block_lanes)}.ForEachRun(64, [&](uint32_t lane, uint32_t count) {
    mask |= LaneSet::Leading(map.Bytes(lane + count)).low & ~LaneSet::Leading(lane * map.bits / 8).low;
  });
  return mask << map.start;
}

// Analyses are quickest on the plainest layout that says the same.
Layout AccessList::LayoutOf(const LaneMap& map, const LaneSet& lanes, uint32_t repeats) {
  const uint32_t end = lanes.end();
  const auto rows = [&](uint64_t bytes) { return Layout::Strided(bytes, repeats, map.repeat_stride); };
  const bool leading = map.start == 0 && (map.bits == 1 || lanes.is_leading());
  if (leading && map.unbroken(end)) return rows(map.Bytes(end));
  if (leading && map.block_stride == 0) return rows(map.Bytes(map.block_lanes));

  const uint32_t blocks = (end + map.block_lanes - 1) >> std::countr_zero(map.block_lanes);
  Layout layout{kBlockBytes, blocks, repeats, map.block_stride, map.repeat_stride};
  if (leading && map.Bytes(end) == blocks * kBlockBytes) return layout;
  uint32_t* masks = byte_masks_[size_];
  for (uint32_t block = 0; block < blocks; ++block) masks[block] = ByteMaskOf(map, lanes, block);
  layout.byte_masks = masks;
  return layout;
}

const Access& AccessList::Add(const View& view, Mode mode, const LaneMap& map, const Sweep& sweep) {
  if (sweep.repeats == 0) return Add({&view, mode, LayoutOf(map, LaneSet::Leading(sweep.tail), 1)});
  if (sweep.tail != 0 && map.packed(sweep))
    return Add({&view, mode, Layout::Contiguous(map.Bytes(sweep.total_lanes()))});
  const Access& first = Add({&view, mode, LayoutOf(map, sweep.active, sweep.repeats)});
  if (sweep.tail != 0) {
    const View& tail = tails_[size_] = view.Advanced(uint64_t{sweep.repeats} * map.repeat_stride);
    Add({&tail, mode, LayoutOf(map, LaneSet::Leading(sweep.tail), 1), 1});
  }
  return first;
}

}  // namespace toprope
