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

}  // namespace toprope
