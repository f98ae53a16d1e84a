#include "rows/native.h"

#include <hwy/contrib/sort/vqsort.h>
#include <hwy/highway.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <functional>
#include <map>

namespace toprope::bench {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr float kEpsilon = 1e-5F;

inline float Exp(float x) {
  x = std::min(std::max(x, -87.0F), 88.0F);
  const float n = std::nearbyint(x * 1.44269504F);
  const float r = x - n * 0.693147181F;
  const float p =
      1 + r * (1 + r * (0.5F + r * (0.1666652F + r * (0.04166839F + r * (0.00836871F + r * 0.00138146F)))));
  return std::bit_cast<float>(std::bit_cast<int32_t>(p) + (static_cast<int32_t>(n) << 23));
}

template <typename Term, typename Combine = std::plus<>, typename T = decltype(std::declval<Term>()(0))>
inline T Fold(size_t count, Term term, Combine combine = {}, T total = 0) {
  for (size_t i = 0; i < count; ++i) total = combine(total, term(i));
  return total;
}
constexpr auto kLarger = [](float a, float b) { return a > b ? a : b; };

template <typename T, typename Term>
inline void Map(T* z, size_t count, Term term) {
#pragma GCC ivdep
  for (size_t i = 0; i < count; ++i) z[i] = term(i);
}

// One row of each matrix.
template <typename T = float>
struct Row {
  T* z;
  const T* x;
  const T* y;
  const float* weights;
  float* s;
  size_t n;
  size_t index;
};

template <auto kBody, typename T = float>
void ByRow(const NativeOperands& o) {
  for (size_t row = 0; row < o.rows; ++row) {
    const auto at = [&](void* matrix) { return static_cast<T*>(matrix) + row * o.width; };
    kBody(Row<T>{at(o.z), at(o.x), at(o.y), static_cast<float*>(o.y), o.s, o.columns, row});
  }
}

// Widens a row of `x`, and if `kWrites` narrows one of `z`.
template <auto kBody, bool kWrites = true>
void ByHalfRow(const NativeOperands& o) {
  const hn::ScalableTag<float> d;
  const hn::Rebind<hwy::float16_t, decltype(d)> h;
  alignas(64) float line[512];
  for (size_t row = 0; row < o.rows; ++row) {
    const auto at = [&](void* matrix) { return static_cast<hwy::float16_t*>(matrix) + row * o.width; };
    for (size_t i = 0; i < o.width; i += Lanes(d)) Store(PromoteTo(d, LoadU(h, at(o.x) + i)), d, line + i);
    kBody(Row<>{line, line, nullptr, o.s + 1024, o.s, o.columns, row});
    for (size_t i = 0; kWrites && i < o.width; i += Lanes(d))
      StoreU(DemoteTo(h, Load(d, line + i)), h, at(o.z) + i);
  }
}

inline float Max(Row<> r) {
  return Fold(
      r.n, [=](size_t i) { return r.x[i]; }, kLarger, -1e30F);
}
inline float Sum(const float* x, size_t n) {
  return Fold(n, [=](size_t i) { return x[i]; });
}
inline float Dot(const float* a, const float* b, size_t n) {
  return Fold(n, [=](size_t i) { return a[i] * b[i]; });
}

inline float Exponentials(Row<> r) {
  const float max = Max(r);
  Map(r.z, r.n, [=](size_t i) { return Exp(r.x[i] - max); });
  const float sum = Sum(r.z, r.n);
  std::fill_n(r.s + 16 * r.index, 8, max);
  std::fill_n(r.s + 16 * r.index + 8, 8, sum);
  return sum;
}
inline void Softmax(Row<> r) {
  const float scale = 1 / Exponentials(r);
  Map(r.z, r.n, [=](size_t i) { return r.z[i] * scale; });
}
inline void LogSoftmax(Row<> r) {
  const float max = Max(r);
  const float shift = max + std::log(Fold(r.n, [=](size_t i) { return Exp(r.x[i] - max); }));
  Map(r.z, r.n, [=](size_t i) { return (r.x[i] - shift) * 0.43429448F; });
}
inline void Pasa(Row<> r) {
  const size_t n = r.n / 8;
  const float mean = Sum(r.x, r.n) / r.n;
  for (size_t first = 0; first < r.n; first += n) {
    const float shift = (mean - Sum(r.x + first, n) / n) * 15;
    Map(r.z + first, n, [=](size_t i) { return r.x[first + i] - shift; });
  }
  Exponentials(r);
}

inline void Standardize(Row<> r, float mean, float variance) {
  const float rstd = 1 / std::sqrt(variance + kEpsilon);
  Map(r.z, r.n, [=](size_t i) { return (r.x[i] - mean) * rstd * r.weights[i] + r.weights[i + 8]; });
  r.s[r.index] = rstd;
}
inline float Variance(Row<> r, float mean) {
  return Fold(r.n, [=](size_t i) { return (r.x[i] - mean) * (r.x[i] - mean); }) / r.n;
}
inline void LayerNorm(Row<> r) {
  const float mean = Sum(r.x, r.n) / r.n;
  Standardize(r, mean, Variance(r, mean));
}
inline void RmsNorm(Row<> r) {
  const float rstd = 1 / std::sqrt(Dot(r.x, r.x, r.n) / r.n + kEpsilon);
  Map(r.z, r.n, [=](size_t i) { return r.x[i] * rstd * r.weights[i]; });
}
inline void LayerNormGrad(Row<> r) {
  const float mean = r.weights[r.index];
  const float rstd = 1 / std::sqrt(r.weights[r.index] + kEpsilon);
  float level = 0;
  float slope = 0;
  for (size_t i = 0; i < r.n; ++i) {
    level += r.y[i] * r.weights[i] / r.n;
    slope += r.y[i] * r.weights[i] * (r.x[i] - mean) * rstd / r.n;
  }
  float* standard = r.s + r.index * r.n;
  Map(standard, r.n, [=](size_t i) { return (r.x[i] - mean) * rstd; });
  Map(r.z, r.n, [=](size_t i) { return (r.y[i] * r.weights[i] - level - slope * standard[i]) * rstd; });
}

template <typename Combine, typename T = float>
void Columns(const NativeOperands& o) {
  std::memcpy(o.s, o.x, o.width * sizeof(T));
  ByRow<[](Row<T> r) {
    Map(reinterpret_cast<T*>(r.s), r.n,
        [=](size_t i) { return Combine()(reinterpret_cast<T*>(r.s)[i], r.x[i]); });
  },
        T>(o);
}
void BatchNorm(const NativeOperands& o) {
  Columns<std::plus<>>(o);
  Map(o.s, 2 * o.columns, [=](size_t i) { return i < o.columns ? o.s[i] / o.rows : 0; });
  ByRow<[](Row<> r) {
    Map(r.s + r.n, r.n, [=](size_t i) { return r.s[r.n + i] + (r.x[i] - r.s[i]) * (r.x[i] - r.s[i]); });
  }>(o);
  Map(o.s + o.columns, o.columns,
      [=](size_t i) { return 1 / std::sqrt(o.s[o.columns + i] / o.rows + kEpsilon); });
  ByRow<[](Row<> r) {
    Map(r.z, r.n, [=, gamma = r.weights[r.index]](size_t i) {
      return (r.x[i] - r.s[i]) * r.s[r.n + i] * gamma + gamma;
    });
  }>(o);
}
void WeightGradients(const NativeOperands& o) {
  std::fill_n(o.s, 2 * o.columns, 0.0F);
  ByRow<[](Row<> r) {
    Map(r.s, r.n, [=](size_t i) { return r.s[i] + r.x[i] * r.y[i]; });
    Map(r.s + r.n, r.n, [=](size_t i) { return r.s[r.n + i] + r.y[i]; });
  }>(o);
}

// The whole matrix as one row.
template <auto kBody, typename T = float>
void Flat(const NativeOperands& o) {
  ByRow<kBody, T>({o.z, o.x, o.y, o.s, 1, o.rows * o.width, 0});
}

// The k largest scores, each above its position so that ties keep their order.
void SortRow(const float* x, size_t n, size_t k, void* z) {
  uint64_t keys[8192];
  Map(keys, n, [=](size_t i) { return uint64_t{~std::bit_cast<uint32_t>(x[i])} << 32 | i; });
  static const hwy::Sorter kSorter;
  k < n ? std::partial_sort(keys, keys + k, keys + n) : kSorter(keys, n, hwy::SortAscending());
  std::memcpy(z, keys, k * sizeof(uint64_t));
}

// Eight rows by eight columns at a time, as 16-bit elements.
void Transpose(const NativeOperands& o) {
  using Line = uint16_t __attribute__((vector_size(16), aligned(2)));
  for (size_t row = 0; row < o.rows; row += 8) {
    for (size_t column = 0; column < o.width; column += 8) {
      Line lines[8];
      for (size_t i = 0; i < 8; ++i)
        lines[i] = *reinterpret_cast<Line*>(static_cast<uint16_t*>(o.x) + (row + i) * o.width + column);
      for (int round = 0; round < 3; ++round) {
        Line next[8];
        for (size_t i = 0; i < 4; ++i) {
          next[2 * i] = __builtin_shufflevector(lines[i], lines[i + 4], 0, 8, 1, 9, 2, 10, 3, 11);
          next[2 * i + 1] = __builtin_shufflevector(lines[i], lines[i + 4], 4, 12, 5, 13, 6, 14, 7, 15);
        }
        for (size_t i = 0; i < 8; ++i) lines[i] = next[i];
      }
      for (size_t i = 0; i < 8; ++i)
        *reinterpret_cast<Line*>(static_cast<uint16_t*>(o.z) + (column + i) * o.rows + row) = lines[i];
    }
  }
}

void Unstrip(const NativeOperands& o) {
  for (size_t column = 0; column < o.width; column += 16) {
    for (size_t row = 0; row < o.rows; ++row)
      std::memcpy(static_cast<float*>(o.z) + row * o.width + column,
                  static_cast<float*>(o.x) + column * o.rows + row * 16, 64);
  }
}

#define TOPROPE_ROW(...) [](auto r) { __VA_ARGS__; }
#define TOPROPE_EACH(...) [=](size_t i) { return __VA_ARGS__; }

constexpr auto kRowMax = TOPROPE_ROW(r.s[r.index] = Max(r));
constexpr auto kRowSum = TOPROPE_ROW(r.s[r.index] = Sum(r.x, r.n));

}  // namespace

