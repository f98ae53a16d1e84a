#include "profile/outputs.h"

#include <fmt/core.h>

#include <algorithm>
#include <iomanip>
#include <sstream>

#include "isa/names.h"

namespace toprope::profile {
namespace {

using timing::CoreEstimate;
using timing::Estimate;
using timing::JsonString;

// The longest launches that have details, longest first.
std::vector<const Estimate*> Featured(const Launches& launches) {
  constexpr size_t kMost = 8;
  std::vector<const Estimate*> featured;
  for (const Estimate& launch : launches) {
    if (launch.detailed) featured.push_back(&launch);
  }
  std::ranges::stable_sort(featured, {}, [](auto* launch) { return -launch->duration_us; });
  featured.resize(std::min(featured.size(), kMost));
  return featured;
}

std::string BusyShares(const Estimate& launch, bool cube) {
  std::string text;
  for (int pipe = 0; pipe < kPipeCount; ++pipe) {
    double busy = 0;
    double time = 0;
    for (const CoreEstimate& core : launch.cores) {
      if (core.is_cube != cube) continue;
      busy += core.busy_us[pipe];
      time += core.time_us;
    }
    if (busy > 0) text += fmt::format("  {} {:.0f}%", NameOf(static_cast<Pipe>(pipe)), 100 * busy / time);
  }
  return text.empty() ? text : fmt::format("  {} cores busy:{}\n", cube ? "cube" : "vector", text);
}

std::string CsvText(const std::string& text) {
  if (text.find_first_of(",\"\n") == text.npos) return text;
  return (std::ostringstream() << std::quoted(text, '"', '"')).str();
}

using Cells = std::vector<std::pair<std::string, std::string>>;

// One half of a row of PipeUtilization.csv. It is blank for the other kind of core.
void AddCells(const CoreEstimate& core, bool cube, uint32_t mhz, Cells& cells) {
  const std::string prefix = cube ? "aic_" : "aiv_";
  const auto add = [&](const std::string& name, double value, int digits = 6) {
    cells.emplace_back(prefix + name, core.is_cube == cube ? fmt::format("{:.{}f}", value, digits) : "");
  };
  const auto add_pipe = [&](const std::string& name, Pipe pipe, bool with_bandwidth = false) {
    const double busy = core.busy_us[static_cast<int>(pipe)];
    add(name + "_time(us)", busy);
    add(name + "_ratio", busy / core.time_us);
    if (with_bandwidth)
      add(name + "_active_bw(GB/s)", busy > 0 ? core.gm_bytes[static_cast<int>(pipe)] / busy / 1e3 : 0);
  };
  add("time(us)", core.time_us);
  add("total_cycles", core.time_us * mhz, 0);
  add_pipe(cube ? "cube" : "vec", cube ? Pipe::kM : Pipe::kV);
  if (cube) add_pipe("mte1", Pipe::kMte1);
  add_pipe("mte2", Pipe::kMte2, !cube);
  add_pipe("mte3", Pipe::kMte3, true);
  if (cube) add_pipe("fixpipe", Pipe::kFix, true);
  cells.emplace_back(prefix + "icache_miss_rate", "");
  add_pipe("scalar", Pipe::kS);
  std::istringstream unmodelled(
      cube ? "single dual mte1_stall mte2_stall mte3_stall cube_stall wait_ib wait"
           : "single dual mte2_stall mte3_stall stall_by_ub vector_stall wait_ib wait");
  for (std::string name; unmodelled >> name;)
    cells.emplace_back(fmt::format("{}scalar_{}_time(us)", prefix, name), "");
}

}  // namespace

std::string Summary(const Launches& launches) {
  constexpr size_t kHotLines = 5;
  double total = 0;
  for (const Estimate& launch : launches) total += launch.duration_us;
  std::string text =
      fmt::format("Estimated by a model, not measured: {:.2f} us in {} launch{} on {}\n", total,
                  launches.size(), launches.size() == 1 ? "" : "es", launches.front().chip);
  for (const Estimate* featured : Featured(launches)) {
    const Estimate& launch = *featured;
    text +=
        fmt::format("\n{}<<<{}>>>: an estimated {:.2f} us, bound by {}\n{}{}", launch.kernel, launch.blocks,
                    launch.duration_us, launch.bound, BusyShares(launch, true), BusyShares(launch, false));
    text += fmt::format("  memory: {:.0f} of {:.0f} GB/s; {:.0f}% of reads hit L2\n",
                        launch.memory_bytes / launch.duration_us / 1e3, launch.peak_bytes_per_us / 1e3,
                        100 * launch.l2_hit_rate);
    for (const auto& line : std::span(launch.lines).first(std::min(launch.lines.size(), kHotLines)))
      text += fmt::format("  {:10.2f} us {:<4} {}:{}  {}\n", line.busy_us, line.pipe, line.file, line.line,
                          line.api);
    for (const auto& advice : launch.advice)
      text += fmt::format("  {}: advice: {} (at best {:.2f} us)\n", advice.where, advice.text,
                          advice.duration_us);
  }
  return text;
}

std::string OpBasicInfo(const Launches& launches) {
  std::string text =
      "Op Name,Op Type,Task Duration(us),Block Dim,Mix Block Dim,Device Id,Pid,Current Freq,Rated Freq\n";
  for (const Estimate& launch : launches) {
    text += fmt::format("{},{},{:.6f},{},{},{},{},{},{}\n", CsvText(launch.kernel), launch.type,
                        launch.duration_us, launch.blocks,
                        launch.type == "mix" ? std::to_string(launch.blocks * launch.vectors_per_block) : "",
                        launch.device, launch.process, launch.clock_mhz, launch.clock_mhz);
  }
  return text;
}

std::string PipeUtilization(const Launches& launches) {
  std::string text;
  for (size_t number = 0; number < launches.size(); ++number) {
    for (const CoreEstimate& core : launches[number].cores) {
      Cells cells = {{"block_id", std::to_string(core.block)}, {"sub_block_id", core.name}};
      for (const bool cube : {true, false}) AddCells(core, cube, launches[number].clock_mhz, cells);
      if (launches.size() > 1) cells.emplace_back("launch", std::to_string(number));
      for (const bool heading : {true, false}) {
        if (heading && !text.empty()) continue;
        for (const auto& [name, value] : cells) text.append(heading ? name : value).push_back(',');
        text.back() = '\n';
      }
    }
  }
  return text;
}

std::string ChromeTrace(const Launches& launches) {
  std::string text = R"({"displayTimeUnit":"ns","profilingType":"op","traceEvents":[)";
  int process = 0;
  for (const Estimate* launch : Featured(launches)) {
    const double mhz = launch->clock_mhz;
    std::vector<std::string> labels;
    labels.reserve(launch->lines.size());
    for (const auto& line : launch->lines)
      labels.push_back(fmt::format(R"("name":{},"args":{{"line":{})", JsonString(line.api),
                                   JsonString(fmt::format("{}:{}", line.file, line.line))));
    for (const CoreEstimate& core : launch->cores) {
      text += fmt::format(
          R"({}{{"ph":"M","name":"process_name","pid":{},"args":{{"name":{}}}}})", process == 0 ? "" : ",",
          process + 1,
          JsonString(fmt::format("{} block {} {} (estimate)", launch->kernel, core.block, core.name)));
      ++process;
      for (int pipe = 0; pipe < kPipeCount; ++pipe) {
        if (core.timeline[pipe].empty()) continue;
        text += fmt::format(R"(,{{"ph":"M","name":"thread_name","pid":{},"tid":{},"args":{{"name":"{}"}}}})",
                            process, pipe + 1, NameOf(static_cast<Pipe>(pipe)));
        std::istringstream spans(core.timeline[pipe]);
        for (uint64_t start = 0, end = 0, busy = 0, count = 0, line = 0;
             spans >> start >> end >> busy >> count >> line;) {
          // Both ends are cut to whole nanoseconds, so that neighbours never overlap.
          const auto from = static_cast<uint64_t>(1e3 * start / mhz);
          const auto to = static_cast<uint64_t>(1e3 * end / mhz);
          text += fmt::format(
              R"(,{{"ph":"X","pid":{},"tid":{},"ts":{:.3f},"dur":{:.3f},{},"calls":{},"busy_cycles":{}}}}})",
              process, pipe + 1, from / 1e3, (to - from) / 1e3, labels.at(line), count, busy);
        }
      }
    }
  }
  return text + "]}\n";
}

std::string HtmlReport(const Launches& launches) {
  std::string page =
#include "report_page.inc"
      ;
  std::string json = R"({"summary":)" + JsonString(Summary(launches)) + R"(,"launches":[)";
  for (const Estimate* launch : Featured(launches))
    json.append(json.back() == '[' ? "" : ",").append(ToJson(*launch));
  // With no '<' in it, a user's text cannot end the script element.
  std::string data;
  for (const char c : json) c == '<' ? data += "\\u003c" : data += c;
  constexpr std::string_view kPlace = "PROFILE_DATA";
  return page.replace(page.find(kPlace), kPlace.size(), data + "]}");
}

}  // namespace toprope::profile
