// The findings of one launch, with repeats folded.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/finding.h"
#include "isa/observer.h"

namespace toprope {

// One physical core's findings.
class FindingLog {
 public:
  struct Entry {
    Finding finding;
    CoreId first;     // The lowest core that it was found on.
    uint32_t latest;  // The index of the last one.
    uint32_t cores = 1;
  };

  // A finding that is new here gets the present call stack.
  void Add(Finding finding, CoreId core);
  // Takes over another core's findings.
  void Merge(FindingLog& other);
  // Ordered by core, and then as they were found.
  std::span<Entry> Sorted();

 private:
  Entry* FindRepeat(const Finding& finding);

  std::vector<Entry> entries_;
};

}  // namespace toprope
