// The SIMD loops that transpose and rank host memory. Strides are in bytes.
#pragma once

#include <cstddef>
#include <cstdint>

#include "toprope/abi/transpose.h"

namespace toprope {

// Ordered as the half or float score is. The zeros are equal, and every NaN is above infinity.
constexpr int32_t ScoreKey(uint32_t bits, DataType type) {
  const bool is_half = type == DataType::kHalf;
  const auto magnitude = static_cast<int32_t>(bits & (is_half ? 0x7FFF : 0x7FFFFFFF));
  if (magnitude > (is_half ? 0x7C00 : 0x7F800000)) return INT32_MAX;
  return (bits >> (is_half ? 15 : 31) & 1) != 0 ? -magnitude : magnitude;
}

namespace simd {

// Elements have 1, 2 or 4 bytes. The two must not overlap, and it may read 15 bytes past a row of `src`.
void TransposeMatrix(std::byte* dst, size_t dst_stride, const std::byte* src, size_t src_stride,
                     uint32_t element, size_t rows, size_t columns);

// Each repeat of TransDataTo5HD, which may work in place. For bytes, the pointers are to half blocks.
struct BlockLists {
  std::byte* dst[kBlockListSize];
  const std::byte* src[kBlockListSize];
  size_t dst_stride;
  size_t src_stride;
};
void TransposeLists(const BlockLists& lists, uint32_t element, uint32_t repeats);

// The place of each of 32 half or float scores in a stable descending sort.
constexpr uint32_t kRankedScores = 32;
void RankScores(const std::byte* scores, DataType type, int32_t* ranks);

}  // namespace simd
}  // namespace toprope
