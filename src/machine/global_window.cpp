#include "machine/global_window.h"

#include <fmt/core.h>

#include "isa/names.h"
#include "machine/core.h"
#include "machine/global_memory.h"
#include "machine/schedule/slot.h"

namespace toprope {

void GlobalWindow::BeginBlock(uint64_t launch_number) {
  if (std::exchange(launch_number_, launch_number) != launch_number) {
    entries_ = {};
    next_entry_ = 0;
  }
  for (uint32_t index = 0; index < std::min<size_t>(next_entry_, entries_.size()); ++index) {
    entries_[index].furthest = 0;
  }
  if (std::exchange(suspicion_, 0) != 0) recent_reads_ = {};
  progressed_ = true;
}

GlobalWindow::Entry& GlobalWindow::Admit(Core& core, const Call& call, const Access& access,
                                         uint64_t extent) {
  const uint64_t address = access.view->address;
  Entry* entry = Find(address, 1);
  if (entry == nullptr) {
    const Allocation* allocation = core.slot().Pin(address);
    if (allocation == nullptr) core.Fault(ExplainStrayAddress(address, Describe(call, access), call.site));
    entry = &entries_[next_entry_++ % entries_.size()];
    *entry = {allocation->address, allocation->padded_bytes, 0, allocation};
    // Little else reaches the padding, and until it is ready every access would come this way.
    PrepareGlobal(*allocation, allocation->address + allocation->bytes,
                  allocation->padded_bytes - allocation->bytes);
  }
  const Allocation& allocation = *entry->allocation;
  const uint64_t offset = address - allocation.address;
  if (extent > allocation.padded_bytes - offset) {
    core.Fault({.kind = Kind::kOutOfBounds,
                .site = call.site,
                .message = fmt::format("{} in [{}, {}) of an allocation of {} bytes", Describe(call, access),
                                       offset, offset + extent, allocation.bytes),
                .notes = {{allocation.site, "allocated here"}}});
  }
  entry->prepared = PrepareGlobal(allocation, address, extent);
  return *entry;
}

void GlobalWindow::LetOthersRun(Core& core, Site site) {
  suspicion_ = 1;
  core.slot().Yield(site);
}

}  // namespace toprope
