// The instructions that pick, spread and copy lanes within UB.
#pragma once

#include <cstdint>

#include "toprope/abi/repeats.h"
#include "toprope/abi/view.h"

namespace toprope {

// The operand that is not addressed by offsets steps `stride` blocks from one repeat to the next.
struct OffsetRepeats {
  Mask mask;
  uint32_t times = 1;
  uint16_t stride = 8;
};
// Each lane has a uint32_t offset in bytes, which is added to `base`.
void GatherElements(const View& dst, const View& src, const View& offsets, uint32_t base, DataType type,
                    const OffsetRepeats& repeats, const Call& call);
void ScatterElements(const View& dst, const View& src, const View& offsets, uint32_t base, DataType type,
                     const OffsetRepeats& repeats, const Call& call);

// Each repeat fills eight blocks: from eight offsets, or with copies of eight elements.
void GatherBlocks(const View& dst, const View& src, const View& offsets, DataType type, uint32_t repeats,
                  Strides dst_strides, const Call& call);
void BroadcastBlocks(const View& dst, const View& src, DataType type, uint32_t repeats, Strides dst_strides,
                     const Call& call);

// Copy. In counter mode the count is that of each repeat.
void CopyLanes(const View& dst, const View& src, DataType type, const Repeats& repeats, const Call& call);

// GatherMask keeps the lanes whose bit is set.
struct Compaction {
  const View* bits;  // Null for the built-in `pattern`, 1 to 7.
  uint8_t pattern;
  bool counted;  // Otherwise each repeat is 256 bytes, and `count` is ignored.
  uint32_t count;
  uint32_t repeats;
  Strides src;
  uint32_t bits_stride;  // In blocks.
};
// Both return how many were kept.
uint64_t CompactLanes(const View& dst, const View& src, DataType type, const Compaction& compaction,
                      const Call& call);
uint64_t ReadKeptCount(const Call& call);

// VectorPadding: each block becomes the margin that continues it to the left or right.
void PadBlocks(const View& dst, const View& src, DataType type, uint32_t mode, bool right,
               const Repeats& repeats, const Call& call);

struct Interpolation {
  Mask mask;
  uint32_t terms;  // hRepeat
  bool weight_per_block;
  uint16_t dst_block_stride;
  uint32_t dst_row_stride;  // In elements.
  uint32_t rows;            // vRepeat
};
void Interpolate(const View& dst, const View& src, const View& offsets, const View& weights,
                 const View& scratch, DataType type, const Interpolation& shape, const Call& call);

}  // namespace toprope
