#include "math/native.h"

#include <hwy/highway.h>

#include <algorithm>
#include <cmath>
#include <map>

HWY_BEFORE_NAMESPACE();
namespace toprope::bench {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using FloatTag = hn::ScalableTag<float>;
using HalfTag = hn::Rebind<hwy::float16_t, FloatTag>;
using Floats = hn::Vec<FloatTag>;
constexpr size_t kLanes = hn::MaxLanes(FloatTag());

Floats LoadHalves(const void* halves, size_t i) {
  return hn::PromoteTo(FloatTag(), hn::LoadU(HalfTag(), static_cast<const hwy::float16_t*>(halves) + i));
}
void StoreHalves(Floats values, void* halves, size_t i) {
  hn::StoreU(hn::DemoteTo(HalfTag(), values), HalfTag(), static_cast<hwy::float16_t*>(halves) + i);
}
Floats AsHalf(Floats values) { return hn::PromoteTo(FloatTag(), hn::DemoteTo(HalfTag(), values)); }

template <typename T, typename Function>
void Each(void* z, const void* x, const void* y, size_t count, Function function) {
  T* __restrict out = static_cast<T*>(z);
  for (size_t i = 0; i < count; ++i)
    out[i] = function(static_cast<const T*>(x)[i], static_cast<const T*>(y)[i], out[i]);
}
#define TOPROPE_EACH(T, ...)                                                                              \
  [](void* out, const void* a, const void* b, size_t count) {                                             \
    Each<T>(out, a, b, count, []([[maybe_unused]] T x, [[maybe_unused]] T y, [[maybe_unused]] T z) -> T { \
      return __VA_ARGS__;                                                                                 \
    });                                                                                                   \
  }
#define TOPROPE_FLOATS(...) TOPROPE_EACH(float, __VA_ARGS__)

float Swish(float x, float beta) { return x / (1 + std::exp(-beta * x)); }
float Gelu(float x) { return x / (1 + std::exp(-1.5957691F * (x + 0.044715F * x * x * x))); }
float FasterGeluV2(float x) {
  const float distance = std::fmin(std::abs(0.7071F * x), 1.769F) - 1.769F;
  return x * (std::copysign(0.5F - 0.1444F * distance * distance, x) + 0.5F);
}

// libmvec has neither. These serve positive inputs alone, and lose accuracy near the zeros.
inline float Lgamma(float x) {
  const float y = x + 4, r = 1 / y;
  return (y - 0.5F) * std::log(y) - y + 0.9189385F + r * (1.0F / 12 - r * r / 360) -
         std::log(x * (x + 1) * (x + 2) * (x + 3));
}
inline float Digamma(float x) {
  const float y = x + 4, r = 1 / y;
  return std::log(y) - r * (0.5F + r * (1.0F / 12 - r * r * (1.0F / 120 - r * r / 252))) - 1 / x -
         1 / (x + 1) - 1 / (x + 2) - 1 / (x + 3);
}

inline float TaylorExp(float x) {
  const float whole = std::floor(x);
  float sum = 1;
#pragma GCC unroll 10
  for (int term = 10; term > 0; --term) sum = 1 + sum * (x - whole) / static_cast<float>(term);
  return std::exp(whole) * sum;
}

// By squaring, a bit of the exponents at a time.
void IntegerPower(void* z, const void* x, const void* y, size_t count) {
  for (size_t start = 0; start < count; start += kColumns) {
    const uint32_t* exponents = static_cast<const uint32_t*>(y) + start;
    auto* __restrict powers = static_cast<uint32_t*>(z) + start;
    uint32_t factors[kColumns];
    uint32_t bits = 0;
    for (size_t i = 0; i < kColumns; ++i) {
      factors[i] = static_cast<const uint32_t*>(x)[start + i];
      powers[i] = 1;
      bits |= exponents[i];
    }
    for (uint32_t bit = 1; bits != 0; bit <<= 1, bits >>= 1) {
      for (size_t i = 0; i < kColumns; ++i) {
        powers[i] *= (exponents[i] & bit) != 0 ? factors[i] : 1;
        factors[i] *= factors[i];
      }
    }
  }
}

void SumAlongRows(void* z, const void* x, const void* /*y*/, size_t count) {
  for (size_t start = 0; start < count; start += kColumns) {
    float sum = 0;
    for (size_t i = start; i < start + kColumns; ++i)
      static_cast<float*>(z)[i] = sum += static_cast<const float*>(x)[i];
  }
}

void SumDownColumns(void* z, const void* x, const void* /*y*/, size_t count) {
  auto* __restrict sums = static_cast<float*>(z);
  std::copy_n(static_cast<const float*>(x), kColumns, sums);
  for (size_t i = kColumns; i < count; ++i) sums[i] = sums[i - kColumns] + static_cast<const float*>(x)[i];
}

void Quant(void* z, const void* x, const void* /*y*/, size_t count) {
  const hn::Rebind<int8_t, FloatTag> bytes;
  for (size_t i = 0; i < count; i += kLanes) {
    const Floats value =
        AsHalf(hn::Add(AsHalf(hn::Mul(LoadHalves(x, i), hn::Set(FloatTag(), 3))), hn::Set(FloatTag(), 1)));
    hn::StoreU(hn::DemoteTo(bytes, hn::NearestInt(value)), bytes, static_cast<int8_t*>(z) + i);
  }
}

template <size_t kUsed>
void Dequant(void* z, const void* x, const void* y, size_t count) {
  auto* __restrict out = static_cast<float*>(z);
  for (size_t start = 0; start < count; start += kColumns) {
    for (size_t i = 0; i < kUsed; ++i)
      out[start + i] =
          static_cast<float>(static_cast<const int32_t*>(x)[start + i]) * static_cast<const float*>(y)[i];
  }
}

void AntiQuant(void* z, const void* x, const void* y, size_t count) {
  for (size_t start = 0; start < count; start += kColumns) {
    for (size_t i = 0; i < kColumns; i += kLanes) {
      const auto bytes = hn::LoadU(hn::Rebind<int8_t, FloatTag>(), static_cast<const int8_t*>(x) + start + i);
      const Floats value = hn::ConvertTo(FloatTag(), hn::PromoteTo(hn::RebindToSigned<FloatTag>(), bytes));
      StoreHalves(hn::Mul(AsHalf(hn::Add(value, LoadHalves(y, i))), LoadHalves(y, kColumns + i)), z,
                  start + i);
    }
  }
}

}  // namespace

