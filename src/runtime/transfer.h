// Copies and fills: checked against their allocations, then done at once or on a stream.
#pragma once

#include <optional>

#include "runtime/memory.h"

namespace toprope::runtime {

struct Transfer {
  struct End {
    bool on_device() const { return allocation && allocation->owner != Allocation::Owner::kPinnedHost; }

    uint64_t address = 0;
    uint64_t pitch = 0;
    AllocationRef allocation;  // Null for pageable memory. Set by the functions below.
  };

  End to;
  End from;  // Unused by a fill.
  uint64_t width = 0;
  uint64_t rows = 1;
  std::optional<uint32_t> pattern;  // Makes it a fill.
  aclrtMemcpyKind kind = ACL_MEMCPY_DEFAULT;
};

// Refuse the call if the transfer's addresses, sizes or kind are wrong.
void TransferNow(Request& r, Transfer transfer);
void TransferOnStream(Request& r, Transfer transfer, aclrtStream stream);

// Refuses the call unless the range lies in device memory.
AllocationRef RequireDeviceRange(Request& r, const void* pointer, uint64_t bytes, const char* verb);

}  // namespace toprope::runtime
