// The kernels of Cast.
#include "machine/simd/dispatch.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "machine/simd/conversion.cpp"
#include <hwy/foreach_target.h>

#include "machine/simd/rounding-inl.h"

HWY_BEFORE_NAMESPACE();
namespace toprope::simd::HWY_NAMESPACE {
namespace {

using enum Rounding;

using DoubleTag = hn::ScalableTag<double>;
using LongTag = hn::RebindToSigned<DoubleTag>;
constexpr size_t kDoubleLanes = hn::MaxLanes(DoubleTag());

// Between types of 8 to 32 bits, where a float holds the source exactly or the mode is kRint.
template <typename Dst, typename Src, Rounding kMode>
struct Convert : StepOf<kFloatLanes> {
  HWY_INLINE void operator()(const Work& work, size_t lane) const {
    if constexpr (std::is_same_v<Src, Dst>) {
      // The chip turns -0 into +0, as this sum does.
      Store<float>(Canonical(RoundToWhole<kMode>(hn::Add(Load<float>(work.src[0], lane), Splat(0.0F)))), work,
                   lane);
    } else if constexpr (kIsFloating<Src>) {
      const Floats value = Load<Src>(work.src[0], lane);
      // The other conversions make their own NaN, or none.
      constexpr bool kPassesNaN = std::is_same_v<Dst, float> || std::is_same_v<Dst, Half>;
      StoreConverted<Dst, kMode>(kPassesNaN ? Canonical(value) : value, work, lane);
    } else if constexpr (kIsFloating<Dst>) {
      StoreConverted<Dst, kMode>(hn::ConvertTo(FloatTag(), LoadInts<Src>(work.src[0], lane)), work, lane);
    } else {
      StoreInts<Dst>(LoadInts<Src>(work.src[0], lane), work, lane);
    }
  }
};

// Those that need 64-bit lanes.
template <typename Dst, typename Src, Rounding kMode>
struct ConvertWide : StepOf<kDoubleLanes> {
  // Keeps one sticky bit for what a double cannot hold, so that the later rounding is the only one.
  static HWY_INLINE hn::Vec<DoubleTag> ToDouble(hn::Vec<LongTag> value) {
    const auto low = hn::Set(LongTag(), 0x7FF);
    const auto sticky = hn::AndNot(low, hn::Or(value, hn::Add(hn::And(value, low), low)));
    const auto top = hn::ShiftRight<53>(
        hn::BitCast(hn::RebindToUnsigned<LongTag>(), hn::Xor(value, hn::BroadcastSignBit(value))));
    const auto fits = hn::Eq(hn::BitCast(LongTag(), top), hn::Zero(LongTag()));
    return hn::ConvertTo(DoubleTag(), hn::IfThenElse(fits, value, sticky));
  }

  static HWY_INLINE auto Of(hn::Vec<hn::Rebind<Src, DoubleTag>> value, bool wrap) {
    const hn::Rebind<Dst, DoubleTag> tag;
    if constexpr (std::is_same_v<Src, float>) {
      return WholeToInteger(hn::PromoteTo(DoubleTag(), RoundToWhole<kMode>(value)), wrap);
    } else if constexpr (std::is_same_v<Dst, int64_t>) {
      return hn::PromoteTo(tag, value);
    } else if constexpr (std::is_same_v<Dst, int32_t>) {
      const auto fitted = hn::BitCast(hn::RebindToUnsigned<LongTag>(), Fit<32, true>(value, wrap));
      return hn::BitCast(tag, hn::TruncateTo(hn::Rebind<uint32_t, LongTag>(), fitted));
    } else if constexpr (std::is_same_v<Src, int32_t>) {
      return hn::DemoteTo(tag, RoundSignificand<kMode, 29>(hn::PromoteTo(DoubleTag(), value)));
    } else {
      return hn::DemoteTo(tag, RoundSignificand<kMode, 29>(ToDouble(value)));
    }
  }

  HWY_INLINE void operator()(const Work& work, size_t lane) const {
    const auto value = hn::LoadU(hn::Rebind<Src, DoubleTag>(), At<Src>(work.src[0], lane));
    hn::StoreU(Of(value, work.overflow.wrap_casts), hn::Rebind<Dst, DoubleTag>(), At<Dst>(work.dst, lane));
  }
};

// Between half and int4b_t. A 32-bit lane holds a pair of halves, so no lane crosses to another.
template <typename Dst, Rounding kMode>
struct ConvertPairs : StepOf<2 * kFloatLanes> {
  static HWY_INLINE Ints ToNibble(Words half, bool wrap) {
    const Floats value = Widen<Half>(hn::DemoteTo(ShortTag(), hn::BitCast(IntTag(), half)));
    return hn::And(Fit<4, true>(WholeToInteger(RoundToWhole<kMode>(value), wrap), wrap), SplatInt(0xF));
  }
  static HWY_INLINE Ints FromTopNibble(Ints bits) {
    return hn::PromoteTo(IntTag(), Narrow<Half>(hn::ConvertTo(FloatTag(), hn::ShiftRight<28>(bits))));
  }

