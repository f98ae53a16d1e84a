// The arithmetic of an atomic copy.
#pragma once

#include <cstddef>
#include <cstdint>

#include "toprope/abi/registers.h"

namespace toprope {

// to[i] = op(to[i], from[i]). Neither side need be aligned.
void CombineInto(std::byte* to, const std::byte* from, uint64_t bytes, AtomicOp op, DataType type);

}  // namespace toprope
