#include "highlevel/matrix/map.h"

#include <algorithm>
#include <numbers>

#include "machine/simd/dispatch.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "highlevel/matrix/map.cpp"
#include <hwy/foreach_target.h>

#include "highlevel/matrix/lanes-inl.h"
#include "machine/simd/math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace toprope::matrix::HWY_NAMESPACE {

// dst = map(lanes, the offset of the row, the row's value)
template <typename Map>
HWY_INLINE void MapRows(float* dst, const float* values, PaddedRows shape, const Map& map) {
  for (size_t row = 0; row < shape.rows; ++row) {
    const Floats value = Splat(values[row]);
    const size_t offset = row * shape.width;
    ForEachVector(shape.width, [&](auto at) HWY_ATTR { at.Store(map(at, offset, value), dst + offset); });
  }
}

void ExpOfDifferences(float* dst, const float* src, const float* subtrahend, PaddedRows shape) {
  MapRows(dst, subtrahend, shape, [src](auto at, size_t offset, Floats value) HWY_ATTR {
    return Exp(hn::Sub(at[src + offset], value));
  });
}

void ShiftRows(float* dst, const float* src, const float* subtrahend, PaddedRows shape) {
  MapRows(dst, subtrahend, shape,
          [src](auto at, size_t offset, Floats value) HWY_ATTR { return hn::Sub(at[src + offset], value); });
}

void ScaleRows(float* dst, const float* src, const float* factor, PaddedRows shape) {
  MapRows(dst, factor, shape,
          [src](auto at, size_t offset, Floats value) HWY_ATTR { return hn::Mul(at[src + offset], value); });
}

void ScaleDifferences(float* dst, const float* a, const float* subtrahend, const float* b, PaddedRows shape) {
  MapRows(dst, subtrahend, shape, [a, b](auto at, size_t offset, Floats value) HWY_ATTR {
    return hn::Mul(hn::Sub(at[a + offset], value), at[b + offset]);
  });
}

// A difference gives the same more cheaply, unless the share has lost bits to underflow.
void LogOfShares(float* values, const float* src, const float* max, const float* sum, PaddedRows shape) {
  for (size_t row = 0; row < shape.rows; ++row, values += shape.width, src += shape.width) {
    const Floats largest = Splat(max[row]);
    const Floats total = Splat(sum[row]);
    const Floats log_total = Log(total);
    ForEachVector(shape.width, [&](auto at) HWY_ATTR {
      Floats log = hn::Sub(hn::Sub(at[src], largest), log_total);
      const auto underflows = hn::Lt(log, Splat(-87));
      if (HWY_UNLIKELY(!hn::AllFalse(FloatTag(), underflows)))
        log = hn::IfThenElse(underflows, Log(hn::Div(at[values], total)), log);
      at.Store(hn::Mul(log, Splat(std::numbers::log10e_v<float>)), values);
    });
  }
}

void ScaleAndAdd(float* dst, float alpha, const float* a, const float* b, uint32_t count) {
  ForEachVector(count,
                [=](auto at) HWY_ATTR { at.Store(hn::Add(hn::Mul(at[a], Splat(alpha)), at[b]), dst); });
}

void InverseDeviations(float* dst, const float* variance, float epsilon, uint32_t count) {
  ForEachVector(count, [=](auto at) HWY_ATTR {
    at.Store(hn::Div(Splat(1), hn::Sqrt(hn::Add(at[variance], Splat(epsilon)))), dst);
  });
}

template <Norm kNorm>
void StandardizeAs(float* dst, const float* src, NormTerms terms, PaddedRows shape) {
  constexpr bool kMomentsByRow = kNorm != Norm::kBatch;
  constexpr bool kWeightsByRow = kNorm == Norm::kBatch || kNorm == Norm::kGroup;
  constexpr bool kShifts = kNorm != Norm::kRms;
  for (size_t row = 0; row < shape.rows; ++row, dst += shape.width, src += shape.width) {
    const Floats mean = Splat(kMomentsByRow && kShifts ? terms.mean[row] : 0);
    const Floats rstd = Splat(kMomentsByRow ? terms.rstd[row] : 0);
    const Floats gamma = Splat(kWeightsByRow ? terms.gamma[row] : 0);
    const Floats beta = Splat(kWeightsByRow ? terms.beta[row] : 0);
    ForEachVector(shape.width, [&](auto at) HWY_ATTR {
      Floats value = at[src];
      if constexpr (kShifts) value = hn::Sub(value, kMomentsByRow ? mean : at[terms.mean]);
      value = hn::Mul(hn::Mul(value, kMomentsByRow ? rstd : at[terms.rstd]),
                      kWeightsByRow ? gamma : at[terms.gamma]);
      if constexpr (kShifts) value = hn::Add(value, kWeightsByRow ? beta : at[terms.beta]);
      at.Store(value, dst);
    });
  }
}

void Standardize(Norm norm, float* dst, const float* src, const NormTerms& terms, PaddedRows shape) {
  constexpr decltype(&StandardizeAs<Norm::kLayer>) kForms[] = {
      StandardizeAs<Norm::kLayer>, StandardizeAs<Norm::kRms>, StandardizeAs<Norm::kBatch>,
      StandardizeAs<Norm::kGroup>};
  kForms[static_cast<int>(norm)](dst, src, terms, shape);
}