  HWY_INLINE void operator()(const Work& work, size_t lane) const {
    if constexpr (std::is_same_v<Dst, Half>) {
      const Ints pairs = LoadInts<uint8_t>(work.src[0], lane / 2);
      const Ints second = FromTopNibble(hn::ShiftLeft<24>(pairs));
      Store<int32_t>(hn::Or(FromTopNibble(hn::ShiftLeft<28>(pairs)), hn::ShiftLeft<16>(second)), work,
                     lane / 2);
    } else {
      const Words pairs = Load<uint32_t>(work.src[0], lane / 2);
      const Ints first = ToNibble(hn::And(pairs, hn::Set(WordTag(), 0xFFFF)), work.overflow.wrap_casts);
      const Ints second = ToNibble(hn::ShiftRight<16>(pairs), work.overflow.wrap_casts);
      StoreInts<uint8_t>(hn::Or(first, hn::ShiftLeft<4>(second)), work, lane / 2);
    }
  }
};

// int32_t to half, by the scale register.
struct ConvertScaled : StepOf<kFloatLanes> {
  HWY_INLINE explicit ConvertScaled(uint64_t bits) : scale(Broadcast<Half>(bits)) {}
  HWY_INLINE void operator()(const Work& work, size_t lane) const {
    Store<Half>(Canonical(hn::Mul(hn::ConvertTo(FloatTag(), Load<int32_t>(work.src[0], lane)), scale)), work,
                lane);
  }
  Floats scale;
};

template <typename Dst, typename Src, Rounding kMode>
constexpr Kernel CastKernel() {
  constexpr VectorOperation kOperation{VectorOp::kCast, TypeOf<Dst>(), TypeOf<Src>(), kMode};
  constexpr Rounding kUsed = kMode == kNone ? kRint : kMode;
  constexpr bool kFromInt32 = std::is_same_v<Src, int32_t>;
  if constexpr (std::is_same_v<Dst, Int4Pair> || std::is_same_v<Src, Int4Pair>) {
    return KernelOf<ConvertPairs<Dst, kUsed>>(kOperation);
  } else if constexpr (kFromInt32 && std::is_same_v<Dst, Half>) {
    return KernelOf<ConvertScaled>(kOperation);
  } else if constexpr (sizeof(Dst) == 8 || sizeof(Src) == 8 || (kFromInt32 && kUsed != kRint)) {
    return KernelOf<ConvertWide<Dst, Src, kUsed>>(kOperation);
  } else {
    return KernelOf<Convert<Dst, Src, kUsed>>(kOperation);
  }
}

template <typename Dst, typename Src>
constexpr auto Plain() {
  return std::array{CastKernel<Dst, Src, kNone>()};
}

template <typename Dst, typename Src, Rounding... kMore>
constexpr auto Rounded() {
  return std::array{CastKernel<Dst, Src, kRint>(),  CastKernel<Dst, Src, kFloor>(),
                    CastKernel<Dst, Src, kCeil>(),  CastKernel<Dst, Src, kRound>(),
                    CastKernel<Dst, Src, kTrunc>(), CastKernel<Dst, Src, kMore>()...};
}

// These are the pairs and modes of dav-2201.
constexpr std::array kKernels = Join(
    Plain<Half, Int4Pair>(), Plain<Half, int8_t>(), Plain<Half, uint8_t>(), Rounded<Half, int16_t, kNone>(),
    Plain<float, int16_t>(), Rounded<Int4Pair, Half, kNone>(), Rounded<int8_t, Half, kNone>(),
    Rounded<uint8_t, Half, kNone>(), Rounded<int16_t, Half>(), Rounded<int32_t, Half>(), Plain<float, Half>(),
    Rounded<int32_t, Bfloat16>(), Plain<float, Bfloat16>(), Plain<int16_t, int32_t>(),
    Rounded<Half, int32_t, kNone, kOdd>(), Rounded<float, int32_t, kNone>(), Plain<int64_t, int32_t>(),
    Rounded<int16_t, float>(), Rounded<Half, float, kNone, kOdd>(), Rounded<Bfloat16, float>(),
    Rounded<int32_t, float>(), Rounded<float, float>(), Rounded<int64_t, float>(), Plain<int32_t, int64_t>(),
    Rounded<float, int64_t>());

}  // namespace

constexpr std::span<const Kernel> kConversions = kKernels;

}  // namespace toprope::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
std::span<const toprope::simd::Kernel> toprope::simd::ConversionKernels(Target target) {
  return KernelsOn(target, TOPROPE_ON_EACH_TARGET(kConversions));
}
#endif
