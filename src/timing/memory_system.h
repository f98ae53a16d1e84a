// What all cores share: L2, which starts empty, and the memory behind it. Times are in cycles.
#pragma once

#include <array>
#include <memory>
#include <unordered_map>
#include <vector>

#include "timing/parameters.h"
#include "timing/trace.h"

namespace toprope::timing {

// How far a transfer has come.
struct Progress {
  uint64_t offset = 0;  // Of its first byte in the allocation.
  uint32_t row = 0;
  uint32_t burst = 0;
  uint64_t byte = 0;
};

struct Traffic {
  uint64_t requests = 0;
  uint64_t reads = 0;  // Of the requests.
  uint64_t read_hits = 0;
  uint64_t memory_bytes = 0;
  double memory_cycles = 0;
};

class MemorySystem {
 public:
  // With `whole_lines`, a request costs its bytes alone, as if transfers were long and aligned.
  MemorySystem(const Chip& chip, bool whole_lines);

  struct Service {
    double next;     // When the pipe can send more.
    double arrival;  // When these bytes have arrived.
    double waste;    // Cycles of the core's port that moved nothing wanted.
  };
  // Sends a transfer's next few requests, so that cores take turns. It is over once `progress.row` reaches
  // `bursts.outer_count`.
  Service Serve(const Bursts& bursts, Progress& progress, CoreId core, double now);

  const Traffic& traffic() const { return traffic_; }

 private:
  struct Line {
    uint32_t generation = 0;  // In which it was last used; 0 if never.
    uint32_t asked_at = 0;    // Modulo 2^32.
    uint8_t asker = 0;        // The slot, plus one.
    uint8_t valid = 0;        // A bit for each sector.
    uint8_t dirty = 0;
  };
  // Least recently used, by generations of lines rather than one by one: a hit then touches no other line.
  struct Generation {
    uint32_t lines = 0;
    uint32_t dirty_sectors = 0;
  };
  static constexpr uint32_t kPageLines = 512;
  using Pages = std::vector<std::unique_ptr<std::array<Line, kPageLines>>>;

  static Line& LineAt(Pages& pages, uint64_t offset);
  // Returns the bytes that had to be written back to make room.
  uint64_t Keep(Line& line, uint8_t sectors, bool writes);

  const Rates rates_;
  const bool whole_lines_;
  const double memory_latency_, l2_latency_, write_latency_;
  const uint64_t capacity_;  // In lines.
  std::unordered_map<uint64_t, Pages> allocations_;
  std::vector<Generation> generations_{2};
  uint32_t oldest_ = 1;
  uint64_t resident_ = 0;
  double memory_free_ = 0;
  Traffic traffic_;
};

}  // namespace toprope::timing
