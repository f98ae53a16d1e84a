// The loops that a programmer would write for the host: no masks, modes or care for the bits of a NaN.
#pragma once

#include <cstddef>
#include <string_view>

namespace toprope::bench {

// `count` is a multiple of 64.
using NativeLoop = void (*)(void* z, const void* x, const void* y, size_t count);

NativeLoop FindNativeLoop(std::string_view name);

}  // namespace toprope::bench
