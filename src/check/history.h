// The latest accesses of one pipe, to the byte.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "check/footprint.h"
#include "check/pipe_clock.h"

namespace toprope {

class History {
 public:
  // Far more than a pipe's queue holds, so the chip has finished whatever is forgotten.
  static constexpr uint32_t kLength = 512;

  struct Entry {
    Interval hull;
    Call call{nullptr, Site()};
    Time time;
    Space space;
    Mode mode;
    bool raw;
    bool fills_hull;
  };

  void Reset() { count_ = 0; }

  void Add(const Call& call, const Access& access, Interval hull, Time time) {
    if (count_ == 0 && !slots_) Allocate();
    const uint32_t slot = count_++ % kLength;
    const bool fills_hull = access.layout.contiguous();
    slots_->entries[slot] = {hull, call, time, access.view->space, access.mode, access.view->raw, fills_hull};
    if (!fills_hull) KeepLayout(slot, access.layout);
  }

  // As Add, but one line's steps through memory share an entry. That keeps long loops short to search.
  void Merge(const Call& call, const Access& access, Interval hull, Time time) {
    for (uint64_t age = 1; age <= std::min<uint64_t>(count_, kMergeDepth); ++age) {
      const uint32_t slot = (count_ - age) % kLength;
      Entry& entry = slots_->entries[slot];
      if (entry.time != time) break;
      if (entry.call.site != call.site || entry.mode != access.mode || entry.space != access.view->space ||
          entry.raw != access.view->raw) {
        continue;
      }
      if (entry.fills_hull && access.layout.contiguous() && hull.begin <= entry.hull.end &&
          entry.hull.begin <= hull.end) {
        return entry.hull.Include(hull);
      }
      if (AddRow(slot, access, hull)) return;
    }
    Add(call, access, hull, time);
  }

  // Calls visit(entry) for those later than `time`, newest first.
  template <typename Visit>
  void ForEachAfter(Time time, Visit visit) const {
    for (uint64_t age = 1; age <= std::min<uint64_t>(count_, kLength); ++age) {
      const Entry& entry = slots_->entries[(count_ - age) % kLength];
      if (entry.time <= time || !visit(entry)) return;
    }
  }

  Footprint FootprintOf(const Entry& entry) const {
    if (entry.fills_hull) return Footprint::Of(entry.hull);
    return {entry.hull.begin, slots_->layouts[&entry - slots_->entries.data()]};
  }

 private:
  static constexpr uint32_t kMergeDepth = 6;

  struct Slots {
    std::array<Entry, kLength> entries;
    std::array<Layout, kLength> layouts;
    std::array<std::vector<uint32_t>, kLength> byte_masks;
  };

  void Allocate();
  void KeepLayout(uint32_t slot, const Layout& layout);
  bool AddRow(uint32_t slot, const Access& access, Interval hull);

  uint64_t count_ = 0;
  std::unique_ptr<Slots> slots_;
};

}  // namespace toprope
