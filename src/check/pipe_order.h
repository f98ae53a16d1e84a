// The happens-before relation between the pipes of one core.
#pragma once

#include <array>

#include "check/pipe_clock.h"
#include "isa/observer.h"

namespace toprope {

class PipeOrder {
 public:
  void Reset() {
    now_ = 1;
    SetAll(0);
  }

  Time now() const { return now_; }

  // Work that pipe q issued at or before DoneFor(p)[q] is complete before p's next instruction starts.
  const PipeClock& DoneFor(Pipe pipe) const { return done_[static_cast<int>(pipe)]; }

  // What is complete once `pipe` has finished all that it was given so far.
  PipeClock Drain(Pipe pipe) {
    const PipeClock done = pipe == Pipe::kAll ? PipeClock::All(now_) : DoneFor(pipe).With(pipe, now_);
    now_ += now_ < kEndOfTime;  // Once time stands still, races are missed but none is made up.
    return done;
  }

  void Wait(Pipe pipe, const PipeClock& done) {
    if (pipe != Pipe::kS) return done_[static_cast<int>(pipe)].Raise(done);
    // The scalar unit issues every instruction, so what it waits for, all pipes wait for.
    for (PipeClock& clock : done_) clock.Raise(done);
  }

  void SetFlag(Event event) { Flag(event) = Drain(event.from); }
  void WaitFlag(Event event) { Wait(event.to, Flag(event)); }

  // A flag set and waited for at once, or a barrier if the pipes are the same.
  void Order(Pipe from, Pipe to) { Wait(to, Drain(from)); }

  void Barrier(Pipe pipe) {
    if (pipe == Pipe::kAll) {
      SetAll(Drain(pipe)[Pipe::kS]);
    } else if (pipe != Pipe::kS) {
      done_[static_cast<int>(pipe)] = Drain(pipe);
    }
  }

 private:
  static constexpr int kEventIds = 16;

  PipeClock& Flag(Event event) {
    return flags_[static_cast<int>(event.from)][static_cast<int>(event.to)][event.id % kEventIds];
  }

  void SetAll(Time time) {
    done_.fill(PipeClock::All(time));
    // The hardware orders scalar code with itself.
    done_[static_cast<int>(Pipe::kS)] = PipeClock::All(time).With(Pipe::kS, kEndOfTime);
  }

  Time now_ = 1;
  std::array<PipeClock, kPipeCount> done_;
  PipeClock flags_[kPipeCount][kPipeCount][kEventIds];
};

}  // namespace toprope
