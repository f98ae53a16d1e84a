// clang-format off
#include "machine/simd/dispatch.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "machine/reorder/lane_moves.cpp"
#include <hwy/foreach_target.h>
// clang-format on

#include <array>
#include <cstring>

#include "machine/reorder/element_bits.h"
#include "machine/reorder/lane_moves.h"
#include "machine/simd/floats-inl.h"

HWY_BEFORE_NAMESPACE();
namespace toprope::simd::HWY_NAMESPACE {
namespace {

template <typename T>
using BlockTag = hn::CappedTag<T, kBlockBytes / sizeof(T)>;

template <typename T>
HWY_INLINE T* As(std::byte* bytes) {
  return reinterpret_cast<T*>(bytes);
}
template <typename T>
HWY_INLINE const T* As(const std::byte* bytes) {
  return reinterpret_cast<const T*>(bytes);
}

HWY_INLINE void CopyBlock(std::byte* to, const std::byte* from) {
  const BlockTag<uint64_t> d;
  for (size_t lane = 0; lane < kBlockBytes / 8; lane += hn::Lanes(d)) {
    hn::StoreU(hn::LoadU(d, As<uint64_t>(from) + lane), d, As<uint64_t>(to) + lane);
  }
}

HWY_INLINE void BlendBlock(std::byte* to, const std::byte* from, uint32_t byte_mask) {
  const BlockTag<uint8_t> d;
  for (size_t byte = 0; byte < kBlockBytes; byte += hn::Lanes(d)) {
    const uint64_t bits = byte_mask >> byte;
    const auto take = hn::LoadMaskBits(d, reinterpret_cast<const uint8_t*>(&bits));
    uint8_t* out = As<uint8_t>(to) + byte;
    hn::StoreU(hn::IfThenElse(take, hn::LoadU(d, As<uint8_t>(from) + byte), hn::LoadU(d, out)), d, out);
  }
}

template <typename T>
void SpreadElementsOf(const BlockTarget dst, const T* src, size_t rows) {
  const BlockTag<T> d;
  for (size_t row = 0; row < rows; ++row) {
#pragma GCC unroll 8
    for (size_t block = 0; block < kRepeatBlocks; ++block) {
      const auto value = hn::Set(d, *src++);
      T* out = As<T>(dst.data + row * dst.row_stride + block * dst.block_stride);
      for (size_t lane = 0; lane < kBlockBytes / sizeof(T); lane += hn::Lanes(d))
        hn::StoreU(value, d, out + lane);
    }
  }
}

// For each byte of bits, the indexes of the kParts parts of each chosen lane. Highway's own Compress copies
// such a table to the stack on every call.
template <typename Index, size_t kParts>
constexpr auto kChosenIndexes = [] {
  std::array<std::array<Index, 8 * kParts>, 256> table{};
  for (size_t bits = 0; bits < table.size(); ++bits) {
    for (size_t part = 0, kept = 0; part < 8 * kParts; ++part) {
      if ((bits >> part / kParts & 1) != 0) table[bits][kept++] = part;
    }
  }
  return table;
}();

template <typename D>
HWY_INLINE hn::Vec<D> ChosenFirst([[maybe_unused]] D d, hn::Vec<D> values, [[maybe_unused]] uint32_t bits) {
#if HWY_TARGET == HWY_SCALAR
  return values;
#else
  if constexpr (sizeof(hn::TFromD<D>) == 2) {
    const hn::Repartition<uint8_t, D> bytes;
    return hn::BitCast(d, hn::TableLookupBytes(hn::BitCast(bytes, values),
                                               hn::LoadU(bytes, kChosenIndexes<uint8_t, 2>[bits].data())));
  } else {
    return hn::TableLookupLanes(values, hn::SetTableIndices(d, kChosenIndexes<int32_t, 1>[bits].data()));
  }
#endif
}

template <typename T>
void KeepLanesOf(T* dst, const LaneChoice choice, uint64_t kept) {
  const hn::CappedTag<T, 8> d;
  constexpr size_t kStep = hn::MaxLanes(d);
  constexpr size_t kBlockLanes = kBlockBytes / sizeof(T);
  const T* const end = dst + kept;
  for (size_t row = 0; row < choice.rows; ++row) {
    const std::byte* src = choice.src.data + row * choice.src.row_stride;
    const uint8_t* bits = choice.bits + row * choice.bits_row_stride;
    const auto keep = [&](size_t lane, size_t lanes) {
      const uint32_t chosen = *bits >> (kStep == 8 ? 0 : lane % 8) & ((1U << lanes) - 1);
      const auto values = ChosenFirst(d, hn::LoadU(d, As<T>(src) + lane % kBlockLanes), chosen);
      const size_t count = hwy::PopCount(chosen);
      if (HWY_LIKELY(dst + kStep <= end)) {
        hn::StoreU(values, d, dst);
      } else if (count != 0) {
        hn::BlendedStore(values, hn::FirstN(d, count), d, dst);
      }
      dst += count;
      if (kStep == 8 || (lane + kStep) % 8 == 0) bits += choice.bit_step;
      if (kStep == kBlockLanes || (lane + kStep) % kBlockLanes == 0) src += choice.src.block_stride;
    };
    const size_t whole = choice.row_lanes / kStep * kStep;
    for (size_t lane = 0; lane < whole; lane += kStep) keep(lane, kStep);
    if (whole != choice.row_lanes) keep(whole, choice.row_lanes - whole);
  }
}

template <typename T>
void KeepEveryNthOf(T* dst, const T* src, size_t period, size_t phase, size_t repeats) {
  const hn::ScalableTag<T> d;
  const auto pick = [&](auto low, auto high, bool odd) {
#if HWY_TARGET == HWY_SCALAR
    return odd ? high : low;
#else
    return odd ? hn::ConcatOdd(d, high, low) : hn::ConcatEven(d, high, low);
#endif
  };
  constexpr size_t kStep = hn::MaxLanes(d);
  for (const T* end = src + repeats * kRepeatBytes / sizeof(T); src < end;
       src += period * kStep, dst += kStep) {
    const auto pair = [&](size_t vector) {
      return pick(hn::LoadU(d, src + vector * kStep), hn::LoadU(d, src + (vector + 1) * kStep),
                  phase % 2 != 0);
    };
    hn::StoreU(period == 2 ? pair(0) : pick(pair(0), pair(2), phase >= 2), d, dst);
  }
}

}  // namespace

void MoveBlocks(const BlockTarget& target, const BlockSource& source, const RowShape& row_shape,
                uint32_t rows) {
  // Copies, which the stores cannot alias.
  const BlockTarget dst = target;
  const BlockSource src = source;
  const RowShape shape = row_shape;
  for (size_t row = 0; row < rows; ++row) {
    std::byte* to = dst.data + row * dst.row_stride;
    const std::byte* from = src.data + row * src.row_stride;
    for (size_t block = 0; block < shape.whole; ++block, to += dst.block_stride, from += src.block_stride)
      CopyBlock(to, from);
    for (size_t block = 0; block < shape.masked; ++block, to += dst.block_stride, from += src.block_stride) {
      if (shape.byte_masks[block] != 0) BlendBlock(to, from, shape.byte_masks[block]);
    }
  }
}

void SpreadElements(const BlockTarget& dst, const std::byte* src, uint32_t element, uint32_t rows) {
  element == 2 ? SpreadElementsOf(dst, As<uint16_t>(src), rows)
               : SpreadElementsOf(dst, As<uint32_t>(src), rows);
}

void FetchBlocks(const BlockTarget& target, const std::byte* memory, uint32_t base, const uint32_t* offsets,
                 uint32_t rows) {
  const BlockTarget dst = target;
  for (size_t row = 0; row < rows; ++row) {
#pragma GCC unroll 8
    for (size_t block = 0; block < kRepeatBlocks; ++block) {
      CopyBlock(dst.data + row * dst.row_stride + block * dst.block_stride, memory + (base + *offsets++));
    }
  }
}

void FetchElements(std::byte* dst, const std::byte* memory, uint32_t base, const uint32_t* offsets,
                   uint32_t element, size_t count) {
  const IntTag d;
  size_t done = 0;
  for (; done + kFloatLanes <= count; done += kFloatLanes) {
    const Words addresses = hn::Add(hn::LoadU(WordTag(), offsets + done), hn::Set(WordTag(), base));
    const Ints words = hn::GatherOffset(d, As<int32_t>(memory), hn::BitCast(d, addresses));
    if (element == 2) {
      hn::StoreU(hn::DemoteTo(ShortTag(), hn::And(words, SplatInt(0xFFFF))), ShortTag(),
                 As<uint16_t>(dst) + done);
    } else {
      hn::StoreU(words, d, As<int32_t>(dst) + done);
    }
  }
  for (; done < count; ++done)
    StoreBits(dst + done * element, LoadBits(memory + (base + offsets[done]), element), element);
}

void IncludeAddresses(AddressRange& range, uint32_t base, const uint32_t* offsets, size_t count) {
  const WordTag d;
  const auto include = [&](uint32_t least, uint32_t most, uint32_t bits) {
    range = {std::min(range.least, least), std::max(range.most, most), range.any_bits | bits};
  };
  size_t done = 0;
  if (count >= kFloatLanes) {
    Words least = hn::Set(d, UINT32_MAX), most = hn::Zero(d), any_bits = hn::Zero(d);
    for (; done + kFloatLanes <= count; done += kFloatLanes) {
      const Words addresses = hn::Add(hn::LoadU(d, offsets + done), hn::Set(d, base));
      least = hn::Min(least, addresses);
      most = hn::Max(most, addresses);
      any_bits = hn::Or(any_bits, addresses);
    }
    HWY_ALIGN uint32_t lanes[kFloatLanes];
    hn::Store(any_bits, d, lanes);
    uint32_t bits = 0;
    for (const uint32_t lane : lanes) bits |= lane;
    include(hn::GetLane(hn::MinOfLanes(d, least)), hn::GetLane(hn::MaxOfLanes(d, most)), bits);
  }
  for (; done < count; ++done) include(base + offsets[done], base + offsets[done], base + offsets[done]);
}

uint64_t CountBits(const uint8_t* bits, uint64_t count) {
  uint64_t set = 0;
  for (uint64_t done = 0; done < count; done += 64) {
    uint64_t word;
    std::memcpy(&word, bits + done / 8, sizeof(word));
    set += hwy::PopCount(word & LaneSet::Leading(count - done).low);
  }
  return set;
}

void KeepLanes(std::byte* dst, const LaneChoice& choice, uint64_t kept) {
  choice.element == 2 ? KeepLanesOf(As<uint16_t>(dst), choice, kept)
                      : KeepLanesOf(As<uint32_t>(dst), choice, kept);
}

void KeepEveryNth(std::byte* dst, const std::byte* src, uint32_t element, uint32_t period, uint32_t phase,
                  size_t repeats) {
  if (element == 2) return KeepEveryNthOf(As<uint16_t>(dst), As<uint16_t>(src), period, phase, repeats);
  KeepEveryNthOf(As<uint32_t>(dst), As<uint32_t>(src), period, phase, repeats);
}

void SumWeightedBlocks(std::byte* dst, const WeightedBlocks& blocks) {
  constexpr size_t kBlockLanes = kBlockBytes / sizeof(Half);
  const auto rounded = [saturates = blocks.saturates](Floats value) {
    return RoundedTo<Half>(saturates ? Saturated<Half>(value) : value);
  };
  HWY_ALIGN float sums[kMaxLanes];
  for (size_t term = 0; term < blocks.terms; ++term) {
    for (size_t block = 0; block < kRepeatBlocks; ++block) {
      const size_t index = term * kRepeatBlocks + block;
      const Floats weight = Widen<Half>(
          hn::Set(ShortTag(), As<uint16_t>(blocks.weights)[blocks.weight_per_block ? index : term]));
      const Half* values = As<Half>(blocks.memory + (blocks.base + blocks.offsets[index]));
      for (size_t lane = 0; lane < kBlockLanes; lane += kFloatLanes) {
        float* sum = sums + block * kBlockLanes + lane;
        const Floats product = rounded(hn::Mul(LoadFloats(values + lane), weight));
        hn::Store(term == 0 ? product : rounded(hn::Add(hn::Load(FloatTag(), sum), product)), FloatTag(),
                  sum);
      }
    }
  }
  for (size_t lane = 0; lane < kMaxLanes; lane += kFloatLanes)
    StoreFloats(Canonical(LoadFloats(sums + lane)), As<Half>(dst) + lane);
}

}  // namespace toprope::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace toprope::simd {

