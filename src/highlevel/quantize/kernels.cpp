#include "highlevel/quantize/kernels.h"

#include <vector>

#include "machine/simd/dispatch.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "highlevel/quantize/kernels.cpp"
#include <hwy/foreach_target.h>

#include "highlevel/common/generate-inl.h"

HWY_BEFORE_NAMESPACE();
namespace toprope::simd::HWY_NAMESPACE {
namespace {

using ByteTag = hn::Rebind<int8_t, FloatTag>;

template <typename T>
HWY_INLINE Floats At(const Coefficients& coefficients, size_t column) {
  if (coefficients.values == nullptr) return Splat(coefficients.value);
  if constexpr (std::is_same_v<T, uint64_t>) {
#if HWY_TARGET == HWY_SCALAR
    return FloatsAt<float>(coefficients.values, 2 * column);
#else
    return hn::ConcatEven(FloatTag(), FloatsAt<float>(coefficients.values, 2 * column + kFloatLanes),
                          FloatsAt<float>(coefficients.values, 2 * column));
#endif
  } else {
    return FloatsAt<T>(coefficients.values, column);
  }
}

// To the nearest int8_t, with ties to even. NaN gives 0.
HWY_INLINE void StoreBytes(Floats value, std::byte* at) {
  const Floats shifter = Splat(0x1.8p23F);
  const Floats held = hn::IfThenZeroElse(hn::IsNaN(value), hn::Min(hn::Max(value, Splat(-128)), Splat(127)));
  const Ints whole = hn::Sub(BitsOf(hn::Add(held, shifter)), BitsOf(shifter));
  hn::StoreU(hn::DemoteTo(ByteTag(), whole), ByteTag(), reinterpret_cast<int8_t*>(at));
}

template <typename T>
HWY_FLATTEN void Quant(QuantJob job) {
  const auto as_half = [](Floats value)
                           HWY_ATTR { return std::is_same_v<T, Half> ? value : RoundedTo<Half>(value); };
  const float scale_value = Half(job.scale.value);
  const float offset_value = Half(job.offset.value);
  for (size_t row = 0; row < job.rows; ++row) {
    const size_t start = row * job.columns;
    const auto make = [&](size_t i) HWY_ATTR {
      const Floats scale =
          job.scale.values != nullptr ? as_half(FloatsAt<T>(job.scale.values, i)) : Splat(scale_value);
      const Floats offset =
          job.offset.values != nullptr ? as_half(FloatsAt<T>(job.offset.values, i)) : Splat(offset_value);
      const Floats scaled = RoundedTo<Half>(hn::Mul(as_half(FloatsAt<T>(job.src, start + i)), scale));
      return RoundedTo<Half>(hn::Add(scaled, offset));
    };
    Generate(job.dst + start, job.columns, 1, make,
             [](Floats value, std::byte* at) HWY_ATTR { StoreBytes(value, at); });
  }
}

template <typename T, typename Scale>
HWY_FLATTEN void Dequant(const QuantJob job, uint64_t dst_stride, uint64_t src_stride) {
  for (size_t row = 0; row < job.rows; ++row) {
    const auto* src = reinterpret_cast<const int32_t*>(job.src + row * src_stride);
    GenerateFloats<T, kShortTurn>(job.dst + row * dst_stride, job.columns, [&](size_t i) HWY_ATTR {
      return Canonical(
          hn::Mul(hn::ConvertTo(FloatTag(), hn::LoadU(IntTag(), src + i)), At<Scale>(job.scale, i)));
    });
  }
}

// The low half of each byte comes first.
const std::byte* UnpackInt4(const std::byte* packed, size_t bytes) {
  using PairTag = hn::ScalableTag<uint16_t>;
  constexpr size_t kLanes = hn::MaxLanes(PairTag());
  thread_local std::vector<uint16_t> unpacked;
  if (unpacked.size() < bytes + HWY_MAX_BYTES) unpacked.resize(bytes + HWY_MAX_BYTES);
  uint16_t* const pairs = unpacked.data();
  for (size_t i = 0; i < bytes; i += kLanes) {
    const auto wide = hn::PromoteTo(
        PairTag(), hn::LoadU(hn::Rebind<uint8_t, PairTag>(), reinterpret_cast<const uint8_t*>(packed) + i));
    const auto pair = hn::And(hn::Or(wide, hn::ShiftLeft<4>(wide)), hn::Set(PairTag(), 0x0F0F));
    // The product copies each sign bit into the four bits above it.
    const auto signs = hn::Mul(hn::And(pair, hn::Set(PairTag(), 0x0808)), hn::Set(PairTag(), 0x1E));
    hn::StoreU(hn::Or(pair, signs), PairTag(), pairs + i);
  }
  return reinterpret_cast<const std::byte*>(pairs);
}

// Half is computed in half, and bfloat16 in float.
template <typename T>
HWY_FLATTEN void AntiQuant(const QuantJob job, uint32_t group, bool transposed) {
  using Sum = std::conditional_t<std::is_same_v<T, Half>, Half, float>;
  const size_t length = transposed ? group : job.columns;
  const size_t runs = size_t{job.rows} * job.columns / length;
  for (size_t run = 0; run < runs; ++run) {
    const auto of_run = [&](const Coefficients& all) -> Coefficients {
      if (all.values == nullptr) return all;
      if (transposed) return {nullptr, reinterpret_cast<const T*>(all.values)[run]};
      return {all.values + run / group * length * sizeof(T)};
    };
    const Coefficients scale = of_run(job.scale);
    const Coefficients offset = of_run(job.offset);
    const auto* src = reinterpret_cast<const int8_t*>(job.src) + run * length;
    GenerateFloats<T>(job.dst + run * length * sizeof(T), length, [&](size_t i) HWY_ATTR {
      const Floats value = hn::ConvertTo(FloatTag(), hn::PromoteTo(IntTag(), hn::LoadU(ByteTag(), src + i)));
      return Canonical(hn::Mul(RoundedTo<Sum>(hn::Add(value, At<T>(offset, i))), At<T>(scale, i)));
    });
  }
}

}  // namespace

void ComputeQuant(const QuantJob& job, DataType type) {
  type == DataType::kHalf ? Quant<Half>(job) : Quant<float>(job);
}

void ComputeDequant(const QuantJob& job, DataType dst_type, DataType scale_type, uint64_t dst_stride,
                    uint64_t src_stride) {
  const bool scale_is_float = scale_type == DataType::kFloat;
  auto dequant = Dequant<Half, uint64_t>;
  if (dst_type == DataType::kFloat)
    dequant = scale_is_float ? Dequant<float, float> : Dequant<float, Bfloat16>;
  if (dst_type == DataType::kBfloat16)
    dequant = scale_is_float ? Dequant<Bfloat16, float> : Dequant<Bfloat16, Bfloat16>;
  dequant(job, dst_stride, src_stride);
}

void ComputeAntiQuant(const QuantJob& given, DataType dst_type, DataType src_type, uint32_t group,
                      bool transposed) {
  QuantJob job = given;
  if (src_type == DataType::kInt4) job.src = UnpackInt4(job.src, size_t{job.rows} * job.columns / 2);
  dst_type == DataType::kHalf ? AntiQuant<Half>(job, group, transposed)
                              : AntiQuant<Bfloat16>(job, group, transposed);
}

}  // namespace toprope::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace toprope::simd {

void ComputeQuant(const QuantJob& job, DataType type) { TOPROPE_DISPATCH(ComputeQuant)(job, type); }

void ComputeDequant(const QuantJob& job, DataType dst_type, DataType scale_type, uint64_t dst_stride,
                    uint64_t src_stride) {
  TOPROPE_DISPATCH(ComputeDequant)(job, dst_type, scale_type, dst_stride, src_stride);
}

void ComputeAntiQuant(const QuantJob& job, DataType dst_type, DataType src_type, uint32_t group,
                      bool transposed) {
  TOPROPE_DISPATCH(ComputeAntiQuant)(job, dst_type, src_type, group, transposed);
}

}  // namespace toprope::simd
#endif
