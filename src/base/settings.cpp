#include "base/settings.h"

#include <fmt/core.h>
#include <sched.h>

#include <charconv>
#include <cstdlib>
#include <string_view>

namespace toprope {
namespace {

constexpr unsigned kMaxThreads = 1024;
constexpr double kDefaultTimeout = 10;

std::string Text(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

template <typename T>
T Number(const char* name, T unset, T least, T most) {
  const std::string text = Text(name);
  if (text.empty()) return unset;
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || !(value >= least && value <= most)) {
    ExitWithUsageError(
        fmt::format("{} is '{}', but must be a number from {} to {}", name, text, least, most));
  }
  return value;
}

unsigned UsableProcessors() {
  cpu_set_t set;
  return sched_getaffinity(0, sizeof(set), &set) == 0 ? CPU_COUNT(&set) : 1;
}

}  // namespace

const Settings& GetSettings() {
  // Never destroyed: streams may still be running while the process exits.
  static const Settings& settings = *new Settings{
      .soc = Text("TOPROPE_SOC"),
      .threads = Number("TOPROPE_THREADS", UsableProcessors(), 1U, kMaxThreads),
      .check = Number("TOPROPE_CHECK", 1, 0, 1) == 1,
      .check_unused = Number("TOPROPE_CHECK_UNUSED", 0, 0, 1) == 1,
      .report = Text("TOPROPE_REPORT"),
      .suppress = Text("TOPROPE_SUPPRESS"),
      .timeout_s = Number("TOPROPE_TIMEOUT", kDefaultTimeout, 0.0, 1e6),
      .zero_memory = Number("TOPROPE_ZERO_MEMORY", 0, 0, 1) == 1,
  };
  return settings;
}

void ExitWithUsageError(std::string_view message) {
  std::fflush(nullptr);
  fmt::print(stderr, "toprope: error: {}\n", message);
  std::_Exit(2);
}

}  // namespace toprope
