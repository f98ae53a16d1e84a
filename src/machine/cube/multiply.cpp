// Both operands are first widened to 32-bit words, each a float or a pair of 16-bit integers, so that one
// register-blocked loop serves every type.
#include "machine/cube/multiply.h"

#include "machine/simd/dispatch.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "machine/cube/multiply.cpp"
#include <hwy/foreach_target.h>

#include <cfloat>
#include <cstring>

#include "machine/cube/cube_core.h"
#include "machine/cube/transpose-inl.h"

HWY_BEFORE_NAMESPACE();
namespace toprope::simd::HWY_NAMESPACE {
namespace {

using cube::kFractalBytes;
using cube::kFractalRows;
using cube::Multiplication;
using cube::Precision;

constexpr size_t kStripVectors = kFractalRows / kFloatLanes;
constexpr size_t kMaxRowWords = 32;

// HF32 keeps 11 fraction bits.
Floats ToHf32(Floats value, Precision precision) {
  constexpr int kDropped = 12;
  const Ints bits = BitsOf(value);
  const Ints tie = precision == Precision::kHf32TiesToEven
                       ? hn::And(hn::ShiftRight<kDropped>(bits), SplatInt(1))
                       : SplatInt(0);
  const Ints rounded =
      hn::And(hn::Add(hn::Add(bits, tie), SplatInt((1 << (kDropped - 1)) - 1)), SplatInt(-(1 << kDropped)));
  return hn::IfThenElse(hn::IsNaN(value), value, FromBits(rounded));
}

// Each widens a whole fractal into 16 rows of kWords words, one for each Packed.
template <typename T>
struct FloatWidener {
  using Packed = hwy::UnsignedFromSize<sizeof(T)>;
  static constexpr size_t kWords = kBlockBytes / sizeof(T);
  static constexpr size_t kElementsPerWord = 1;
  static HWY_INLINE void Widen(const std::byte* fractal, uint32_t* words, Precision precision) {
    for (size_t index = 0; index < kFractalRows * kWords; index += kFloatLanes) {
      Floats value = LoadFloats(reinterpret_cast<const T*>(fractal) + index);
      if (std::is_same_v<T, float> && precision != Precision::kFull) value = ToHf32(value, precision);
      hn::Store(value, FloatTag(), reinterpret_cast<float*>(words) + index);
    }
  }
};

template <int kBits>
struct IntegerWidener {
  using Packed = std::conditional_t<kBits == 8, uint16_t, uint8_t>;
  static constexpr size_t kWords = kBlockBytes * 8 / kBits / 2;
  static constexpr size_t kElementsPerWord = 2;
  static HWY_INLINE void Widen(const std::byte* fractal, uint32_t* words, Precision) {
    for (size_t index = 0; index < kFractalRows * kWords; index += kFloatLanes) {
      const Ints pair = hn::PromoteTo(IntTag(), hn::LoadU(hn::Rebind<Packed, IntTag>(),
                                                          reinterpret_cast<const Packed*>(fractal) + index));
      const Ints low = hn::And(hn::ShiftRight<32 - kBits>(hn::ShiftLeft<32 - kBits>(pair)), SplatInt(0xFFFF));
      const Ints high = hn::ShiftLeft<16>(hn::ShiftRight<32 - kBits>(hn::ShiftLeft<32 - 2 * kBits>(pair)));
      hn::Store(hn::Or(low, high), IntTag(), reinterpret_cast<int32_t*>(words) + index);
    }
  }
};

HWY_INLINE Floats MultiplyAdd(Floats a, Floats b, Floats sum) { return Fma(a, b, sum); }

HWY_INLINE Ints MultiplyAdd(Ints a, Ints b, Ints sum) {
#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3
  const hn::Repartition<int16_t, IntTag> halves;
  Ints unused = hn::Zero(IntTag());
  return hn::ReorderWidenMulAccumulate(IntTag(), hn::BitCast(halves, a), hn::BitCast(halves, b), sum, unused);
#else
  const auto low = [](Ints pair) HWY_ATTR { return hn::ShiftRight<16>(hn::ShiftLeft<16>(pair)); };
  return hn::Add(sum,
                 hn::Add(hn::Mul(low(a), low(b)), hn::Mul(hn::ShiftRight<16>(a), hn::ShiftRight<16>(b))));
#endif
}

HWY_INLINE Ints SaturatingAdd(Ints a, Ints b) {
  const Ints sum = hn::Add(a, b);
  const auto overflowed = hn::Lt(hn::AndNot(hn::Xor(a, b), hn::Xor(a, sum)), hn::Zero(IntTag()));
  return hn::IfThenElse(overflowed, hn::Xor(hn::ShiftRight<31>(a), SplatInt(INT32_MAX)), sum);
}

// One strip of the product, some rows at a time.
template <typename T>
struct Strip {
  // As many rows as keep the sums in registers. Integers need some for their products too.
  static constexpr size_t kTileRows = kStripVectors == 1                             ? 8
                                      : kStripVectors == 2 && !std::is_integral_v<T> ? 6
                                                                                     : 4;

