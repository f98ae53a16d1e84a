// One physical core of a launch: the fibre that runs its blocks, and what they leave behind.
#pragma once

#include <atomic>
#include <boost/context/fiber.hpp>
#include <cstdint>
#include <string>
#include <vector>

#include "machine/core.h"
#include "machine/schedule/finding_log.h"
#include "machine/sync/exchange.h"

namespace toprope {

class Scheduler;

// A cache line or more each, since different threads run neighbouring slots.
struct alignas(64) Slot {
  enum class State : uint8_t { kRunnable, kWaiting, kDone };

  // Called by the thread that owns the slot, outside its fibre. Runs it until it ends, waits or yields.
  void RunSegment();

  // The rest is called on the fibre.
  // Ends this round for the core, which stays runnable.
  void Yield(Site site);
  // Returns, in a later round, the signals that were delivered to `mailbox`, or null at a deadlock.
  Signals Wait(uint64_t mailbox, Site site);
  // Leaves the fibre for good.
  [[noreturn]] void Abandon(Ending how);
  // Does so if the launch is being stopped. `site` is where the core has got to.
  void StopIfAsked(Site site);

  // Whether every earlier slot has finished this round.
  bool HasTurn();
  void WaitForTurn();

  // The allocation that holds `address`, kept alive for the launch. Null if there is none.
  const Allocation* Pin(uint64_t address);
  void Print(const std::string& text);
  uint64_t launch_number() const;

  Scheduler* scheduler = nullptr;
  uint32_t index = 0;
  State state = State::kRunnable;
  Ending ending = Ending::kCompleted;
  CoreId id{};  // Of the block that it runs, or ran last.
  std::atomic<uint32_t> rounds_done = 0;

  // The watchdog's.
  uint64_t activity_at_tick = UINT64_MAX;
  int quiet_ticks = 0;

  FindingLog findings;
  std::vector<Post> posts;  // Made in this round.
  PendingWait wait;

  struct Output {
    uint32_t core;
    std::string text;
  };
  std::vector<Output> output;

 private:
  void RunBlocks();
  void Suspend();

  std::unique_ptr<Core> core_;
  boost::context::fiber fibre_;   // The kernel, while it is suspended.
  boost::context::fiber worker_;  // The thread's own stack, while the kernel runs.
  uint64_t scalar_steps_ = 0;
  uint32_t turns_seen_ = 0;
  uint64_t printed_bytes_ = 0;
};

}  // namespace toprope
