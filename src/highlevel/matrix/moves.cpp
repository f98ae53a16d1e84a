#include "highlevel/matrix/moves.h"

#include <bit>
#include <cstring>

#include "machine/simd/dispatch.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "highlevel/matrix/moves.cpp"
#include <hwy/foreach_target.h>

#include "machine/simd/floats-inl.h"

HWY_BEFORE_NAMESPACE();
namespace toprope::matrix::HWY_NAMESPACE {

using namespace simd::HWY_NAMESPACE;

template <typename T>
using BlockTag = hn::CappedTag<T, kBlockBytes / sizeof(T)>;

template <typename To, typename From>
HWY_INLINE void Convert(To* dst, const From* src, size_t count) {
  size_t index = 0;
#pragma GCC unroll 2
  for (; index + kFloatLanes <= count; index += kFloatLanes)
    StoreFloats(LoadFloats(src + index), dst + index);
  for (; index < count; ++index) dst[index] = src[index];
}
void WidenHalves(float* dst, const Half* src, size_t count) { Convert(dst, src, count); }
void NarrowToHalves(Half* dst, const float* src, size_t count) { Convert(dst, src, count); }

template <typename T>
void FillRowsOf(T* dst, size_t width, size_t rows, const T* values) {
  const BlockTag<T> d;
  constexpr size_t kLanes = hn::MaxLanes(BlockTag<T>());
  const T* const end = dst + rows * width;
  for (size_t row = 0; row < rows; ++row, dst += width) {
    const auto value = hn::Set(d, values[row]);
    if (width >= kLanes) {
      for (size_t index = 0; index + kLanes < width; index += kLanes) hn::StoreU(value, d, dst + index);
      hn::StoreU(value, d, dst + width - kLanes);
    } else if (dst + kLanes <= end) {
      // What spills into the next rows is overwritten in their turn.
      hn::StoreU(value, d, dst);
    } else {
      for (size_t index = 0; index < width; ++index) dst[index] = hn::GetLane(value);
    }
  }
}

// Calls visit with a value of the unsigned type of that size.
template <typename Visit>
HWY_INLINE void WithUnsigned(uint32_t bytes, const Visit& visit) {
  bytes == 4 ? visit(uint32_t{4}) : bytes == 2 ? visit(uint16_t{2}) : visit(uint8_t{1});
}

void FillRows(void* dst, size_t row_bytes, size_t rows, const void* values, uint32_t element_bytes) {
  WithUnsigned(element_bytes, [&]<typename T>(T) HWY_ATTR {
    FillRowsOf(static_cast<T*>(dst), row_bytes / sizeof(T), rows, static_cast<const T*>(values));
  });
}

template <typename T>
void Extend(T* values, T step, size_t distance, size_t count) {
  const BlockTag<T> d;
  for (size_t index = distance; index < count; index += hn::Lanes(d)) {
    hn::StoreU(hn::Add(hn::LoadU(d, values + index - distance), hn::Set(d, step)), d, values + index);
  }
}

void ExtendProgression(void* values, DataType type, uint32_t step, size_t distance, size_t count) {
  if (type == DataType::kFloat)
    return Extend(static_cast<float*>(values), std::bit_cast<float>(step), distance, count);
  if (type == DataType::kInt32) return Extend(static_cast<uint32_t*>(values), step, distance, count);
  if (type == DataType::kInt16)
    return Extend<uint16_t>(static_cast<uint16_t*>(values), step, distance, count);
  auto* halves = static_cast<Half*>(values);
  const Floats increment = Splat(Half::FromBits(step));
  for (size_t index = distance; index < count; index += kFloatLanes)
    StoreFloats(hn::Add(LoadFloats(halves + index - distance), increment), halves + index);
}

// Which of the elements at `mask` are 0, as a mask for the lanes of `d`.
template <typename Tag, typename M>
HWY_INLINE hn::Mask<Tag> ClearLanes(Tag d, const M* mask) {
  const hn::Rebind<M, Tag> dm;
  const auto elements = hn::LoadU(dm, mask);
  if constexpr (sizeof(M) == sizeof(hn::TFromD<Tag>)) {
    return hn::Eq(elements, hn::Zero(d));
  } else if constexpr (sizeof(M) < sizeof(hn::TFromD<Tag>)) {
    return hn::Eq(hn::PromoteTo(d, elements), hn::Zero(d));
  } else {
    // Narrowing a signed value saturates, so it stays non-zero.
    const auto narrow =
        hn::DemoteTo(hn::RebindToSigned<Tag>(), hn::BitCast(hn::RebindToSigned<decltype(dm)>(), elements));
    return hn::Eq(hn::BitCast(d, narrow), hn::Zero(d));
  }
}

template <typename T, typename M, bool kScalarIfClear>
void Choose(T* dst, const T* src, T scalar, const M* mask, MaskedRows shape) {
  const hn::CappedTag<T, HWY_MIN(kBlockBytes, 4 * kFloatLanes) / HWY_MAX(sizeof(T), sizeof(M))> d;
  const auto constant = hn::Set(d, scalar);
  for (size_t row = 0; row < shape.rows;
       ++row, dst += shape.columns, src += shape.columns, mask += shape.mask_width) {
    for (size_t index = 0; index < shape.columns; index += hn::Lanes(d)) {
      const auto value = hn::LoadU(d, src + index);
      hn::StoreU(hn::IfThenElse(ClearLanes(d, mask + index), kScalarIfClear ? constant : value,
                                kScalarIfClear ? value : constant),
                 d, dst + index);
    }
  }
}

void ChooseElements(void* dst, const void* src, uint32_t element_bytes, uint32_t scalar, bool scalar_if_clear,
                    const void* mask, uint32_t mask_bytes, MaskedRows shape) {
  WithUnsigned(mask_bytes, [&]<typename M>(M) {
    const auto run = [&]<typename T>(T constant) {
      const auto choose = scalar_if_clear ? Choose<T, M, true> : Choose<T, M, false>;
      choose(static_cast<T*>(dst), static_cast<const T*>(src), constant, static_cast<const M*>(mask), shape);
    };
    element_bytes == 4 ? run(scalar) : run(static_cast<uint16_t>(scalar));
  });
}

template <bool kBits>
void KeepScaledBy(float* dst, const float* src, float factor, const uint8_t* mask, MaskedRows shape) {
  const BlockTag<float> d;
  const BlockTag<uint32_t> du;
  constexpr size_t kLanes = hn::MaxLanes(BlockTag<float>());
  static constexpr uint32_t kLaneBits[] = {1, 2, 4, 8, 16, 32, 64, 128};
  const auto lane_bits = hn::LoadU(du, kLaneBits);
  for (size_t row = 0; row < shape.rows;
       ++row, dst += shape.columns, src += shape.columns, mask += shape.mask_width) {
    size_t index = 0;
    for (; index + kLanes <= shape.columns; index += kLanes) {
      const auto clear =
          kBits ? hn::Eq(hn::And(hn::Set(du, mask[index / 8] >> index % 8), lane_bits), hn::Zero(du))
                : ClearLanes(du, mask + index);
      hn::StoreU(hn::IfThenZeroElse(hn::RebindMask(d, clear),
                                    hn::Mul(hn::LoadU(d, src + index), hn::Set(d, factor))),
                 d, dst + index);
    }
    for (; index < shape.columns; ++index)
      dst[index] = (kBits ? mask[index / 8] >> index % 8 & 1 : mask[index]) != 0 ? src[index] * factor : 0;
  }
}

void KeepScaled(float* dst, const float* src, float factor, const uint8_t* mask, bool bits,
                MaskedRows shape) {
  (bits ? KeepScaledBy<true> : KeepScaledBy<false>)(dst, src, factor, mask, shape);
}

}  // namespace toprope::matrix::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace toprope::matrix {

