#include "check/local_shadow.h"

namespace toprope {
namespace {

// Calls in_block(block, byte mask) for each run if the runs are blocks, and otherwise in_range(bytes).
template <typename InBlock, typename InRange>
void ForEachPiece(const Footprint& footprint, InBlock in_block, InRange in_range) {
  const uint64_t address = footprint.address;
  const Layout layout = footprint.layout;
  if (layout.bytes != kBlockBytes || (address | layout.stride | layout.outer_stride) % kBlockBytes != 0) {
    return layout.ForEachRun([&](uint64_t offset, uint64_t bytes) {
      in_range(Interval{address + offset, address + offset + bytes});
    });
  }
  for (uint32_t row = 0; row < layout.outer_count; ++row) {
    for (uint32_t run = 0; run < layout.count; ++run) {
      in_block((address + row * layout.outer_stride + run * layout.stride) / kBlockBytes,
               layout.byte_masks == nullptr ? UINT32_MAX : layout.byte_masks[run]);
    }
  }
}

}  // namespace

void LocalShadow::Reset(uint32_t memory_bytes) {
  const uint32_t blocks = memory_bytes / kBlockBytes;
  if (memory_bytes != memory_bytes_) {
    memory_bytes_ = memory_bytes;
    // Left uninitialised, so that the host backs only the part that a kernel uses.
    details_ = std::make_unique_for_overwrite<Detail[]>(blocks);
    bits_ = std::make_unique_for_overwrite<uint8_t[]>(memory_bytes);
  }
  undefined_.assign(blocks / 64 + 1, ~uint64_t{0});
  detailed_.assign(blocks / 64 + 1, 0);
}

inline LocalShadow::Detail& LocalShadow::DetailOf(uint64_t block) {
  const uint64_t bit = uint64_t{1} << block % 64;
  if (!IsUndefined(block)) {
    details_[block] = {};
  } else if ((detailed_[block / 64] & bit) == 0) {
    details_[block] = {.bytes = UINT32_MAX};
  }
  undefined_[block / 64] |= bit;
  detailed_[block / 64] |= bit;
  return details_[block];
}

inline void LocalShadow::DefineInBlock(uint64_t block, uint32_t bytes) {
  if (!IsUndefined(block)) return;
  if (bytes == UINT32_MAX || (DetailOf(block).bytes &= ~bytes) == 0) {
    undefined_[block / 64] &= ~(uint64_t{1} << block % 64);
  }
}

void LocalShadow::Define(Interval bytes) {
  Interval blocks = BlocksOf(bytes);
  if (blocks.bytes() == 1) return DefineInBlock(blocks.begin, BytesInBlock(bytes, blocks.begin));
  if (bytes.begin % kBlockBytes != 0) {
    DefineInBlock(blocks.begin, BytesInBlock(bytes, blocks.begin));
    ++blocks.begin;
  }
  if (bytes.end % kBlockBytes != 0 && blocks.begin < blocks.end) {
    --blocks.end;
    DefineInBlock(blocks.end, BytesInBlock(bytes, blocks.end));
  }
  if (blocks.begin == blocks.end) return;
  for (uint64_t word = blocks.begin / 64; word * 64 < blocks.end; ++word) {
    undefined_[word] &= ~BitsInWord(blocks, word);
  }
}

bool LocalShadow::HasUndefined(const Footprint& footprint) const {
  bool found = false;
  ForEachPiece(
      footprint,
      [&](uint64_t block, uint32_t bytes) {
        found |= IsUndefined(block) &&
                 ((detailed_[block / 64] >> block % 64 & 1) == 0 || (details_[block].bytes & bytes) != 0);
      },
      [&](Interval bytes) {
        if (found || !MayBeUndefined(bytes)) return;
        ForEachUndefined(bytes, [&](Interval, uint8_t, const Origin*) { found = true; });
      });
  return found;
}

void LocalShadow::Define(const Footprint& footprint) {
  ForEachPiece(
      footprint, [&](uint64_t block, uint32_t bytes) { DefineInBlock(block, bytes); },
      [&](Interval bytes) { Define(bytes); });
}

void LocalShadow::Undefine(Interval bytes, const Origin* origin, uint8_t bits) {
  const Interval blocks = BlocksOf(bytes);
  for (uint64_t block = blocks.begin; block < blocks.end; ++block) {
    Detail& detail = DetailOf(block);
    const uint32_t mask = BytesInBlock(bytes, block);
    if (bits == 0xFF) {
      detail.partial &= ~mask;
    } else {
      for (uint32_t rest = mask; rest != 0; rest &= rest - 1) {
        const uint32_t byte = rest & -rest;
        uint8_t& undefined = bits_[block * kBlockBytes + std::countr_zero(rest)];
        undefined = bits | ((detail.bytes & byte) == 0 ? 0 : (detail.partial & byte) != 0 ? undefined : 0xFF);
      }
      detail.partial |= mask;
    }
    detail.bytes |= mask;
    detail.origin = origin;
  }
}

}  // namespace toprope
