// Copies that sweep through a large allocation, which the host's caches cannot hold.
//
// A native loop keeps several streams of memory busy at once, while a kernel's copies take turns. To keep up,
// loads fetch ahead into the next tile, and stores go past the cache rather than read each line first.
#pragma once

#include <cstddef>
#include <cstdint>

namespace toprope {

// Lengths are multiples of this, and a streamed store's address is too.
constexpr uint64_t kStreamingUnit = 64;
constexpr uint64_t kLeastStreamedAllocation = uint64_t{16} << 20;

void StreamIn(std::byte* to, const std::byte* from, uint64_t bytes);
void StreamOut(std::byte* to, const std::byte* from, uint64_t bytes);

// Other threads may see streamed stores late, and out of order, until this is called.
void FinishStreaming();

}  // namespace toprope