void WidenHalves(float* dst, const Half* src, size_t count) {
  TOPROPE_DISPATCH(WidenHalves)(dst, src, count);
}
void NarrowToHalves(Half* dst, const float* src, size_t count) {
  TOPROPE_DISPATCH(NarrowToHalves)(dst, src, count);
}
void FillRows(void* dst, size_t row_bytes, size_t rows, const void* values, uint32_t element_bytes) {
  TOPROPE_DISPATCH(FillRows)(dst, row_bytes, rows, values, element_bytes);
}
void ExtendProgression(void* values, DataType type, uint32_t step, size_t distance, size_t count) {
  TOPROPE_DISPATCH(ExtendProgression)(values, type, step, distance, count);
}
void ChooseElements(void* dst, const void* src, uint32_t element_bytes, uint32_t scalar, bool scalar_if_clear,
                    const void* mask, uint32_t mask_bytes, MaskedRows shape) {
  TOPROPE_DISPATCH(ChooseElements)(dst, src, element_bytes, scalar, scalar_if_clear, mask, mask_bytes, shape);
}
void KeepScaled(float* dst, const float* src, float factor, const uint8_t* mask, bool bits,
                MaskedRows shape) {
  TOPROPE_DISPATCH(KeepScaled)(dst, src, factor, mask, bits, shape);
}

}  // namespace toprope::matrix
#endif
