// The timeline of one pipe of one core, in bounded memory.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace toprope::timing {

// One instruction, or in a long run several neighbours. Times are in cycles.
struct Span {
  double start, end;
  double busy;
  uint64_t count;
  uint32_t step;  // Of the one that was busy longest.
};

class Lane {
 public:
  // A lane of no capacity keeps nothing.
  explicit Lane(size_t capacity = 0) : capacity_(capacity) {}

  // Spans come in order, and do not overlap.
  void Add(const Span& span) {
    if (capacity_ == 0) return;
    Merge(span);
    if (spans_.size() < capacity_) return;
    const std::vector<Span> rest(spans_.begin() + exact(), spans_.end());
    spans_.resize(exact());
    resolution_ = std::max(1.5 * resolution_, 3 * (span.end - rest.front().start) / rest.size());
    for (const Span& old : rest) Merge(old);
  }

  const std::vector<Span>& spans() const { return spans_; }

 private:
  // The first spans are never merged, so that zooming in shows a loop's first rounds as they are.
  size_t exact() const { return capacity_ / 4; }

  void Merge(const Span& span) {
    if (spans_.size() <= exact() || span.end - spans_.back().start > resolution_) {
      spans_.push_back(span);
      longest_ = span.busy;
      return;
    }
    Span& last = spans_.back();
    last.end = span.end;
    last.busy += span.busy;
    last.count += span.count;
    if (span.busy > longest_) {
      longest_ = span.busy;
      last.step = span.step;
    }
  }

  size_t capacity_;
  std::vector<Span> spans_;
  double resolution_ = -1;
  double longest_ = 0;
};

}  // namespace toprope::timing
