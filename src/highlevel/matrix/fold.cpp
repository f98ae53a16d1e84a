#include "highlevel/matrix/fold.h"

#include <algorithm>
#include <cmath>

#include "machine/simd/dispatch.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "highlevel/matrix/fold.cpp"
#include <hwy/foreach_target.h>

#include "highlevel/matrix/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace toprope::matrix::HWY_NAMESPACE {

template <Fold kFold>
struct Combine {
  static constexpr float kNeutral = kFold == Fold::kSum       ? -0.0F
                                    : kFold == Fold::kProduct ? 1.0F
                                    : kFold == Fold::kMax     ? -INFINITY
                                                              : INFINITY;
  template <typename V>
  HWY_INLINE V operator()(V a, V b) const {
    if constexpr (kFold == Fold::kSum) return hn::Add(a, b);
    if constexpr (kFold == Fold::kProduct) return hn::Mul(a, b);
    return kFold == Fold::kMax ? hn::Max(a, b) : hn::Min(a, b);
  }
};

// term(lanes, offset) gives the values of the row that starts `offset` elements on.
template <Fold kFold, typename Term>
HWY_INLINE void AlongRows(PaddedRows shape, float* out, const Term& term) {
  for (size_t row = 0; row < shape.rows; ++row) {
    out[row] = FoldRow(shape.columns, Combine<kFold>::kNeutral, Combine<kFold>(),
                       [&](auto at) HWY_ATTR { return term(at, row * shape.width); });
  }
}

template <Fold kFold, typename Term>
HWY_INLINE void AlongColumns(PaddedRows shape, float* out, const Term& term) {
  const Combine<kFold> combine;
  const size_t width = shape.width;
  ForEachVector(width, [&](auto at) HWY_ATTR { at.Store(Splat(Combine<kFold>::kNeutral), out); });
  size_t row = 0;
  for (; row + 4 <= shape.rows; row += 4) {
    ForEachVector(width, [&](auto at) HWY_ATTR {
      const Floats first = combine(term(at, row * width), term(at, (row + 1) * width));
      const Floats second = combine(term(at, (row + 2) * width), term(at, (row + 3) * width));
      at.Store(combine(at[out], combine(first, second)), out);
    });
  }
  for (; row < shape.rows; ++row) {
    ForEachVector(width, [&](auto at) HWY_ATTR { at.Store(combine(at[out], term(at, row * width)), out); });
  }
}

// The host's maximum may drop a NaN. A sum of magnitudes is NaN only if it meets one.
HWY_NOINLINE bool HasNaN(const float* values, size_t count) {
  return std::isnan(SumRow(count, [&](auto at) HWY_ATTR { return hn::Abs(at[values]); }));
}

void RestoreNaNs(const float* src, PaddedRows shape, bool along_rows, float* out) {
  if (!HasNaN(src, size_t{shape.rows} * shape.width)) return;
  for (size_t row = 0; row < shape.rows; ++row, src += shape.width) {
    if (!HasNaN(src, shape.columns)) continue;
    for (size_t column = 0; column < shape.columns; ++column) {
      if (std::isnan(src[column])) out[along_rows ? row : column] = hn::GetLane(TheNaN());
    }
  }
}

template <Fold kFold>
void FoldAs(const float* src, PaddedRows shape, bool along_rows, float* out) {
  const auto element = [src](auto at, size_t offset) HWY_ATTR { return at[src + offset]; };
  along_rows ? AlongRows<kFold>(shape, out, element) : AlongColumns<kFold>(shape, out, element);
  if (kFold == Fold::kMax || kFold == Fold::kMin) RestoreNaNs(src, shape, along_rows, out);
}

void FoldAxis(Fold fold, const float* src, PaddedRows shape, bool along_rows, float* out) {
  constexpr decltype(&FoldAs<Fold::kSum>) kFolds[] = {FoldAs<Fold::kSum>, FoldAs<Fold::kProduct>,
                                                      FoldAs<Fold::kMax>, FoldAs<Fold::kMin>};
  kFolds[static_cast<int>(fold)](src, shape, along_rows, out);
}

void Dot(const float* a, const float* b, PaddedRows shape, bool along_rows, float* out) {
  const auto product = [a, b](auto at, size_t offset)
                           HWY_ATTR { return hn::Mul(at[a + offset], at[b + offset]); };
  along_rows ? AlongRows<Fold::kSum>(shape, out, product) : AlongColumns<Fold::kSum>(shape, out, product);
}

HWY_INLINE Floats Square(Floats value) { return hn::Mul(value, value); }

