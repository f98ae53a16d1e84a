#include "runtime/order/range_set.h"

#include <algorithm>
#include <iterator>

namespace toprope::runtime {

void RangeSet::Append(uint64_t address, uint64_t bytes) {
  if (bytes == 0) return;
  if (!ranges_.empty() && address <= ranges_.back().end) {
    ranges_.back().end = std::max(ranges_.back().end, address + bytes);
  } else {
    ranges_.push_back({address, address + bytes});
  }
}

void RangeSet::Add(const RangeSet& other) {
  if (Contains(other)) return;
  // Only the tail is rebuilt, so that a program working its way up a buffer takes linear time.
  const auto tail = After(other.ranges_.front().begin);
  std::vector<Range> merged;
  std::merge(tail, ranges_.cend(), other.ranges_.begin(), other.ranges_.end(), std::back_inserter(merged),
             [](Range a, Range b) { return a.begin < b.begin; });
  ranges_.erase(tail, ranges_.end());
  for (const Range range : merged) Append(range.begin, range.end - range.begin);
}

bool RangeSet::Overlaps(const RangeSet& other) const {
  if (ranges_.size() < other.ranges_.size()) return other.Overlaps(*this);
  return std::any_of(other.ranges_.begin(), other.ranges_.end(), [&](Range range) {
    const auto next = After(range.begin);
    return next != ranges_.end() && next->begin < range.end;
  });
}

bool RangeSet::Contains(const RangeSet& other) const {
  return std::all_of(other.ranges_.begin(), other.ranges_.end(), [&](Range range) {
    const auto next = After(range.begin);
    return next != ranges_.end() && next->begin <= range.begin && range.end <= next->end;
  });
}

std::vector<RangeSet::Range>::const_iterator RangeSet::After(uint64_t address) const {
  return std::partition_point(ranges_.begin(), ranges_.end(),
                              [&](Range range) { return range.end <= address; });
}

}  // namespace toprope::runtime
