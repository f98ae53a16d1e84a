// The event flags between a core's pipes.
//
// Instructions run in program order, which is right as long as each wait follows its set. A wait that comes
// first stalls its pipe on the chip while the scalar unit goes on issuing. It is held back here until its
// set arrives, or until it is clear that none can: the set is itself behind the stall, or the core must
// drain.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "isa/observer.h"

namespace toprope {

class Core;

class EventFlags {
 public:
  void Reset(const Architecture& arch);

  // Use SetFlag and WaitFlag, in sync/flags.h, which also tell the observer.
  // These two return false, having done nothing, when the slow path below is needed.
  bool TrySet(Event event, Site site) {
    if (pending_[IndexOf(event)] != 0 || stalled_pipes_ != 0) return false;
    pending_[IndexOf(event)] = 1;
    set_sites_[IndexOf(event)] = site;
    ++outstanding_;
    return true;
  }
  bool TryWait(Event event) {
    if (pending_[IndexOf(event)] == 0 || stalled_pipes_ != 0) return false;
    --pending_[IndexOf(event)];
    --outstanding_;
    return true;
  }
  void SetSlowly(Core& core, Event event, Site site);
  void WaitSlowly(Core& core, Event event, Site site);

  bool IsSet(Event event) const { return pending_[IndexOf(event)] != 0; }
  bool stalled() const { return stalled_pipes_ != 0; }
  void OnWork(Core& core, Pipe pipe);
  // `drain` is what needs every pipe to finish.
  void RequireNoStall(Core& core, Note drain);
  void CheckAtExit(Core& core);

  // The ids that TPipe has handed out, one bit each.
  uint8_t& reserved_ids(Pipe from, Pipe to) { return reserved_ids_[IndexOf({from, to, 0}) / kIdCount]; }
  uint8_t all_ids() const { return all_ids_; }
  void ReleaseAllIds() { reserved_ids_ = {}; }

 private:
  static constexpr size_t kIdCount = 8;
  static constexpr size_t kEventCount = size_t{kPipeCount} * kPipeCount * kIdCount;
  static size_t IndexOf(Event event) {
    return (static_cast<size_t>(event.from) * kPipeCount + static_cast<size_t>(event.to)) * kIdCount +
           event.id;
  }

  struct Stall {
    Event event;
    Site site;
  };
  bool IsStalled(Pipe pipe) const { return (stalled_pipes_ >> static_cast<int>(pipe) & 1) != 0; }
  [[noreturn]] void Deadlock(Core& core, const Stall& stall, Note why);

  uint32_t outstanding_ = 0;
  uint8_t stalled_pipes_ = 0;
  uint8_t all_ids_ = 0;
  bool ran_ahead_ = false;  // Work was done that the chip would have held back.
  std::array<uint8_t, kEventCount / kIdCount> reserved_ids_{};
  std::array<uint8_t, kEventCount> pending_{};
  std::vector<Stall> stalls_;
  std::vector<size_t> blocked_sets_;  // Events whose set is queued behind a stall.
  std::array<Site, kEventCount> set_sites_;
};

}  // namespace toprope
