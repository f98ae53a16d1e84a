// The baselines add in whatever order is quickest, and ignore NaN.
#include "in_kernel.h"

namespace toprope::bench {
namespace {

using namespace AscendC;
using Eight = float __attribute__((vector_size(32)));

constexpr auto kAdd = [](auto a, auto b) { return a + b; };
constexpr auto kMax = [](auto a, auto b) { return a > b ? a : b; };

template <typename Op>
Eight FoldPairs(Op op, Eight a, Eight b) {
  return op(__builtin_shufflevector(a, b, 0, 2, 4, 6, 8, 10, 12, 14),
            __builtin_shufflevector(a, b, 1, 3, 5, 7, 9, 11, 13, 15));
}

template <typename Op>
float FoldLanes(Op op, Eight v) {
  v = op(v, __builtin_shufflevector(v, v, 4, 5, 6, 7, 0, 1, 2, 3));
  v = op(v, __builtin_shufflevector(v, v, 2, 3, 0, 1, 6, 7, 4, 5));
  return op(v[0], v[1]);
}

// Of `repeats` repeats of eight blocks.
template <typename Op>
float Fold(Op op, const Eight* blocks, uint32_t repeats, uint32_t step) {
  Eight v[8];
  std::copy_n(blocks, 8, v);
  for (uint32_t repeat = 1; repeat < repeats; ++repeat) {
    for (int block = 0; block < 8; ++block) v[block] = op(v[block], blocks[repeat * 8 * step + block]);
  }
  return FoldLanes(op, op(op(op(v[0], v[1]), op(v[2], v[3])), op(op(v[4], v[5]), op(v[6], v[7]))));
}

template <ReduceType kType>
constexpr auto kOp = std::get<kType == ReduceType::SUM ? 0 : 1>(std::pair{kAdd, kMax});

template <ReduceType kType>
void ReduceWhole(benchmark::State& state) {
  const Case c(state);
  const auto x = Ub<float>(kSrc), y = Ub<float>(kDst), scratch = Ub<float>(kScratch);
  const auto reduce = [&](auto... lanes) {
    kType == ReduceType::SUM ? ReduceSum(y, x, scratch, lanes...) : ReduceMax(y, x, scratch, lanes...);
  };
  c.Time([&] { c.step == 1 ? reduce(c.count) : reduce(64, c.count / 64, 16); },
         [&] { *c.At<float>(kDst) = Fold(kOp<kType>, c.At<Eight>(kSrc), c.count / 64, c.step); });
}
TOPROPE_CASES(ReduceWhole<ReduceType::SUM>)->Args({4096, 1});
TOPROPE_CASES(ReduceWhole<ReduceType::MAX>)->Args({4096, 1});

void ReduceMaxWithIndex(benchmark::State& state) {
  const Case c(state);
  const auto x = Ub<float>(kSrc), y = Ub<float>(kDst), scratch = Ub<float>(kScratch);
  c.Time([&] { ReduceMax(y, x, scratch, c.count, true); },
         [&] {
           const float* values = c.At<float>(kSrc);
           const float best = *c.At<float>(kDst) = Fold(kMax, c.At<Eight>(kSrc), c.count / 64, 1);
           int32_t first = INT32_MAX;
           for (int32_t index = 0, end = c.count; index < end; ++index)
             first = std::min(first, values[index] == best ? index : INT32_MAX);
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
        for (uint32_t repeat = 0; repeat < c.count / 64; ++repeat) {
          c.At<float>(kDst)[repeat] = Fold(kOp<kType>, c.At<Eight>(kSrc) + repeat * 8 * c.step, 1, 1);
        }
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
           const auto op = kOp<kType>;
           for (uint32_t repeat = 0; repeat < c.count / 64; ++repeat) {
             const Eight* v = c.At<Eight>(kSrc) + repeat * 8 * c.step;
             const auto pair = [&](uint32_t block) {
               return FoldPairs(op, v[block * c.step], v[(block + 1) * c.step]);
             };
             c.At<Eight>(kDst)[repeat] =
                 FoldPairs(op, FoldPairs(op, pair(0), pair(2)), FoldPairs(op, pair(4), pair(6)));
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
           for (uint32_t out = 0; out < c.count / 16; ++out)
             c.At<Eight>(kDst)[out] = FoldPairs(kAdd, v[2 * out * c.step], v[(2 * out + 1) * c.step]);
         });
}
TOPROPE_CASES(ReducePairs);

}  // namespace
}  // namespace toprope::bench
