#include "rows/ub.h"

namespace toprope::test {
namespace {

using namespace AscendC;

constexpr SoftmaxConfig kCompact = {false, 0, 0, SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC};

struct Reference {
  Reference(const Values& x, Grid grid, Values earlier_max = {}) : max(std::move(earlier_max)) {
    max.resize(grid.rows, -INFINITY);
    for (uint32_t index = 0; index < grid.count(); ++index)
      max[index / grid.columns] = std::max(max[index / grid.columns], x[index]);
    exp = Tabulate(grid, [&](auto r, auto c) { return std::exp(x[r * grid.columns + c] - max[r]); });
    sum = RowSums(grid, [&](auto r, auto c) { return exp[r * grid.columns + c]; });
    softmax = Tabulate(grid, [&](auto r, auto c) { return exp[r * grid.columns + c] / sum[r]; });
  }
  Values max, exp, sum, softmax;
};

SoftMaxShapeInfo InfoOf(Grid grid) { return {grid.rows, grid.width, grid.rows, grid.columns}; }

template <typename S>
Grid Blocks(uint32_t rows) {
  return {rows, 32 / sizeof(S)};
}
template <typename S>
Values InBlocks(const Values& values) {
  return Tabulate(Blocks<S>(values.size()), [&](auto r, auto) { return values[r]; });
}
template <typename S>
void ExpectBlocks(const LocalTensor<S>& tensor, const Values& expected, Site site = Site::Here()) {
  Expect(tensor, Blocks<S>(expected.size()), InBlocks<S>(expected), kTolerance<S>, site);
}

template <typename T, typename S, bool kNz>
void CheckSoftmax(Ub& ub) {
  Grid grid = ub.AnyGrid<T>(12, 150);
  if (kNz) grid = {16, grid.columns, Padded<half>(grid.columns), true};
  const Values x = ub.Random<T>(grid.count());
  const Reference expected(x, grid);
  const auto src = ub.Put<T>(x, grid);
  const auto dst = ub.New<T>(grid.stored());
  const auto sum = ub.New<S>(Blocks<S>(grid.rows).count());
  const auto max = ub.New<S>(Blocks<S>(grid.rows).count());
  const auto scratch =
      ub.New<uint8_t>(GetSoftMaxMinTmpSize(TensorShape({grid.rows, grid.width}), sizeof(T), false));
  SoftMax<T, false, false, kNz>(dst, sum, max, src, scratch, {}, InfoOf(grid));
  Expect(dst, grid, expected.softmax);
  ExpectBlocks(sum, expected.sum);
  ExpectBlocks(max, expected.max);
  SimpleSoftMax<T, false, false, kNz>(src, sum, max, src, {}, InfoOf(grid));
  Expect(src, grid, expected.softmax);
}

TEST(SoftMax, MatchesTheReferenceForEachTypeAndFormat) {
  ForEachSeed(CheckSoftmax<float, float, false>);
  ForEachSeed(CheckSoftmax<half, half, false>);
  ForEachSeed(CheckSoftmax<half, float, true>);
  ForEachSeed(CheckSoftmax<float, float, true>);
}

TEST(SoftMax, TakesItsShapeFromTheTensorOrTheConfig) {
  ForEachSeed([](Ub& ub) {
    const Grid grid{6, 13, 16};
    const Values x = ub.Random<float>(grid.count());
    auto src = ub.Put<float>(x, grid);
    const auto dst = ub.New<float>(grid.stored());
    static constexpr SoftmaxConfig kFixed = {false, 6, 13};
    SoftMax<float, false, false, kFixed>(dst, src, {});
    Expect(dst, grid, Reference(x, grid).softmax);
    const uint32_t stored[] = {2, 3, 16};
    const uint32_t original[] = {2, 3, 13};
    src.SetShapeInfo({3, stored, 3, original, DataFormat::ND});
    SoftMax(src, src, {});
    Expect(src, grid, Reference(x, grid).softmax);
  });
}

TEST(SoftMax, GivesTheSameBitsOnEveryTarget) {
  std::vector<Values> results;
  OnEverySimdTarget([&] {
    RunOnUb([&](Ub& ub) {
      const Grid grid{3, 333, 336};
      const auto x = ub.Put<float>(ub.Random<float>(grid.count()), grid);
      SoftMax(x, x, {}, InfoOf(grid));
      results.push_back(Get(x, grid));
    });
  });
  EXPECT_THAT(results, testing::Each(results.at(0)));
}

TEST(LogSoftMax, IsToBaseTen) {
  ForEachSeed([](Ub& ub) {
    const Grid grid = ub.AnyGrid<float>(5, 100);
    const Values x = ub.Random<float>(grid.count());
    const auto dst = ub.New<float>(grid.stored());
    LogSoftMax(dst, ub.New<float>(40), ub.New<float>(40), ub.Put<float>(x, grid), ub.New<uint8_t>(1024), {},
               InfoOf(grid));
    Values expected = Reference(x, grid).softmax;
    for (double& value : expected) value = std::log10(value);
    Expect(dst, grid, expected);
  });
}

TEST(LogSoftMax, UnderflowsAsTheQuotientDoes) {
  ForEachSeed([](Ub& ub) {
    const Grid grid{1, 3, 8};
    const auto dst = ub.New<float>(8);
    LogSoftMax(dst, ub.New<float>(8), ub.New<float>(8), ub.Put<float>({0, -50, -200}, grid),
               ub.New<uint8_t>(32), {}, InfoOf(grid));
    Expect(dst, grid, {0, -50 / std::log(10), -INFINITY});
  });
}

// A second piece of each row, after one that left `earlier_max` and `earlier_sum`.
struct Update {
  Update(Ub& ub, Grid grid)
      : x(ub.Random<half>(grid.count())),
        earlier_max(ub.Random<half>(grid.rows, 2, 6)),
        earlier_sum(ub.Random<half>(grid.rows, 1, 9)),
        piece(x, grid, earlier_max),
        correction(grid.rows),
        sum(grid.rows) {
    for (uint32_t row = 0; row < grid.rows; ++row) {
      correction[row] = std::exp(earlier_max[row] - piece.max[row]);
      sum[row] = correction[row] * earlier_sum[row] + piece.sum[row];
    }
  }
  Values x, earlier_max, earlier_sum;
  Reference piece;
  Values correction, sum;
};

template <typename T, typename S>
void CheckFlashV2(Ub& ub) {
  const Grid grid = ub.AnyGrid<T>(12, 150);
  const Update expected(ub, grid);
  const auto x = ub.Put<T>(expected.x, grid);
  const auto first = ub.New<T>(grid.stored());
  const auto max = ub.Put<S>(InBlocks<S>(expected.earlier_max));
  const auto sum = ub.Put<S>(InBlocks<S>(expected.earlier_sum));
  const auto correction = ub.New<T>(Blocks<T>(grid.rows).count());
  SoftmaxFlashV2<T>(first, ub.New<S>(sum.GetSize()), ub.New<S>(max.GetSize()), x, LocalTensor<T>(),
                    LocalTensor<S>(), LocalTensor<S>(), {}, InfoOf(grid));
  Expect(first, grid, Reference(expected.x, grid).exp);
  SoftmaxFlashV2<T, true>(x, sum, max, x, correction, sum, max, {}, InfoOf(grid));
  Expect(x, grid, expected.piece.exp);
  ExpectBlocks(max, expected.piece.max);
  ExpectBlocks(sum, expected.sum);
  ExpectBlocks(correction, expected.correction);
}

TEST(SoftmaxFlashV2, UpdatesItsStatisticsInPlace) {
  ForEachSeed(CheckFlashV2<float, float>);
  ForEachSeed(CheckFlashV2<half, float>);
  ForEachSeed(CheckFlashV2<half, half>);
}

TEST(SoftmaxFlashV2, GivesOneStatisticForEachRowWithoutBroadcast) {
  ForEachSeed([](Ub& ub) {
    const Grid grid = ub.AnyGrid<float>(20, 70);
    const Update expected(ub, grid);
    const auto x = ub.Put<float>(expected.x, grid);
    const auto max = ub.Put<float>(expected.earlier_max);
    const auto sum = ub.Put<float>(expected.earlier_sum);
    const auto piece_max = ub.New<float>(grid.rows);
    const auto correction = ub.New<float>(grid.rows);
    SoftmaxFlashV2<float, true, false, false, false, kCompact>(x, piece_max, sum, max, x, correction, sum,
                                                               max, {}, InfoOf(grid));
    Expect(piece_max, Line(grid.rows), Reference(expected.x, grid).max);
    Expect(max, Line(grid.rows), expected.piece.max);
    Expect(sum, Line(grid.rows), expected.sum);
    Expect(correction, Line(grid.rows), expected.correction);
  });
}

TEST(SoftmaxFlash, DividesByTheSumSoFar) {
  ForEachSeed([](Ub& ub) {
    const Grid grid = ub.AnyGrid<float>(9, 70);
    const Update expected(ub, grid);
    const auto x = ub.Put<float>(expected.x, grid);
    const auto max = ub.Put<float>(InBlocks<float>(expected.earlier_max));
    const auto sum = ub.Put<float>(InBlocks<float>(expected.earlier_sum));
    const auto share = ub.New<float>(8 * grid.rows);
    SoftmaxFlash(x, sum, max, x, share, sum, max, {}, true, InfoOf(grid));
    Expect(x, grid, Tabulate(grid, [&](auto r, auto c) {
             return expected.piece.exp[r * grid.columns + c] / expected.sum[r];
           }));
    ExpectBlocks(share, Tabulate({grid.rows, 1},
                                 [&](auto r, auto) { return 1 - expected.piece.sum[r] / expected.sum[r]; }));
  });
}

// With 512 columns a segment's mean is that of its own 64.
TEST(SoftmaxFlashV3, ShiftsEachSegmentByItsMean) {
  ForEachSeed([](Ub& ub) {
    const Grid grid{8, 512};
    const double gain = 0.9375 / (1 - 0.9375);
    const Values x = ub.Random<half>(grid.count(), 0, 1);
    const Values segments = RowSums({64, 64}, [&](auto r, auto c) { return x[r * 64 + c] / 64; });
    const Values overall =
        RowSums(grid, [&](auto r, auto c) { return x[r * 512 + c] / 512 / 3 + 0.25 * 2 / 3 / 512; });
    const Values shifted = Tabulate(grid, [&](auto r, auto c) {
      return x[r * 512 + c] + (segments[r * 8 + c / 64] - overall[r]) * gain;
    });
    const Values earlier_max = Tabulate({8, 1}, [&](auto r, auto) { return 6 + (0.25 - overall[r]) * gain; });
    const Reference expected(shifted, grid, earlier_max);
    const auto src = ub.Put<half>(x);
    const auto mean = ub.Put<float>(Values(64, 0.25));
    const auto sum = ub.Put<float>(Values(64, 2));
    const auto max = ub.Put<float>(Values(64, 6));
    const auto correction = ub.New<half>(128);
    SoftmaxFlashV3<half, float, true>(src, mean, sum, max, src, correction, mean, sum, max, {},
                                      {8, 512, 8, 512, 3});
    Expect(src, grid, expected.exp);
    ExpectBlocks(mean, overall);
    ExpectBlocks(max, expected.max);
    ExpectBlocks(sum, Tabulate({8, 1}, [&](auto r, auto) {
                   return expected.sum[r] + 2 * std::exp(earlier_max[r] - expected.max[r]);
                 }));
  });
}

template <typename T>
void CheckGradient(Ub& ub) {
  const Grid grid = ub.AnyGrid<T>(9, 150);
  const Values dy = ub.Random<T>(grid.count(), -1, 1);
  const Values y = ub.Random<T>(grid.count(), 0, 1);
  const Values dots =
      RowSums(grid, [&](auto r, auto c) { return dy[r * grid.columns + c] * y[r * grid.columns + c]; });
  const auto gradient = ub.Put<T>(dy, grid);
  const auto src = ub.Put<T>(y, grid);
  SoftmaxGrad(gradient, gradient, src, {}, false, InfoOf(grid));
  Expect(gradient, grid, Tabulate(grid, [&](auto r, auto c) {
           return (dy[r * grid.columns + c] - dots[r]) * y[r * grid.columns + c];
         }));
  SoftmaxGradFront(src, ub.Put<T>(dy, grid), src, {}, InfoOf(grid));
  ExpectBlocks(src, dots);
}

TEST(SoftmaxGrad, MatchesTheReferenceInPlace) {
  ForEachSeed(CheckGradient<float>);
  ForEachSeed(CheckGradient<half>);
}

TEST(AdjustSoftMaxRes, FillsTheRowsWithThatMaximum) {
  ForEachSeed([](Ub& ub) {
    const Grid grid{3, 32, 32, true};
    const auto result = ub.Put<half>(Values(96, 2), grid);
    const auto max = ub.Put<float>(InBlocks<float>({0, 1, 3}));
    EXPECT_FALSE((AdjustSoftMaxRes<half, float, true>(result, max, 0x40000000, 7, InfoOf(grid))));
    EXPECT_TRUE((AdjustSoftMaxRes<half, float, true>(result, max, 0x3F800000, 7, InfoOf(grid))));
    Expect(result, grid, Tabulate(grid, [](auto r, auto) { return r == 1 ? 7 : 2; }), 0);
  });
}

LaunchResult RunSoftmax(const std::function<void(Ub&, const LocalTensor<float>&)>& body,
                        const KernelOptions& options = {}) {
  return RunOnUb([&](Ub& ub) { body(ub, ub.Put<float>(Values(256, 1))); }, options);
}

TEST(SoftMax, ChecksAndSpoilsItsTemporaryBuffer) {
  const SoftMaxShapeInfo info{2, 128, 2, 128};
  const uint32_t least = GetSoftMaxMinTmpSize(TensorShape({2, 128}), 4, false);
  EXPECT_THAT(RunSoftmax([&](Ub& ub, auto x) { SoftMax(x, x, ub.New<uint8_t>(least - 32), {}, info); }),
              FindsOnly(Kind::kBadParameter, "temporary space"));
  EXPECT_THAT(RunSoftmax([&](Ub& ub, auto x) {
                const auto scratch = ub.Put<uint8_t>(Values(least, 0));
                SoftMax(x, x, scratch, {}, info);
                scratch.GetValue(0);
              }),
              FindsOnly(Kind::kUninitialized, "undefined"));
}

TEST(SoftMax, RejectsWhatTheReferenceRulesOut) {
  EXPECT_THAT(RunSoftmax([](Ub&, auto x) {
                SoftMax(x, x, SoftMaxTiling(), {2, 100, 2, 100});
              }),
              FindsOnly(Kind::kBadParameter, "srcK = 100"));
  EXPECT_THAT(RunSoftmax([](Ub&, auto x) { SoftMax(x, x, {}); }), FindsOnly(Kind::kBadParameter, "no shape"));
  EXPECT_THAT(RunSoftmax([](Ub&, auto x) {
                SoftMax<float, false, true>(x, x, SoftMaxTiling(), {2, 128, 2, 128});
              }),
              FindsOnly(Kind::kBadParameter, "basic block"));
  EXPECT_THAT(RunSoftmax([](Ub&, auto x) {
                SoftMax(x[8], x, SoftMaxTiling(), {1, 64, 1, 64});
              }),
              FindsOnly(Kind::kBadParameter, "overlaps"));
  EXPECT_THAT(RunSoftmax(
                  [](Ub&, auto x) {
                    SoftMax(x, x, SoftMaxTiling(), {1, 64, 1, 64});
                  },
                  {.chip = "Ascend910A"}),
              FindsOnly(Kind::kBadParameter, "SoftMax"));
}

TEST(SoftMax, CarriesAnUndefinedElementToItsRowAlone) {
  const auto read = [](uint32_t index) {
    return RunOnUb([=](Ub& ub) {
      const auto x = ub.Put<float>(Values(15, 1));
      SoftMax(x, x, SoftMaxTiling(), {2, 8, 2, 8});
      x.GetValue(index);
    });
  };
  EXPECT_EQ(FindingsOf(read(7)), "");
  EXPECT_THAT(read(8), FindsOnly(Kind::kUninitialized, "undefined"));
}

TEST(SoftMaxTiling, CutsTheRowsToFitInEitherForm) {
  const TensorShape shape({4, 5, 128});
  SoftMaxTiling plain;
  SoftMaxTilingFunc(shape, 2, GetSoftMaxMaxTmpSize(shape, 2, false), plain);
  EXPECT_THAT((std::vector{plain.srcM, plain.srcK, plain.outMaxK, plain.splitM, plain.rangeM, plain.tailM}),
              testing::ElementsAre(20, 128, 16, 20, 1, 0));
  EXPECT_FALSE(IsBasicBlockInSoftMax(plain));
  optiling::SoftMaxTiling host;
  SoftMaxTilingFunc(TensorShape({32, 128}), 2, 9 * GetSoftMaxMinTmpSize(shape, 2, false), host);
  EXPECT_EQ(host.get_splitM(), 8);
  EXPECT_EQ(host.GetDataSize(), sizeof(plain));
  EXPECT_TRUE(IsBasicBlockInSoftMax(host));
  static_assert(SoftMaxFlashV2TilingFunc({8, 64, 8, 64}, 4, 4, 32768).srcSize == 512);
}

}  // namespace
}  // namespace toprope::test
