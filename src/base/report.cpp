#include "base/report.h"

#include <execinfo.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>
#include <map>
#include <mutex>
#include <stdexcept>
#include <utility>

#include "base/json_report.h"
#include "base/render.h"
#include "base/settings.h"
#include "base/suppressions.h"

extern "C" [[gnu::noinline]] void toprope_finding(const char* kind, const char* message) {
  asm volatile("" : : "r"(kind), "r"(message) : "memory");
}

namespace toprope {
namespace {

constexpr int kErrorStatus = 66;
constexpr int kDeepestStack = 64;

std::atomic<bool> keep_exit_status = false;

const Suppressions& GetSuppressions() {
  static const Suppressions& suppressions = []() -> Suppressions& {
    try {
      return *new Suppressions(GetSettings().suppress);
    } catch (const std::invalid_argument& error) {
      ExitWithUsageError(fmt::format("TOPROPE_SUPPRESS: {}", error.what()));
    }
  }();
  return suppressions;
}

bool UseColour() {
  const char* terminal = std::getenv("TERM");
  return isatty(STDERR_FILENO) != 0 && std::getenv("NO_COLOR") == nullptr && terminal != nullptr &&
         std::string_view(terminal) != "dumb";
}

// Findings of one kind between the same lines are one finding, whatever their sizes and cores.
std::string Identity(const Finding& finding) {
  const Location location = PositionOf(finding).location;
  return fmt::format("{} {} {}:{} {}", NameOf(finding.kind), NameOf(finding.severity), location.file,
                     location.line,
                     !location.known()       ? finding.message
                     : finding.notes.empty() ? ""
                                             : Where(finding.notes.front().site));
}

class Record {
 public:
  // Never destroyed: findings are still reported while the process exits.
  static Record& Get() {
    static Record& record = *new Record;
    return record;
  }

  void Add(const Finding& finding) {
    const std::string identity = Identity(finding);
    const std::lock_guard lock(mutex_);
    const auto [entry, added] = index_.try_emplace(identity, findings_.size());
    if (added) {
      std::fflush(stdout);
      std::fputs(Render(finding, UseColour()).c_str(), stderr);
      findings_.push_back(ReportedFinding::Of(finding));
      Save();
    } else {
      ++findings_[entry->second].count;
    }
    failed_ |= finding.severity == Severity::kError;
    if (!std::exchange(awaits_exit_, true)) on_exit([](int status, void*) { Get().OnExit(status); }, nullptr);
  }

  void Save() const {
    if (!path_.empty()) WriteJsonReport(path_, findings_);
  }

 private:
  void OnExit(int status) {
    std::unique_lock lock(mutex_);
    awaits_exit_ = false;
    Save();
    const bool replace = failed_ && status == 0 && !keep_exit_status;
    lock.unlock();
    // glibc goes on with the remaining exit handlers, and uses the status of the last call.
    if (replace) std::exit(kErrorStatus);
  }

  const std::string path_ = AbsoluteReportPath(GetSettings().report);
  std::mutex mutex_;
  std::map<std::string, size_t> index_;
  std::vector<ReportedFinding> findings_;
  bool failed_ = false;
  bool awaits_exit_ = false;
};

// A clean run must replace an earlier run's report, and a mistake in the rules must show without a finding.
[[gnu::constructor]] void Start() {
  if (std::getenv("TOPROPE_SUPPRESS") != nullptr) GetSuppressions();
  if (std::getenv("TOPROPE_REPORT") != nullptr) Record::Get().Save();
}

}  // namespace

void Capture(Finding& finding) {
  std::array<void*, kDeepestStack> frames{};
  finding.stack.assign(frames.begin(), frames.begin() + backtrace(frames.data(), kDeepestStack));
  toprope_finding(NameOf(finding.kind).data(), finding.message.c_str());
}

bool IsSuppressed(const Finding& finding) {
  const Suppressions& suppressions = GetSuppressions();
  if (suppressions.empty()) return false;
  auto [location, lines] = PositionOf(finding);
  lines.push_back(location);
  for (const Note& note : finding.notes) lines.push_back(Locate(note.site));
  return std::ranges::any_of(lines, [&](const Location& at) { return suppressions.Cover(finding.kind, at); });
}

void Report(const Finding& finding) {
  if (IsSuppressed(finding)) return;
  if (finding.stack.empty()) toprope_finding(NameOf(finding.kind).data(), finding.message.c_str());
  Record::Get().Add(finding);
}

void KeepExitStatus() { keep_exit_status = true; }

}  // namespace toprope
