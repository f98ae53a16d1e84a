#include "machine/global_memory.h"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <shared_mutex>
#include <vector>

#include "base/settings.h"
#include "machine/guarded_range.h"

namespace toprope {
namespace {

// A freed allocation keeps its addresses until it drops out of the history, so a stale pointer stays stale.
constexpr size_t kFreedHistory = 4096;
constexpr uint64_t kFreedAddressSpace = uint64_t{1} << 40;
// The host writes pinned memory unseen, so it is poisoned at once or, past this size, not at all.
constexpr uint64_t kLargestPoisonedPinned = uint64_t{256} << 20;
constexpr uint64_t kNullRegionBytes = uint64_t{1} << 22;

void Poison(uint64_t address, uint64_t bytes) {
  std::memset(reinterpret_cast<void*>(address), GetSettings().zero_memory ? 0 : static_cast<int>(kPoison),
              bytes);
}

// Every published allocation is one of these.
struct Mapping : Allocation {
  Mapping(Allocation allocation, std::shared_ptr<GuardedRange> own_range)
      : Allocation(std::move(allocation)), range(std::move(own_range)) {}
  ~Mapping() {
    if (range) range->DropPages();
  }

  // Readies each huge page that the range touches. With `overwrite`, the range itself needs no poison.
  bool Prepare(uint64_t start, uint64_t length, bool overwrite) const {
    if (unready_pages.load(std::memory_order_acquire) == 0) return true;
    const uint64_t end = std::min(start + length, address + padded_bytes);
    start = std::max(start, address);
    for (uint64_t page = start & ~(kHugePageBytes - 1); page < end; page += kHugePageBytes) {
      std::call_once(pages[(page - address) / kHugePageBytes], [&] {
        const uint64_t page_end = std::min(page + kHugePageBytes, address + padded_bytes);
        if (!overwrite) Poison(page, page_end - page);
        if (overwrite && page < start) Poison(page, start - page);
        if (overwrite && end < page_end) Poison(end, page_end - end);
        unready_pages.fetch_sub(1, std::memory_order_release);
      });
    }
    return unready_pages.load(std::memory_order_acquire) == 0;
  }

  std::shared_ptr<GuardedRange> range;  // Null if adopted.
  mutable std::vector<std::once_flag> pages;
  mutable std::atomic<uint64_t> unready_pages = 0;
};

// What a finding says about an allocation, live or freed.
struct Record {
  std::shared_ptr<GuardedRange> range;
  uint64_t bytes;
  Site allocated;
  std::optional<Site> freed;
};

struct Registry {
  std::optional<Record> Near(uint64_t address) {
    const std::shared_lock lock(mutex);
    const auto next = mapped.upper_bound(address);
    for (const auto it : {next, next == mapped.begin() ? next : std::prev(next)}) {
      if (it != mapped.end() && it->second->range->HoldsWithGaps(address)) {
        return Record{it->second->range, it->second->bytes, it->second->site};
      }
    }
    const auto it = freed.lower_bound(address);
    if (it != freed.end() && it->second.range->HoldsWithGaps(address)) return it->second;
    if (it != freed.begin() && std::prev(it)->second.range->HoldsWithGaps(address)) {
      return std::prev(it)->second;
    }
    return std::nullopt;
  }

  void ForgetFreed(size_t keep) {
    while (freed_order.size() > keep || freed_address_space > kFreedAddressSpace) {
      freed_address_space -= freed.extract(freed_order.front()).mapped().range->bytes_with_gaps();
      freed_order.pop_front();
    }
  }

