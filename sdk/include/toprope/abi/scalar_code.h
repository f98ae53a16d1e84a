// What the compiler makes plain kernel code call, since that code issues no instruction by itself.
#pragma once

#include <cstddef>
#include <cstdint>

#include "toprope/abi/hardware.h"
#include "toprope/abi/site.h"

namespace toprope {

// The part of the running core's state that compiled code reads directly. All zero outside a kernel.
struct CoreRegisters {
  uintptr_t stack_base;  // Accesses in [stack_base, stack_base + stack_bytes) need no check.
  uintptr_t stack_bytes;
  uint64_t scalar_steps;  // Instrumented code counts its work here.
  bool is_cube;
};
extern __thread CoreRegisters core_registers __attribute__((tls_model("initial-exec")));

// Checks a load or store that kernel code is about to make outside its stack. `code` is its return address.
void CheckRawAccess(const void* address, size_t bytes, bool is_store, const void* code);

// The storage of an array declared __ubuf__ (or the like) on the running core. `key` identifies the
// declaration: one key gives one address for the whole block.
void* StaticLocalArray(const void* key, Space space, size_t bytes, size_t alignment, Site site);

// The storage of `extern __ubuf__ T name[]`, whose size the launch gives.
void* DynamicUbArray(Site site);

// The running core's copy of a __BLOCK_LOCAL__ variable, made from the bytes of `initial` at first use.
void* BlockLocal(const void* initial, size_t bytes, size_t alignment);

}  // namespace toprope

// Compiler built-ins. They are variables, not macros, because users declare their own with these names.
extern __thread int64_t block_idx __attribute__((tls_model("initial-exec")));
extern __thread int64_t block_num __attribute__((tls_model("initial-exec")));
