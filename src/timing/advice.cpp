#include "timing/advice.h"

#include <fmt/core.h>

#include "base/symbolize.h"

namespace toprope::timing {
namespace {

constexpr double kLeastGain = 0.05;
constexpr uint64_t kMostReplayedEvents = 2'000'000;  // Beyond this, replays would cost more than the run.

constexpr std::pair<Cause, const char*> kRemedies[] = {
    {Cause::kBufferReuse,
     "a pipe waits here to get its buffer back, so copies and computing take turns; use two buffers, or "
     "larger tiles"},
    {Cause::kWideBarrier,
     "PipeBarrier<PIPE_ALL> stops every pipe; order only the two that share data, with a queue or an event"},
    {Cause::kBankConflict,
     "the operands meet in the same UB banks; start the sources an odd multiple of 256 bytes apart, and "
     "avoid block strides of 8 and 16"},
    {Cause::kScalarAccess,
     "the scalar unit handles elements one at a time; use vector instructions and DataCopy"},
    {Cause::kShortBursts,
     "the copy's bursts are short or misaligned; move multiples of 512 bytes, from addresses aligned alike"},
};

// Where one core lost most to a cause, and all that this core lost to it.
std::pair<Site, double> WorstOf(const RecordedLaunch& launch, const Outcome& outcome, Cause cause) {
  std::pair<Site, double> worst{Site(), 0};
  for (size_t core = 0; core < launch.traces.size(); ++core) {
    std::pair<Site, double> own{Site(), 0};
    double most = 0;
    for (size_t index = 0; const Step& step : launch.traces[core].steps) {
      const double lost = outcome.cores[core].steps[index++].lost;
      if (CauseOf(step) != cause) continue;
      own.second += lost;
      if (lost > most) own.first = step.site;
      most = std::max(most, lost);
    }
    if (own.second > worst.second) worst = own;
  }
  return worst;
}

// The traces cannot be dealt out anew, so this bound spreads the cores' time evenly instead of replaying.
void AdviseOnCores(const RecordedLaunch& launch, const Outcome& outcome, std::vector<Advice>& advice) {
  const Chip& chip = launch.chip;
  const bool on_cubes = launch.traces.front().id.is_cube;
  const uint32_t available = on_cubes ? chip.cube_cores : chip.vector_cores;
  uint32_t used = 0;
  double work = 0;
  for (size_t core = 0; core < launch.traces.size(); ++core) {
    if (launch.traces[core].id.is_cube != on_cubes) continue;
    ++used;
    work += outcome.cores[core].end - outcome.start;
  }
  // In a mixed kernel either kind of core may hold up the other.
  if (used != launch.traces.size()) return;
  // A launch that is mostly overhead has too little work to share.
  if (outcome.start > outcome.duration / 2) return;
  const auto duration_on = [&](uint32_t cores) {
    return StartCycles(chip, (cores * chip.cube_cores + available - 1) / available) +
           std::max(work / cores, outcome.traffic.memory_cycles) + kCompletionUs * chip.clock_mhz;
  };
  uint32_t best = used;
  for (uint32_t cores = used; cores <= available; ++cores) {
    if (duration_on(cores) < duration_on(best)) best = cores;
  }
  if (duration_on(best) > (1 - kLeastGain) * outcome.duration) return;
  advice.push_back({Where(launch.site),
                    best == used
                        ? "some cores end long before others; share the work evenly"
                        : fmt::format("the launch uses {} of {} cores; share the work evenly among {}", used,
                                      available, best),
                    duration_on(best) / chip.clock_mhz});
}

}  // namespace

std::vector<Advice> Advise(const RecordedLaunch& launch, const Outcome& outcome) {
  std::vector<Advice> advice;
  for (const auto& [cause, remedy] : kRemedies) {
    const auto [site, lost] = WorstOf(launch, outcome, cause);
    if (lost < kLeastGain * outcome.duration || outcome.events > kMostReplayedEvents) continue;
    const double duration = Simulate(launch.chip, launch.traces, cause).duration;
    if (duration <= (1 - kLeastGain) * outcome.duration)
      advice.push_back({Where(site), remedy, duration / launch.chip.clock_mhz});
  }
  AdviseOnCores(launch, outcome, advice);
  std::ranges::stable_sort(advice, {}, &Advice::duration_us);
  return advice;
}

}  // namespace toprope::timing
