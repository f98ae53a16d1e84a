#include "check/checksum.h"

#include <cstring>

namespace toprope {
namespace {

using Lanes = uint64_t __attribute__((vector_size(32), aligned(1), may_alias));

#ifdef __x86_64__
__attribute__((target_clones("avx2", "default")))
#endif
void Accumulate(uint64_t* sums, uint64_t* sums_of_sums, const std::byte* data, uint64_t piece_bytes,
                uint64_t pieces, uint64_t stride) {
  Lanes low = *reinterpret_cast<Lanes*>(sums), high = *reinterpret_cast<Lanes*>(sums_of_sums);
  for (; pieces > 0; --pieces, data += stride) {
    const auto* next = reinterpret_cast<const Lanes*>(data);
    uint64_t left = piece_bytes;
    // Four vectors make one step, each with its own odd weight so that their order counts.
    for (; left >= 4 * sizeof(Lanes); left -= 4 * sizeof(Lanes), next += 4) {
      low += next[0] + (next[1] + (next[1] << 7)) + (next[2] + (next[2] << 13)) + (next[3] + (next[3] << 23));
      high += low;
    }
    for (; left >= sizeof(Lanes); left -= sizeof(Lanes), ++next) {
      low += *next;
      high += low;
    }
    if (left == 0) continue;
    uint64_t tail = 0;
    const auto* byte = reinterpret_cast<const unsigned char*>(next);
    for (uint32_t word = 0; left >= sizeof(word); left -= sizeof(word), byte += sizeof(word)) {
      std::memcpy(&word, byte, sizeof(word));
      tail = tail * 257 + word;
    }
    for (; left > 0; --left) tail = tail * 257 + *byte++;
    low += tail;
    high += low;
  }
  *reinterpret_cast<Lanes*>(sums) = low;
  *reinterpret_cast<Lanes*>(sums_of_sums) = high;
}

}  // namespace

void Checksum::Add(const std::byte* data, uint64_t piece_bytes, uint64_t pieces, uint64_t stride) {
  Accumulate(sums_, sums_of_sums_, data, piece_bytes, pieces, stride);
}

uint64_t Checksum::Digest() const {
  constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
  uint64_t digest = 0;
  for (int lane = 0; lane < 4; ++lane) {
    digest = (digest ^ digest >> 32 ^ sums_[lane]) * kGoldenRatio;
    digest = (digest ^ digest >> 32 ^ sums_of_sums_[lane]) * kGoldenRatio;
  }
  return digest;
}

}  // namespace toprope
