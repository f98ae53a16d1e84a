// Prints one row for each comparison. Google Benchmark's flags apply, such as --benchmark_filter.
#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <cmath>
#include <cstdio>
#include <string>
#include <vector>

namespace toprope::bench {
namespace {

constexpr const char* kRow = "{:<48} {:>10} {:>10} {:>7} {:>7}  {}\n";

std::string Duration(double seconds) {
  if (seconds >= 1) return fmt::format("{:.2f} s", seconds);
  if (seconds >= 1e-3) return fmt::format("{:.2f} ms", seconds * 1e3);
  return fmt::format("{:.2f} us", seconds * 1e6);
}

std::string Ratio(double ratio) { return fmt::format("{:.2f}x", ratio); }

class RatioReporter : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override {
    fmt::print(kRow, "benchmark", "toprope", "baseline", "ratio", "target", "");
    return true;
  }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.run_type == Run::RT_Iteration) Print(run);
    }
    std::fflush(stdout);
  }

  bool failed() const { return failed_; }

 private:
  void Print(const Run& run) {
    const std::string& arguments = run.run_name.args;
    const std::string name = run.run_name.function_name + (arguments.empty() ? "" : "/" + arguments);
    // A benchmark that skips itself, say over a wrong result, never gets as far as a comparison.
    if (!run.counters.contains("ratio")) {
      fmt::print("{:<48} failed: {}\n", name, run.error_message);
      failed_ = true;
      return;
    }
    const double ratio = run.counters.at("ratio");
    const double target = run.counters.at("target");
    const bool has_target = std::isfinite(target);
    const std::string verdict = !has_target ? "" : ratio <= target ? "met" : "MISSED";
    fmt::print(kRow, name, Duration(run.counters.at("toprope_s")), Duration(run.counters.at("baseline_s")),
               Ratio(ratio), has_target ? Ratio(target) : "",
               run.report_label.empty() ? verdict : verdict + "  " + run.report_label);
  }

  bool failed_ = false;
};

}  // namespace
}  // namespace toprope::bench

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  toprope::bench::RatioReporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter);
  benchmark::Shutdown();
  return reporter.failed() ? 1 : 0;
}
