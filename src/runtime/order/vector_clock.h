// What one actor knows of the others' progress. Actor 0 is the host; each stream is another.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace toprope::runtime {

constexpr uint32_t kHostActor = 0;

// A stretch of one actor's work during which nobody synchronised with it.
struct Epoch {
  uint32_t actor;
  uint64_t tick;
};

class VectorClock {
 public:
  Epoch EpochOf(uint32_t actor) const { return {actor, actor < ticks_.size() ? ticks_[actor] : 0}; }
  bool Covers(Epoch epoch) const { return EpochOf(epoch.actor).tick >= epoch.tick; }

  void Tick(uint32_t actor) {
    if (ticks_.size() <= actor) ticks_.resize(actor + 1);
    ++ticks_[actor];
  }

  // Learns all that `other` knows.
  void Join(const VectorClock& other) {
    if (ticks_.size() < other.ticks_.size()) ticks_.resize(other.ticks_.size());
    for (size_t i = 0; i < other.ticks_.size(); ++i) ticks_[i] = std::max(ticks_[i], other.ticks_[i]);
  }

  // Keeps only what `other` knows too.
  void Meet(const VectorClock& other) {
    for (uint32_t i = 0; i < ticks_.size(); ++i) ticks_[i] = std::min(ticks_[i], other.EpochOf(i).tick);
  }

 private:
  std::vector<uint64_t> ticks_;
};

}  // namespace toprope::runtime
