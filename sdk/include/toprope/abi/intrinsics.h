// What only the raw intrinsics and the C API need of a core.
#pragma once

#include <cstdint>

#include "toprope/abi/view.h"

namespace toprope {

// With the bounds and origin of the tensor or array that the pointer was taken from, if it was.
View ViewOfUbPointer(const volatile void* pointer, Site site);
Space SpaceOfPointer(const volatile void* pointer, Site site);

// The number of elements in counter mode, or else -1.
int64_t ReadMaskCount(const Call& call);

// The addresses in `count` registers from VA`first`, 8 to each.
uint64_t* AddressRegisters(uint32_t first, uint32_t count, const Call& call);
uint64_t& FlagBaseRegister(const Call& call);
int64_t PhysicalCoreNumber(const Call& call);

// How the scalar unit's atomic stores combine: the type is in bits 0 to 2, and the operation in bits 3 and 4.
constexpr int kStoreAtomicTypeBits = 3;
void SetStoreAtomicRegister(uint32_t type, uint32_t operation, const Call& call);
uint64_t ReadStoreAtomicRegister(const Call& call);

// The system counter in a kernel, and the C library's clock() on the host.
int64_t ReadClock();

}  // namespace toprope