void SpreadOfRows(const float* src, const float* mean, PaddedRows shape, float* out) {
  for (size_t row = 0; row < shape.rows; ++row, src += shape.width) {
    const Floats centre = Splat(mean[row]);
    out[row] = SumRow(shape.columns, [&](auto at) HWY_ATTR { return Square(hn::Sub(at[src], centre)); });
  }
}

void SpreadOfColumns(const float* src, const float* mean, PaddedRows shape, float* out) {
  AlongColumns<Fold::kSum>(shape, out, [src, mean](auto at, size_t offset) HWY_ATTR {
    return Square(hn::Sub(at[src + offset], at[mean]));
  });
}

using FlagTag = hn::CappedTag<uint8_t, kBlockBytes>;
constexpr size_t kFlagLanes = hn::MaxLanes(FlagTag());

// All are set unless one is clear, so both kinds look for a flag that differs from `all`.
void FoldFlagRows(bool all, const uint8_t* src, PaddedRows shape, uint8_t* out) {
  const FlagTag d;
  const auto usual = hn::Set(d, all ? 1 : 0);
  const size_t last = (shape.columns - 1) / kFlagLanes * kFlagLanes;
  const auto tail = hn::FirstN(d, shape.columns - last);
  for (size_t row = 0; row < shape.rows; ++row, src += shape.width) {
    auto odd = hn::IfThenElseZero(tail, hn::Xor(hn::LoadU(d, src + last), usual));
    for (size_t index = 0; index < last; index += kFlagLanes)
      odd = hn::Or(odd, hn::Xor(hn::LoadU(d, src + index), usual));
    out[row] = hn::AllTrue(d, hn::Eq(odd, hn::Zero(d))) == all;
  }
}

void FoldFlagColumns(bool all, const uint8_t* src, PaddedRows shape, uint8_t* out) {
  const FlagTag d;
  const auto usual = hn::Set(d, all ? 1 : 0);
  for (size_t index = 0; index < shape.width; index += kFlagLanes) {
    auto odd = hn::Zero(d);
    for (size_t row = 0; row < shape.rows; ++row)
      odd = hn::Or(odd, hn::Xor(hn::LoadU(d, src + row * shape.width + index), usual));
    hn::StoreU(hn::Xor(odd, usual), d, out + index);
  }
}

int64_t SumOfXor(const int16_t* a, const int16_t* b, uint32_t count) {
  const hn::Rebind<int16_t, IntTag> d;
  // A lane holds the sum of this many elements.
  constexpr size_t kStretch = 1 << 15;
  int64_t total = 0;
  size_t index = 0;
  while (index + kFloatLanes <= count) {
    Ints sum = SplatInt(0);
    for (const size_t end = std::min<size_t>(count, index + kStretch); index + kFloatLanes <= end;
         index += kFloatLanes) {
      sum = hn::Add(sum, hn::PromoteTo(IntTag(), hn::Xor(hn::LoadU(d, a + index), hn::LoadU(d, b + index))));
    }
    total += hn::GetLane(hn::SumOfLanes(IntTag(), sum));
  }
  for (; index < count; ++index) total += a[index] ^ b[index];
  return total;
}

}  // namespace toprope::matrix::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace toprope::matrix {

void FoldRows(Fold fold, const float* src, PaddedRows shape, float* out) {
  TOPROPE_DISPATCH(FoldAxis)(fold, src, shape, true, out);
}
void FoldColumns(Fold fold, const float* src, PaddedRows shape, float* out) {
  TOPROPE_DISPATCH(FoldAxis)(fold, src, shape, false, out);
}
void DotRows(const float* a, const float* b, PaddedRows shape, float* out) {
  TOPROPE_DISPATCH(Dot)(a, b, shape, true, out);
}
void DotColumns(const float* a, const float* b, PaddedRows shape, float* out) {
  TOPROPE_DISPATCH(Dot)(a, b, shape, false, out);
}
void SpreadOfRows(const float* src, const float* mean, PaddedRows shape, float* out) {
  TOPROPE_DISPATCH(SpreadOfRows)(src, mean, shape, out);
}
void SpreadOfColumns(const float* src, const float* mean, PaddedRows shape, float* out) {
  TOPROPE_DISPATCH(SpreadOfColumns)(src, mean, shape, out);
}
void FoldFlagRows(bool all, const uint8_t* src, PaddedRows shape, uint8_t* out) {
  TOPROPE_DISPATCH(FoldFlagRows)(all, src, shape, out);
}
void FoldFlagColumns(bool all, const uint8_t* src, PaddedRows shape, uint8_t* out) {
  TOPROPE_DISPATCH(FoldFlagColumns)(all, src, shape, out);
}
int64_t SumOfXor(const int16_t* a, const int16_t* b, uint32_t count) {
  return TOPROPE_DISPATCH(SumOfXor)(a, b, count);
}

}  // namespace toprope::matrix
#endif
