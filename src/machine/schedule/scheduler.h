// Runs one launch in rounds; isa/observer.h says what a round is.
//
// In the first round threads claim slots as they become free, and most kernels end there. A slot that is
// suspended stays with its thread from then on, because compiled code may keep thread-local addresses.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <unordered_map>
#include <vector>

#include "machine/launch.h"
#include "machine/schedule/grid.h"
#include "machine/schedule/helpers.h"
#include "machine/schedule/slot.h"
#include "machine/schedule/waiting.h"
#include "machine/sync/exchange.h"

namespace toprope {

class Scheduler {
 public:
  enum class Stop : uint8_t { kNone, kFault, kDeadlock, kTimeout, kCancelled };

  explicit Scheduler(const Launch& launch);
  LaunchResult Run();

  const Launch& launch() const { return launch_; }
  const Grid& grid() const { return grid_; }
  std::span<Slot> slots() { return slots_; }
  uint64_t number() const { return number_; }
  uint32_t round() const { return round_.load(std::memory_order_relaxed); }
  Stop stop_reason() const { return stop_.load(std::memory_order_relaxed); }
  bool stopping() const { return stop_reason() != Stop::kNone; }

  const Allocation* Pin(uint64_t address);
  Finding ExplainDeadlock(const Slot& waiter, const std::string& waiting) const;

  // The watchdog's clock. Both are safe in a signal handler.
  void NoteProgress();
  void NoteProcessorTime(double seconds);

 private:
  using OwnSlots = std::vector<Slot*>;
  struct Position {
    CoreId id;
    Site site;  // Where the core waits; unknown if it has returned.
  };

  void Lead();
  void Help();
  void ClaimSlots(OwnSlots& suspended, bool leads);
  void RunRound(OwnSlots& suspended);
  void InviteHelpers();
  // Returns whether another round is needed.
  bool EndRound();
  LaunchResult Collect();

  const Launch& launch_;
  const Grid grid_;
  const uint64_t number_;
  std::vector<Slot> slots_;
  Exchange exchange_;
  std::vector<Position> at_deadlock_;

  std::mutex pin_mutex_;
  std::unordered_map<const Allocation*, AllocationRef> pinned_;

  bool invited_ = false;
  std::atomic<uint32_t> share_;  // The most suspended slots that one thread takes on.
  std::atomic<Stop> stop_ = Stop::kNone;
  std::atomic<uint32_t> idle_milliseconds_ = 0;
  alignas(64) std::atomic<uint32_t> next_slot_ = 0;
  alignas(64) std::atomic<uint32_t> arrivals_ = 0;  // Helpers that have finished this round.
  std::atomic<uint32_t> departures_ = 0;            // Those of them that have nothing left to run.
  alignas(64) std::atomic<uint32_t> round_ = 0;
  HelperCrew crew_;  // Last, so that the helpers have left before anything else is destroyed.
};

}  // namespace toprope
