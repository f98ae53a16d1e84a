// A vector clock with one lane for each pipe of a core.
#pragma once

#include <cstdint>

#include "toprope/abi/hardware.h"

namespace toprope {

// A core's logical time. It starts at 1 and moves on at each synchronisation, not at each instruction.
using Time = int32_t;
constexpr Time kEndOfTime = INT32_MAX;

// Every operation works on whole registers: storing one lane and loading all would stall the host.
class PipeClock {
 public:
  static PipeClock All(Time time) { return {Half{} + time, Half{} + time}; }

  Time operator[](Pipe pipe) const {
    const int lane = static_cast<int>(pipe);
    return lane < 4 ? low_[lane] : high_[lane - 4];
  }

  PipeClock With(Pipe pipe, Time time) const {
    const int lane = static_cast<int>(pipe);
    return {Half{0, 1, 2, 3} == lane ? Half{} + time : low_,
            Half{4, 5, 6, 7} == lane ? Half{} + time : high_};
  }

  void Raise(const PipeClock& other) {
    *this = {low_ > other.low_ ? low_ : other.low_, high_ > other.high_ ? high_ : other.high_};
  }
  void Lower(const PipeClock& other) {
    *this = {low_ < other.low_ ? low_ : other.low_, high_ < other.high_ ? high_ : other.high_};
  }

  // Whether any lane is later than the same lane of `limit`.
  bool Exceeds(const PipeClock& limit) const {
    using Words = uint64_t __attribute__((vector_size(16)));
    const auto later = reinterpret_cast<Words>((low_ > limit.low_) | (high_ > limit.high_));
    return (later[0] | later[1]) != 0;
  }

  PipeClock() = default;

 private:
  using Half = Time __attribute__((vector_size(16)));
  static_assert(kPipeCount == 8);

  PipeClock(Half low, Half high) : low_(low), high_(high) {}

  Half low_{};
  Half high_{};
};

}  // namespace toprope
