// Which bytes of one allocation are undefined. Safe on any thread.
//
// Each 4 KiB page has a count of its defined bytes, which is all that a full or an empty page needs. A page
// that was ever partly defined also has a bit for each byte.
#pragma once

#include <atomic>
#include <cstdlib>
#include <functional>
#include <memory>
#include <mutex>

#include "check/footprint.h"
#include "check/origin.h"

namespace toprope {

// Its intervals count from the start of the allocation.
class GlobalShadow {
 public:
  explicit GlobalShadow(const Allocation& allocation);
  ~GlobalShadow();

  // False if every page that `bytes` reaches is wholly defined.
  bool MayBeUndefined(Interval bytes) const {
    for (uint64_t page = FirstInDoubt(bytes); page * kPageBytes < bytes.end; ++page) {
      if (!IsFull(page)) return true;
    }
    return false;
  }

  void Define(Interval bytes);
  void DefineAll() { Define({0, pages_ * kPageBytes}); }
  void Undefine(Interval bytes, const Origin* origin);

  // Calls visit(stretch, origin) for the undefined bytes. Those that nothing wrote have a null origin.
  void ForEachUndefined(Interval bytes, const std::function<void(Interval, const Origin*)>& visit) const;
  // False for memory that started defined and has stayed so.
  bool ever_undefined() const { return has_details_; }
  bool HasUndefined(Interval bytes) const { return MayBeUndefined(bytes) && FindUndefined(bytes); }

 private:
  static constexpr uint64_t kPageBytes = 4096;
  static constexpr uint64_t kPageWords = kPageBytes / 64;

  struct Detail {
    std::atomic<uint64_t> defined[kPageWords];  // Ignored while the page is full.
    std::atomic<uint64_t> stored;               // The words whose undefined bytes come from `origin`.
    std::atomic<const Origin*> origin;
  };

  template <typename T>
  using Table = std::unique_ptr<std::atomic<T>[], decltype(&std::free)>;
  template <typename T>
  Table<T> NewTable() const;

  bool IsFull(uint64_t page) const {
    return defined_bytes_[page].load(std::memory_order_acquire) == kPageBytes;
  }
  uint64_t FirstInDoubt(Interval bytes) const {
    return std::max(bytes.begin / kPageBytes, full_pages_.load(std::memory_order_relaxed));
  }
  Detail& DetailOf(uint64_t page);
  bool FindUndefined(Interval bytes) const;
  template <typename Visit>
  void ForEachUndefinedWord(Interval bytes, Visit visit) const;

  const uint64_t pages_;
  const Table<uint16_t> defined_bytes_;
  const Table<Detail*> details_;
  std::atomic<uint64_t> full_pages_ = 0;  // From the start. It spares a wide stride a long walk.
  std::atomic<bool> has_details_ = false;
  std::mutex mutex_;  // Held to undefine bytes, and to move full_pages_.
};

// What the checker keeps in Allocation::state. A launch shares the shadow, as it may outlast the allocation.
struct CheckedAllocation final : AllocationState {
  std::shared_ptr<GlobalShadow> shadow;
};

// Null for memory that was published without a state.
inline const std::shared_ptr<GlobalShadow>& ShadowOf(const Allocation& allocation) {
  static const std::shared_ptr<GlobalShadow> kNone;
  return allocation.state ? static_cast<const CheckedAllocation&>(*allocation.state).shadow : kNone;
}

}  // namespace toprope
