#include "runtime/deferred_free.h"

#include <algorithm>
#include <deque>

#include "base/settings.h"

namespace toprope::runtime {
namespace {

// A stream that is blocked for good must not keep freed memory without bound.
constexpr size_t kMostDeferredFrees = 1024;
constexpr uint64_t kMostDeferredBytes = uint64_t{4} << 30;

struct DeferredFree {
  AllocationRef allocation;
  Site site;
  std::vector<std::pair<std::shared_ptr<Stream>, uint64_t>> positions;
};

std::deque<DeferredFree>& Deferred() {
  static auto& deferred = *new std::deque<DeferredFree>;
  return deferred;
}

uint64_t deferred_bytes = 0;

const DeferredFree* FindDeferred(uint64_t address) {
  for (const DeferredFree& free : Deferred()) {
    if (address - free.allocation->address < free.allocation->padded_bytes) return &free;
  }
  return nullptr;
}

}  // namespace

void Retire(Request& r, const AllocationRef& allocation) {
  if (GetSettings().check) {
    Touch touch{allocation.get(), Use::kFree, r.call};
    touch.ranges.Append(allocation->address, allocation->padded_bytes);
    r.runtime.ShowHostOperation(r.call, {std::move(touch)});
  }
  if (r.runtime.busy_streams.empty()) return Withdraw(*allocation, r.call.site);
  DeferredFree& free = Deferred().emplace_back(DeferredFree{allocation, r.call.site});
  for (Stream* stream : r.runtime.busy_streams)
    free.positions.emplace_back(stream->shared_from_this(), stream->submitted());
  deferred_bytes += allocation->padded_bytes;
  FinishDeferredFrees();
}

void Withdraw(const Allocation& allocation, Site site) {
  TheRuntime().races.Forget(allocation);
  FreeGlobal(allocation, site);
}

void FinishDeferredFrees() {
  while (!Deferred().empty()) {
    const DeferredFree& free = Deferred().front();
    const uint64_t later_bytes = deferred_bytes - free.allocation->padded_bytes;
    const auto is_ahead = [](const auto& at) { return at.first->finished() < at.second; };
    if (Deferred().size() <= kMostDeferredFrees && later_bytes <= kMostDeferredBytes &&
        std::ranges::any_of(free.positions, is_ahead))
      return;
    Withdraw(*free.allocation, free.site);
    deferred_bytes = later_bytes;
    Deferred().pop_front();
  }
}

bool IsRetired(uint64_t address) { return FindDeferred(address) != nullptr; }

Finding ExplainAddress(uint64_t address, std::string_view action, Site site) {
  const DeferredFree* free = FindDeferred(address);
  if (free == nullptr) return ExplainStrayAddress(address, action, site);
  return ExplainFreed(action, site, free->allocation->bytes, free->allocation->site, free->site);
}

}  // namespace toprope::runtime