void LayerNormGradient(float* dst, float* normalized, const float* gradient, const float* src,
                       const NormTerms& terms, PaddedRows shape) {
  const float* gamma = terms.gamma;
  const float share = 1.0F / shape.columns;
  for (size_t row = 0; row < shape.rows; ++row) {
    const size_t offset = row * shape.width;
    const Floats mean = Splat(terms.mean[row]);
    const float rstd = terms.rstd[row];
    const auto weighted = [&](auto at) HWY_ATTR { return hn::Mul(at[gradient + offset], at[gamma]); };
    const auto centred = [&](auto at) HWY_ATTR { return hn::Sub(at[src + offset], mean); };
    const float dot =
        SumRow(shape.columns, [&](auto at) HWY_ATTR { return hn::Mul(weighted(at), centred(at)); });
    // What each element gets through the variance, for each unit of its deviation, and through the mean.
    const Floats by_variance = Splat(-dot * rstd * rstd * rstd * share);
    const auto direct = [&](auto at) HWY_ATTR {
      return Fma(centred(at), by_variance, hn::Mul(weighted(at), Splat(rstd)));
    };
    const Floats by_mean = Splat(-SumRow(shape.columns, direct) * share);
    ForEachVector(shape.width, [&](auto at) HWY_ATTR {
      const Floats standard = hn::Mul(centred(at), Splat(rstd));
      at.Store(hn::Add(direct(at), by_mean), dst + offset);
      at.Store(standard, normalized + offset);
    });
  }
}

void UpdateMoments(float* mean, float* squares, const float* old_mean, const float* old_squares,
                   const float* src, float reciprocal, uint32_t count) {
  ForEachVector(count, [=](auto at) HWY_ATTR {
    const Floats step = hn::Sub(at[src], at[old_mean]);
    const Floats next = hn::Add(at[old_mean], hn::Mul(step, Splat(reciprocal)));
    at.Store(hn::Add(at[old_squares], hn::Mul(step, hn::Sub(at[src], next))), squares);
    at.Store(next, mean);
  });
}

float WeightedDeviations(const float* values, const int32_t* counts, float centre, bool squared,
                         uint32_t count) {
  return SumRow(count, [=](auto at) HWY_ATTR {
    const Floats deviation = hn::Sub(at[values], Splat(centre));
    const Floats term =
        hn::Mul(deviation, hn::ConvertTo(FloatTag(), BitsOf(at[reinterpret_cast<const float*>(counts)])));
    return squared ? hn::Mul(term, deviation) : term;
  });
}

}  // namespace toprope::matrix::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace toprope::matrix {

void ExpOfDifferences(float* dst, const float* src, const float* subtrahend, PaddedRows shape) {
  TOPROPE_DISPATCH(ExpOfDifferences)(dst, src, subtrahend, shape);
}
void ScaleRows(float* dst, const float* src, const float* factor, PaddedRows shape) {
  TOPROPE_DISPATCH(ScaleRows)(dst, src, factor, shape);
}
void ScaleDifferences(float* dst, const float* a, const float* subtrahend, const float* b, PaddedRows shape) {
  TOPROPE_DISPATCH(ScaleDifferences)(dst, a, subtrahend, b, shape);
}
void ShiftRows(float* dst, const float* src, const float* subtrahend, PaddedRows shape) {
  TOPROPE_DISPATCH(ShiftRows)(dst, src, subtrahend, shape);
}
void Average(float* sums, uint32_t count, uint32_t terms) {
  const float share = 1.0F / terms;
  const uint32_t width = (count + 7) / 8 * 8;
  std::fill(sums + count, sums + width, 0.0F);
  ScaleRows(sums, sums, &share, {1, width, count});
}
void LogOfShares(float* values, const float* src, const float* max, const float* sum, PaddedRows shape) {
  TOPROPE_DISPATCH(LogOfShares)(values, src, max, sum, shape);
}
void ScaleAndAdd(float* dst, float alpha, const float* a, const float* b, uint32_t count) {
  TOPROPE_DISPATCH(ScaleAndAdd)(dst, alpha, a, b, count);
}
void InverseDeviations(float* dst, const float* variance, float epsilon, uint32_t count) {
  TOPROPE_DISPATCH(InverseDeviations)(dst, variance, epsilon, count);
}
void Standardize(Norm norm, float* dst, const float* src, const NormTerms& terms, PaddedRows shape) {
  TOPROPE_DISPATCH(Standardize)(norm, dst, src, terms, shape);
}
void LayerNormGradient(float* dst, float* normalized, const float* gradient, const float* src,
                       const NormTerms& terms, PaddedRows shape) {
  TOPROPE_DISPATCH(LayerNormGradient)(dst, normalized, gradient, src, terms, shape);
}
void UpdateMoments(float* mean, float* squares, const float* old_mean, const float* old_squares,
                   const float* src, float reciprocal, uint32_t count) {
  TOPROPE_DISPATCH(UpdateMoments)(mean, squares, old_mean, old_squares, src, reciprocal, count);
}
float WeightedDeviations(const float* values, const int32_t* counts, float centre, bool squared,
                         uint32_t count) {
  return TOPROPE_DISPATCH(WeightedDeviations)(values, counts, centre, squared, count);
}

}  // namespace toprope::matrix
#endif
