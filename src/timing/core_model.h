// The scalar unit and the pipes of one core, as a simulation steps them.
#pragma once

#include <deque>
#include <queue>
#include <tuple>
#include <unordered_map>

#include "timing/simulation.h"

namespace toprope::timing {

// What the cores of a simulation have in common.
struct Shared {
  struct Turn {
    double time;
    uint32_t core;
    uint32_t pipe;

    bool operator<(const Turn& other) const {
      return std::tie(time, core, pipe) > std::tie(other.time, other.core, other.pipe);
    }
  };
  struct Signal {
    double time = -1;  // Negative until it is sent.
    std::vector<uint32_t> waiters;
  };

  const Chip& chip;
  const Cause without;
  MemorySystem memory;
  std::priority_queue<Turn> turns;  // At GM, the earliest on top.
  std::unordered_map<uint64_t, Signal> signals;
  std::vector<uint32_t> woken;
  uint64_t events = 0;
};

class CoreModel {
 public:
  CoreModel(Shared& shared, uint32_t number, const CoreTrace& trace, CoreTimes& times, double start);

  // Runs until everything waits for GM or for another core.
  void Advance();
  void TakeTurn(uint32_t pipe, double now);
  bool finished() const { return position_ == trace_.history.size(); }

 private:
  struct Issued {
    uint32_t step;
    double time;
    uint64_t operand;
  };
  struct Flag {
    uint64_t issued = 0;       // Sets.
    uint64_t dropped = 0;      // Those that no wait can need any more.
    std::deque<double> times;  // When the others fired.
  };
  struct PipeState {
    std::deque<Issued> queue;
    double free = 0;         // When it can start its next instruction.
    double done = 0;         // When all that it has started is complete.
    double handed_over = 0;  // By unitFlag: the next instruction cannot end sooner.
    uint64_t issued = 0;
    uint64_t started = 0;
    std::array<double, kQueueDepth> starts{};
    bool transferring = false;  // The head of the queue, since `start`.
    double start = 0;
    double arrival = 0;
    Progress progress;
  };

  // Each returns false if it has to wait.
  bool IssueNext();
  bool RunOnScalarUnit(const Step& step, uint32_t index, size_t& position);
  bool Drain(Pipe pipe);
  bool RunHead(uint32_t pipe);
  bool Wait(const Issued& wait, double& time, double& handed_over);

  void Notify(const Issued& issued, double time);
  void Account(uint32_t pipe, uint32_t step, double start, double end, uint64_t calls = 1);

  Shared& shared_;
  const uint32_t number_;
  const CoreTrace& trace_;
  CoreTimes& times_;
  size_t position_ = 0;
  double now_;  // Of the scalar unit.
  bool awaiting_ = false;
  std::array<PipeState, kPipeCount> pipes_;
  std::vector<Flag> flags_;
};

}  // namespace toprope::timing
