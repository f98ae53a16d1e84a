#include "check/checker.h"

#include <mutex>

#include "base/settings.h"
#include "check/conflict_findings.h"
#include "check/core_checker.h"
#include "check/dead_stores.h"
#include "check/results.h"
#include "check/touched_ranges.h"

namespace toprope {
namespace {

// A launch with many rounds is judged in windows that overlap by half, so that its memory stays bounded.
// Accesses this many records apart are not compared.
constexpr size_t kWindowRecords = 1 << 15;

class Checker final : public LaunchChecker, LaunchContext {
 public:
  Checker(const Kernel& kernel, const Architecture& arch, const CoreCensus& census)
      : LaunchContext(kernel, arch, census.total()), census_(census) {}

  CoreObserver& OnBlockStart(ObservedCore& core) override {
    CoreObserver& checker = CoreChecker::Start(*this, core);
    return GetSettings().check_unused ? WatchForDeadStores(core, checker) : checker;
  }
  void OnRoundEnd() override;
  void Finish(std::vector<Finding>& findings) override;

  std::vector<GlobalRange> TouchedRanges() const override {
    std::vector<GlobalRange> ranges = retired_ranges_;
    AddTouchedRanges(records_, ranges);
    return ranges;
  }

 private:
  const UsedAllocation& Use(const Allocation& allocation) override;
  GlobalLog& OpenLog(CoreId core) override;
  void SlideWindow();
  void ForgetUndefinedData(std::vector<Finding>& findings) const;
  void CheckHostMemory(std::vector<Finding>& findings) const;

  const CoreCensus census_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<UsedAllocation>> allocations_;
  std::vector<std::unique_ptr<GlobalLog>> logs_;
  std::vector<GlobalRecord> records_;  // By round, then by core.
  size_t judged_ = 0;
  std::vector<GlobalRange> retired_ranges_;
  CoreRaces races_;
};

const UsedAllocation& Checker::Use(const Allocation& allocation) {
  const std::lock_guard lock(mutex_);
  for (const auto& used : allocations_) {
    if (used->address == allocation.address) return *used;
  }
  return *allocations_.emplace_back(std::make_unique<UsedAllocation>(
      UsedAllocation{allocation.address, allocation.bytes, allocation.site,
                     allocation.owner != Allocation::Owner::kDevice, ShadowOf(allocation)}));
}

GlobalLog& Checker::OpenLog(CoreId core) {
  auto log = std::make_unique<GlobalLog>(static_cast<LaunchContext&>(*this), core);
  const std::lock_guard lock(mutex_);
  return *logs_.emplace_back(std::move(log));
}

void Checker::OnRoundEnd() {
  const auto by_core = [](const auto& log) { return log->core().index; };
  if (!std::ranges::is_sorted(logs_, {}, by_core)) std::ranges::sort(logs_, {}, by_core);
  if (records_.size() > judged_ + std::max(judged_, kWindowRecords)) SlideWindow();
  const size_t first = records_.size();
  size_t total = first;
  for (const auto& log : logs_) total += log->pending();
  if (total > records_.capacity()) records_.reserve(total + first / 2);
  for (const auto& log : logs_) log->Drain(records_);
  std::erase_if(logs_, [](const auto& log) { return log->ended(); });
  signals.EndRound();
  if (cores > 1 && records_.size() > first) CompareRivalWrites(std::span(records_).subspan(first));
}

void Checker::SlideWindow() {
  races_.Judge(records_);
  // Whole rounds, and always the last.
  const uint32_t first_kept = records_[records_.size() - kWindowRecords].round;
  const auto kept = std::ranges::lower_bound(records_, first_kept, {}, &GlobalRecord::round);
  AddTouchedRanges({records_.begin(), kept}, retired_ranges_);
  records_.erase(records_.begin(), kept);
  judged_ = records_.size();
}

void Checker::Finish(std::vector<Finding>& findings) {
  if (records_.empty()) return;
  if (cores > 1) races_.Judge(records_);
  bool raced = false;
  for (const Conflict& conflict : races_.Conflicts()) {
    raced |= conflict.clash == Clash::kRace || conflict.clash == Clash::kEarlySignal ||
             conflict.clash == Clash::kPerhapsPoll;
    findings.push_back(Explain(conflict, census_));
  }
  if (raced) ForgetUndefinedData(findings);
  CheckHostMemory(findings);
}

// Whether a racing read found its data already written depends on the host's threads.
void Checker::ForgetUndefinedData(std::vector<Finding>& findings) const {
  std::erase_if(findings, [](const Finding& finding) { return finding.kind == Kind::kUninitialized; });
  for (const GlobalRecord& record : records_) {
    const UsedAllocation& allocation = *record.allocation;
    if (!record.writes() || !allocation.shadow) continue;
    record.footprint.Simplified().ForEachIn(record.footprint.Hull(), [&](Interval bytes) {
      allocation.shadow->Define({bytes.begin - allocation.address, bytes.end - allocation.address});
      return true;
    });
  }
}

// The host reads and writes its own memory unseen, so what a kernel leaves there is a result at once.
void Checker::CheckHostMemory(std::vector<Finding>& findings) const {
  const size_t first = findings.size();
  for (const auto& allocation : allocations_) {
    if (!allocation->host_owns || !allocation->shadow || !allocation->shadow->ever_undefined()) continue;
    for (Finding& finding : CheckResult(*allocation->shadow, {0, allocation->bytes}, kNoCall)) {
      finding.context = kernel.name;
      findings.push_back(std::move(finding));
    }
    allocation->shadow->DefineAll();
  }
  std::ranges::sort(std::span(findings).subspan(first), {},
                    [](const Finding& finding) { return std::pair(finding.site.line(), finding.message); });
}

}  // namespace

std::unique_ptr<LaunchChecker> LaunchChecker::Create(const Kernel& kernel, const Chip& chip,
                                                     uint32_t blocks) {
  return std::make_unique<Checker>(kernel, chip.arch, CoreCensus(kernel, chip.arch, blocks));
}

}  // namespace toprope
