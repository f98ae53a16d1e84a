#include "machine/schedule/finding_log.h"

#include <algorithm>
#include <utility>

#include "base/report.h"

namespace toprope {
namespace {

Site OtherSite(const Finding& finding) { return finding.notes.empty() ? Site() : finding.notes.front().site; }

}  // namespace

FindingLog::Entry* FindingLog::FindRepeat(const Finding& finding) {
  const auto repeat = std::ranges::find_if(entries_, [&](const Entry& entry) {
    const Finding& known = entry.finding;
    return known.site == finding.site && known.kind == finding.kind && known.severity == finding.severity &&
           OtherSite(known) == OtherSite(finding);
  });
  return repeat == entries_.end() ? nullptr : &*repeat;
}

void FindingLog::Add(Finding finding, CoreId core) {
  if (Entry* repeat = FindRepeat(finding)) {
    if (std::exchange(repeat->latest, core.index) != core.index) ++repeat->cores;
    return;
  }
  Capture(finding);
  entries_.push_back({std::move(finding), core, core.index});
}

void FindingLog::Merge(FindingLog& other) {
  for (Entry& entry : other.entries_) {
    Entry* repeat = FindRepeat(entry.finding);
    if (repeat == nullptr) {
      entries_.push_back(std::move(entry));
      continue;
    }
    const uint32_t cores = repeat->cores + entry.cores;
    if (entry.first.index < repeat->first.index) *repeat = std::move(entry);
    repeat->cores = cores;
  }
}

std::span<FindingLog::Entry> FindingLog::Sorted() {
  std::ranges::stable_sort(entries_, {}, [](const Entry& entry) { return entry.first.index; });
  return entries_;
}

}  // namespace toprope
