#include "check/global_shadow.h"

#include <new>

namespace toprope {

// calloc, because the host then backs only the parts of a large table that are used.
template <typename T>
GlobalShadow::Table<T> GlobalShadow::NewTable() const {
  Table<T> table(static_cast<std::atomic<T>*>(std::calloc(pages_, sizeof(std::atomic<T>))), &std::free);
  if (!table) throw std::bad_alloc();
  return table;
}

GlobalShadow::GlobalShadow(const Allocation& allocation)
    : pages_(std::max(allocation.bytes, allocation.padded_bytes) / kPageBytes + 1),
      defined_bytes_(NewTable<uint16_t>()),
      details_(NewTable<Detail*>()) {
  if (allocation.owner != Allocation::Owner::kDevice) DefineAll();
}

GlobalShadow::~GlobalShadow() {
  if (!has_details_) return;
  for (uint64_t page = 0; page < pages_; ++page) delete details_[page].load(std::memory_order_relaxed);
}

GlobalShadow::Detail& GlobalShadow::DetailOf(uint64_t page) {
  Detail* detail = details_[page].load(std::memory_order_acquire);
  if (detail != nullptr) return *detail;
  auto fresh = std::make_unique<Detail>();
  if (!has_details_) has_details_ = true;
  return details_[page].compare_exchange_strong(detail, fresh.get()) ? *fresh.release() : *detail;
}

void GlobalShadow::Define(Interval bytes) {
  for (uint64_t page = FirstInDoubt(bytes); page * kPageBytes < bytes.end; ++page) {
    if (IsFull(page)) continue;
    const Interval part = bytes.Within({page * kPageBytes, (page + 1) * kPageBytes});
    if (part.bytes() == kPageBytes) {
      defined_bytes_[page].store(kPageBytes, std::memory_order_release);
      continue;
    }
    Detail& detail = DetailOf(page);
    int added = 0;
    for (uint64_t word = part.begin / 64; word * 64 < part.end; ++word) {
      std::atomic<uint64_t>& defined = detail.defined[word % kPageWords];
      const uint64_t bits = BitsInWord(part, word);
      if ((bits & ~defined.load(std::memory_order_relaxed)) == 0) continue;
      added += std::popcount(bits & ~defined.fetch_or(bits));
    }
    // Another core may have filled the page meanwhile, with a write that races with this one.
    uint16_t count = defined_bytes_[page];
    while (added != 0 &&
           !defined_bytes_[page].compare_exchange_weak(count, std::min<int>(count + added, kPageBytes))) {
    }
  }
  if (const uint64_t next = full_pages_; next == pages_ || !IsFull(next)) return;
  const std::lock_guard lock(mutex_);
  uint64_t full = full_pages_;
  while (full < pages_ && IsFull(full)) ++full;
  full_pages_ = full;
}

void GlobalShadow::Undefine(Interval bytes, const Origin* origin) {
  const std::lock_guard lock(mutex_);
  full_pages_ = std::min<uint64_t>(full_pages_, bytes.begin / kPageBytes);
  for (uint64_t page = bytes.begin / kPageBytes; page * kPageBytes < bytes.end; ++page) {
    const Interval part = bytes.Within({page * kPageBytes, (page + 1) * kPageBytes});
    Detail& detail = DetailOf(page);
    if (IsFull(page)) {
      for (std::atomic<uint64_t>& word : detail.defined) word.store(~uint64_t{0}, std::memory_order_relaxed);
    }
    uint64_t still_stored = 0;
    for (uint64_t rest = detail.stored; rest != 0; rest &= rest - 1) {
      if (~detail.defined[std::countr_zero(rest)] != 0) still_stored |= rest & -rest;
    }
    // A page keeps one origin, whichever core comes first.
    if (still_stored == 0 || (origin != nullptr && Precedes(*origin, *detail.origin))) detail.origin = origin;

    int removed = 0;
    for (uint64_t word = part.begin / 64; word * 64 < part.end; ++word) {
      const uint64_t bits = BitsInWord(part, word), own = uint64_t{1} << word % kPageWords;
      removed += std::popcount(bits & detail.defined[word % kPageWords].fetch_and(~bits));
      still_stored = origin != nullptr ? still_stored | own : still_stored & ~own;
    }
    detail.stored = still_stored;
    defined_bytes_[page] -= removed;
  }
}

// Calls visit(first byte, mask, origin) until it returns false. An empty page is one call, with no mask.
template <typename Visit>
void GlobalShadow::ForEachUndefinedWord(Interval bytes, Visit visit) const {
  for (uint64_t page = FirstInDoubt(bytes); page * kPageBytes < bytes.end; ++page) {
    if (IsFull(page)) continue;
    const Interval part = bytes.Within({page * kPageBytes, (page + 1) * kPageBytes});
    const Detail* detail = details_[page].load(std::memory_order_acquire);
    if (detail == nullptr) {
      if (!visit(page * kPageBytes, 0, nullptr)) return;
      continue;
    }
    for (uint64_t word = part.begin / 64; word * 64 < part.end; ++word) {
      const uint64_t mask = BitsInWord(part, word) & ~detail->defined[word % kPageWords];
      if (mask == 0) continue;
      const bool stored = (detail->stored >> word % kPageWords & 1) != 0;
      if (!visit(word * 64, mask, stored ? detail->origin.load() : nullptr)) return;
    }
  }
}

void GlobalShadow::ForEachUndefined(Interval bytes,
                                    const std::function<void(Interval, const Origin*)>& visit) const {
  ForEachUndefinedWord(bytes, [&](uint64_t first, uint64_t mask, const Origin* origin) {
    if (mask == 0) visit(bytes.Within({first, first + kPageBytes}), origin);
    ForEachStretch(mask, first, [&](Interval stretch) { visit(stretch, origin); });
    return true;
  });
}

bool GlobalShadow::FindUndefined(Interval bytes) const {
  bool found = false;
  ForEachUndefinedWord(bytes, [&](uint64_t, uint64_t, const Origin*) { return !(found = true); });
  return found;
}

}  // namespace toprope
