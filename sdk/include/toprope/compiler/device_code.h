// What the compiler writes into device functions.
#pragma once

#include <cstddef>
#include <cstdint>

#include "toprope/abi/scalar_code.h"
#include "toprope/compiler/target.h"

// The body of every host function in a device pass. A kernel that can reach it does not compile.
extern "C" [[noreturn]] void toprope_host_only();

namespace toprope {

// Counts the operators in one run of a function or one turn of a loop. False, so that it fits in an `if`.
[[gnu::always_inline, gnu::artificial]] constexpr bool Step(uint32_t operators) {
  if (!__builtin_is_constant_evaluated()) core_registers.scalar_steps += operators;
  return false;
}

[[gnu::always_inline, gnu::artificial]] inline int32_t RunningCoreType() {
  return core_registers.is_cube ? AscendC::AIC : AscendC::AIV;
}

template <typename Array>
Array& OnChip(const void* key, Space space, size_t alignment, Site site = Site::Here()) {
  if (alignment < alignof(Array)) alignment = alignof(Array);
  return *static_cast<Array*>(StaticLocalArray(key, space, sizeof(Array), alignment, site));
}

template <typename Array>
Array& InDynamicUb(Site site = Site::Here()) {
  return *static_cast<Array*>(DynamicUbArray(site));
}

template <typename T>
T& OfThisCore(T& initial) {
  const void* key = const_cast<const void*>(static_cast<const volatile void*>(&initial));
  return *static_cast<T*>(BlockLocal(key, sizeof(T), alignof(T)));
}

}  // namespace toprope
