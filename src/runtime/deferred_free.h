// Freed memory stays until the tasks queued before the free have run, so that a free that came too early has
// the same outcome on every run. Everything here needs the runtime's lock.
#pragma once

#include "machine/global_memory.h"
#include "runtime/request.h"

namespace toprope::runtime {

// Takes the allocation from the host now, and from the devices once they are past it.
void Retire(Request& r, const AllocationRef& allocation);

// Takes it from both at once.
void Withdraw(const Allocation& allocation, Site site);

// Withdraws what has waited long enough.
void FinishDeferredFrees();

bool IsRetired(uint64_t address);

// As ExplainStrayAddress, to which retired memory is still live.
Finding ExplainAddress(uint64_t address, std::string_view action, Site site);

}  // namespace toprope::runtime
