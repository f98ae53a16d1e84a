// The kernels behind the headline figures. Each call launches one on 48 cores and waits for it.
#pragma once

#include <cstdint>

namespace toprope::bench {

// Lengths are multiples of the tile.
void AddFloats(void* x, void* y, void* z, uint32_t length, uint32_t tile, void* stream);
void AddHalves(void* x, void* y, void* z, uint32_t length, uint32_t tile, void* stream);

// Over each row of floats.
void Softmax(void* x, void* y, uint32_t rows, uint32_t columns, void* stream);

}  // namespace toprope::bench
