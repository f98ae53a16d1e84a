// The baselines do the same job: sums follow the chip's tree, and a maximum does not lose a NaN.
#include <cmath>

#include "case.h"

namespace toprope::bench {
namespace {

using namespace AscendC;
using Eight = float __attribute__((vector_size(32)));

constexpr auto kAdd = [](auto a, auto b) { return a + b; };
constexpr auto kMax = [](auto a, auto b) { return a > b ? a : b; };

[[gnu::always_inline]] inline Eight UnlessNaN(Eight sum, Eight value) {
  return sum >= -INFINITY ? value : sum;
}

// One result for each of the eight blocks that `at` gives, with shuffles that stay in 128 bits until the
// last.
template <typename Op, typename At>
[[gnu::always_inline]] inline Eight FoldEights(Op op, At at) {
  const auto pairs = [&](Eight a, Eight b) {
    return op(__builtin_shufflevector(a, b, 0, 2, 8, 10, 4, 6, 12, 14),
              __builtin_shufflevector(a, b, 1, 3, 9, 11, 5, 7, 13, 15));
  };
  const Eight low = pairs(pairs(at(0), at(1)), pairs(at(2), at(3)));
  const Eight high = pairs(pairs(at(4), at(5)), pairs(at(6), at(7)));
  return op(__builtin_shufflevector(low, high, 0, 1, 2, 3, 12, 13, 14, 15),
            __builtin_shufflevector(low, high, 4, 5, 6, 7, 8, 9, 10, 11));
}

template <typename Op>
[[gnu::always_inline]] inline Eight FoldLanewise(Op op, const Eight* v) {
  return op(op(op(v[0], v[1]), op(v[2], v[3])), op(op(v[4], v[5]), op(v[6], v[7])));
}

// A sum of the same values shows whether one was NaN.
template <ReduceType kType, typename At>
[[gnu::always_inline]] inline Eight ReduceEights(At at) {
  const Eight sums = FoldEights(kAdd, at);
  return kType == ReduceType::SUM ? sums : UnlessNaN(sums, FoldEights(kMax, at));
}

// Calls visit(first, results) for every eight repeats.
template <ReduceType kType, typename Visit>
void ReduceEachRepeat(const Eight* blocks, size_t repeats, size_t step, Visit visit) {
  for (size_t first = 0; first < repeats; first += 8) {
    Eight parts[8] = {};
    for (size_t repeat = 0; repeat < std::min<size_t>(8, repeats); ++repeat) {
      const Eight* v = blocks + (first + repeat) * 8 * step;
      if constexpr (kType == ReduceType::SUM) {
        parts[repeat] = FoldEights(kAdd, [&](int block) { return v[block]; });
      } else {
        parts[repeat] = UnlessNaN(FoldLanewise(kAdd, v), FoldLanewise(kMax, v));
      }
    }
    visit(first, ReduceEights<kType>([&](int repeat) { return parts[repeat]; }));
  }
}

float Sum(const Eight* blocks, size_t repeats, size_t step) {
  float total = 0;
  ReduceEachRepeat<ReduceType::SUM>(blocks, repeats, step, [&](size_t, Eight sums) {
    for (int lane = 0; lane < 8; ++lane) total += sums[lane];
  });
  return total;
}

float Max(const Eight* blocks, size_t repeats, size_t step) {
  Eight best = blocks[0], sum{};
  for (size_t repeat = 0; repeat < repeats; ++repeat) {
    best = kMax(best, FoldLanewise(kMax, blocks + repeat * 8 * step));
    sum += FoldLanewise(kAdd, blocks + repeat * 8 * step);
  }
  return ReduceEights<ReduceType::MAX>([&](int) { return UnlessNaN(sum, best); })[0];
}

template <ReduceType kType>
void ReduceWhole(benchmark::State& state) {
  const Case c(state);
  const auto x = Ub<float>(kSrc), y = Ub<float>(kDst), scratch = Ub<float>(kScratch);
  const auto reduce = [&](auto... lanes) {
    kType == ReduceType::SUM ? ReduceSum(y, x, scratch, lanes...) : ReduceMax(y, x, scratch, lanes...);
  };
  c.Time([&] { c.step == 1 ? reduce(c.count) : reduce(64, c.count / 64, 16); },
         [&] {
           *c.At<float>(kDst) =
               (kType == ReduceType::SUM ? Sum : Max)(c.At<Eight>(kSrc), c.count / 64, c.step);
         });
}
TOPROPE_CASES(ReduceWhole<ReduceType::SUM>)->Args({4096, 1});
TOPROPE_CASES(ReduceWhole<ReduceType::MAX>)->Args({4096, 1});

void ReduceMaxWithIndex(benchmark::State& state) {
  const Case c(state);
  const auto x = Ub<float>(kSrc), y = Ub<float>(kDst), scratch = Ub<float>(kScratch);
  c.Time([&] { ReduceMax(y, x, scratch, c.count, true); },
         [&] {
           const float* values = c.At<float>(kSrc);
           const float best = *c.At<float>(kDst) = Max(c.At<Eight>(kSrc), c.count / 64, 1);
           int32_t first = INT32_MAX;
           for (int32_t index = 0, end = c.count; index < end; ++index) {
             const int32_t candidate = index | (-(values[index] != best) & INT32_MAX);
             first = first < candidate ? first : candidate;
           }
           c.At<int32_t>(kDst)[1] = first;
         });
}
TOPROPE_CONTIGUOUS_CASES(ReduceMaxWithIndex);

template <ReduceType kType>
void ReduceRepeats(benchmark::State& state) {
  const Case c(state);
  const auto x = Ub<float>(kSrc), y = Ub<float>(kDst);
  c.Time(
      [&] { ReduceRepeat<kType>(y, x, 64, c.count / 64, 1, 1, 8 * c.step, ReduceOrder::ORDER_ONLY_VALUE); },
      [&] {
        ReduceEachRepeat<kType>(c.At<Eight>(kSrc), c.count / 64, c.step,
                                [&](size_t first, Eight results) { c.At<Eight>(kDst)[first / 8] = results; });
      });
}
TOPROPE_CASES(ReduceRepeats<ReduceType::SUM>);
TOPROPE_CASES(ReduceRepeats<ReduceType::MAX>);

template <ReduceType kType>
void ReduceBlocks(benchmark::State& state) {
  const Case c(state);
  const auto x = Ub<float>(kSrc), y = Ub<float>(kDst);
  c.Time([&] { ReduceDataBlock<kType>(y, x, 64, c.count / 64, 1, c.step, 8 * c.step); },
         [&] {
           const size_t repeats = c.count / 64, step = c.step;
           for (size_t repeat = 0; repeat < repeats; ++repeat) {
             c.At<Eight>(kDst)[repeat] = ReduceEights<kType>(
                 [&](int block) { return c.At<Eight>(kSrc)[(repeat * 8 + block) * step]; });
           }
         });
}
TOPROPE_CASES(ReduceBlocks<ReduceType::SUM>);
TOPROPE_CASES(ReduceBlocks<ReduceType::MAX>);

void ReducePairs(benchmark::State& state) {
  const Case c(state);
  const auto x = Ub<float>(kSrc), y = Ub<float>(kDst);
  c.Time([&] { PairReduceSum(y, x, c.count / 64, 64, 1, c.step, 8 * c.step); },
         [&] {
           const Eight* v = c.At<Eight>(kSrc);
           for (size_t out = 0, end = c.count / 16, step = c.step; out < end; ++out) {
             const Eight a = v[2 * out * step], b = v[(2 * out + 1) * step];
             c.At<Eight>(kDst)[out] = __builtin_shufflevector(a, b, 0, 2, 4, 6, 8, 10, 12, 14) +
                                      __builtin_shufflevector(a, b, 1, 3, 5, 7, 9, 11, 13, 15);
           }
         });
}
TOPROPE_CASES(ReducePairs);

}  // namespace
}  // namespace toprope::bench
