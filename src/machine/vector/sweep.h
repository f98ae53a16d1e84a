// The one description of masks, repeats and strides, and the one loop over them.
//
//   const Sweep sweep = SweepOf(core, repeats.mask, repeats.times, LanesPerRepeat(type), call);
//   if (sweep.empty()) return;
//   const LaneMap map = LaneMap::Strided(BitsOf(type), repeats.src0);
//   AccessList list;
//   const Access& read = list.Add(src, Mode::kRead, map, sweep);
//   core.Issue({call, Pipe::kV, opcode, type, sweep.total_repeats(), list.accesses(), trace});
//   sweep.ForEachRun(map.block_lanes, [&](uint32_t repeat, uint32_t lane, uint32_t count) {
//     Use(read.data + map.Offset(repeat, lane), count);
//   });
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "toprope/abi/hardware.h"
#include "toprope/abi/repeats.h"

namespace toprope {

class Core;

constexpr uint32_t kRepeatBlocks = kRepeatBytes / kBlockBytes;
constexpr uint32_t kMaxLanes = 128;

// Of an instruction whose widest operand has this type.
constexpr uint32_t LanesPerRepeat(DataType type) {
  return kRepeatBytes * 8 >> std::countr_zero(std::max(BitsOf(type), 16U));
}

// A set of the lanes of one repeat.
struct LaneSet {
  static constexpr LaneSet Leading(uint64_t lanes) {
    const auto word = [](uint64_t bits) { return bits >= 64 ? UINT64_MAX : (uint64_t{1} << bits) - 1; };
    return {word(lanes), lanes > 64 ? word(lanes - 64) : 0};
  }

  constexpr bool contains(uint32_t lane) const { return ((lane < 64 ? low : high) >> lane % 64 & 1) != 0; }
  constexpr bool empty() const { return (low | high) == 0; }
  // One past the last lane.
  constexpr uint32_t end() const { return high != 0 ? 64 + std::bit_width(high) : std::bit_width(low); }
  constexpr bool is_leading() const { return *this == Leading(end()); }
  // The bits of `count` lanes from `first`, which is a multiple of `count`. At most 64.
  constexpr uint64_t Slice(uint32_t first, uint32_t count) const {
    return (first < 64 ? low : high) >> first % 64 & Leading(count).low;
  }
  constexpr LaneSet operator&(const LaneSet& other) const { return {low & other.low, high & other.high}; }
  constexpr bool operator==(const LaneSet&) const = default;

  // Calls visit(lane, count) for each run of members. Runs are cut at multiples of `cut`, a power of two.
  template <typename Visit>
  constexpr void ForEachRun(uint32_t cut, Visit visit) const {
    cut = std::min(cut, 64U);
    for (uint32_t first = 0, last = end(); first < last; first += cut) {
      for (uint64_t bits = Slice(first, cut); bits != 0; bits &= bits + (bits & -bits)) {
        const uint32_t lane = std::countr_zero(bits);
        visit(first + lane, static_cast<uint32_t>(std::countr_one(bits >> lane)));
      }
    }
  }

  uint64_t low = 0;
  uint64_t high = 0;
};

// The lanes that an instruction works on: `active` in each of `repeats` repeats, then the first `tail` lanes
// of one more. Only a count gives a tail, and then `active` is every lane.
struct Sweep {
  static constexpr Sweep OfCount(uint64_t count, uint32_t lanes) {
    return {lanes, static_cast<uint32_t>(count >> std::countr_zero(lanes)),
            static_cast<uint32_t>(count & (lanes - 1)), LaneSet::Leading(lanes)};
  }

  constexpr bool empty() const { return tail == 0 && (repeats == 0 || active.empty()); }
  constexpr bool unmasked() const { return active == LaneSet::Leading(lanes); }
  constexpr uint32_t total_repeats() const { return repeats + (tail != 0 ? 1 : 0); }
  // Counts the lanes that `active` leaves out too.
  constexpr uint64_t total_lanes() const { return uint64_t{repeats} * lanes + tail; }
  constexpr LaneSet ActiveIn(uint32_t repeat) const {
    return repeat < repeats ? active : LaneSet::Leading(tail);
  }

  // Calls visit(repeat, lane, count) for each run of active lanes, in order, cut at multiples of `cut`.
  template <typename Visit>
  constexpr void ForEachRun(uint32_t cut, Visit visit) const {
    for (uint32_t repeat = 0; repeat < total_repeats(); ++repeat)
      ActiveIn(repeat).ForEachRun(cut, [&](uint32_t lane, uint32_t count) { visit(repeat, lane, count); });
  }

  uint32_t lanes;  // In a repeat.
  uint32_t repeats;
  uint32_t tail;
  LaneSet active;
};

// Reads and updates the mask register as `mask` says.
Sweep SweepOf(Core& core, const Mask& mask, uint32_t times, uint32_t lanes, const Call& call);

// Where an operand keeps its lanes. Distances are in bytes.
struct LaneMap {
  static constexpr LaneMap Strided(uint32_t bits, Strides strides) {
    return {bits, kBlockBytes * 8 >> std::countr_zero(bits), strides.block * kBlockBytes,
            strides.repeat * kBlockBytes};
  }
  // Lanes follow one another without a gap, `lanes` to a repeat.
  static constexpr LaneMap Packed(uint32_t bits, uint32_t lanes) {
    return {bits, kBlockBytes * 8 >> std::countr_zero(bits), kBlockBytes, lanes * bits / 8};
  }

  constexpr uint64_t Bytes(uint64_t lanes) const { return (lanes * bits + 7) / 8; }
  constexpr uint64_t Offset(uint64_t repeat, uint32_t lane) const {
    return start + repeat * repeat_stride + uint64_t{lane >> std::countr_zero(block_lanes)} * block_stride +
           (lane & (block_lanes - 1)) * bits / 8;
  }
  // Whether the first `lanes` lanes of a repeat have no gap between them.
  constexpr bool unbroken(uint32_t lanes) const {
    return lanes <= block_lanes || block_stride * 8 == block_lanes * bits;
  }
  // Whether all the lanes of the sweep, active or not, have none.
  constexpr bool packed(const Sweep& sweep) const {
    return unbroken(sweep.lanes) && (sweep.total_repeats() == 1 || repeat_stride * 8 == sweep.lanes * bits);
  }
  constexpr bool operator==(const LaneMap&) const = default;

  uint32_t bits;  // Of a lane; 1 for the result of a comparison.
  uint32_t block_lanes;
  uint32_t block_stride;
  uint32_t repeat_stride;
  uint32_t start = 0;  // Of the first lane within each block.
};

}  // namespace toprope
