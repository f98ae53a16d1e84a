#include "highlevel/math/kernels.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

#include "machine/simd/dispatch.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "highlevel/math/kernels.cpp"
#include <hwy/foreach_target.h>

#include "highlevel/common/generate-inl.h"
#include "highlevel/math/activation-inl.h"
#include "highlevel/math/special-inl.h"

HWY_BEFORE_NAMESPACE();
namespace toprope::simd::HWY_NAMESPACE {
namespace {

// A format that is float or half, and is told apart as the loop runs. Beside a long computation the test is
// free, and it halves the code.
struct FloatOrHalf {};

template <typename T>
HWY_INLINE Floats Read(const std::byte* elements, size_t index, bool is_half) {
  if constexpr (std::is_same_v<T, FloatOrHalf>) {
    return is_half ? FloatsAt<Half>(elements, index) : FloatsAt<float>(elements, index);
  } else {
    return FloatsAt<T>(elements, index);
  }
}

float ScalarOf(const MathOptions& options) {
  if (options.type == DataType::kHalf) return Half::FromBits(options.scalar);
  return std::bit_cast<float>(static_cast<uint32_t>(options.scalar));
}

// Fills the destination with function(first), or function(first, second). A missing source is the scalar.
template <typename T, size_t kVectors = 1, typename Function>
HWY_NOINLINE HWY_FLATTEN void Map(const LaneJob& given, const Function function) {
  const LaneJob job = given;  // Stores could change the original, for all that the compiler knows.
  const bool is_half = job.options.type == DataType::kHalf;
  const float scalar = ScalarOf(job.options);
  const auto make = [&](size_t i) HWY_ATTR {
    if constexpr (std::is_invocable_v<Function, Floats>) {
      return Canonical(function(Read<T>(job.first, i, is_half)));
    } else if constexpr (std::is_same_v<T, FloatOrHalf>) {
      return Canonical(function(job.first != nullptr ? Read<T>(job.first, i, is_half) : Splat(scalar),
                                job.second != nullptr ? Read<T>(job.second, i, is_half) : Splat(scalar)));
    } else {
      return Canonical(function(FloatsAt<T>(job.first, i), FloatsAt<T>(job.second, i)));
    }
  };
  if constexpr (std::is_same_v<T, FloatOrHalf>) {
    Generate(job.dst, job.count, is_half ? sizeof(Half) : sizeof(float), make,
             [&](Floats value, std::byte* at) HWY_ATTR {
               if (is_half) return StoreFloats(value, reinterpret_cast<Half*>(at));
               StoreFloats(value, reinterpret_cast<float*>(at));
             });
  } else {
    GenerateFloats<T, kVectors>(job.dst, job.count, make);
  }
}

template <typename Function>
void MapLong(const LaneJob& job, const Function& function) {
  Map<FloatOrHalf>(job, function);
}
template <typename Function>
void MapShort(const LaneJob& job, const Function& function) {
  job.options.type == DataType::kHalf ? Map<Half, kShortTurn>(job, function)
                                      : Map<float, kShortTurn>(job, function);
}

#define TOPROPE_OF_X(...) [=](Floats x) HWY_ATTR { return __VA_ARGS__; }
#define TOPROPE_OF_XY(...) [=](Floats x, Floats y) HWY_ATTR { return __VA_ARGS__; }

// Rounding every step to half is slow, and half has few values: long runs look their results up.
template <typename Function>
void MapByTable(const LaneJob& job, const Function& function) {
  constexpr uint32_t kValues = 1 << 16;
  if (job.count < 512) return Map<Half>(job, function);
  static const std::array<uint16_t, kValues>& results = [&]() -> auto& {
    static std::array<uint16_t, kValues> table;
    std::iota(table.begin(), table.end(), 0);
    auto* const bytes = reinterpret_cast<std::byte*>(table.data());
    Map<Half>({bytes, bytes, nullptr, kValues, job.options}, function);
    return table;
  }
  ();
  const uint16_t* const table = results.data();
  const auto* const src = reinterpret_cast<const uint16_t*>(job.first);
  auto* const dst = reinterpret_cast<uint16_t*>(job.dst);
  const size_t count = job.count;
#pragma GCC unroll 4
  for (size_t i = 0; i < count; ++i) dst[i] = table[src[i]];
}

// An activation without parameters whose steps have the type of its tensors, unless it is widened.
#define TOPROPE_MAP_STEPS(call)                                \
  job.options.type == DataType::kHalf && !job.options.widened  \
      ? MapByTable(job, TOPROPE_OF_X(Activations<Half>::call)) \
      : MapLong(job, TOPROPE_OF_X(Activations<float>::call))

// e^floor(x) times the Taylor polynomial of the rest.
void TaylorExp(const LaneJob& job) {
  constexpr int kUsefulTerms = 12;  // Later ones are below a float's last place.
  const int terms = std::min<int>(job.options.taylor_terms, kUsefulTerms);
  std::array<float, kUsefulTerms + 1> coefficients{1};
  for (int i = 1; i <= terms; ++i) coefficients[i] = coefficients[i - 1] / static_cast<float>(i);
  MapLong(job, [=](Floats x) HWY_ATTR {
    const Floats whole = RoundDown(x);
    const Floats rest = hn::IfThenElseZero(hn::Gt(x, whole), hn::Sub(x, whole));
    Floats sum = Splat(coefficients[terms]);
    for (int i = terms - 1; i >= 0; --i) sum = Fma(sum, rest, Splat(coefficients[i]));
    return hn::Mul(Exp(whole), sum);
  });
}

template <typename T, typename Source>
HWY_FLATTEN void Axpy(const LaneJob job) {
  const float factor = ScalarOf(job.options);
  GenerateFloats<T, kShortTurn>(job.dst, job.count, [&](size_t i) HWY_ATTR {
    return Canonical(hn::Add(FloatsAt<T>(job.dst, i), Times(FloatsAt<Source>(job.first, i), factor)));
  });
}

// The counterpart of Map for integers.
template <typename T, typename Function>
HWY_FLATTEN void MapIntegers(const LaneJob job, const Function& function) {
  using Tag = hn::ScalableTag<T>;
  const auto read = [&](const std::byte* elements, size_t i) HWY_ATTR {
    if (elements == nullptr) return hn::Set(Tag(), static_cast<T>(job.options.scalar));
    return hn::LoadU(Tag(), reinterpret_cast<const T*>(elements) + i);
  };
  Generate<kShortTurn, hn::MaxLanes(Tag())>(
      job.dst, job.count, sizeof(T),
      [&](size_t i) HWY_ATTR { return function(read(job.first, i), read(job.second, i)); },
      [](hn::Vec<Tag> value, std::byte* at) HWY_ATTR { hn::StoreU(value, Tag(), reinterpret_cast<T*>(at)); });
}

}  // namespace

void ComputeLanes(MathFunction function, const LaneJob& job) {
  const DataType type = job.options.type;
  const float scalar = ScalarOf(job.options);
  using enum MathFunction;
  switch (function) {
    case kCeil: return MapShort(job, TOPROPE_OF_X(RoundUp(x)));
    case kFloor: return MapShort(job, TOPROPE_OF_X(RoundDown(x)));
    case kRound: return MapShort(job, TOPROPE_OF_X(RoundToEven(x)));
    case kTrunc: return MapShort(job, TOPROPE_OF_X(RoundToZero(x)));
    case kFrac: return MapShort(job, TOPROPE_OF_X(hn::Sub(x, RoundToZero(x))));
    case kSign: return MapShort(job, TOPROPE_OF_X(Sign(x)));
    case kClampMax: return MapShort(job, TOPROPE_OF_X(AtMost(x, Splat(scalar))));
    case kClampMin: return MapShort(job, TOPROPE_OF_X(AtLeast(x, Splat(scalar))));
    case kFmod: return MapShort(job, TOPROPE_OF_XY(Fmod(x, y)));
    case kAxpy:
      if (type == DataType::kFloat) return Axpy<float, float>(job);
      return job.options.widened ? Axpy<float, Half>(job) : Axpy<Half, Half>(job);
    case kXor: return MapIntegers<uint16_t>(job, [](auto a, auto b) HWY_ATTR { return hn::Xor(a, b); });

    case kExp: return job.options.taylor_terms == 0 ? MapLong(job, TOPROPE_OF_X(Exp(x))) : TaylorExp(job);
    case kLog:
    case kLog2:
    case kLog10: {
      const float factor = function == kLog    ? 1
                           : function == kLog2 ? std::numbers::log2e_v<float>
                                               : std::numbers::log10e_v<float>;
      return MapLong(job, TOPROPE_OF_X(Times(Log(x), factor)));
    }
    case kPower:
      if (type == DataType::kInt32)
        return MapIntegers<int32_t>(job, [](Ints a, Ints b) HWY_ATTR { return Power(a, b); });
      return MapLong(job, TOPROPE_OF_XY(Power(x, y)));

    case kSin: return MapLong(job, TOPROPE_OF_X(Sin(x)));
    case kCos: return MapLong(job, TOPROPE_OF_X(Cos(x)));
    case kTan: return MapLong(job, TOPROPE_OF_X(Tan(x)));
    case kAsin: return MapLong(job, TOPROPE_OF_X(Asin(x)));
    case kAcos: return MapLong(job, TOPROPE_OF_X(Acos(x)));
    case kAtan: return MapLong(job, TOPROPE_OF_X(Atan(x)));
    case kSinh: return MapLong(job, TOPROPE_OF_X(Sinh(x)));
    case kCosh: return MapLong(job, TOPROPE_OF_X(Cosh(x)));
    case kTanh: return MapLong(job, TOPROPE_OF_X(Tanh(x)));
    case kAsinh: return MapLong(job, TOPROPE_OF_X(Asinh(x)));
    case kAcosh: return MapLong(job, TOPROPE_OF_X(Acosh(x)));
    case kAtanh: return MapLong(job, TOPROPE_OF_X(Atanh(x)));
    case kErf: return MapLong(job, TOPROPE_OF_X(Erf(x)));
    case kErfc: return MapLong(job, TOPROPE_OF_X(Erfc(x)));
    case kLgamma: return MapLong(job, TOPROPE_OF_X(Lgamma(x)));
    case kDigamma: return MapLong(job, TOPROPE_OF_X(Digamma(x)));

    case kSigmoid: return TOPROPE_MAP_STEPS(Sigmoid(x));
    case kSilu: return TOPROPE_MAP_STEPS(Swish(x, 1));
    case kFasterGelu: return TOPROPE_MAP_STEPS(Swish(x, 1.702F));
    case kSwish:
      if (type == DataType::kHalf) return Map<Half>(job, TOPROPE_OF_X(Activations<Half>::Swish(x, scalar)));
      return Map<float>(job, TOPROPE_OF_X(Activations<float>::Swish(x, scalar)));
    case kGelu: return TOPROPE_MAP_STEPS(Gelu(x));
    case kFasterGeluV2: return TOPROPE_MAP_STEPS(FasterGeluV2(x));
    case kGeGlu: return MapLong(job, TOPROPE_OF_XY(GeGlu(x, y)));
    case kSwiGlu: {
      const auto beta = std::bit_cast<float>(static_cast<uint32_t>(job.options.scalar));
      return MapLong(job, TOPROPE_OF_XY(hn::Mul(x, Activations<float>::Swish(y, beta))));
    }
    case kReGlu: {
      const auto gated = TOPROPE_OF_XY(hn::Mul(x, AtLeast(y, Splat(0))));
      return type == DataType::kBfloat16 ? Map<Bfloat16>(job, gated) : MapShort(job, gated);
    }
  }
}

void Saturate(std::byte* values, uint32_t count, DataType type) {
  if (type == DataType::kHalf) {
    GenerateFloats<Half>(values, count,
                         [&](size_t i) HWY_ATTR { return Saturated<Half>(FloatsAt<Half>(values, i)); });
  } else {
    GenerateFloats<Bfloat16>(
        values, count, [&](size_t i) HWY_ATTR { return Saturated<Bfloat16>(FloatsAt<Bfloat16>(values, i)); });
  }
}

bool AnyFiniteBeyond(const float* values, uint32_t count, float limit) {
  const Floats lanes = hn::Iota(FloatTag(), 0);
  for (size_t i = 0; i < count; i += kFloatLanes) {
    const Floats size = hn::Abs(LoadFloats(values + i));
    const auto beyond = hn::And(hn::Gt(size, Splat(limit)), hn::Lt(size, Splat(INFINITY)));
    if (!hn::AllFalse(FloatTag(), beyond) &&
        !hn::AllFalse(FloatTag(), hn::And(beyond, hn::Lt(lanes, Splat(static_cast<float>(count - i))))))
      return true;
  }
  return false;
}

}  // namespace toprope::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace toprope::simd {

void ComputeLanes(MathFunction function, const LaneJob& job) {
  TOPROPE_DISPATCH(ComputeLanes)(function, job);
}

void Saturate(std::byte* values, uint32_t count, DataType type) {
  TOPROPE_DISPATCH(Saturate)(values, count, type);
}

bool AnyFiniteBeyond(const float* values, uint32_t count, float limit) {
  return TOPROPE_DISPATCH(AnyFiniteBeyond)(values, count, limit);
}

}  // namespace toprope::simd
#endif
