// The arithmetic of quantisation, on host memory.
#pragma once

#include <cstddef>
#include <cstdint>

#include "toprope/abi/hardware.h"

namespace toprope::simd {

// One value for each column, or without `values` the same for all.
struct Coefficients {
  const std::byte* values = nullptr;
  float value = 0;
};

// `rows` of `columns` elements. Sources may be read a vector's length past their end.
struct QuantJob {
  std::byte* dst;
  const std::byte* src;
  uint32_t rows;
  uint32_t columns;
  Coefficients scale;
  Coefficients offset;
};

// Everything is rounded to half, each step too. Coefficients have the source's type.
void ComputeQuant(const QuantJob& job, DataType type);

// Rows start `src_stride` and `dst_stride` bytes apart. A uint64_t scale holds a float in its low half.
void ComputeDequant(const QuantJob& job, DataType dst_type, DataType scale_type, uint64_t dst_stride,
                    uint64_t src_stride);

// Coefficients have the destination's type. Each serves `group` elements that follow one another down a
// column, or if `transposed` along a row.
void ComputeAntiQuant(const QuantJob& job, DataType dst_type, DataType src_type, uint32_t group,
                      bool transposed);

}  // namespace toprope::simd
