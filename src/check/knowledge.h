// The happens-before relation between cores.
#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "check/pipe_clock.h"

namespace toprope {

// How much of other cores' work a core knows to be complete. Cores that waited for the same signals share
// one.
struct Knowledge {
  struct Entry {
    PipeClock done;
    uint32_t core;
  };

  // Null stands for knowing nothing.
  static PipeClock Of(const Knowledge* knowledge, uint32_t core);

  uint64_t serial;             // Of two that one core had, the later has the higher.
  std::vector<Entry> entries;  // Sorted by core.
};

using KnowledgeRef = std::shared_ptr<const Knowledge>;

struct Signal {
  uint64_t id;
  PipeClock done;  // The sender's own work that it vouches for.
  KnowledgeRef known;
};

// The signals of a launch's earlier rounds.
class SignalBoard {
 public:
  SignalBoard();

  // Only between rounds.
  void Post(Signal signal);
  void EndRound() { ++round_; }
  uint32_t round() const { return round_; }

  // What a core that knew `known` knows after the signals.
  KnowledgeRef Await(const KnowledgeRef& known, std::span<const uint64_t> ids);

 private:
  const Signal* Find(uint64_t id) const;
  KnowledgeRef SharedJoin(const KnowledgeRef& known, std::span<const uint64_t> ids);
  KnowledgeRef Join(const KnowledgeRef& known, std::span<const uint64_t> ids);

  const uint64_t number_;
  uint32_t round_ = 0;
  std::vector<std::unique_ptr<std::deque<Signal>>> by_core_;

  // The last join: at a barrier, all cores ask for the same one.
  std::mutex mutex_;
  std::vector<uint64_t> last_ids_;
  std::vector<KnowledgeRef> last_sources_;
  KnowledgeRef last_result_;
  std::vector<uint32_t> places_;  // By core: its index in the join being made, unless stale.
  uint64_t joins_ = 0;
  bool last_is_shared_ = false;  // It holds nothing but what the signals brought.
};

}  // namespace toprope
