// Every lane-wise function against the C library in double.
#include <bit>
#include <numbers>

#include "math/rig.h"

namespace toprope::test {
namespace {

using AscendC::LocalTensor;

constexpr float kInf = INFINITY;
constexpr double kUlp = 0x1p-23;

template <typename T>
using Api = void (*)(const LocalTensor<T>& z, const LocalTensor<T>& x, const LocalTensor<T>& y, uint32_t n);

struct Case {
  const char* name;
  Api<float> on_float;
  Api<half> on_half;
  double (*reference)(double x, double y);
  double low, high;  // The range of random inputs.
  double ulps;       // The float error allowed, in units of the result's last place...
  double floor = 0;  // ...or of this magnitude's, if the result is smaller.
  double half_ulps = 0.51;
};

// By the recurrence and the asymptotic series, both taken much further than a float needs.
double Digamma(double x) {
  if (x == 0) return -1 / x;
  if (x < 0)
    return x == std::floor(x)
               ? NAN
               : Digamma(1 - x) - std::numbers::pi / std::tan(std::numbers::pi * (x - std::round(x)));
  double sum = 0;
  for (int step = 0; step < 100; ++step) sum -= 1 / (x + step);
  const double y = x + 100;
  return sum + std::log(y) - 1 / (2 * y) - 1 / (12 * y * y) + 1 / (120 * std::pow(y, 4));
}
double Swish(double x, double beta) { return x / (1 + std::exp(-beta * x)); }
double Gelu(double x) {
  return x * (1 + std::tanh(std::sqrt(2 / std::numbers::pi) * (x + 0.044715 * x * x * x))) / 2;
}
double FasterGeluV2(double x) {
  return x *
         (std::copysign(0.5 - 0.1444 * std::pow(std::min(std::abs(0.7071 * x), 1.769) - 1.769, 2), x) + 0.5);
}

#define CALL(...)                                                                \
  [](const auto& z, const auto& x, [[maybe_unused]] const auto& y, uint32_t n) { \
    using T [[maybe_unused]] = typename std::decay_t<decltype(z)>::PrimType;     \
    AscendC::__VA_ARGS__;                                                        \
  }
#define CASE(reference, ...)                          \
#__VA_ARGS__, CALL(__VA_ARGS__), CALL(__VA_ARGS__), \
      [](double x, [[maybe_unused]] double y) -> double { return reference; }

const Case kCases[] = {
    {CASE(std::ceil(x), Ceil(z, x, n)), -50, 50, 0},
    {CASE(std::floor(x), Floor(z, x, n)), -50, 50, 0},
    {CASE(std::nearbyint(x), Round(z, x, n)), -50, 50, 0},
    {CASE(std::trunc(x), Trunc(z, x, n)), -50, 50, 0},
    {CASE(x - std::trunc(x), Frac(z, x, n)), -50, 50, 0},
    {CASE((x > 0) - (x < 0), Sign(z, x, n)), -5, 5, 0},
    {CASE(std::min(x, 2.5), ClampMax(z, x, T(2.5), n)), -5, 5, 0},
    {CASE(std::max(x, -2.5), ClampMin(z, x, T(-2.5), n)), -5, 5, 0},
    {CASE(std::log(x), Log(z, x, n)), 0, 4, 1},
    {CASE(std::log2(x), Log2(z, x, n)), 0, 100, 2},
    {CASE(std::log10(x), Log10(z, x, n)), 0, 100, 2},
    {CASE(std::exp(x), Exp<T, 0>(z, x, n)), -100, 100, 1},
    {CASE(std::exp(x), Exp<T, 255>(z, x, n)), -80, 80, 3},
    {CASE(std::sin(x), Sin(z, x, n)), -65504, 65504, 2},
    {CASE(std::cos(x), Cos(z, x, n)), -65504, 65504, 2},
    {CASE(std::tan(x), Tan(z, x, n)), -65504, 65504, 4},
    {CASE(std::asin(x), Asin(z, x, n)), -1, 1, 2},
    {CASE(std::acos(x), Acos(z, x, n)), -1, 1, 2},
    {CASE(std::atan(x), Atan(z, x, n)), -4, 4, 2},
    {CASE(std::sinh(x), Sinh(z, x, n)), -90, 90, 4, 1},
    {CASE(std::cosh(x), Cosh(z, x, n)), -90, 90, 4},
    {CASE(std::tanh(x), Tanh(z, x, n)), -12, 12, 2, 1},
    {CASE(std::asinh(x), Asinh(z, x, n)), -50, 50, 2, 1},
    {CASE(std::acosh(x), Acosh(z, x, n)), 1, 50, 2, 1},
    {CASE(std::atanh(x), Atanh(z, x, n)), -1, 1, 2, 1},
    {CASE(std::erf(x), Erf(z, x, n)), -5, 5, 4},
    {CASE(std::erfc(x), Erfc(z, x, n)), -3, 11, 40},
    {CASE(std::lgamma(x), Lgamma(z, x, n)), -20, 20, 8, 1},
    {CASE(Digamma(x), Digamma(z, x, n)), -20, 100, 8, 1},
    {CASE(std::pow(x, y), Power(z, x, y, n)), 0, 8, 64},
    {CASE(std::pow(x, 3), Power(z, x, T(3), n)), -8, 8, 64},
    {CASE(std::pow(0.5, x), Power(z, T(0.5), x, n)), -8, 8, 64},
    {CASE(x * std::max(y, 0.0), ReGlu(z, x, y, n)), -8, 8, 0.5},
    {CASE(x * Gelu(y), GeGLU(z, x, y, n)), -4, 4, 4, 1},
    {CASE(x * Swish(y, 1.5), SwiGLU(z, x, y, 1.5F, n)), -4, 4, 4, 1},
    {CASE(1 / (1 + std::exp(-x)), Sigmoid(z, x, n)), -20, 20, 2, 1e-30, 2},
    {CASE(Swish(x, 1), Silu(z, x, n)), -10, 10, 2, 1e-30, 2},
    {CASE(Swish(x, 0.5), Swish(z, x, n, T(0.5))), -10, 10, 2, 1e-30, 2},
    {CASE(Gelu(x), Gelu(z, x, n)), -5, 5, 2, 1, 8},
    {CASE(Gelu(x), Gelu<T, true>(z, x, n)), -5, 5, 2, 1},
    {CASE(Swish(x, 1.702), FasterGelu(z, x, n)), -5, 5, 2, 1, 8},
    {CASE(FasterGeluV2(x), FasterGeluV2<T, true>(z, x, n)), -5, 5, 2, 1},
};

// The first inputs pair every special value with every other. The count is no multiple of a vector.
template <typename T>
std::pair<std::vector<float>, std::vector<float>> InputsOf(const Case& test) {
  const float special[] = {0,    -0.0F, 1,   -1,   2,     -2,    3,    -3,    0.5,
                           -0.5, 1.5,   2.5, 1e-3, -1e-3, 1e-40, kInf, -kInf, NAN};
  std::vector<float> x, y;
  for (const float a : special) {
    for (const float b : special) {
      x.push_back(T(a));
      y.push_back(T(b));
    }
  }
  for (const double scale : {1.0, 1.0 / 32}) {
    const double low = test.low * (test.low > 0 ? 1 : scale);
    const double high = low + (test.high - test.low) * scale;
    for (const float value : Uniform<T>(501, low, high, 1)) x.push_back(value);
    for (const float value : Uniform<T>(501, low, high, 2)) y.push_back(value);
  }
  return {x, y};
}

template <typename T>
void Check(const Case& test, Api<T> api) {
  SCOPED_TRACE(test.name);
  const auto inputs = InputsOf<T>(test);
  const std::vector<float>& x = inputs.first;
  const std::vector<float>& y = inputs.second;
  std::vector<uint32_t> portable;
  std::vector<float> z;
  OnEverySimdTarget([&] {
    ExpectClean(
        [&](Ub& ub) {
          const auto dst = ub.Take<T>(x.size());
          api(dst, ub.Put<T>(x), ub.Put<T>(y), x.size());
          z = ValuesOf(dst);
        },
        {.check = false});
    std::vector<uint32_t> bits(z.size());
    std::ranges::transform(z, bits.begin(), [](float value) { return std::bit_cast<uint32_t>(value); });
    if (portable.empty()) portable = bits;
    EXPECT_TRUE(bits == portable) << "the targets disagree";
  });
  ASSERT_EQ(z.size(), x.size());
  for (size_t i = 0; i < x.size(); ++i) {
    const double exact = test.reference(x[i], y[i]);
    const float rounded = T(exact);
    double allowed = test.ulps * kUlp * std::max({std::abs(exact), test.floor, 0x1p-126});
    // Steps in half lose what is below its normal range.
    if (std::is_same_v<T, half>)
      allowed += test.half_ulps * 0x1p-10 * std::max(std::abs(exact), test.half_ulps > 1 ? 0x1p-5 : 0x1p-14);
    const bool close =
        std::isnan(exact) ? std::isnan(z[i]) : z[i] == rounded || std::abs(z[i] - exact) <= allowed;
    ASSERT_TRUE(close) << "at " << x[i] << ", " << y[i] << ": " << z[i] << ", not " << exact << "; off by "
                       << std::abs(z[i] - exact) / allowed << " times the limit";
  }
}

TEST(Accuracy, Float) {
  for (const Case& test : kCases) Check<float>(test, test.on_float);
}

TEST(Accuracy, Half) {
  for (const Case& test : kCases) Check<half>(test, test.on_half);
}

// Outputs that the reference prints. Rounding once, instead of at each step, misses most of them.
TEST(Accuracy, HalfGelusMatchTheChipsPublishedBits) {
  const auto expect = [](Api<half> api, const std::vector<float>& x, std::vector<float> expected) {
    for (float& value : expected) value = AsHalf(value);
    OnEverySimdTarget([&] {
      ExpectClean([&](Ub& ub) {
        const auto src = ub.Put<half>(x);
        api(src, src, src, x.size());
        EXPECT_EQ(ValuesOf(src), expected);
      });
    });
  };
  expect(CALL(Gelu(z, x, n)),
         {-2.56, -2.395, -2.23, -2.066, -1.9, -1.735, -1.571, -1.406, 0.407, 1.231, 2.55},
         {-0.01295471, -0.01953125, -0.02836609, -0.03991699, -0.05453491, -0.07196045, -0.09130859,
          -0.11254883, 0.26782227, 1.0966797, 2.5390625});
  expect(CALL(FasterGelu(z, x, n)), {-1.83887, -3.60742, 3.12891, -0.620605, 2.0625, -2.77344},
         {-0.0769653, -0.00775528, 3.11328, -0.160034, 2.00195, -0.0244446});
  expect(CALL(FasterGeluV2(z, x, n)), {-1.251, 1.074, 0.0841, -6.137, 5.633},
         {-0.1411, 0.916, 0.0486, 0, 5.633});
}

TEST(Accuracy, FewTaylorTermsGiveTheirError) {
  ExpectClean([](Ub& ub) {
    const auto dst = ub.Take<float>(2);
    AscendC::Exp<float, 2>(dst, ub.Put<float>({0.5, -0.5}), 2);
    EXPECT_FLOAT_EQ(dst.GetValue(0), 1.625);
    EXPECT_FLOAT_EQ(dst.GetValue(1), 1.625 / std::numbers::e);
  });
}

TEST(Accuracy, FmodFollowsItsFormula) {
  std::vector<float> x = Uniform(203, -100, 100), y = Uniform(203, -3, 3, 2);
  x.insert(x.end(), {1, kInf, 2, NAN});
  y.insert(y.end(), {0, 1, kInf, 1});
  OnEverySimdTarget([&] {
    ExpectClean([&](Ub& ub) {
      const auto dst = ub.Take<float>(x.size());
      AscendC::Fmod(dst, ub.Put<float>(x), ub.Put<float>(y));
      for (size_t i = 0; i < x.size(); ++i)
        ASSERT_THAT(dst.GetValue(i), testing::NanSensitiveFloatNear(std::fmod(x[i], y[i]), 1e-5)) << i;
    });
  });
}

TEST(Accuracy, IntegerPowersWrap) {
  const std::vector<int> bases = {3, -3, 7, 0, 0, 1, -1, -1, 2, 5, 2};
  const std::vector<int> exponents = {4, 3, 12, 0, 5, -7, -7, -8, -1, 1, 31};
  const std::vector<int> powers = {81, -27, 956385313, 1, 0, 1, -1, 1, 0, 5, INT32_MIN};
  OnEverySimdTarget([&] {
    ExpectClean([&](Ub& ub) {
      const auto dst = ub.Take<int32_t>(bases.size());
      const auto base = ub.Put<int32_t>(bases);
      AscendC::Power(dst, base, ub.Put<int32_t>(exponents));
      EXPECT_EQ(ValuesOf<int>(dst), powers);
      AscendC::Power(dst, base, 2);
      EXPECT_EQ(dst.GetValue(2), 49);
      AscendC::Power(dst, 2, base);
      EXPECT_EQ(dst.GetValue(2), 128);
    });
  });
}

TEST(Accuracy, XorAxpyAndBfloat16) {
  const std::vector<float> x = Uniform<int>(77, -120, 120), y = Uniform<int>(77, -120, 120, 2);
  OnEverySimdTarget([&] {
    ExpectClean([&](Ub& ub) {
      const auto tmp = ub.Take<uint8_t>(256);
      const auto bits = ub.Take<int16_t>(77);
      AscendC::Xor(bits, ub.Put<int16_t>(x), ub.Put<int16_t>(y), tmp);
      const auto gated = ub.Take<bfloat16_t>(77);
      AscendC::ReGlu(gated, ub.Put<bfloat16_t>(x), ub.Put<bfloat16_t>(y), tmp, 77);
      const auto wide = ub.Put<float>(y), single = ub.Put<float>(y);
      const auto narrow = ub.Put<half>(y);
      AscendC::Axpy(wide, ub.Put<half>(x), half(101), tmp, 77);
      AscendC::Axpy(narrow, ub.Put<half>(x), half(101), tmp, 77);
      AscendC::Axpy(single, ub.Put<float>(x), 101.0F, tmp, 77);
      for (size_t i = 0; i < x.size(); ++i) {
        ASSERT_EQ(bits.GetValue(i), static_cast<int>(x[i]) ^ static_cast<int>(y[i]));
        ASSERT_EQ(float{gated.GetValue(i)}, float{bfloat16_t(x[i] * std::max(y[i], 0.0F))});
        ASSERT_EQ(wide.GetValue(i), y[i] + 101 * x[i]);
        ASSERT_EQ(single.GetValue(i), y[i] + 101 * x[i]);
        ASSERT_EQ(float{narrow.GetValue(i)}, AsHalf(y[i] + 101 * x[i]));
      }
    });
  });
}

template <typename T, bool kAlongRows>
void CheckCumSum(uint32_t rows, uint32_t columns) {
  static constexpr AscendC::CumSumConfig kConfig = {kAlongRows, false, true};
  const std::vector<float> x = Uniform<T>(size_t{rows} * columns, -9, 9);
  std::vector<float> sums = x;
  for (size_t i = 0; i < x.size(); ++i) {
    if (kAlongRows ? i % columns != 0 : i >= columns) sums[i] += sums[i - (kAlongRows ? 1 : columns)];
  }
  for (float& sum : sums) sum = T(sum);
  OnEverySimdTarget([&] {
    ExpectClean([&](Ub& ub) {
      auto dst = ub.Take<T>(x.size()), last = ub.Take<T>(columns);
      AscendC::CumSum<T, kConfig>(dst, last, ub.Put<T>(x), {rows, columns});
      EXPECT_EQ(ValuesOf(dst), sums);
      EXPECT_EQ(ValuesOf(last), std::vector<float>(sums.end() - columns, sums.end()));
    });
  });
}

TEST(Accuracy, CumSumAddsInOrderAndInFloat) {
  CheckCumSum<float, true>(11, 24);
  CheckCumSum<float, false>(11, 24);
  CheckCumSum<half, true>(6, 48);
  CheckCumSum<half, false>(21, 16);
}

}  // namespace
}  // namespace toprope::test
