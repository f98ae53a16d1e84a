#include "machine/guarded_range.h"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <bit>
#include <mutex>
#include <vector>

namespace toprope {
namespace {

constexpr uint64_t kSmallestSlot = uint64_t{256} << 10;
constexpr uint64_t kSlotsPerSlab = 32;
constexpr uint64_t kLargestRange = uint64_t{1} << 44;
// Dropping so few pages costs more time than they are worth.
constexpr uint64_t kKeptBytes = uint64_t{16} << 10;

std::byte* Map(uint64_t bytes, int protection) {
  void* address = mmap(nullptr, bytes, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return address == MAP_FAILED ? nullptr : static_cast<std::byte*>(address);
}

// Small ranges share slabs, which spares them a system call and the kernel's limit on mappings.
class SlotPool {
 public:
  std::byte* Take(uint64_t slot_bytes) {
    const std::lock_guard lock(mutex_);
    std::vector<std::byte*>& slots = free_[std::countr_zero(slot_bytes)];
    if (slots.empty()) {
      std::byte* slab = Map(slot_bytes * kSlotsPerSlab, PROT_READ | PROT_WRITE);
      if (slab == nullptr) return nullptr;
      madvise(slab, slot_bytes * kSlotsPerSlab, MADV_NOHUGEPAGE);
      for (uint64_t i = kSlotsPerSlab; i-- > 0;) slots.push_back(slab + i * slot_bytes);
    }
    std::byte* slot = slots.back();
    slots.pop_back();
    return slot;
  }

  void Return(std::byte* slot, uint64_t slot_bytes) {
    const std::lock_guard lock(mutex_);
    free_[std::countr_zero(slot_bytes)].push_back(slot);
  }

 private:
  std::mutex mutex_;
  std::array<std::vector<std::byte*>, 64> free_;
};

SlotPool& Slots() {
  static SlotPool& pool = *new SlotPool;  // Never destroyed: streams may outlive main.
  return pool;
}

uint64_t RoundUpToHugePage(uint64_t value) { return (value + kHugePageBytes - 1) & ~(kHugePageBytes - 1); }

}  // namespace

std::shared_ptr<GuardedRange> GuardedRange::Reserve(uint64_t bytes) {
  if (bytes > kLargestRange) return nullptr;
  if (bytes < kHugePageBytes) {
    const uint64_t slot_bytes = std::max(kSmallestSlot, 4 * std::bit_ceil(bytes));
    std::byte* slot = Slots().Take(slot_bytes);
    if (slot == nullptr) return nullptr;
    return std::make_shared<GuardedRange>(slot, slot_bytes, slot + slot_bytes / 4, bytes);
  }

  const uint64_t mapped_bytes = RoundUpToHugePage(bytes);
  const uint64_t outer_bytes = 3 * mapped_bytes + kHugePageBytes;
  std::byte* outer = Map(outer_bytes, PROT_NONE);
  if (outer == nullptr) return nullptr;
  auto* data =
      reinterpret_cast<std::byte*>(RoundUpToHugePage(reinterpret_cast<uint64_t>(outer) + mapped_bytes));
  auto range = std::make_shared<GuardedRange>(outer, outer_bytes, data, bytes);
  if (mprotect(data, mapped_bytes, PROT_READ | PROT_WRITE) != 0) return nullptr;
  // The last, partial huge page is left out: it often holds nothing but the padding.
  madvise(data, bytes & ~(kHugePageBytes - 1), MADV_HUGEPAGE);
  return range;
}

GuardedRange::~GuardedRange() {
  if (bytes_ < kHugePageBytes) {
    Slots().Return(outer_, outer_bytes_);
  } else {
    munmap(outer_, outer_bytes_);
  }
}

void GuardedRange::DropPages() {
  if (bytes_ > kKeptBytes) madvise(data_, bytes_, MADV_DONTNEED);
}

}  // namespace toprope
