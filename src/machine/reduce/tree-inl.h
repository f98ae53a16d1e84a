// The binary tree of a reduction, over whole vectors of neighbouring groups.
#if defined(TOPROPE_REDUCE_TREE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TOPROPE_REDUCE_TREE_INL_H
#undef TOPROPE_REDUCE_TREE_INL_H
#else
#define TOPROPE_REDUCE_TREE_INL_H
#endif

#include "machine/simd/floats-inl.h"
#include "toprope/abi/hardware.h"

HWY_BEFORE_NAMESPACE();
namespace toprope::simd::HWY_NAMESPACE {

template <typename T>
struct Adder {
  using Element = T;
  static constexpr bool kKeepsOrder = true;

  HWY_INLINE Floats Load(const T* from) const { return LoadFloats(from); }
  HWY_INLINE Floats operator()(Floats a, Floats b) const {
    const Floats sum = hn::Add(a, b);
    return RoundedTo<T>(saturates ? Saturated<T>(sum) : sum);
  }
  HWY_INLINE Floats Result(Floats value) const { return Canonical(value); }

  bool saturates;
};

// Read as integers, the extremes of some floats, and any NaN, are among these three.
template <typename D>
struct Candidates {
  using Unsigned = hn::RebindToUnsigned<D>;

  static HWY_INLINE Candidates Of(hn::Vec<D> bits) { return {bits, bits, hn::BitCast(Unsigned(), bits)}; }
  HWY_INLINE Candidates With(const Candidates& other) const {
    return {hn::Max(highest, other.highest), hn::Min(lowest, other.lowest), hn::Max(largest, other.largest)};
  }
  template <typename Load>
  static HWY_INLINE Candidates OfFour(Load at) {
    return Of(at(0)).With(Of(at(1))).With(Of(at(2)).With(Of(at(3))));
  }

  hn::Vec<D> highest;
  hn::Vec<D> lowest;
  hn::Vec<Unsigned> largest;
};

// Lanes hold integer keys that are ordered as the values are. Wrapping round puts every NaN on top.
template <typename T>
struct Chooser {
  using Element = T;
  static constexpr bool kKeepsOrder = false;
  static constexpr int32_t kNegativeNaNs = (1 << 23) - 1;
  static constexpr int32_t kInfinityKey = 0x7F800000 - kNegativeNaNs;

  static HWY_INLINE Ints Mirrored(Ints bits) {
    return hn::Xor(bits, hn::And(hn::BroadcastSignBit(bits), SplatInt(INT32_MAX)));
  }
  HWY_INLINE Floats KeyOf(Ints bits) const {
    return FromBits(hn::Sub(Mirrored(hn::Xor(bits, flip)), SplatInt(kNegativeNaNs)));
  }
  HWY_INLINE Floats Load(const T* from) const { return KeyOf(BitsOf(LoadFloats(from))); }
  // The best of each lane over a repeat, which takes fewer steps than making a key of every value.
  HWY_INLINE Floats LoadRepeat(const T* from) const {
    const auto four = [&](size_t first) {
      return Candidates<IntTag>::OfFour(
          [&](size_t vector) { return BitsOf(LoadFloats(from + first + vector * kFloatLanes)); });
    };
    auto all = four(0);
#pragma GCC unroll 4
    for (size_t lane = 4 * kFloatLanes; lane < kRepeatBytes / sizeof(T); lane += 4 * kFloatLanes)
      all = all.With(four(lane));
    const auto unless_nan = [&](Ints best, Ints opposite) {
      return KeyOf(hn::Or(best, BitsOf(hn::VecFromMask(FloatTag(), hn::IsNaN(FromBits(opposite))))));
    };
    const Ints largest = hn::BitCast(IntTag(), all.largest);
    if (is_minimum) return unless_nan(hn::IfNegativeThenElse(largest, largest, all.lowest), all.highest);
    return unless_nan(hn::IfNegativeThenElse(all.highest, all.lowest, all.highest), largest);
  }
  HWY_INLINE Floats operator()(Floats a, Floats b) const { return FromBits(hn::Max(BitsOf(a), BitsOf(b))); }
  HWY_INLINE Floats Result(Floats key) const {
    const Floats value = FromBits(hn::Xor(Mirrored(hn::Add(BitsOf(key), SplatInt(kNegativeNaNs))), flip));
    return saturates ? Saturated<T>(value) : Canonical(value);
  }

