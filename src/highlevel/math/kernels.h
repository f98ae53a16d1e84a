// The arithmetic of the lane-wise functions, on host memory.
#pragma once

#include <cstddef>
#include <cstdint>

#include "toprope/abi/math.h"

namespace toprope::simd {

// Sources may be read a vector's length past their end.
struct LaneJob {
  std::byte* dst;
  const std::byte* first;  // Where a source is null, Power takes the scalar.
  const std::byte* second;
  uint32_t count;
  MathOptions options;
};
void ComputeLanes(MathFunction function, const LaneJob& job);

// What saturation mode does to results of half or bfloat16_t.
void Saturate(std::byte* values, uint32_t count, DataType type);

bool AnyFiniteBeyond(const float* values, uint32_t count, float limit);

// `dst` may be `src`.
void ComputeCumSum(std::byte* dst, const std::byte* src, DataType type, const CumSumShape& shape);

}  // namespace toprope::simd
