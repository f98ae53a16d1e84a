// The program's device and pinned allocations. Everything here needs the runtime's lock.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "machine/global_memory.h"
#include "runtime/request.h"

namespace toprope::runtime {

// On the current device. `extra` is the padding that follows the size once it is a multiple of 32.
void* AllocateDevice(Request& r, uint64_t bytes, uint64_t extra);
void* AllocatePinned(Request& r, uint64_t bytes);
void Free(Request& r, void* pointer, Allocation::Owner owner);

// GmAlloc's memory: on the current device, zeroed, and open to the host. It may be empty.
void* AllocateShared(Request& r, uint64_t bytes);
void FreeShared(Request& r, void* pointer);
std::vector<AllocationRef> SharedAllocations();

// Lets the devices reach a range of host memory.
void RegisterHost(Request& r, void* pointer, uint64_t bytes, bool mapped);
void UnregisterHost(Request& r, void* pointer);

// The device or pinned allocation at `address`; null for the host's pageable memory, or for no memory.
AllocationRef FindMemory(uint64_t address);

// Device memory that lives only as long as the reference, such as a launch's arguments.
AllocationRef AllocateTemporary(int32_t device, const void* data, uint64_t bytes, Site site);

void ReleaseDeviceMemory(int32_t device, Site site);
// A kernel read or wrote these.
void NoteUsed(std::span<const AllocationRef> allocations);
void ReportLeaks();

}  // namespace toprope::runtime
