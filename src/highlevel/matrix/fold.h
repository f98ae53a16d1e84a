// Reductions of a float matrix in host memory, whose width is a multiple of 8. Padding never reaches a
// result.
#pragma once

#include <cstdint>

#include "toprope/abi/typed_view.h"

namespace toprope::matrix {

enum class Fold : uint8_t { kSum, kProduct, kMax, kMin };

// One result for each row. A NaN wins a maximum or a minimum.
void FoldRows(Fold fold, const float* src, PaddedRows shape, float* out);
void DotRows(const float* a, const float* b, PaddedRows shape, float* out);
// The sum of the squares of the deviations from each row's `mean`.
void SpreadOfRows(const float* src, const float* mean, PaddedRows shape, float* out);

// One result for each column of the width.
void FoldColumns(Fold fold, const float* src, PaddedRows shape, float* out);
void DotColumns(const float* a, const float* b, PaddedRows shape, float* out);
void SpreadOfColumns(const float* src, const float* mean, PaddedRows shape, float* out);

// Logical or, or with `all` and, of bytes that are 0 or 1. Here the width is a multiple of 32.
void FoldFlagRows(bool all, const uint8_t* src, PaddedRows shape, uint8_t* out);
void FoldFlagColumns(bool all, const uint8_t* src, PaddedRows shape, uint8_t* out);

// The sum of a[i] ^ b[i].
int64_t SumOfXor(const int16_t* a, const int16_t* b, uint32_t count);

}  // namespace toprope::matrix
