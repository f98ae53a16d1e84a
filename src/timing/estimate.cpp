#include "timing/estimate.h"

#include <fmt/core.h>

#include <cmath>
#include <map>
#include <numeric>
#include <tuple>

#include "base/symbolize.h"
#include "isa/names.h"
#include "timing/advice.h"
#include "timing/simulation.h"

namespace toprope::timing {
namespace {

constexpr size_t kTimelineSpans = 40000;
constexpr size_t kLongestSourceLine = 300;

std::string BoundOf(const Outcome& outcome) {
  const CoreTimes& last = *std::ranges::max_element(outcome.cores, {}, &CoreTimes::end);
  const double running = last.end - outcome.start;
  if (running < outcome.duration / 2) return "launch overhead";
  if (outcome.traffic.memory_cycles > 0.8 * running) return "GM bandwidth";
  double most = 0;
  Pipe busiest = Pipe::kS;
  for (const CoreTimes& core : outcome.cores) {
    for (int pipe = 0; pipe < kPipeCount; ++pipe) {
      if (core.busy[pipe] > most) busiest = static_cast<Pipe>(pipe);
      most = std::max(most, core.busy[pipe]);
    }
  }
  return most > 0.7 * running ? fmt::format("the {} pipe", NameOf(busiest)) : "waits between pipes or cores";
}

LineEstimate LineOf(const Step& step) {
  const Location location = Locate(step.site);
  LineEstimate line{location.file, location.line, "", step.api, std::string(NameOf(step.pipe))};
  const std::vector<std::string>& source = SourceLines(location.file);
  if (location.line >= 1 && location.line <= source.size()) {
    const std::string& text = source[location.line - 1];
    line.text = text.substr(std::min(text.find_first_not_of(" \t"), text.size()), kLongestSourceLine);
  }
  return line;
}

void AddLinesAndTimelines(const RecordedLaunch& launch, const Outcome& outcome, Estimate& estimate) {
  const size_t cubes = std::ranges::count_if(estimate.cores, &CoreEstimate::is_cube);
  std::vector<LineEstimate> lines;
  std::map<std::tuple<std::string, uint32_t, std::string, std::string>, uint32_t> by_text;
  std::map<std::tuple<const void*, uint32_t, const void*, Pipe>, uint32_t> by_site;
  std::vector<std::vector<uint32_t>> line_of_step(launch.traces.size());
  for (size_t core = 0; core < launch.traces.size(); ++core) {
    const CoreTrace& trace = launch.traces[core];
    line_of_step[core].resize(trace.steps.size());
    for (size_t index = 0; index < trace.steps.size(); ++index) {
      const Step& step = trace.steps[index];
      const StepTotals& totals = outcome.cores[core].steps[index];
      if (totals.calls == 0) continue;
      const auto [entry, is_new] =
          by_site.try_emplace({step.site.code(), step.site.line(), step.api, step.pipe});
      if (is_new) {
        const LineEstimate line = LineOf(step);
        entry->second =
            by_text.try_emplace({line.file, line.line, line.api, line.pipe}, lines.size()).first->second;
        if (entry->second == lines.size()) lines.push_back(line);
      }
      line_of_step[core][index] = entry->second;
      lines[entry->second].calls += totals.calls;
      lines[entry->second].busy_us +=
          totals.busy / estimate.clock_mhz / (trace.id.is_cube ? cubes : launch.traces.size() - cubes);
    }
  }

  std::vector<uint32_t> order(lines.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](uint32_t line) { return -lines[line].busy_us; });
  std::vector<uint32_t> rank(lines.size());
  for (const uint32_t line : order) {
    rank[line] = estimate.lines.size();
    estimate.lines.push_back(lines[line]);
  }
  for (size_t core = 0; core < launch.traces.size(); ++core) {
    for (int pipe = 0; pipe < kPipeCount; ++pipe) {
      for (const Span& span : outcome.cores[core].lanes[pipe].spans()) {
        fmt::format_to(std::back_inserter(estimate.cores[core].timeline[pipe]), "{} {} {} {} {} ",
                       std::llround(span.start), std::llround(span.end), std::llround(span.busy), span.count,
                       rank[line_of_step[core][span.step]]);
      }
    }
  }
}

void AddCores(const RecordedLaunch& launch, const Outcome& outcome, Estimate& estimate) {
  const double mhz = estimate.clock_mhz;
  uint64_t operations[2] = {};  // Of the vector units, and of the cubes.
  uint64_t full_rate_cycles[2] = {};
  for (size_t number = 0; number < launch.traces.size(); ++number) {
    const CoreTrace& trace = launch.traces[number];
    const CoreTimes& times = outcome.cores[number];
    CoreEstimate core{trace.id.block,
                      fmt::format("{}{}", trace.id.is_cube ? "cube" : "vector", trace.id.sub_block),
                      trace.id.is_cube, times.end / mhz - kScheduleUs};
    for (int pipe = 0; pipe < kPipeCount; ++pipe) core.busy_us[pipe] = times.busy[pipe] / mhz;
    for (size_t index = 0; const Step& step : trace.steps) {
      const uint64_t calls = times.steps[index++].calls;
      core.gm_bytes[static_cast<int>(step.pipe)] += calls * step.bursts.total_bytes();
      operations[step.pipe == Pipe::kM] += calls * step.operations;
      full_rate_cycles[step.pipe == Pipe::kM] += calls * step.full_rate_cycles;
    }
    if (core.block == 0 && !core.is_cube) ++estimate.vectors_per_block;
    estimate.cores.push_back(std::move(core));
  }
  estimate.type = !estimate.cores.front().is_cube   ? "vector"
                  : estimate.vectors_per_block == 0 ? "cube"
                                                    : "mix";
  const bool on_cube = operations[1] != 0;
  estimate.operations = operations[on_cube];
  estimate.peak_operations_per_us = mhz * operations[on_cube] /
                                    std::max<uint64_t>(full_rate_cycles[on_cube], 1) *
                                    (on_cube ? launch.chip.cube_cores : launch.chip.vector_cores);
}

}  // namespace

std::optional<Estimate> Predict(const RecordedLaunch& launch, double detail_above_us) {
  const Outcome outcome = Simulate(launch.chip, launch.traces, Cause::kNone, kTimelineSpans);
  if (!outcome.finished) return std::nullopt;
  const double mhz = launch.chip.clock_mhz;
  Estimate estimate{.kernel = launch.kernel.name,
                    .chip = std::string(launch.chip.name),
                    .clock_mhz = launch.chip.clock_mhz,
                    .blocks = launch.blocks,
                    .duration_us = outcome.duration / mhz,
                    .start_us = outcome.start / mhz,
                    .bound = BoundOf(outcome),
                    .memory_bytes = outcome.traffic.memory_bytes,
                    .peak_bytes_per_us = RatesOf(launch.chip).memory * mhz,
                    .l2_hit_rate = outcome.traffic.read_hits / std::max<double>(outcome.traffic.reads, 1)};
  AddCores(launch, outcome, estimate);
  estimate.detailed = estimate.duration_us > detail_above_us;
  if (estimate.detailed) {
    AddLinesAndTimelines(launch, outcome, estimate);
    estimate.advice = Advise(launch, outcome);
  }
  return estimate;
}

}  // namespace toprope::timing
