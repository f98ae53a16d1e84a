// The arithmetic of reductions, on host memory. Sums are binary trees over neighbours, rounded at every node.
// In an extreme NaN wins, and +0 is greater than -0.
#pragma once

#include <cstddef>
#include <cstdint>

#include "machine/reorder/element_bits.h"
#include "machine/vector/sweep.h"
#include "toprope/abi/reduce.h"

namespace toprope {

struct Folding {
  uint32_t element_bytes() const { return type == DataType::kHalf ? 2 : 4; }
  uint32_t sign_bit() const { return type == DataType::kHalf ? 0x8000 : 0x80000000; }
  uint32_t infinity() const { return type == DataType::kHalf ? 0x7C00 : 0x7F800000; }
  // The bits of the value that changes no result.
  uint32_t identity() const {
    if (reduction == Reduction::kSum) return sign_bit();
    return infinity() | (reduction == Reduction::kMax ? sign_bit() : 0);
  }
  // Of two results of an extreme, the one with the greater rank wins.
  int32_t RankOf(uint32_t bits) const {
    const auto magnitude = static_cast<int32_t>(bits & (sign_bit() - 1));
    if (magnitude > static_cast<int32_t>(infinity())) return INT32_MAX;
    return ((bits & sign_bit()) != 0) == (reduction == Reduction::kMax) ? ~magnitude : magnitude;
  }

  Reduction reduction;
  DataType type;  // Half or float.
  bool saturates = false;
};

// The functions of this namespace take up to kChunkRepeats whole, unbroken repeats, and may read two repeats
// past them.
namespace simd {

constexpr uint32_t kChunkRepeats = 64;

// Makes such repeats from strided ones, with `filler` in the lanes that are not active.
void PackRepeats(std::byte* packed, const std::byte* src, const LaneMap& map, const LaneSet& active,
                 uint32_t repeats, uint32_t filler);

// One result for each `width` lanes. It may write a repeat past the last.
void FoldGroups(const Folding& folding, const std::byte* src, uint32_t width, uint32_t groups,
                std::byte* results);

// The same for the extreme of each repeat, without saturation. Returns the first repeat that has the best.
uint32_t FoldRepeatExtremes(const Folding& folding, const std::byte* src, uint32_t repeats,
                            std::byte* results);

// Adds the sum of each repeat in turn to `total`. Both totals are bits.
uint32_t AccumulateSums(const Folding& folding, const std::byte* src, uint32_t repeats, uint32_t total);

// The extreme of all lanes, without saturation.
uint32_t FoldExtreme(const Folding& folding, const std::byte* src, uint32_t repeats);

// The first lane of one repeat that holds the extreme `bits`.
uint32_t FindLane(const Folding& folding, const std::byte* repeat, uint32_t bits);

}  // namespace simd

// Calls visit(repeats in the form above, number of the first, how many) until the sweep is done.
template <typename Visit>
void ForEachChunk(const Folding& folding, const std::byte* src, const LaneMap& map, const Sweep& sweep,
                  Visit visit) {
  alignas(64) std::byte packed[(simd::kChunkRepeats + 2) * kRepeatBytes];
  const bool in_place = sweep.unmasked() && map.packed(sweep);
  for (uint32_t first = 0; first < sweep.total_repeats();) {
    const bool is_tail = first == sweep.repeats;
    const uint32_t repeats = is_tail ? 1 : std::min(simd::kChunkRepeats, sweep.repeats - first);
    const std::byte* chunk = src + map.Offset(first, 0);
    if (is_tail || !in_place) {
      simd::PackRepeats(packed, chunk, map, sweep.ActiveIn(first), repeats, folding.identity());
      chunk = packed;
    }
    visit(chunk, first, repeats);
    first += repeats;
  }
}

// Writes one result for each repeat of the sweep. `dst` may be `src`, which may be read a little past its
// end.
void FoldRepeats(const Folding& folding, std::byte* dst, const std::byte* src, const LaneMap& map,
                 const Sweep& sweep);

}  // namespace toprope
