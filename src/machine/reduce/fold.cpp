// clang-format off
#include "machine/simd/dispatch.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "machine/reduce/fold.cpp"
#include <hwy/foreach_target.h>
// clang-format on

#include <cstring>

#include "machine/reduce/fold.h"
#include "machine/simd/floats-inl.h"

HWY_BEFORE_NAMESPACE();
namespace toprope::simd::HWY_NAMESPACE {
namespace {

constexpr size_t kLanes = kFloatLanes;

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

// Lanes hold integer keys that are ordered as the values are. Wrapping round puts every NaN on top.
template <typename T>
struct Chooser {
  using Element = T;
  static constexpr bool kKeepsOrder = false;
  static constexpr int32_t kNegativeNaNs = (1 << 23) - 1;

  static HWY_INLINE Ints Mirrored(Ints bits) {
    return hn::Xor(bits, hn::And(hn::BroadcastSignBit(bits), SplatInt(INT32_MAX)));
  }
  HWY_INLINE Floats Load(const T* from) const {
    return FromBits(hn::Sub(Mirrored(hn::Xor(BitsOf(LoadFloats(from)), flip)), SplatInt(kNegativeNaNs)));
  }
  HWY_INLINE Floats operator()(Floats a, Floats b) const { return FromBits(hn::Max(BitsOf(a), BitsOf(b))); }
  HWY_INLINE Floats Result(Floats key) const {
    const Floats value = FromBits(hn::Xor(Mirrored(hn::Add(BitsOf(key), SplatInt(kNegativeNaNs))), flip));
    return saturates ? Saturated<T>(value) : Canonical(value);
  }

