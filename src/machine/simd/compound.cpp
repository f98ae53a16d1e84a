// Kernels that chain operations. As on the chip, each link rounds its result.
#include "machine/simd/dispatch.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "machine/simd/compound.cpp"
#include <hwy/foreach_target.h>

#include "machine/simd/operators-inl.h"
#include "machine/simd/rounding-inl.h"

HWY_BEFORE_NAMESPACE();
namespace toprope::simd::HWY_NAMESPACE {
namespace {

using enum VectorOp;

template <typename Operator>
struct Rectified {
  template <typename T, typename V>
  static HWY_INLINE V Of(V a, V b, const Overflow& overflow) {
    return Rectifier::Of<T>(Operator::template Of<T>(a, b, overflow));
  }
};

template <VectorOp kOp, typename Dst, typename Src>
struct MultiplyAdd : StepOf<kFloatLanes> {
  HWY_INLINE explicit MultiplyAdd(uint64_t bits) : scalar(Broadcast<Src>(bits)) {}
  HWY_INLINE void operator()(const Work& work, size_t lane) const {
    constexpr bool kAddsToDst = kOp == kAxpy || kOp == kMulAddDst;
    const Floats second = kOp == kAxpy ? scalar : Load<Src>(work.src[1], lane);
    const Floats old = Load<Dst>(work.src[2], lane);
    const Floats product = hn::Mul(Load<Src>(work.src[0], lane), kAddsToDst ? second : old);
    const Floats sum =
        hn::Add(RoundedTo<Dst>(WithOverflow<Dst>(product, work.overflow)), kAddsToDst ? old : second);
    Store<Dst>(kOp == kMulAddRelu ? Rectifier::Of<Dst>(sum) : Canonical(sum), work, lane);
  }
  Floats scalar;
};

template <VectorOp kOp, typename Dst, typename Src = Dst>
constexpr auto MultiplyAdds() {
  return std::array{KernelOf<MultiplyAdd<kOp, Dst, Src>>({kOp, TypeOf<Dst>(), TypeOf<Src>()})};
}

// Integer sources are widened first, so that their sum saturates rather than wraps.
template <typename Operator, typename Dst, typename Src>
struct ThenCast : StepOf<kFloatLanes> {
  HWY_INLINE void operator()(const Work& work, size_t lane) const {
    if constexpr (kIsFloating<Src>) {
      const Floats result =
          Operator::template Of<Src>(Load<Src>(work.src[0], lane), Load<Src>(work.src[1], lane), {});
      // NaN gives 0 even in half.
      StoreConverted<Dst>(
          kIsFloating<Dst> ? hn::IfThenZeroElse(hn::IsNaN(result), result) : RoundedTo<Src>(result), work,
          lane);
    } else {
      StoreInts<Dst>(Operator::template Of<int32_t>(LoadInts<Src>(work.src[0], lane),
                                                    LoadInts<Src>(work.src[1], lane), {}),
                     work, lane);
    }
  }
};

template <typename Operator, typename Dst, typename Src>
constexpr auto Cast(VectorOp op) {
  return std::array{KernelOf<ThenCast<Operator, Dst, Src>>({op, TypeOf<Dst>(), TypeOf<Src>()})};
}

template <typename Operator>
constexpr auto RectifiedCasts(VectorOp op) {
  return Join(Cast<Rectified<Operator>, int8_t, Half>(op), Cast<Rectified<Operator>, int8_t, int16_t>(op),
              Cast<Rectified<Operator>, Half, float>(op));
}

struct AddScaleRectify : StepOf<kFloatLanes> {
  HWY_INLINE explicit AddScaleRectify(uint64_t bits) : scale(Broadcast<Half>(bits)) {}
  HWY_INLINE void operator()(const Work& work, size_t lane) const {
    const Ints sum =
        Sum::Of<int32_t>(Load<int32_t>(work.src[0], lane), Load<int32_t>(work.src[1], lane), work.overflow);
    Store<Half>(Rectifier::Of<Half>(hn::Mul(hn::ConvertTo(FloatTag(), sum), scale)), work, lane);
  }
  Floats scale;
};

struct Requantize : StepOf<kFloatLanes> {
  HWY_INLINE explicit Requantize(uint64_t address)
      : table(reinterpret_cast<const Dequantization*>(address)) {}
  HWY_INLINE void operator()(const Work& work, size_t lane) const {
    const size_t entry = lane % Dequantization::kEntries;
    const Floats value = Fma(hn::ConvertTo(FloatTag(), LoadInts<int16_t>(work.src[0], lane)),
                             LoadFloats(table->scale + entry), LoadFloats(table->offset + entry));
    const Floats fitted =
        hn::Min(hn::Max(hn::IfThenZeroElse(hn::IsNaN(value), value), LoadFloats(table->least + entry)),
                LoadFloats(table->most + entry));
    const hn::Rebind<uint8_t, IntTag> bytes;
    // The sum rounds, and leaves the integer in its low bits.
    const Ints low_byte = hn::And(BitsOf(hn::Add(fitted, Splat(0x1.8p23F))), SplatInt(0xFF));
    hn::StoreU(hn::DemoteTo(bytes, low_byte), bytes, At<uint8_t>(work.dst, lane));
  }
  const Dequantization* table;
};

constexpr std::array kKernels = Join(
    Maps<Rectified<Sum>, Second::kTensor, int16_t, Half, float>(kAddRelu),
    Maps<Rectified<Difference>, Second::kTensor, int16_t, Half, float>(kSubRelu), MultiplyAdds<kAxpy, Half>(),
    MultiplyAdds<kAxpy, float>(), MultiplyAdds<kAxpy, float, Half>(), MultiplyAdds<kMulAddDst, Half>(),
    MultiplyAdds<kMulAddDst, float>(), MultiplyAdds<kMulAddDst, float, Half>(),
    MultiplyAdds<kFusedMulAdd, Half>(), MultiplyAdds<kFusedMulAdd, float>(),
    MultiplyAdds<kMulAddRelu, Half>(), MultiplyAdds<kMulAddRelu, float>(),
    Cast<Product, int8_t, Half>(kMulCast), Cast<Product, uint8_t, Half>(kMulCast),
    RectifiedCasts<Sum>(kAddReluCast), RectifiedCasts<Difference>(kSubReluCast),
    std::array{KernelOf<AddScaleRectify>({kAddDeqRelu, DataType::kHalf, DataType::kInt32}),
               KernelOf<Requantize>({kDequantize, DataType::kInt8, DataType::kInt16}),
               KernelOf<Requantize>({kDequantize, DataType::kUint8, DataType::kInt16})});

}  // namespace

constexpr std::span<const Kernel> kCompounds = kKernels;

}  // namespace toprope::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
std::span<const toprope::simd::Kernel> toprope::simd::CompoundKernels(Target target) {
  return KernelsOn(target, TOPROPE_ON_EACH_TARGET(kCompounds));
}
#endif
