// The same jobs as plain loops, which the compiler vectorises with libmvec.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace toprope::bench {

// Each knows the types of its own arrays.
using NativeLoop = void (*)(void* z, const void* x, const void* y, size_t count);
NativeLoop FindNativeLoop(std::string_view name);

// Runs a float loop on halves, a cache-sized piece at a time.
void RunOnHalves(NativeLoop loop, void* z, const void* x, const void* y, size_t count);

// The width of a row for the jobs that have rows.
constexpr uint32_t kColumns = 64;

}  // namespace toprope::bench
