#include <vector>

#include "highlevel/math/kernels.h"
#include "machine/simd/dispatch.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "highlevel/math/cumsum_kernel.cpp"
#include <hwy/foreach_target.h>

#include "highlevel/common/generate-inl.h"

// Sums are made in float and in the documented order, one element after another, so lanes run across the
// sums.
HWY_BEFORE_NAMESPACE();
namespace toprope::simd::HWY_NAMESPACE {
namespace {

void SumDownColumns(float* dst, const float* src, size_t rows, size_t columns) {
  std::memmove(dst, src, columns * sizeof(float));
  // Rows are whole blocks.
  using Tag = hn::CappedTag<float, kBlockBytes / sizeof(float)>;
  for (size_t i = columns; i < rows * columns; i += hn::MaxLanes(Tag()))
    hn::StoreU(hn::Add(hn::LoadU(Tag(), dst + i - columns), hn::LoadU(Tag(), src + i)), Tag(), dst + i);
}

#if HWY_TARGET != HWY_SCALAR
using QuadTag = hn::FixedTag<float, 4>;
using Quad = hn::Vec<QuadTag>;

HWY_INLINE void Transpose(Quad (&quads)[4]) {
  const QuadTag tag;
  const Quad low[] = {hn::InterleaveLower(tag, quads[0], quads[1]),
                      hn::InterleaveLower(tag, quads[2], quads[3])};
  const Quad high[] = {hn::InterleaveUpper(tag, quads[0], quads[1]),
                       hn::InterleaveUpper(tag, quads[2], quads[3])};
  quads[0] = hn::ConcatLowerLower(tag, low[1], low[0]);
  quads[1] = hn::ConcatUpperUpper(tag, low[1], low[0]);
  quads[2] = hn::ConcatLowerLower(tag, high[1], high[0]);
  quads[3] = hn::ConcatUpperUpper(tag, high[1], high[0]);
}

void SumAlongFourRows(float* dst, const float* src, size_t columns) {
  Quad sums = hn::Set(QuadTag(), -0.0F);
  for (size_t column = 0; column < columns; column += 4) {
    Quad quads[4];
#pragma GCC unroll 4
    for (size_t row = 0; row < 4; ++row) quads[row] = hn::LoadU(QuadTag(), src + row * columns + column);
    Transpose(quads);
#pragma GCC unroll 4
    for (Quad& quad : quads) quad = sums = hn::Add(sums, quad);
    Transpose(quads);
#pragma GCC unroll 4
    for (size_t row = 0; row < 4; ++row) hn::StoreU(quads[row], QuadTag(), dst + row * columns + column);
  }
}
#endif

void SumAlongRows(float* dst, const float* src, size_t rows, size_t columns) {
  size_t row = 0;
#if HWY_TARGET != HWY_SCALAR
  for (; row + 4 <= rows; row += 4) SumAlongFourRows(dst + row * columns, src + row * columns, columns);
#endif
  for (; row < rows; ++row) {
    float sum = -0.0F;
    for (size_t i = row * columns; i < (row + 1) * columns; ++i) dst[i] = sum += src[i];
  }
}

}  // namespace

void ComputeCumSum(std::byte* dst, const std::byte* src, DataType type, const CumSumShape& shape) {
  const auto sum = shape.along_rows ? SumAlongRows : SumDownColumns;
  if (type == DataType::kFloat)
    return sum(reinterpret_cast<float*>(dst), reinterpret_cast<const float*>(src), shape.rows, shape.columns);
  const size_t count = size_t{shape.rows} * shape.columns;
  thread_local std::vector<float> widened;
  if (widened.size() < count) widened.resize(count);
  float* const sums = widened.data();
  for (size_t i = 0; i < count; i += kFloatLanes) StoreFloats(FloatsAt<Half>(src, i), sums + i);
  sum(sums, sums, shape.rows, shape.columns);
  for (size_t i = 0; i < count; i += kFloatLanes)
    StoreFloats(LoadFloats(sums + i), reinterpret_cast<Half*>(dst) + i);
}

}  // namespace toprope::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace toprope::simd {

void ComputeCumSum(std::byte* dst, const std::byte* src, DataType type, const CumSumShape& shape) {
  TOPROPE_DISPATCH(ComputeCumSum)(dst, src, type, shape);
}

}  // namespace toprope::simd
#endif
