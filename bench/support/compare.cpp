#include "support/compare.h"

#include <algorithm>
#include <vector>

namespace toprope::bench {
namespace {

using Clock = std::chrono::steady_clock;

constexpr size_t kLeastRounds = 5;
constexpr std::chrono::milliseconds kLeastTime{500};

double Seconds(const Work& work) {
  const Clock::time_point start = Clock::now();
  work();
  return std::chrono::duration<double>(Clock::now() - start).count();
}

// The sorted times of each contender.
std::vector<std::vector<double>> TakeTurns(const std::vector<Work>& contenders) {
  for (const Work& warm_up : contenders) warm_up();
  std::vector<std::vector<double>> times(contenders.size());
  const Clock::time_point end = Clock::now() + kLeastTime;
  while (times[0].size() < kLeastRounds || Clock::now() < end) {
    for (size_t i = 0; i < contenders.size(); ++i) times[i].push_back(Seconds(contenders[i]));
  }
  for (std::vector<double>& series : times) std::sort(series.begin(), series.end());
  return times;
}

void Report(benchmark::State& state, double toprope, double baseline, double target) {
  while (state.KeepRunning()) state.SetIterationTime(toprope);
  state.counters["toprope_s"] = toprope;
  state.counters["baseline_s"] = baseline;
  state.counters["ratio"] = toprope / baseline;
  state.counters["target"] = target;
}

}  // namespace

void Compare(benchmark::State& state, const Work& toprope, const Work& baseline, double target) {
  const auto times = TakeTurns({toprope, baseline});
  Report(state, times[0].front(), times[1].front(), target);
}

void CompareWithLimit(benchmark::State& state, const Work& toprope, std::chrono::duration<double> limit) {
  const std::vector<double> times = TakeTurns({toprope})[0];
  Report(state, times[times.size() / 2], limit.count(), 1);
}

}  // namespace toprope::bench
