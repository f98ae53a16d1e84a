// Single elements of tensors, and pointers to them.
#pragma once

#include <cstdint>

#include "toprope/abi/view.h"

namespace toprope {

// `offset` is in bytes. Values of up to 8 bytes travel in the low bits.
uint64_t LoadScalar(const View& view, uint64_t offset, uint32_t bytes, Site site);
void StoreScalar(const View& view, uint64_t offset, uint32_t bytes, uint64_t value, Site site);
uint64_t LoadUncached(const void* address, uint32_t bytes, Site site);
void StoreUncached(void* address, uint32_t bytes, uint64_t value, Site site);

// For operator(): the access that follows counts as one through the tensor.
void* ReferToElement(const View& view, uint64_t offset, uint32_t bytes, Site site);

// A pointer into an on-chip memory. Its low 32 bits are the offset, which is all that the chip's has.
uint64_t LocalPointer(const View& view, Site site);

inline View ViewOfPointer(Space space, const volatile void* pointer, Site site) {
  View view;
  view.address = reinterpret_cast<uintptr_t>(pointer);
  if (space != Space::kGm) view.address &= UINT32_MAX;
  view.origin = site;
  view.space = space;
  view.raw = true;
  return view;
}

}  // namespace toprope