void MoveBlocks(const BlockTarget& dst, const BlockSource& src, const RowShape& shape, uint32_t rows) {
  TOPROPE_DISPATCH(MoveBlocks)(dst, src, shape, rows);
}
void SpreadElements(const BlockTarget& dst, const std::byte* src, uint32_t element, uint32_t rows) {
  TOPROPE_DISPATCH(SpreadElements)(dst, src, element, rows);
}
void FetchBlocks(const BlockTarget& dst, const std::byte* memory, uint32_t base, const uint32_t* offsets,
                 uint32_t rows) {
  TOPROPE_DISPATCH(FetchBlocks)(dst, memory, base, offsets, rows);
}
void FetchElements(std::byte* dst, const std::byte* memory, uint32_t base, const uint32_t* offsets,
                   uint32_t element, size_t count) {
  TOPROPE_DISPATCH(FetchElements)(dst, memory, base, offsets, element, count);
}
void IncludeAddresses(AddressRange& range, uint32_t base, const uint32_t* offsets, size_t count) {
  TOPROPE_DISPATCH(IncludeAddresses)(range, base, offsets, count);
}
uint64_t CountBits(const uint8_t* bits, uint64_t count) { return TOPROPE_DISPATCH(CountBits)(bits, count); }
void KeepLanes(std::byte* dst, const LaneChoice& choice, uint64_t kept) {
  TOPROPE_DISPATCH(KeepLanes)(dst, choice, kept);
}
void KeepEveryNth(std::byte* dst, const std::byte* src, uint32_t element, uint32_t period, uint32_t phase,
                  size_t repeats) {
  TOPROPE_DISPATCH(KeepEveryNth)(dst, src, element, period, phase, repeats);
}
void SumWeightedBlocks(std::byte* dst, const WeightedBlocks& blocks) {
  TOPROPE_DISPATCH(SumWeightedBlocks)(dst, blocks);
}

}  // namespace toprope::simd
#endif
