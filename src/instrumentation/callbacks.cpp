// What device code calls before each load and store. Every module has its own hidden copy, so the calls are
// direct and the bounds of the module's image are at hand.

#include "toprope/abi/debug.h"
#include "toprope/abi/scalar_code.h"

#define TOPROPE_CALLBACK extern "C" [[gnu::weak, gnu::visibility("hidden")]]

// Set by the linker.
extern "C" [[gnu::visibility("hidden")]] const char __ehdr_start[], _end[];

namespace toprope {
namespace {

// Constants, string literals and static variables are part of the kernel's binary on the chip too.
bool BelongsToProgram(const void* address) {
  return (address >= __ehdr_start && address < _end) || address == &block_idx || address == &block_num;
}

[[gnu::always_inline]] inline void Access(const void* address, size_t bytes, bool is_store) {
  if (reinterpret_cast<uintptr_t>(address) - core_registers.stack_base < core_registers.stack_bytes) return;
  if (core_registers.stack_bytes == 0 || BelongsToProgram(address)) return;
  CheckRawAccess(address, bytes, is_store, __builtin_return_address(0));
}

}  // namespace

#define TOPROPE_ACCESSES_OF(bytes)                                                                  \
  TOPROPE_CALLBACK void toprope_read##bytes(const void* address) { Access(address, bytes, false); } \
  TOPROPE_CALLBACK void toprope_write##bytes(const void* address) { Access(address, bytes, true); }

TOPROPE_ACCESSES_OF(1)
TOPROPE_ACCESSES_OF(2)
TOPROPE_ACCESSES_OF(4)
TOPROPE_ACCESSES_OF(8)
TOPROPE_ACCESSES_OF(16)

TOPROPE_CALLBACK void toprope_read_range(const void* address, size_t bytes) { Access(address, bytes, false); }
TOPROPE_CALLBACK void toprope_write_range(const void* address, size_t bytes) { Access(address, bytes, true); }

// The guard of a static variable.
TOPROPE_CALLBACK char toprope_atomic8_load(const char* address, int /*order*/) {
  return __atomic_load_n(address, __ATOMIC_ACQUIRE);
}

TOPROPE_CALLBACK void toprope_assert_fail(const char* condition, const char* file, uint32_t line) {
  FailAssertion(condition, {"", nullptr, 0}, Site::Here(file, line));
}

TOPROPE_CALLBACK void toprope_host_only() { __builtin_trap(); }

}  // namespace toprope