  Ints flip;  // The sign bit, for a minimum.
  bool saturates;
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
  for (size_t done = 0; done < count; done += kLanes, from += kWidth * kLanes) {
    const auto at = [&](size_t vector) { return load(from + vector * kLanes); };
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
  constexpr size_t kRepeatLanes = kRepeatBytes / sizeof(T);
  const auto from_source = [&](const T* from) { return op.Load(from); };
  const auto from_values = [](const float* from) { return hn::Load(FloatTag(), from); };
  if (!Op::kKeepsOrder && width == kRepeatLanes) {
    for (size_t group = 0; group < groups; ++group, src += kRepeatLanes) {
      Floats best = op.Load(src);
      HWY_UNROLL(8)
      for (size_t lane = kLanes; lane < kRepeatLanes; lane += kLanes) best = op(best, op.Load(src + lane));
      hn::Store(best, FloatTag(), values + group * kLanes);
    }
    width = kLanes;
  } else if (Op::kKeepsOrder && width == 2) {
    return FoldLevel<2>(op, src, from_source, groups, values);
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

template <typename Op>
HWY_INLINE void FoldAndStore(const Op& op, const std::byte* src, size_t width, size_t groups,
                             std::byte* results) {
  using T = typename Op::Element;
  HWY_ALIGN float values[(kChunkRepeats + 2) * kMaxLanes / 2];
  FoldInto(op, reinterpret_cast<const T*>(src), width, groups, values);
  for (size_t done = 0; done < groups; done += kLanes) {
    StoreFloats(op.Result(hn::Load(FloatTag(), values + done)), reinterpret_cast<T*>(results) + done);
  }
}

template <typename T>
void FoldGroupsOf(const Folding& folding, const std::byte* src, size_t width, size_t groups,
                  std::byte* results) {
  if (folding.reduction == Reduction::kSum)
    return FoldAndStore(Adder<T>{folding.saturates}, src, width, groups, results);
  const Ints flip = SplatInt(folding.reduction == Reduction::kMin ? INT32_MIN : 0);
  FoldAndStore(Chooser<T>{flip, folding.saturates}, src, width, groups, results);
}

// Short steps let the processor overlap the serial additions with the next step's trees.
template <typename T>
uint32_t AccumulateSumsOf(bool saturates, const T* src, size_t repeats, T start) {
  constexpr size_t kRepeatLanes = kRepeatBytes / sizeof(T);
  constexpr size_t kStep = 16;
  const Adder<T> add{saturates};
  HWY_ALIGN float sums[kStep * kRepeatLanes / 8];
  Floats total = Splat(start);
  for (size_t done = 0; done < repeats; done += kStep) {
    const size_t count = std::min(kStep, repeats - done);
    FoldInto(add, src + done * kRepeatLanes, kRepeatLanes, count, sums);
    for (size_t repeat = 0; repeat < count; ++repeat) total = add(total, Splat(sums[repeat]));
  }
  if constexpr (std::is_same_v<T, float>) return hn::GetLane(BitsOf(Canonical(total)));
  return hn::GetLane(Narrow<Half>(Canonical(total)));
}

// Read as integers, the extremes and any NaN are among the signed and unsigned maxima and the signed minimum.
// Fills one repeat with those candidates.
template <typename Signed>
void KeepCandidates(const std::byte* bytes, size_t repeats, std::byte* candidates) {
  const hn::ScalableTag<Signed> d;
  const hn::RebindToUnsigned<decltype(d)> du;
  constexpr size_t kStep = hn::MaxLanes(d);
  constexpr size_t kRepeatLanes = kRepeatBytes / sizeof(Signed);
  const auto* src = reinterpret_cast<const Signed*>(bytes);
  auto highest = hn::LoadU(d, src);
  auto lowest = highest;
  auto largest = hn::BitCast(du, highest);
  for (size_t lane = 0; lane < repeats * kRepeatLanes; lane += 4 * kStep) {
    const auto at = [&](size_t vector) { return hn::LoadU(d, src + lane + vector * kStep); };
    const auto v0 = at(0), v1 = at(1), v2 = at(2), v3 = at(3);
    highest = hn::Max(highest, hn::Max(hn::Max(v0, v1), hn::Max(v2, v3)));
    lowest = hn::Min(lowest, hn::Min(hn::Min(v0, v1), hn::Min(v2, v3)));
    largest = hn::Max(largest, hn::Max(hn::Max(hn::BitCast(du, v0), hn::BitCast(du, v1)),
                                       hn::Max(hn::BitCast(du, v2), hn::BitCast(du, v3))));
  }
  auto* out = reinterpret_cast<Signed*>(candidates);
  for (size_t lane = 0; lane < kRepeatLanes; lane += kStep) hn::Store(highest, d, out + lane);
  hn::Store(lowest, d, out);
  hn::Store(hn::BitCast(d, largest), d, out + kStep);
}

template <typename Signed>
uint32_t FindLaneOf(const Folding& folding, const std::byte* repeat, uint32_t bits) {
  const hn::ScalableTag<Signed> d;
  const auto magnitude = hn::Set(d, static_cast<Signed>(folding.sign_bit() - 1));
  const auto infinity = hn::Set(d, static_cast<Signed>(folding.infinity()));
  const auto wanted = hn::Set(d, static_cast<Signed>(bits));
  // A NaN in the repeat is its extreme, whatever its bits. There is no early exit to mispredict.
  auto first = magnitude;
  for (size_t lane = 0; lane < kRepeatBytes / sizeof(Signed); lane += hn::Lanes(d)) {
    const auto values = hn::LoadU(d, reinterpret_cast<const Signed*>(repeat) + lane);
    const auto hit = hn::Or(hn::Eq(values, wanted), hn::Gt(hn::And(values, magnitude), infinity));
    const auto lanes = hn::Add(hn::Iota(d, 0), hn::Set(d, static_cast<Signed>(lane)));
    first = hn::Min(first, hn::IfThenElse(hit, lanes, magnitude));
  }
  return hn::GetLane(hn::MinOfLanes(d, first));
}

template <typename Bits>
void PackRepeatsOf(std::byte* packed, const std::byte* src, const LaneMap& map, const LaneSet& active,
                   size_t repeats, Bits filler) {
  const hn::CappedTag<Bits, kBlockBytes / sizeof(Bits)> d;
  const auto fill = hn::Set(d, filler);
  const size_t stride = map.repeat_stride;
  for (uint32_t lane = 0; lane < kRepeatBytes / sizeof(Bits); lane += hn::Lanes(d)) {
    const uint64_t bits = active.Slice(lane, hn::Lanes(d));
    const auto keep = hn::LoadMaskBits(d, reinterpret_cast<const uint8_t*>(&bits));
    // A block with no active lane may lie outside memory.
    const std::byte* from = bits == 0 ? packed : src + map.Offset(0, lane);
    for (size_t repeat = 0; repeat < repeats; ++repeat, from += bits == 0 ? 0 : stride) {
      hn::Store(hn::IfThenElse(keep, hn::LoadU(d, reinterpret_cast<const Bits*>(from)), fill), d,
                reinterpret_cast<Bits*>(packed + repeat * kRepeatBytes) + lane);
    }
  }
}

}  // namespace

void PackRepeats(std::byte* packed, const std::byte* src, const LaneMap& map, const LaneSet& active,
                 uint32_t repeats, uint32_t filler) {
  if (map.bits == 16) return PackRepeatsOf<uint16_t>(packed, src, map, active, repeats, filler);
  PackRepeatsOf<uint32_t>(packed, src, map, active, repeats, filler);
}

void FoldGroups(const Folding& folding, const std::byte* src, uint32_t width, uint32_t groups,
                std::byte* results) {
  (folding.type == DataType::kHalf ? FoldGroupsOf<Half> : FoldGroupsOf<float>)(folding, src, width, groups,
                                                                               results);
}

uint32_t AccumulateSums(const Folding& folding, const std::byte* src, uint32_t repeats, uint32_t total) {
  if (folding.type == DataType::kHalf) {
    return AccumulateSumsOf(folding.saturates, reinterpret_cast<const Half*>(src), repeats,
                            Half::FromBits(total));
  }
  return AccumulateSumsOf(false, reinterpret_cast<const float*>(src), repeats, std::bit_cast<float>(total));
}

uint32_t FoldExtreme(const Folding& folding, const std::byte* src, uint32_t repeats) {
  HWY_ALIGN std::byte candidates[kRepeatBytes];
  if (repeats > 1) {
    (folding.type == DataType::kHalf ? KeepCandidates<int16_t> : KeepCandidates<int32_t>)(src, repeats,
                                                                                          candidates);
    src = candidates;
  }
  HWY_ALIGN std::byte results[kRepeatBytes];
  FoldGroups({folding.reduction, folding.type}, src, LanesPerRepeat(folding.type), 1, results);
  return LoadBits(results, folding.element_bytes());
}

uint32_t FindLane(const Folding& folding, const std::byte* repeat, uint32_t bits) {
  return (folding.type == DataType::kHalf ? FindLaneOf<int16_t> : FindLaneOf<int32_t>)(folding, repeat, bits);
}

}  // namespace toprope::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace toprope {

void simd::PackRepeats(std::byte* packed, const std::byte* src, const LaneMap& map, const LaneSet& active,
                       uint32_t repeats, uint32_t filler) {
  TOPROPE_DISPATCH(PackRepeats)(packed, src, map, active, repeats, filler);
}

void simd::FoldGroups(const Folding& folding, const std::byte* src, uint32_t width, uint32_t groups,
                      std::byte* results) {
  TOPROPE_DISPATCH(FoldGroups)(folding, src, width, groups, results);
}

uint32_t simd::AccumulateSums(const Folding& folding, const std::byte* src, uint32_t repeats,
                              uint32_t total) {
  return TOPROPE_DISPATCH(AccumulateSums)(folding, src, repeats, total);
}

uint32_t simd::FoldExtreme(const Folding& folding, const std::byte* src, uint32_t repeats) {
  return TOPROPE_DISPATCH(FoldExtreme)(folding, src, repeats);
}

uint32_t simd::FindLane(const Folding& folding, const std::byte* repeat, uint32_t bits) {
  return TOPROPE_DISPATCH(FindLane)(folding, repeat, bits);
}

void FoldRepeats(const Folding& folding, std::byte* dst, const std::byte* src, const LaneMap& map,
                 const Sweep& sweep) {
  ForEachChunk(folding, src, map, sweep, [&](const std::byte* chunk, uint64_t first, uint32_t repeats) {
    std::byte results[simd::kChunkRepeats * sizeof(float) + kRepeatBytes];
    simd::FoldGroups(folding, chunk, sweep.lanes, repeats, results);
    std::memcpy(dst + first * folding.element_bytes(), results, repeats * folding.element_bytes());
  });
}

}  // namespace toprope
#endif