  T* c;
  const T* a;
  const T* b;
  const T* start;       // What the sums start from.
  size_t start_stride;  // 0 when every row starts alike.
  size_t a_stride;
  size_t words;

  template <size_t kRows>
  HWY_INLINE void Sum(size_t row) const {
    const hn::ScalableTag<T> tag;
    const auto start_of = [&](size_t line, size_t part) HWY_ATTR {
      return hn::LoadU(tag, start + (row + line) * start_stride + part * kFloatLanes);
    };
    hn::Vec<decltype(tag)> sums[kRows][kStripVectors];
#pragma GCC unroll 16
    for (size_t index = 0; index < kRows * kStripVectors; ++index) {
      const size_t line = index / kStripVectors, part = index % kStripVectors;
      sums[line][part] = std::is_integral_v<T> ? hn::Zero(tag) : start_of(line, part);
    }
    const T* left = a + row * a_stride;
#pragma GCC unroll 2
    for (size_t word = 0; word < words; ++word) {
#pragma GCC unroll 16
      for (size_t index = 0; index < kRows * kStripVectors; ++index) {
        const size_t line = index / kStripVectors, part = index % kStripVectors;
        sums[line][part] =
            MultiplyAdd(hn::Set(tag, left[line * a_stride + word]),
                        hn::Load(tag, b + word * kFractalRows + part * kFloatLanes), sums[line][part]);
      }
    }
#pragma GCC unroll 16
    for (size_t index = 0; index < kRows * kStripVectors; ++index) {
      const size_t line = index / kStripVectors, part = index % kStripVectors;
      if constexpr (std::is_integral_v<T>)
        sums[line][part] = SaturatingAdd(sums[line][part], start_of(line, part));
      hn::StoreU(sums[line][part], tag, c + (row + line) * kFractalRows + part * kFloatLanes);
    }
  }

