// What one core did to GM, in the form that is compared between cores.
#pragma once

#include <optional>

#include "check/footprint.h"
#include "check/global_shadow.h"
#include "check/knowledge.h"
#include "isa/observer.h"

namespace toprope {

constexpr uint64_t kCacheLineBytes = 64;

// An allocation as it was during the launch; the host may free it before the launch is judged.
struct UsedAllocation {
  uint64_t address;
  uint64_t bytes;
  Site site{};
  bool host_owns;
  std::shared_ptr<GlobalShadow> shadow;
};

// Evenly spaced accesses from one line of source, with no signal or wait for another core among them.
struct GlobalRecord {
  Footprint footprint;  // One row for each access.
  Call call;
  const UsedAllocation* allocation;
  CoreId core;
  Mode mode;  // kRead, kWrite or kAtomic.
  Pipe pipe;
  bool cached = false;          // It went through the scalar cache.
  bool reaches_scalar = false;  // The scalar unit may have looked at what was read.
  bool same_as_rivals = false;  // Every core that wrote these bytes in this round wrote the same values.
  bool converts = false;        // It changes what it moves, so its digest is of what it read.
  uint32_t round = 0;
  Time first_time;
  Time last_time;
  Time flush_time = 0;  // When a cached store left the cache.
  KnowledgeRef known;
  KnowledgeRef known_at_fill;  // When its cache line was read from GM; `known` if it is not cached.
  std::optional<uint64_t> digest;

  bool writes() const { return mode != Mode::kRead; }
};

}  // namespace toprope