  std::shared_mutex mutex;
  std::map<uint64_t, std::shared_ptr<const Mapping>> mapped;
  std::vector<std::shared_ptr<const Mapping>> adopted;  // These may overlap, as views of one array do.
  std::map<uint64_t, Record> freed;
  std::deque<uint64_t> freed_order;
  uint64_t freed_address_space = 0;
};

Registry& Global() {
  static Registry& registry = *new Registry;  // Never destroyed: streams may outlive main.
  return registry;
}

Finding ExplainNear(const Record& near, uint64_t address, std::string_view action, Site site) {
  const auto start = reinterpret_cast<uint64_t>(near.range->data());
  if (near.freed) return ExplainFreed(action, site, near.bytes, near.allocated, *near.freed);
  Finding finding{.kind = Kind::kOutOfBounds, .site = site};
  if (address - start < near.bytes) {
    finding.kind = Kind::kBadPointer;
    finding.message =
        fmt::format("{}, but the address is pinned host memory, which the device cannot reach", action);
    finding.help = "copy it to memory from aclrtMalloc, or map it with aclrtHostRegister";
  } else if (address < start) {
    finding.message =
        fmt::format("{} starting {} bytes before a {}-byte allocation", action, start - address, near.bytes);
  } else {
    finding.message = fmt::format("{} starting {} bytes past the end of a {}-byte allocation", action,
                                  address - start - near.bytes, near.bytes);
  }
  finding.notes.push_back({near.allocated, "allocated here"});
  return finding;
}

}  // namespace

AllocationRef AllocateGlobal(Allocation request) {
  Registry& registry = Global();
  std::shared_ptr<GuardedRange> range = GuardedRange::Reserve(request.padded_bytes);
  if (!range) {
    const std::lock_guard lock(registry.mutex);
    registry.ForgetFreed(0);
    range = GuardedRange::Reserve(request.padded_bytes);
    if (!range) return nullptr;
  }
  request.address = reinterpret_cast<uint64_t>(range->data());
  auto mapping = std::make_shared<Mapping>(std::move(request), std::move(range));
  if (mapping->owner == Allocation::Owner::kDevice && mapping->padded_bytes >= kHugePageBytes) {
    mapping->unready_pages = (mapping->padded_bytes + kHugePageBytes - 1) / kHugePageBytes;
    mapping->pages = std::vector<std::once_flag>(mapping->unready_pages);
  } else if (mapping->padded_bytes <= kLargestPoisonedPinned) {
    Poison(mapping->address, mapping->padded_bytes);
  }
  const std::lock_guard lock(registry.mutex);
  registry.mapped.emplace(mapping->address, mapping);
  return mapping;
}

AllocationRef AdoptGlobal(Allocation memory) {
  auto mapping = std::make_shared<Mapping>(std::move(memory), nullptr);
  const std::lock_guard lock(Global().mutex);
  Global().adopted.push_back(mapping);
  return mapping;
}

void FreeGlobal(const Allocation& allocation, Site site) {
  Registry& registry = Global();
  std::shared_ptr<const Mapping> mapping;  // Outlives the lock, as dropping pages is slow.
  const std::lock_guard lock(registry.mutex);
  const auto it = registry.mapped.find(allocation.address);
  if (it == registry.mapped.end() || it->second.get() != &allocation) {
    std::erase_if(registry.adopted, [&](const auto& other) { return other.get() == &allocation; });
    return;
  }
  mapping = std::move(it->second);
  registry.mapped.erase(it);
  registry.freed.emplace(mapping->address, Record{mapping->range, mapping->bytes, mapping->site, site});
  registry.freed_order.push_back(mapping->address);
  registry.freed_address_space += mapping->range->bytes_with_gaps();
  registry.ForgetFreed(kFreedHistory);
}

AllocationRef FindGlobal(uint64_t address) {
  Registry& registry = Global();
  const std::shared_lock lock(registry.mutex);
  if (const auto next = registry.mapped.upper_bound(address); next != registry.mapped.begin()) {
    const auto& mapping = std::prev(next)->second;
    if (address - mapping->address < mapping->padded_bytes && mapping->device != kHostOnly) return mapping;
  }
  AllocationRef longest;
  for (const auto& mapping : registry.adopted) {
    if (address - mapping->address >= mapping->padded_bytes) continue;
    if (!longest || mapping->address + mapping->padded_bytes > longest->address + longest->padded_bytes) {
      longest = mapping;
    }
  }
  return longest;
}

bool PrepareGlobal(const Allocation& allocation, uint64_t address, uint64_t bytes) {
  return static_cast<const Mapping&>(allocation).Prepare(address, bytes, false);
}

void PrepareGlobalForOverwrite(const Allocation& allocation, uint64_t address, uint64_t bytes) {
  static_cast<const Mapping&>(allocation).Prepare(address, bytes, true);
}

bool IsNearGlobal(uint64_t address) { return Global().Near(address).has_value(); }

bool IsHostMemory(uint64_t address, uint64_t bytes) {
  const uint64_t offset = address % static_cast<uint64_t>(getpagesize());
  // An asynchronous msync does nothing but look the range up.
  return address + bytes >= address &&
         msync(reinterpret_cast<void*>(address - offset), offset + bytes, MS_ASYNC) == 0;
}

Finding ExplainFreed(std::string_view action, Site site, uint64_t bytes, Site allocated, Site freed) {
  return {.kind = Kind::kBadPointer,
          .site = site,
          .message = fmt::format("{}, but the {}-byte allocation was freed", action, bytes),
          .notes = {{freed, "freed here"}, {allocated, "allocated here"}}};
}

Finding ExplainStrayAddress(uint64_t address, std::string_view action, Site site) {
  if (const std::optional<Record> near = Global().Near(address)) {
    return ExplainNear(*near, address, action, site);
  }
  Finding finding{.kind = Kind::kBadPointer, .site = site};
  if (address == 0) {
    finding.message = fmt::format("{} through a null pointer", action);
  } else if (IsHostMemory(address, 1)) {
    finding.message =
        fmt::format("{}, but the address is host memory, which the device cannot reach", action);
    finding.help = "allocate device memory with aclrtMalloc, and fill it with aclrtMemcpy";
  } else if (address < kNullRegionBytes) {
    finding.message = fmt::format("{} through a null pointer, at offset {}", action, address);
  } else {
    finding.message = fmt::format("{} at an address that is in no allocation", action);
    finding.help = "check that the pointer was set, and the offset that was added to it";
  }
  return finding;
}

}  // namespace toprope