  HWY_NOINLINE void SumAll(size_t rows) const {
    if (rows == 1) return Sum<1>(0);
    size_t row = 0;
    // Tiles of 6 are followed by tiles of 4, of which at most two are needed to come out even.
    const size_t tail = kTileRows == 6 ? rows % 3 * 4 : 0;
    for (; row < rows - tail; row += kTileRows) Sum<kTileRows>(row);
    for (; row < rows; row += 4) Sum<4>(row);
  }
};

template <typename T, typename Widener>
void MultiplyAs(const Multiplication& product) {
  constexpr size_t kWords = Widener::kWords;
  constexpr size_t kRowBytes = kWords * sizeof(uint32_t);
  const size_t words = (product.k + Widener::kElementsPerWord - 1) / Widener::kElementsPerWord;
  const size_t fractals = (words + kWords - 1) / kWords;
  // The odd cache line keeps the rows of a tile in different sets of the host's cache.
  const size_t a_stride = fractals * kWords + kFractalRows;
  auto* const a = reinterpret_cast<uint32_t*>(
      cube::Scratch(0, (product.rows * a_stride + kFractalRows * kWords) * sizeof(uint32_t)));
  auto* const b =
      reinterpret_cast<uint32_t*>(cube::Scratch(1, fractals * kWords * kFractalRows * sizeof(uint32_t)));
  HWY_ALIGN uint32_t widened[kFractalRows * kMaxRowWords];

  for (size_t fractal = 0; product.rows == 1 && fractal * kFractalRows < fractals; ++fractal) {
    Widener::Widen(product.a + fractal * kFractalBytes, a + fractal * kFractalRows * kWords,
                   product.precision);
  }
  for (size_t row = 0; row + kFractalRows <= product.rows; row += kFractalRows) {
    for (size_t fractal = 0; fractal < fractals; ++fractal) {
      Widener::Widen(product.a + (row / kFractalRows * product.a_fractals + fractal) * kFractalBytes, widened,
                     product.precision);
      for (size_t line = 0; line < kFractalRows; ++line)
        std::memcpy(a + (row + line) * a_stride + fractal * kWords, widened + line * kWords, kRowBytes);
    }
  }
  if (product.k % Widener::kElementsPerWord != 0) {
    for (size_t row = 0; row < product.rows; ++row) a[row * a_stride + words - 1] &= 0xFFFF;
  }

  static constexpr T kZeros[kFractalRows] = {};
  const size_t strip_elements = std::max(product.rows, kFractalRows) * kFractalRows;
  for (size_t strip = 0; strip < product.strips; ++strip) {
    for (size_t fractal = 0; fractal < fractals; ++fractal) {
      // Transposing costs less before the elements grow.
      using Packed = typename Widener::Packed;
      auto* const turned = reinterpret_cast<std::byte*>(widened);
      TransposeSquares<Packed>(
          turned, product.b + (fractal * product.strips + strip) * kFractalBytes,
          {kFractalRows, kWords, sizeof(Packed) * 8, kBlockBytes, kFractalRows * sizeof(Packed)});
      Widener::Widen(turned, b + fractal * kWords * kFractalRows, product.precision);
    }
    T* const c = reinterpret_cast<T*>(product.c) + strip * strip_elements;
    const T* const start = product.accumulates ? c
                           : product.bias != nullptr
                               ? reinterpret_cast<const T*>(product.bias) + strip * kFractalRows
                               : kZeros;
    Strip<T>{c,     reinterpret_cast<const T*>(a),          reinterpret_cast<const T*>(b),
             start, product.accumulates ? kFractalRows : 0, a_stride,
             words}
        .SumAll(product.rows);
  }
}

}  // namespace

void Multiply(const Multiplication& product) {
  switch (product.type) {
    case DataType::kInt4: return MultiplyAs<int32_t, IntegerWidener<4>>(product);
    case DataType::kInt8: return MultiplyAs<int32_t, IntegerWidener<8>>(product);
    case DataType::kHalf: MultiplyAs<float, FloatWidener<Half>>(product); break;
    case DataType::kBfloat16: MultiplyAs<float, FloatWidener<Bfloat16>>(product); break;
    default: MultiplyAs<float, FloatWidener<float>>(product);
  }
  if (!product.saturates) return;
  auto* const c = reinterpret_cast<float*>(product.c);
  for (size_t index = 0; index < std::max(product.rows, kFractalRows) * kFractalRows * product.strips;
       index += kFloatLanes) {
    const Floats value = LoadFloats(c + index);
    StoreFloats(
        hn::IfThenZeroElse(hn::IsNaN(value), hn::Min(hn::Max(value, Splat(-FLT_MAX)), Splat(FLT_MAX))),
        c + index);
  }
}

}  // namespace toprope::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace toprope::simd {

auto* CurrentMultiplier() { return &TOPROPE_DISPATCH(Multiply); }

}  // namespace toprope::simd

void toprope::cube::Multiply(const Multiplication& product) { simd::CurrentMultiplier()(product); }
#endif
