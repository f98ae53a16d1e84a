// The process's global memory: every range that a kernel may touch. Safe on any thread.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>

#include "base/finding.h"
#include "isa/allocation.h"

namespace toprope {

// Fresh memory holds this in every byte: a NaN in each floating-point type.
constexpr std::byte kPoison{0xFF};

// As the device of an allocation that kernels cannot reach: pinned memory that was not registered.
constexpr int32_t kHostOnly = -1;

// Memory stays mapped while anything holds its allocation, even after it was freed.
using AllocationRef = std::shared_ptr<const Allocation>;

// Maps `request.padded_bytes` of memory and publishes it; `request.address` is ignored. Null if the host
// has no room.
AllocationRef AllocateGlobal(Allocation request);

// Publishes memory that the caller owns.
AllocationRef AdoptGlobal(Allocation memory);

// Withdraws an allocation, so that later lookups fail.
void FreeGlobal(const Allocation& allocation, Site site);

// The live allocation whose padded range holds `address`, or null.
AllocationRef FindGlobal(uint64_t address);

// Must precede any use of a range, because large allocations are poisoned only as they are reached.
// Returns true once the whole allocation is ready and needs no more calls.
bool PrepareGlobal(const Allocation& allocation, uint64_t address, uint64_t bytes);

// The same for a range that the caller is about to overwrite, which spares poisoning it.
void PrepareGlobalForOverwrite(const Allocation& allocation, uint64_t address, uint64_t bytes);

// Whether the address is in or beside memory from AllocateGlobal, live or lately freed: then it is not the
// host's own.
bool IsNearGlobal(uint64_t address);

// Whether the process has mapped all of the range.
bool IsHostMemory(uint64_t address, uint64_t bytes);

// Says why `address` is in no live allocation: null, freed, just outside an allocation, or host memory.
// `action` reads like "DataCopy reads 64 bytes".
Finding ExplainStrayAddress(uint64_t address, std::string_view action, Site site);

// What it says of an address in freed memory.
Finding ExplainFreed(std::string_view action, Site site, uint64_t bytes, Site allocated, Site freed);

}  // namespace toprope