NativeJob FindNativeJob(std::string_view name) {
  static const std::map<std::string_view, NativeJob> kJobs = {
      {"Softmax", ByRow<Softmax>},
      {"HalfSoftmax", ByHalfRow<Softmax>},
      {"LogSoftmax", ByRow<LogSoftmax>},
      {"Exponentials", ByRow<Exponentials>},
      {"Pasa", ByHalfRow<Pasa>},
      {"GivenSoftmax", ByRow<TOPROPE_ROW(const float max = r.weights[r.index], scale = 1 / max;
                                         Map(r.z, r.n, TOPROPE_EACH(Exp(r.x[i] - max) * scale)))>},
      {"SoftmaxGrad", ByRow<TOPROPE_ROW(const float dot = Dot(r.x, r.y, r.n);
                                        Map(r.z, r.n, TOPROPE_EACH((r.y[i] - dot) * r.x[i])))>},
      {"Dot", ByRow<TOPROPE_ROW(std::fill_n(r.s + 8 * r.index, 8, Dot(r.x, r.y, r.n)))>},
      {"Adjust", ByRow<TOPROPE_ROW(if (r.weights[8 * r.index] == 1) std::fill_n(r.z, r.n, 1.0F))>},
      {"LayerNorm", ByRow<LayerNorm>},
      {"HalfLayerNorm", ByHalfRow<LayerNorm>},
      {"Normalize", ByRow<TOPROPE_ROW(Standardize(r, r.weights[r.index], r.weights[r.index]))>},
      {"RmsNorm", ByRow<RmsNorm>},
      {"HalfRmsNorm", ByHalfRow<RmsNorm>},
      {"DeepNorm",
       ByRow<TOPROPE_ROW(Map(r.z, r.n, TOPROPE_EACH(3 * r.x[i] + r.y[i])); r.x = r.z; LayerNorm(r))>},
      {"BatchNorm", BatchNorm},
      {"LayerNormGrad", ByRow<LayerNormGrad>},
      {"WeightGradients", WeightGradients},
      {"WelfordUpdate",
       Flat<TOPROPE_ROW(Map(r.s, r.n, TOPROPE_EACH(r.s[i] + (r.x[i] - r.z[i]) * (r.x[i] - r.z[i]) * 0.75F));
                        Map(r.z, r.n, TOPROPE_EACH(r.z[i] + (r.x[i] - r.z[i]) * 0.25F)))>},
      {"WelfordFinalize",
       Flat<TOPROPE_ROW(r.s[0] = Sum(r.x, r.n) / r.n; r.s[8] = Variance(r, r.s[0]) + Sum(r.y, r.n))>},
      {"RowSum", ByRow<kRowSum>},
      {"HalfRowSum", ByHalfRow<kRowSum, false>},
      {"RowMax", ByRow<kRowMax>},
      {"HalfRowMax", ByHalfRow<kRowMax, false>},
      {"RowProduct",
       ByRow<TOPROPE_ROW(r.s[r.index] = Fold(r.n, TOPROPE_EACH(r.x[i]), std::multiplies(), 1.0F))>},
      {"RowAny", ByRow<TOPROPE_ROW(r.z[0] = Fold(r.n, TOPROPE_EACH(r.x[i]), std::bit_or())), uint8_t>},
      {"ColumnSum", Columns<std::plus<>>},
      {"ColumnMax", Columns<decltype(kLarger)>},
      {"ColumnAll", Columns<std::bit_and<>, uint8_t>},
      {"XorSum", Flat<TOPROPE_ROW(r.s[0] = Fold(r.n, TOPROPE_EACH(r.x[i] ^ r.y[i]))), int16_t>},
      {"Sort", Flat<TOPROPE_ROW(SortRow(r.x, r.n, r.n, r.z))>},
      {"SortGroups",
       Flat<TOPROPE_ROW(for (size_t i = 0; i < r.n; i += 32) SortRow(r.x + i, 32, 32, r.z + 2 * i))>},
      {"TopEight", ByRow<TOPROPE_ROW(SortRow(r.x, r.n, 8, r.z))>},
      {"Extract", Flat<TOPROPE_ROW(Map(r.z, r.n, TOPROPE_EACH(r.x[2 * i]));
                                   Map(r.s, r.n, TOPROPE_EACH(r.x[2 * i + 1])))>},
      {"RepeatColumn", ByRow<TOPROPE_ROW(std::fill_n(r.z, r.n, r.weights[r.index]))>},
      {"RepeatRow", ByRow<TOPROPE_ROW(std::memcpy(r.z, r.weights, r.n * 4))>},
      {"Pad", ByRow<TOPROPE_ROW(std::memcpy(r.z, r.x - r.index, r.n * 4 - 4); r.z[r.n - 1] = 1)>},
      {"Transpose", Transpose},
      {"Unstrip", Unstrip},
      {"Select",
       ByRow<TOPROPE_ROW(const auto* mask = reinterpret_cast<const uint8_t*>(r.weights) + r.index * r.n;
                         Map(r.z, r.n, TOPROPE_EACH(kLarger(r.x[i], mask[i] * 1e30F))))>},
      {"DropOut",
       ByRow<TOPROPE_ROW(const auto* mask = reinterpret_cast<const uint8_t*>(r.weights) + r.index * r.n;
                         Map(r.z, r.n, TOPROPE_EACH(r.x[i] * mask[i] * 1.25F)))>},
      {"Arange", Flat<TOPROPE_ROW(for (int i = 0; i < static_cast<int>(r.n); ++i) r.z[i] = 1 + 0.5F * i)>},
      {"Fill", Flat<TOPROPE_ROW(std::fill_n(r.z, r.n, 3.0F))>},
  };
  return kJobs.at(name);
}

}  // namespace toprope::bench
