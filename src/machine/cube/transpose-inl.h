// The SIMD transposition behind cube/transpose.h, for code that is itself compiled for each target.
#if defined(TOPROPE_CUBE_TRANSPOSE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TOPROPE_CUBE_TRANSPOSE_INL_H
#undef TOPROPE_CUBE_TRANSPOSE_INL_H
#else
#define TOPROPE_CUBE_TRANSPOSE_INL_H
#endif

#include "machine/cube/transpose.h"
#include "machine/simd/transpose-inl.h"

HWY_BEFORE_NAMESPACE();
namespace toprope::simd::HWY_NAMESPACE {

template <typename T>
HWY_INLINE void TransposeSquares(std::byte* dst, const std::byte* src, const cube::Tile& tile) {
  const hn::CappedTag<T, 16 / sizeof(T)> tag;
  constexpr size_t kSide = hn::MaxLanes(tag);
  for (size_t row = 0; row < tile.rows; row += kSide) {
    for (size_t column = 0; column < tile.columns; column += kSide) {
      hn::Vec<decltype(tag)> lines[kSide];
#pragma GCC unroll 16
      for (size_t line = 0; line < kSide; ++line) {
        lines[line] =
            hn::LoadU(tag, reinterpret_cast<const T*>(src + (row + line) * tile.src_stride) + column);
      }
      TransposeTiles(tag, lines);
#pragma GCC unroll 16
      for (size_t line = 0; line < kSide; ++line) {
        hn::StoreU(lines[line], tag, reinterpret_cast<T*>(dst + (column + line) * tile.dst_stride) + row);
      }
    }
  }
}

}  // namespace toprope::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
