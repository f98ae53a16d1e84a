// From lanes to the blocks and bytes that hold them.
#pragma once

#include "machine/reorder/lane_moves.h"
#include "machine/vector/access_list.h"

namespace toprope {

inline simd::RowShape LeadingBytes(uint64_t bytes) {
  const uint32_t rest = bytes % kBlockBytes;
  return {static_cast<uint32_t>(bytes / kBlockBytes), rest != 0 ? 1U : 0U, {(1U << rest) - 1}};
}

inline simd::RowShape RowShapeOf(const LaneMap& map, const LaneSet& lanes) {
  if (lanes.is_leading()) return LeadingBytes(map.Bytes(lanes.end()));
  simd::RowShape shape{0, (lanes.end() + map.block_lanes - 1) / map.block_lanes};
  for (uint32_t block = 0; block < shape.masked; ++block)
    shape.byte_masks[block] = ByteMaskOf(map, lanes, block);
  return shape;
}

}  // namespace toprope
