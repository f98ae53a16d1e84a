// What the cores of a launch did, in the little that timing needs.
//
// Loops repeat a few steps with different addresses, so a core keeps each distinct step once, and its history
// as variable-length numbers: about two bytes a step.
#pragma once

#include <cstdint>
#include <vector>

#include "isa/observer.h"

namespace toprope::timing {

// The GM side of a transfer.
struct Bursts {
  uint64_t allocation = 0;  // Its address. Offsets count from there, so no time depends on the host's layout.
  uint64_t bytes = 0;
  uint64_t stride = 0;
  uint64_t outer_stride = 0;
  uint32_t count = 0;
  uint32_t outer_count = 0;
  Mode mode = Mode::kRead;
  bool bypasses_l2 = false;

  uint64_t total_bytes() const { return bytes * count * outer_count; }
  bool operator==(const Bursts&) const = default;
};

struct Step {
  enum class Kind : uint8_t {
    kCompute,   // Takes a time that no other core can change.
    kTransfer,  // To or from GM. The offset follows in the history.
    kScalar,    // Scalar loads and stores. Their number and their cycles follow.
    kSet,
    kWait,
    kBarrier,
    kDrain,   // The scalar unit waits for `pipe`, as automatic synchronisation makes it.
    kSignal,  // The signal follows.
    kAwait,   // One signal follows.
    kBlockEnd,
  };

  Site site{};
  const char* api = "";
  Kind kind = Kind::kBlockEnd;
  Pipe pipe = Pipe::kS;
  Pipe other = Pipe::kS;  // The far end of an event.
  uint8_t event_id = 0;
  bool dependent = false;  // Starts only once its pipe's earlier work is complete.
  uint32_t issue_cycles = 0;
  uint32_t cycles = 0;           // For which it occupies its pipe...
  uint32_t conflict_cycles = 0;  // ...of which these are bank conflicts.
  uint32_t latency = 0;
  uint32_t full_rate_cycles = 0;  // What its operations would take at the unit's peak.
  uint64_t operations = 0;
  Bursts bursts{};

  bool operator==(const Step&) const = default;
};

// One physical core, with all the blocks that it ran.
struct CoreTrace {
  CoreId id{};  // Of its first block.
  std::vector<Step> steps;
  std::vector<uint32_t> events;  // For each step that sets or waits, a dense number of its event.
  uint32_t event_count = 0;
  std::vector<uint8_t> history;

  void Append(uint64_t number) {
    for (; number >= 0x80; number >>= 7) history.push_back(number | 0x80);
    history.push_back(number);
  }
  uint64_t Take(size_t& position) const {
    uint64_t number = 0;
    for (int shift = 0;; shift += 7) {
      const uint8_t byte = history[position++];
      number |= uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80) return number;
    }
  }
};

}  // namespace toprope::timing
