// The latest accesses of one pipe, to the byte.
#pragma once

#include <array>
#include <memory>
#include <utility>
#include <vector>

#include "check/footprint.h"
#include "check/pipe_clock.h"

namespace toprope {

class History {
 public:
  // Far more than a pipe's queue holds, so the chip has finished whatever is forgotten.
  static constexpr uint32_t kLength = 512;

  // What an access is, apart from where and when.
  struct alignas(4) Use {
    static Use Of(const View& view, Mode mode) { return {view.space, mode, view.raw}; }
    bool operator==(Use other) const {
      return std::bit_cast<uint32_t>(*this) == std::bit_cast<uint32_t>(other);
    }

    Space space;
    Mode mode;
    bool raw;
    uint8_t unused = 0;
  };

  struct Entry {
    Use use;
    bool fills_hull;
    Time time;
    Interval hull;
    Call call{nullptr, Site()};
  };

  void Reset() {
    if (std::exchange(count_, 0) != 0) recent_ = {};
  }

  bool HasAfter(Time time) const {
    return count_ != 0 && slots_->entries[(count_ - 1) % kLength].time > time;
  }

  // `layout` is null for an access that fills its hull.
  [[gnu::always_inline]] Entry& Add(const Call& call, Use use, Interval hull, const Layout* layout,
                                    Time time) {
    if (!slots_) [[unlikely]]
      Allocate();
    Entry& entry = slots_->entries[count_++ % kLength];
    entry.use = use;
    entry.fills_hull = layout == nullptr;
    entry.time = time;
    entry.hull = hull;
    entry.call = CopyOf(call);
    if (layout != nullptr) KeepLayout(entry, *layout);
    return entry;
  }

  // As Add, but one line's steps through memory share an entry. That keeps long loops short to search.
  [[gnu::always_inline]] void Merge(const Call& call, Use use, Interval hull, const Layout* layout,
                                    Time time) {
    const uintptr_t key = reinterpret_cast<uintptr_t>(call.site.code()) + call.site.line();
    Entry*& recent =
        recent_[(key * 4 + (use.mode == Mode::kRead) + 2 * (use.space == Space::kGm)) % recent_.size()];
    if (recent != nullptr && recent->time == time && recent->call.site == call.site && recent->use == use) {
      if (recent->fills_hull && layout == nullptr && hull.begin <= recent->hull.end &&
          recent->hull.begin <= hull.end) {
        return recent->hull.Include(hull);
      }
      if (hull.begin >= recent->hull.begin && AddRow(*recent, hull, layout)) return;
    }
    recent = &Add(call, use, hull, layout, time);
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
    return {entry.hull.begin, slots_->layouts[SlotOf(entry)]};
  }

 private:
  struct Slots {
    std::array<Entry, kLength> entries;
    std::array<Layout, kLength> layouts;
    std::array<std::vector<uint32_t>, kLength> byte_masks;
  };

  void Allocate();
  size_t SlotOf(const Entry& entry) const { return &entry - slots_->entries.data(); }
  void KeepLayout(const Entry& entry, const Layout& layout);
  bool AddRow(Entry& entry, Interval hull, const Layout* layout);

  uint64_t count_ = 0;
  std::unique_ptr<Slots> slots_;
  std::array<Entry*, 32> recent_{};  // By a hash of the line.
};

}  // namespace toprope