NativeLoop FindNativeLoop(std::string_view name) {
  static const std::map<std::string_view, NativeLoop> kLoops = {
      {"Acos", TOPROPE_FLOATS(std::acos(x))},
      {"Acosh", TOPROPE_FLOATS(std::acosh(x))},
      {"Asin", TOPROPE_FLOATS(std::asin(x))},
      {"Asinh", TOPROPE_FLOATS(std::asinh(x))},
      {"Atan", TOPROPE_FLOATS(std::atan(x))},
      {"Atanh", TOPROPE_FLOATS(std::atanh(x))},
      {"Ceil", TOPROPE_FLOATS(std::ceil(x))},
      {"Cos", TOPROPE_FLOATS(std::cos(x))},
      {"Cosh", TOPROPE_FLOATS(std::cosh(x))},
      {"Erf", TOPROPE_FLOATS(std::erf(x))},
      {"Erfc", TOPROPE_FLOATS(std::erfc(x))},
      {"Floor", TOPROPE_FLOATS(std::floor(x))},
      {"Log", TOPROPE_FLOATS(std::log(x))},
      {"Log10", TOPROPE_FLOATS(std::log10(x))},
      {"Log2", TOPROPE_FLOATS(std::log2(x))},
      {"Sin", TOPROPE_FLOATS(std::sin(x))},
      {"Sinh", TOPROPE_FLOATS(std::sinh(x))},
      {"Tan", TOPROPE_FLOATS(std::tan(x))},
      {"Tanh", TOPROPE_FLOATS(std::tanh(x))},
      {"Trunc", TOPROPE_FLOATS(std::trunc(x))},
      {"Round", TOPROPE_FLOATS(std::nearbyint(x))},
      {"Frac", TOPROPE_FLOATS(x - std::trunc(x))},
      {"Sign", TOPROPE_FLOATS(x == 0 ? 0 : std::copysign(1.0F, x))},
      {"ClampMax", TOPROPE_FLOATS(std::fmin(x, 0.5F))},
      {"ClampMin", TOPROPE_FLOATS(std::fmax(x, 0.5F))},
      {"Axpy", TOPROPE_FLOATS(z + 3 * x)},
      {"Fmod", TOPROPE_FLOATS(x - std::trunc(x / y) * y)},
      {"Power", TOPROPE_FLOATS(std::pow(x, y))},
      {"Exp", TOPROPE_FLOATS(TaylorExp(x))},
      {"Lgamma", TOPROPE_FLOATS(Lgamma(x))},
      {"Digamma", TOPROPE_FLOATS(Digamma(x))},
      {"Sigmoid", TOPROPE_FLOATS(1 / (1 + std::exp(-x)))},
      {"Silu", TOPROPE_FLOATS(Swish(x, 1))},
      {"Swish", TOPROPE_FLOATS(Swish(x, 3))},
      {"Gelu", TOPROPE_FLOATS(Gelu(x))},
      {"FasterGelu", TOPROPE_FLOATS(Swish(x, 1.702F))},
      {"FasterGeluV2", TOPROPE_FLOATS(FasterGeluV2(x))},
      {"GeGLU", TOPROPE_FLOATS(x * Gelu(y))},
      {"SwiGLU", TOPROPE_FLOATS(x * Swish(y, 3))},
      {"ReGlu", TOPROPE_FLOATS(x * std::fmax(y, 0.0F))},
      {"Xor", TOPROPE_EACH(int16_t, x ^ y)},
      {"IntegerPower", IntegerPower},
      {"CumSumAlongRows", SumAlongRows},
      {"CumSumDownColumns", SumDownColumns},
      {"AscendQuant", Quant},
      {"AscendDequant", Dequant<kColumns>},
      {"AscendDequantStrided", Dequant<kColumns / 2>},
      {"AscendAntiQuant", AntiQuant},
  };
  return kLoops.at(name);
}

void RunOnHalves(NativeLoop loop, void* z, const void* x, const void* y, size_t count) {
  constexpr size_t kPiece = 512;
  alignas(64) float first[kPiece], second[kPiece], result[kPiece];
  for (size_t start = 0; start < count; start += kPiece) {
    const size_t length = std::min(kPiece, count - start);
    for (size_t i = 0; i < length; i += kLanes) hn::Store(LoadHalves(x, start + i), FloatTag(), first + i);
    for (size_t i = 0; y != nullptr && i < length; i += kLanes)
      hn::Store(LoadHalves(y, start + i), FloatTag(), second + i);
    loop(result, first, second, length);
    for (size_t i = 0; i < length; i += kLanes) StoreHalves(hn::Load(FloatTag(), result + i), z, start + i);
  }
}

}  // namespace toprope::bench
HWY_AFTER_NAMESPACE();
