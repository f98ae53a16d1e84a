// Loops over a row of floats. Rows are padded to whole blocks, so a vector of up to a block never leaves one.
#if defined(TOPROPE_MATRIX_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TOPROPE_MATRIX_LANES_INL_H
#undef TOPROPE_MATRIX_LANES_INL_H
#else
#define TOPROPE_MATRIX_LANES_INL_H
#endif

#include "machine/simd/floats-inl.h"

HWY_BEFORE_NAMESPACE();
namespace toprope::matrix::HWY_NAMESPACE {

using namespace simd::HWY_NAMESPACE;

// The lanes that a loop body works on: a vector's worth from `index`...
struct Whole {
  size_t index;
  HWY_INLINE Floats operator[](const float* row) const { return hn::LoadU(FloatTag(), row + index); }
  HWY_INLINE void Store(Floats value, float* row) const { hn::StoreU(value, FloatTag(), row + index); }
};

// ...or fewer.
struct Part {
  size_t index;
  hn::Mask<FloatTag> lanes;
  HWY_INLINE Floats operator[](const float* row) const {
    if constexpr (kFloatLanes > 8) return hn::MaskedLoad(lanes, FloatTag(), row + index);
    return hn::LoadU(FloatTag(), row + index);
  }
  HWY_INLINE void Store(Floats value, float* row) const {
    hn::BlendedStore(value, lanes, FloatTag(), row + index);
  }
};

// `width` is a multiple of 8.
template <typename Body>
HWY_INLINE void ForEachVector(size_t width, const Body& body) {
  size_t index = 0;
  for (; index + kFloatLanes <= width; index += kFloatLanes) body(Whole{index});
  if constexpr (kFloatLanes > 8) {
    if (index < width) body(Part{index, hn::FirstN(FloatTag(), width - index)});
  }
}

template <typename Tag, typename Combine>
HWY_INLINE float FoldLanes(Tag, hn::Vec<Tag> value, const Combine& combine) {
#if HWY_TARGET != HWY_SCALAR
  if constexpr (hn::MaxLanes(Tag()) > 1) {
    const hn::Half<Tag> half;
    return FoldLanes(half, combine(hn::LowerHalf(half, value), hn::UpperHalf(half, value)), combine);
  }
#endif
  static_cast<void>(combine);
  return hn::GetLane(value);
}

// Combines term(lanes) over `count` columns. Every target keeps 32 running values and joins them in one
// order, so the result does not depend on the host.
template <typename Combine, typename Term>
HWY_INLINE float FoldRow(size_t count, float neutral, const Combine& combine, const Term& term) {
  constexpr size_t kRunning = 32;
  constexpr size_t kWays = kRunning / kFloatLanes;
  Floats running[kWays];
#pragma GCC unroll 4
  for (Floats& way : running) way = Splat(neutral);
  size_t index = 0;
  for (; index + kRunning <= count; index += kRunning) {
#pragma GCC unroll 4
    for (size_t way = 0; way < kWays; ++way)
      running[way] = combine(running[way], term(Whole{index + way * kFloatLanes}));
  }
#pragma GCC unroll 4
  for (size_t way = 0; way < kWays; ++way, index += kFloatLanes) {
    if (index >= count) break;
    const Part part{index, hn::FirstN(FloatTag(), count - index)};
    running[way] = hn::IfThenElse(part.lanes, combine(running[way], term(part)), running[way]);
  }
#pragma GCC unroll 4
  for (size_t ways = kWays / 2; ways > 0; ways /= 2) {
#pragma GCC unroll 4
    for (size_t way = 0; way < ways; ++way) running[way] = combine(running[way], running[way + ways]);
  }
  return FoldLanes(FloatTag(), running[0], combine);
}

struct Plus {
  template <typename V>
  HWY_INLINE V operator()(V a, V b) const {
    return hn::Add(a, b);
  }
};

template <typename Term>
HWY_INLINE float SumRow(size_t count, const Term& term) {
  return FoldRow(count, -0.0F, Plus(), term);
}

}  // namespace toprope::matrix::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