  bool is_minimum;
  bool saturates;
  Ints flip;  // The sign bit, for a minimum.
};

// Combines neighbouring lanes of `low` followed by `high`.
template <typename Op>
HWY_INLINE Floats FoldPairs(const Op& op, Floats low, Floats high) {
#if HWY_TARGET == HWY_SCALAR
  return op(low, high);
#else
  return op(hn::ConcatEven(FloatTag(), high, low), hn::ConcatOdd(FloatTag(), high, low));
#endif
}

#if HWY_TARGET == HWY_AVX2
// Crossing the middle of a vector is slow here, so each half folds its own four lanes first.
template <typename Op>
HWY_INLINE Floats FoldFours(const Op& op, Floats a, Floats b, Floats c, Floats d) {
  const auto even = [](Floats x, Floats y) { return Floats{_mm256_shuffle_ps(x.raw, y.raw, 0x88)}; };
  const auto odd = [](Floats x, Floats y) { return Floats{_mm256_shuffle_ps(x.raw, y.raw, 0xDD)}; };
  const Floats ab = op(even(a, b), odd(a, b));
  const Floats cd = op(even(c, d), odd(c, d));
  return op(even(ab, cd), odd(ab, cd));
}
#else
template <typename Op>
HWY_INLINE Floats FoldFours(const Op& op, Floats a, Floats b, Floats c, Floats d) {
  return FoldPairs(op, FoldPairs(op, a, b), FoldPairs(op, c, d));
}
#endif

// One level of the tree: `count` results of `kWidth` values each. It works in place.
template <size_t kWidth, typename Op, typename Value, typename Load>
HWY_INLINE void FoldLevel(const Op& op, const Value* from, Load load, size_t count, float* to) {
  const FloatTag d;
  for (size_t done = 0; done < count; done += kFloatLanes, from += kWidth * kFloatLanes) {
    const auto at = [&](size_t vector) { return load(from + vector * kFloatLanes); };
    if constexpr (kWidth == 2) {
      hn::Store(FoldPairs(op, at(0), at(1)), d, to + done);
    } else {
      const Floats low = FoldFours(op, at(0), at(1), at(2), at(3));
      const Floats high = FoldFours(op, at(4), at(5), at(6), at(7));
#if HWY_TARGET == HWY_AVX2
      hn::Store(op(hn::ConcatUpperLower(d, high, low), hn::ConcatLowerUpper(d, high, low)), d, to + done);
#else
      hn::Store(FoldPairs(op, low, high), d, to + done);
#endif
    }
  }
}

// Leaves one value for each group at `values`, still in the form that `op` works on.
template <typename Op, typename T>
HWY_NOINLINE void FoldInto(const Op op, const T* src, size_t width, size_t groups, float* values) {
  const auto from_source = [&](const T* from) { return op.Load(from); };
  const auto from_values = [](const float* from) { return hn::Load(FloatTag(), from); };
  if (width == (Op::kKeepsOrder ? 2 : kRepeatBytes / sizeof(T))) {
    if constexpr (Op::kKeepsOrder) {
      return FoldLevel<2>(op, src, from_source, groups, values);
    } else {
      for (size_t group = 0; group < groups; ++group)
        hn::Store(op.LoadRepeat(src + group * width), FloatTag(), values + group * kFloatLanes);
      width = kFloatLanes;
    }
  } else {
    width /= 8;
    FoldLevel<8>(op, src, from_source, groups * width, values);
  }
  if (width >= 8) {
    width /= 8;
    FoldLevel<8>(op, values, from_values, groups * width, values);
  }
  for (width /= 2; width != 0; width /= 2) FoldLevel<2>(op, values, from_values, groups * width, values);
}

}  // namespace toprope::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
