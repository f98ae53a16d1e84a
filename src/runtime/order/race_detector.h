// Finds races between streams, and between a stream and the host, by happens-before.
//
// Each operation is shown once it has run, with the vector clock under which it ran. Whichever of two
// unordered operations is shown second finds the first, so the verdict does not depend on timing.
//
// Blind spots, all on the side of silence:
// - All host threads are one actor, since their own locks and joins are invisible here.
// - The host's plain loads and stores, to pinned memory for one, are not seen.
// - One line's accesses in many epochs that are all still unsynchronised count as made in the oldest.
#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "base/finding.h"
#include "isa/allocation.h"
#include "runtime/order/range_set.h"
#include "runtime/order/vector_clock.h"

namespace toprope::runtime {

enum class Use : uint8_t { kFree, kWrite, kAtomic, kRead };

// A call of the host that touches memory, at once or on a stream.
struct Operation {
  Call call{nullptr, Site()};  // For a kernel, its name and the line of its launch.
  uint64_t number = 0;         // In the order of the host's calls.
  bool is_kernel = false;
};

// What one line of an operation does to one allocation.
struct Touch {
  const Allocation* allocation;
  Use use;
  Call call;
  RangeSet ranges;
};

struct Party {
  Operation operation;
  Epoch epoch;
  Use use;
  Call call;
};

class RaceDetector {
 public:
  std::vector<Finding> Show(const Operation& operation, uint32_t actor, const VectorClock& clock,
                            std::vector<Touch> touches);

  // The allocation is gone, and no queued work can reach it.
  void Forget(const Allocation& allocation);

  // Whether enough has gathered to be worth a Prune.
  bool crowded() const { return records_ > prune_at_; }
  // Drops what `horizon` covers: all work yet to run is ordered after that.
  void Prune(const VectorClock& horizon);

  size_t records() const { return records_; }

 private:
  struct Record {
    Party party;
    RangeSet ranges;
  };
  struct History {
    std::vector<Record> records;  // Oldest first.
    std::optional<Party> free;
  };

  static void Remember(std::vector<Record>& records, Record record);

  std::unordered_map<uint64_t, History> histories_;  // By the allocation's address.
  size_t records_ = 0;
  size_t prune_at_ = 0;
};

// `first` was issued before `second`, and nothing orders them.
Finding ExplainRace(const Party& first, const Party& second, const Allocation& allocation);

}  // namespace toprope::runtime
