// Tells in a few cycles that an access to an on-chip memory cannot be part of a race.
//
// The memory is cut into segments, each with the time of every pipe's last read and last write anywhere in
// it. It starts as one segment and is cut only where that raised a false suspicion, so the segments come to
// match the buffers that the pipes hand to each other, and an access of any size or stride touches about one.
#pragma once

#include <vector>

#include "check/footprint.h"
#include "check/pipe_clock.h"

namespace toprope {

class HazardFilter {
 public:
  struct Segment {
    [[gnu::always_inline]] bool Suspects(bool writes, const PipeClock& done) const {
      return (writes ? touched : written).Exceeds(done);
    }
    [[gnu::always_inline]] void Stamp(bool writes, Pipe pipe, Time time) {
      touched = touched.With(pipe, time);
      if (writes) written = written.With(pipe, time);
    }

    PipeClock touched;
    PipeClock written;
    uint32_t end;
  };

  void Reset(uint32_t memory_bytes);

  Segment& At(uint64_t address) { return segments_[segment_of_block_[address / kBlockBytes]]; }

  [[gnu::always_inline]] bool Suspects(Interval hull, bool writes, const PipeClock& done) {
    for (const Segment* segment = &At(hull.begin);; segment = &At(segment->end)) {
      if (segment->Suspects(writes, done)) return true;
      if (hull.end <= segment->end) return false;
    }
  }

  [[gnu::always_inline]] void Stamp(Interval hull, bool writes, Pipe pipe, Time time) {
    for (Segment* segment = &At(hull.begin);; segment = &At(segment->end)) {
      segment->Stamp(writes, pipe, time);
      if (hull.end <= segment->end) return;
    }
  }

  // Learns that `gap` holds no write later than `done`, and with `reads_too` no read.
  void Clear(Interval gap, bool reads_too, const PipeClock& done);

 private:
  static constexpr size_t kMostSegments = 256;

  uint32_t bytes() const { return segment_of_block_.size() * kBlockBytes; }
  void StartFrom(const Segment& whole);
  void Cut(uint32_t address);

  std::vector<Segment> segments_;
  std::vector<uint8_t> segment_of_block_;
};

}  // namespace toprope
