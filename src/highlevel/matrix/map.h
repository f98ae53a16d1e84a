// Elementwise passes over a float matrix in host memory, padding included. Widths and counts are multiples of
// 8, and a destination may be one of the sources.
#pragma once

#include <cstdint>

#include "toprope/abi/typed_view.h"

namespace toprope::matrix {

// These take a value for each row.
void ExpOfDifferences(float* dst, const float* src, const float* subtrahend, PaddedRows shape);
void ShiftRows(float* dst, const float* src, const float* subtrahend, PaddedRows shape);
void ScaleRows(float* dst, const float* src, const float* factor, PaddedRows shape);
// Turns exp(src - max), in `values`, into log10(exp(src - max) / sum).
void LogOfShares(float* values, const float* src, const float* max, const float* sum, PaddedRows shape);
// (a - subtrahend) * b
void ScaleDifferences(float* dst, const float* a, const float* subtrahend, const float* b, PaddedRows shape);

// Divides by `terms`. Here `count` is any number, and the room after the values, up to a multiple of 8, is
// cleared.
void Average(float* sums, uint32_t count, uint32_t terms);
// alpha * a + b
void ScaleAndAdd(float* dst, float alpha, const float* a, const float* b, uint32_t count);
// 1 / sqrt(variance + epsilon)
void InverseDeviations(float* dst, const float* variance, float epsilon, uint32_t count);

// Which of the terms of (x - mean) * rstd * gamma + beta there are, and whether each row or each column has
// its own.
enum class Norm : uint8_t {
  kLayer,  // Moments by row, weights by column.
  kRms,    // The same, without mean and beta.
  kBatch,  // Moments by column, weights by row.
  kGroup,  // All by row.
};
struct NormTerms {
  const float* mean;
  const float* rstd;
  const float* gamma;
  const float* beta;
};
void Standardize(Norm norm, float* dst, const float* src, const NormTerms& terms, PaddedRows shape);

// The gradient of LayerNorm with respect to `src`, and `src` standardized without gamma and beta.
void LayerNormGradient(float* dst, float* normalized, const float* gradient, const float* src,
                       const NormTerms& terms, PaddedRows shape);

// One step of Welford's algorithm.
void UpdateMoments(float* mean, float* squares, const float* old_mean, const float* old_squares,
                   const float* src, float reciprocal, uint32_t count);
// The sum of counts[i] * (values[i] - centre), or of counts[i] times its square.
float WeightedDeviations(const float* values, const int32_t* counts, float centre, bool squared,
                         uint32_t count);

}  // namespace toprope::matrix
