// Times Toprope against a baseline in the same run, so that the ratio means the same on any machine.
#pragma once

#include <benchmark/benchmark.h>

#include <chrono>
#include <functional>

namespace toprope::bench {

// One whole run, to be timed from outside. It must wait for its own work to finish.
using Work = std::function<void()>;

// The body of a benchmark. Runs the two in turn, after a warm-up, and reports the best time of each and their
// ratio, which should be at most `target`. Taking turns exposes both to the same noise, and noise only ever
// adds time.
//
//   void Add(benchmark::State& state) {
//     ...set up...
//     Compare(state, [&] { LaunchAndWait(); }, [&] { NativeLoop(); }, 1.1);
//   }
//   TOPROPE_BENCHMARK(Add)->Arg(128)->Arg(2048);
void Compare(benchmark::State& state, const Work& toprope, const Work& baseline, double target);

// For a target that is a time: reports the median run against `limit`.
void CompareWithLimit(benchmark::State& state, const Work& toprope, std::chrono::duration<double> limit);

}  // namespace toprope::bench

// Compare chooses the number of rounds, so the library must call each benchmark only once.
#define TOPROPE_BENCHMARK(...) BENCHMARK(__VA_ARGS__)->Iterations(1)->UseManualTime()
