// Transposition within registers.
#if defined(TOPROPE_SIMD_TRANSPOSE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TOPROPE_SIMD_TRANSPOSE_INL_H
#undef TOPROPE_SIMD_TRANSPOSE_INL_H
#else
#define TOPROPE_SIMD_TRANSPOSE_INL_H
#endif

#include "machine/simd/floats-inl.h"

HWY_BEFORE_NAMESPACE();
namespace toprope::simd::HWY_NAMESPACE {

// Transposes the tile in each 128-bit part of the rows, by repeated perfect shuffles.
template <typename D, size_t kRows>
HWY_INLINE void TransposeTiles([[maybe_unused]] D d, [[maybe_unused]] hn::Vec<D> (&rows)[kRows]) {
#if HWY_TARGET != HWY_SCALAR
#pragma GCC unroll 4
  for (size_t round = 1; round < kRows; round *= 2) {
    hn::Vec<D> mixed[kRows];
#pragma GCC unroll 8
    for (size_t row = 0; row < kRows / 2; ++row) {
      mixed[2 * row] = hn::InterleaveLower(d, rows[row], rows[row + kRows / 2]);
      mixed[2 * row + 1] = hn::InterleaveUpper(d, rows[row], rows[row + kRows / 2]);
    }
#pragma GCC unroll 16
    for (size_t row = 0; row < kRows; ++row) rows[row] = mixed[row];
  }
#endif
}

}  // namespace toprope::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
