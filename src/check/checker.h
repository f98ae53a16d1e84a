// The checker, as the runtime uses it. Nothing here is called when checks are off.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "base/finding.h"
#include "isa/observer.h"

namespace toprope {

// Bytes of one allocation that one line of a kernel read or wrote, over all cores.
struct GlobalRange {
  uint64_t allocation;  // Its address.
  uint64_t address;
  uint64_t bytes;
  Mode mode;  // kRead, kWrite or kAtomic.
  Call call;
};

// Watches one launch: pass it as Launch::observer.
class LaunchChecker : public LaunchObserver {
 public:
  static std::unique_ptr<LaunchChecker> Create(const Kernel& kernel, const Chip& chip, uint32_t blocks);

  // Call it once, after the launch, with the launch's findings. It adds those between cores, and takes out
  // those that only follow from them.
  virtual void Finish(std::vector<Finding>& findings) = 0;

  // After Finish: what the kernel touched, sorted by address. Ranges of different lines may overlap.
  virtual std::vector<GlobalRange> TouchedRanges() const = 0;
};

// For Allocation::state. Reads only the owner, sizes and site.
std::unique_ptr<AllocationState> NewAllocationState(const Allocation& allocation);

// The host's transfers, each shown when it takes effect. Safe on any thread.

// A fill, or a copy from the host.
void NoteHostWrite(const Allocation& to, uint64_t address, uint64_t bytes);

// A copy between two device allocations.
void NoteDeviceCopy(const Allocation& to, uint64_t to_address, const Allocation& from, uint64_t from_address,
                    uint64_t bytes);

// A copy to the host, which makes the bytes a result. The caller reports what it returns.
std::vector<Finding> CheckHostRead(const Allocation& from, uint64_t address, uint64_t bytes, Call call);

}  // namespace toprope
