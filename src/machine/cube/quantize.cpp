#include "machine/cube/quantize.h"

#include "machine/simd/dispatch.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "machine/cube/quantize.cpp"
#include <hwy/foreach_target.h>

#include <bit>

#include "machine/simd/floats-inl.h"

HWY_BEFORE_NAMESPACE();
namespace toprope::simd::HWY_NAMESPACE {
namespace {

using cube::kFractalRows;
using cube::StripConversion;

HWY_INLINE Floats Clamp(Floats value, Floats least, Floats most) {
  return hn::Min(hn::Max(value, least), most);
}

// The fields of the quantisation words, one lane a column.
struct Scales {
  explicit Scales(const uint64_t* words) {
    for (size_t column = 0; column < kFractalRows; ++column) {
      const uint64_t word = words[column];
      const bool shifts = (word >> 36 & 1) != 0;
      const bool is_signed = (word >> 46 & 1) != 0;
      factor[column] = std::bit_cast<float>(static_cast<uint32_t>(word) & 0xFFFFE000);
      shift[column] = shifts ? static_cast<int32_t>(word >> 32 & 0xF) + 1 : 0;
      limit[column] = shifts ? 32768 : INFINITY;
      offset[column] = static_cast<float>(static_cast<int64_t>(word << 18) >> 55);
      least[column] = is_signed ? -128 : 0;
    }
  }

  float factor[kFractalRows];
  int32_t shift[kFractalRows];
  float limit[kFractalRows];
  float offset[kFractalRows];
  float least[kFractalRows];
};

// Calls convert(bits, column, row's address) for each vector of the strip.
template <typename Convert>
HWY_INLINE void ForEachVector(const StripConversion& strip, Convert convert) {
  for (size_t row = 0; row < strip.rows; ++row) {
    for (size_t column = 0; column < kFractalRows; column += kFloatLanes) {
      Ints bits =
          hn::LoadU(IntTag(), reinterpret_cast<const int32_t*>(strip.src) + row * kFractalRows + column);
      if (strip.src_type == DataType::kFloat) bits = BitsOf(Canonical(FromBits(bits)));
      // As integers, the bits of negative floats are negative too.
      convert(strip.relu ? hn::Max(bits, hn::Zero(IntTag())) : bits, column,
              strip.dst + row * strip.dst_stride);
    }
  }
}

template <typename T>
HWY_INLINE void StoreRounded(Floats value, bool saturates, std::byte* row, size_t column) {
  StoreFloats(saturates ? Saturated<T>(value) : value, reinterpret_cast<T*>(row) + column);
}

void Quantize(const StripConversion& strip) {
  const Scales scales(strip.scales);
  ForEachVector(strip, [&](Ints bits, size_t column, std::byte* row) HWY_ATTR {
    const auto field = [&](const float* values) HWY_ATTR { return LoadFloats(values + column); };
    Floats value = FromBits(bits);
    if (strip.src_type == DataType::kInt32) {
      value = hn::ConvertTo(FloatTag(), bits >> hn::LoadU(IntTag(), scales.shift + column));
      value = Clamp(value, hn::Neg(field(scales.limit)), hn::Sub(field(scales.limit), Splat(1)));
    }
    value = hn::Mul(value, field(scales.factor));
    // The reference gives this path no infinities.
    if (strip.dst_type == DataType::kHalf) return StoreRounded<Half>(value, true, row, column);
    value = hn::Round(Clamp(hn::IfThenZeroElse(hn::IsNaN(value), value), Splat(-256), Splat(255)));
    value = Clamp(hn::Add(value, field(scales.offset)), field(scales.least),
                  hn::Add(field(scales.least), Splat(255)));
    const hn::Rebind<uint8_t, IntTag> bytes;
    hn::StoreU(hn::DemoteTo(bytes, hn::And(hn::ConvertTo(IntTag(), value), SplatInt(0xFF))), bytes,
               reinterpret_cast<uint8_t*>(row) + column);
  });
}

}  // namespace

void ConvertStrip(const StripConversion& strip) {
  if (strip.scales != nullptr) return Quantize(strip);
  ForEachVector(strip, [&](Ints bits, size_t column, std::byte* row) HWY_ATTR {
    if (strip.dst_type == DataType::kHalf)
      return StoreRounded<Half>(FromBits(bits), strip.saturates, row, column);
    if (strip.dst_type == DataType::kBfloat16)
      return StoreRounded<Bfloat16>(FromBits(bits), strip.saturates, row, column);
    hn::StoreU(bits, IntTag(), reinterpret_cast<int32_t*>(row) + column);
  });
}

}  // namespace toprope::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace toprope::simd {

auto* CurrentStripConverter() { return &TOPROPE_DISPATCH(ConvertStrip); }

}  // namespace toprope::simd

void toprope::cube::ConvertStrip(const StripConversion& strip) { simd::CurrentStripConverter()(strip); }
#endif
