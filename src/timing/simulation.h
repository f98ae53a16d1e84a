// Replays traces as discrete events. Times are in cycles from the launch.
//
// Each core's scalar unit issues steps into its pipes' queues, and each pipe takes them in order. A core runs
// ahead for as long as its times depend on itself alone. Requests to GM are served in the order of their
// times, ties going to the lower core, so the outcome depends on nothing but the traces.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "timing/lane.h"
#include "timing/memory_system.h"
#include "timing/trace.h"

namespace toprope::timing {

// A cost that a replay can leave out, to tell what mending it would gain.
enum class Cause : uint8_t { kNone, kBufferReuse, kWideBarrier, kBankConflict, kScalarAccess, kShortBursts };

// The one cause that this step can lose time to.
Cause CauseOf(const Step& step);

struct StepTotals {
  uint64_t calls = 0;
  double busy = 0;
  double lost = 0;  // To its cause. Other pipes may hide this.
};

struct CoreTimes {
  double end = 0;
  std::array<double, kPipeCount> busy{};
  std::array<Lane, kPipeCount> lanes;
  std::vector<StepTotals> steps;
};

struct Outcome {
  double start = 0;       // Of the cores' first instructions.
  bool finished = false;  // False if a core was left waiting, and then the times mean nothing.
  double duration = 0;
  uint64_t events = 0;  // What the replay cost.
  Traffic traffic;
  std::vector<CoreTimes> cores;
};

// When the first instructions are issued, if this many AI Cores start.
double StartCycles(const Chip& chip, uint32_t ai_cores);

// The traces must be those of a launch that completed. The lanes hold at most about `spans` spans together.
Outcome Simulate(const Chip& chip, std::span<const CoreTrace> traces, Cause without = Cause::kNone,
                 size_t spans = 0);

}  // namespace toprope::timing
