// clang-format off
#include "machine/simd/dispatch.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "machine/reduce/fold.cpp"
#include <hwy/foreach_target.h>
// clang-format on

#include <cstring>

#include "machine/reduce/fold.h"
#include "machine/reduce/tree-inl.h"

HWY_BEFORE_NAMESPACE();
namespace toprope::simd::HWY_NAMESPACE {
namespace {

template <typename T>
HWY_INLINE Chooser<T> ChooserFor(Reduction reduction, bool saturates) {
  const bool is_minimum = reduction == Reduction::kMin;
  return {is_minimum, saturates, SplatInt(is_minimum ? INT32_MIN : 0)};
}

template <typename Op>
HWY_INLINE void FoldAndStore(const Op& op, const std::byte* src, size_t width, size_t groups, float* values,
                             std::byte* results) {
  using T = typename Op::Element;
  FoldInto(op, reinterpret_cast<const T*>(src), width, groups, values);
  for (size_t done = 0; done < groups; done += kFloatLanes) {
    StoreFloats(op.Result(hn::Load(FloatTag(), values + done)), reinterpret_cast<T*>(results) + done);
  }
}

template <typename T>
void FoldGroupsOf(const Folding& folding, const std::byte* src, size_t width, size_t groups,
                  std::byte* results) {
  HWY_ALIGN float values[(kChunkRepeats + 2) * kMaxLanes / 2];
  if (folding.reduction == Reduction::kSum)
    return FoldAndStore(Adder<T>{folding.saturates}, src, width, groups, values, results);
  FoldAndStore(ChooserFor<T>(folding.reduction, folding.saturates), src, width, groups, values, results);
}

template <typename T>
uint32_t FoldRepeatExtremesOf(Reduction reduction, const std::byte* src, size_t repeats, std::byte* results) {
  const IntTag d;
  HWY_ALIGN float keys[(kChunkRepeats + 8) * kFloatLanes];
  FoldAndStore(ChooserFor<T>(reduction, false), src, kRepeatBytes / sizeof(T), repeats, keys, results);
  if (repeats == 1) return 0;
  // Every NaN ranks alike, and the lanes past the last repeat lose.
  const auto rank = [&](size_t first) {
    const Ints key =
        hn::Min(BitsOf(hn::Load(FloatTag(), keys + first)), SplatInt(Chooser<T>::kInfinityKey + 1));
    return hn::IfThenElse(hn::FirstN(d, repeats - first), key, SplatInt(INT32_MIN));
  };
  Ints best = rank(0);
  for (size_t first = kFloatLanes; first < repeats; first += kFloatLanes) best = hn::Max(best, rank(first));
  best = hn::MaxOfLanes(d, best);
  for (size_t first = 0;; first += kFloatLanes) {
    if (const intptr_t lane = hn::FindFirstTrue(d, hn::Eq(rank(first), best)); lane >= 0) return first + lane;
  }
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

// Fills one repeat with values that have the same extremes as all of `repeats`.
template <typename Signed>
void KeepCandidates(const std::byte* bytes, size_t repeats, std::byte* candidates) {
  using D = hn::ScalableTag<Signed>;
  const D d;
  constexpr size_t kStep = hn::MaxLanes(d);
  constexpr size_t kRepeatLanes = kRepeatBytes / sizeof(Signed);
  const auto* src = reinterpret_cast<const Signed*>(bytes);
  auto all = Candidates<D>::Of(hn::LoadU(d, src));
  for (size_t lane = 0; lane < repeats * kRepeatLanes; lane += 4 * kStep) {
    all = all.With(
        Candidates<D>::OfFour([&](size_t vector) { return hn::LoadU(d, src + lane + vector * kStep); }));
  }
  auto* out = reinterpret_cast<Signed*>(candidates);
  for (size_t lane = 0; lane < kRepeatLanes; lane += kStep) hn::Store(all.highest, d, out + lane);
  hn::Store(all.lowest, d, out);
  hn::Store(hn::BitCast(d, all.largest), d, out + kStep);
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

uint32_t FoldRepeatExtremes(const Folding& folding, const std::byte* src, uint32_t repeats,
                            std::byte* results) {
  return (folding.type == DataType::kHalf
              ? FoldRepeatExtremesOf<Half>
              : FoldRepeatExtremesOf<float>)(folding.reduction, src, repeats, results);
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
  FoldRepeatExtremes(folding, src, 1, results);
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

uint32_t simd::FoldRepeatExtremes(const Folding& folding, const std::byte* src, uint32_t repeats,
                                  std::byte* results) {
  return TOPROPE_DISPATCH(FoldRepeatExtremes)(folding, src, repeats, results);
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
