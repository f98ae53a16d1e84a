#include "rows/ub.h"

namespace toprope::test {
namespace {

using namespace AscendC;

constexpr double kEpsilon = 0.125;

struct RowMoments {
  RowMoments(const Values& x, Grid grid) {
    const uint32_t n = grid.columns;
    mean = RowSums(grid, [&](auto r, auto c) { return x[r * n + c] / n; });
    variance = RowSums(grid, [&](auto r, auto c) { return std::pow(x[r * n + c] - mean[r], 2) / n; });
    rstd = Tabulate({grid.rows, 1}, [&](auto r, auto) { return 1 / std::sqrt(variance[r] + kEpsilon); });
    standard = Tabulate(grid, [&](auto r, auto c) { return (x[r * n + c] - mean[r]) * rstd[r]; });
  }
  Values mean, variance, rstd, standard;
};

// Random operands whose weights go with the columns.
template <typename T, typename U = T>
struct Layer {
  explicit Layer(Ub& ub)
      : grid(ub.AnyGrid<T>(12, 150)),
        x(ub.Random<T>(grid.count())),
        g(ub.Random<U>(grid.columns)),
        b(ub.Random<U>(grid.columns)),
        src(ub.Put<T>(x, grid)),
        dst(ub.New<T>(grid.stored())),
        gamma(ub.Put<U>(g)),
        beta(ub.Put<U>(b)) {}

  Values Weighted(const Values& standard) const {
    return Tabulate(grid, [&](auto r, auto c) { return standard[r * grid.columns + c] * g[c] + b[c]; });
  }
  TensorShape Both() const { return TensorShape({1, grid.rows, grid.width, grid.columns}); }
  TensorShape Stored() const { return TensorShape({grid.rows, 1, grid.width}); }
  TensorShape Original() const { return TensorShape({grid.rows, 1, grid.columns}); }

  Grid grid;
  Values x, g, b;
  LocalTensor<T> src, dst;
  LocalTensor<U> gamma, beta;
  uint32_t most = 0;
  uint32_t least = 0;
};

template <typename T>
void CheckLayerNorm(Ub& ub) {
  Layer<T> t(ub);
  LayerNormTiling tiling;
  GetLayerNormMaxMinTmpSize(t.Both(), sizeof(T), false, t.most, t.least);
  GetLayerNormNDTilingInfo(t.Both(), t.least, sizeof(T), false, tiling);
  const auto mean = ub.New<T>(t.grid.rows);
  const auto variance = ub.New<T>(t.grid.rows);
  LayerNorm<T>(t.src, mean, variance, t.src, t.gamma, t.beta, ub.New<uint8_t>(t.least), kEpsilon, tiling);
  const RowMoments expected(t.x, t.grid);
  Expect(t.src, t.grid, t.Weighted(expected.standard));
  Expect(mean, Line(t.grid.rows), expected.mean);
  Expect(variance, Line(t.grid.rows), expected.variance);
}

TEST(LayerNorm, GivesMeanAndVarianceInPlace) {
  ForEachSeed(CheckLayerNorm<float>);
  ForEachSeed(CheckLayerNorm<half>);
}

TEST(LayerNorm, GivesRstdWithWiderWeightsAndNormalizeAgrees) {
  ForEachSeed([](Ub& ub) {
    Layer<half, float> t(ub);
    const Grid grid = t.grid;
    LayerNormSeparateTiling tiling;
    GetLayerNormNDTilingInfo(TensorShape({grid.rows, grid.columns}), 0, 2, false, true, tiling);
    const auto mean = ub.New<float>(grid.rows);
    const auto rstd = ub.New<float>(grid.rows);
    LayerNorm<float, half>(t.dst, mean, rstd, t.src, t.gamma, t.beta, kEpsilon,
                           {grid.rows, grid.columns, grid.width}, tiling);
    const RowMoments expected(t.x, grid);
    Expect(t.dst, grid, t.Weighted(expected.standard));
    Expect(rstd, Line(grid.rows), expected.rstd);

    static constexpr NormalizeConfig kBare = {ReducePattern::AR, -1, true, true, false};
    const auto again = ub.New<float>(grid.rows);
    Normalize<float, half, false, kBare>(t.dst, again, mean, ub.Put<float>(expected.variance), t.src, {}, {},
                                         kEpsilon, {grid.rows, grid.columns, grid.width});
    Expect(t.dst, grid, expected.standard);
    Expect(again, Line(grid.rows), expected.rstd);
  });
}

template <typename T>
void CheckRmsNorm(Ub& ub) {
  Layer<T> t(ub);
  const uint32_t n = t.grid.columns;
  RmsNormTiling tiling;
  ASSERT_TRUE(GetRmsNormMaxMinTmpSize(t.Stored(), sizeof(T), t.most, t.least));
  EXPECT_FALSE(GetRmsNormTilingInfo(t.Stored(), t.Original(), t.least - 1, sizeof(T), tiling));
  ASSERT_TRUE(GetRmsNormTilingInfo(t.Stored(), t.Original(), t.least, sizeof(T), tiling));
  RmsNorm<T>(t.dst, t.src, t.gamma, ub.New<uint8_t>(t.least), kEpsilon, tiling);
  const Values squares = RowSums(t.grid, [&](auto r, auto c) { return std::pow(t.x[r * n + c], 2) / n; });
  Expect(t.dst, t.grid, Tabulate(t.grid, [&](auto r, auto c) {
           return t.x[r * n + c] / std::sqrt(squares[r] + kEpsilon) * t.g[c];
         }));
}

TEST(RmsNorm, MatchesTheReference) {
  ForEachSeed(CheckRmsNorm<float>);
  ForEachSeed(CheckRmsNorm<half>);
}

TEST(DeepNorm, NormalizesTheScaledSourcePlusTheResidual) {
  ForEachSeed([](Ub& ub) {
    Layer<float> t(ub);
    DeepNormTiling tiling;
    ASSERT_TRUE(GetDeepNormTilingInfo(t.Stored(), t.Original(), 4096, 4, false, false, tiling));
    Values sum = ub.Random<float>(t.grid.count());
    const auto variance = ub.New<float>(t.grid.rows);
    DeepNorm<float>(t.dst, ub.New<float>(t.grid.rows), variance, t.src, ub.Put<float>(sum, t.grid), t.beta,
                    t.gamma, -1.5, kEpsilon, tiling);
    for (size_t index = 0; index < sum.size(); ++index) sum[index] -= 1.5 * t.x[index];
    const RowMoments expected(sum, t.grid);
    Expect(t.dst, t.grid, t.Weighted(expected.standard));
    Expect(variance, Line(t.grid.rows), expected.variance);
  });
}

TEST(BatchNorm, TakesMomentsByColumnAndWeightsByRow) {
  ForEachSeed([](Ub& ub) {
    const Grid grid{ub.Between(1, 11), 16 * ub.Between(1, 5)};
    const Grid flipped{grid.columns, grid.rows};
    const Values x = ub.Random<half>(grid.count());
    const Values g = ub.Random<half>(grid.rows);
    const Values b = ub.Random<half>(grid.rows);
    const TensorShape shape({grid.rows, 2, grid.columns / 2});
    BatchNormTiling tiling;
    ASSERT_TRUE(GetBatchNormNDTilingInfo(shape, shape, 4096, 2, false, tiling));
    const auto data = ub.Put<half>(x);
    const auto mean = ub.New<half>(grid.columns);
    const auto variance = ub.New<half>(grid.columns);
    BatchNorm<half>(data, mean, variance, data, ub.Put<half>(g), ub.Put<half>(b), kEpsilon, tiling);
    const RowMoments expected(Tabulate(flipped, [&](auto c, auto r) { return x[r * grid.columns + c]; }),
                              flipped);
    Expect(data, grid, Tabulate(grid, [&](auto r, auto c) {
             return expected.standard[c * grid.rows + r] * g[r] + b[r];
           }));
    Expect(mean, Line(grid.columns), expected.mean);
    Expect(variance, Line(grid.columns), expected.variance);
  });
}

TEST(GroupNorm, SharesMomentsAmongAGroupsChannels) {
  ForEachSeed([](Ub& ub) {
    const uint32_t groups = ub.Between(1, 3);
    const uint32_t channels = groups * ub.Between(1, 4);
    const uint32_t w = ub.Between(1, 9);
    const Grid grid{2 * channels, 3 * w, Padded<float>(3 * w)};
    const Values x = ub.Random<float>(grid.count());
    const Values g = ub.Random<float>(channels);
    const Values b = ub.Random<float>(channels);
    GroupNormTiling tiling;
    GetGroupNormNDTilingInfo(TensorShape({2, channels, 3, w}), 4096, 4, false, groups, tiling);
    const auto dst = ub.New<float>(grid.stored());
    const auto mean = ub.New<float>(2 * groups);
    const auto variance = ub.New<float>(2 * groups);
    GroupNorm<float>(dst, mean, variance, ub.Put<float>(x, grid), ub.Put<float>(g), ub.Put<float>(b),
                     kEpsilon, tiling);
    const RowMoments expected(x, {2 * groups, grid.count() / 2 / groups});
    Expect(dst, grid, Tabulate(grid, [&](auto r, auto c) {
             return expected.standard[r * grid.columns + c] * g[r % channels] + b[r % channels];
           }));
    Expect(mean, Line(2 * groups), expected.mean);
    Expect(variance, Line(2 * groups), expected.variance);
  });
}

TEST(LayerNormGrad, MatchesTheClosedForm) {
  ForEachSeed([](Ub& ub) {
    Layer<float> t(ub);
    const Grid grid = t.grid;
    const uint32_t n = grid.columns;
    const RowMoments m(t.x, grid);
    const Values dy = ub.Random<float>(grid.count());
    LayerNormGradTiling tiling;
    LayerNormGradBetaTiling weight_tiling;
    GetLayerNormGradNDTilingInfo(t.Both(), 0, 4, false, tiling);
    GetLayerNormGradBetaNDTilingInfo(t.Both(), 0, 4, false, weight_tiling);
    const auto gradient = ub.Put<float>(dy, grid);
    LayerNormGrad<float>(t.dst, t.src, gradient, t.src, ub.Put<float>(m.variance), ub.Put<float>(m.mean),
                         t.gamma, kEpsilon, tiling);
    const Values level = RowSums(grid, [&](auto r, auto c) { return dy[r * n + c] * t.g[c] / n; });
    const Values slope =
        RowSums(grid, [&](auto r, auto c) { return dy[r * n + c] * t.g[c] * m.standard[r * n + c] / n; });
    Expect(t.dst, grid, Tabulate(grid, [&](auto r, auto c) {
             return (dy[r * n + c] * t.g[c] - level[r] - slope[r] * m.standard[r * n + c]) * m.rstd[r];
           }));
    Expect(t.src, grid, m.standard);

    LayerNormGradBeta(t.gamma, t.beta, t.src, gradient, weight_tiling);
    Expect(t.gamma, Line(n),
           RowSums({n, grid.rows}, [&](auto c, auto r) { return dy[r * n + c] * m.standard[r * n + c]; }));
    Expect(t.beta, Line(n), RowSums({n, grid.rows}, [&](auto c, auto r) { return dy[r * n + c]; }));
  });
}

TEST(Welford, FindsTheMomentsOfARowThatComesInPieces) {
  ForEachSeed([](Ub& ub) {
    const uint32_t width = 16 * ub.Between(1, 5);
    const uint32_t pieces = ub.Between(2, 5);
    const uint32_t last = ub.Between(0, 1) != 0 ? width : ub.Between(1, width);
    const uint32_t total = (pieces - 1) * width + last;
    const Values x = ub.Random<half>(total);
    const auto src = ub.Put<half>(x);
    const auto mean = ub.Put<float>(Values(width, 0));
    const auto squares = ub.Put<float>(Values(width, 0));
    static constexpr WelfordUpdateConfig kInPlace = {true};
    for (uint32_t piece = 0; piece < pieces; ++piece) {
      WelfordUpdate<half, float, false, kInPlace>(
          mean, squares, mean, squares, src[piece * width],
          {1, width, piece + 1 < pieces ? width : last, 1.0F / (piece + 1)});
    }
    const RowMoments expected(x, Line(total));
    WelfordFinalizePara para{pieces,     width,        pieces,       last,
                             pieces - 1, width - last, 1.0F / width, 1.0F / total};
    const auto counts =
        ub.Put<int32_t>(Tabulate(Line(width), [&](auto, auto c) { return c < last ? pieces : pieces - 1; }));
    for (const bool counted : {false, true}) {
      const auto out = ub.New<float>(16);
      counted ? WelfordFinalize(out, out[8], mean, squares, counts, para)
              : WelfordFinalize(out, out[8], mean, squares, para);
      Expect(out, {2, 1, 8}, {expected.mean[0], expected.variance[0]});
    }
  });
}

TEST(LayerNorm, SpoilsASourceThatItMayReuse) {
  EXPECT_THAT(RunOnUb([](Ub& ub) {
                Layer<float> t(ub);
                LayerNormTiling tiling;
                GetLayerNormNDTilingInfo(t.Both(), 0, 4, true, tiling);
                LayerNorm<float, true>(t.dst, ub.New<float>(16), ub.New<float>(16), t.src, t.gamma, t.beta,
                                       kEpsilon, tiling);
                t.src.GetValue(0);
              }),
              FindsOnly(Kind::kUninitialized, "undefined"));
}

TEST(RmsNorm, RejectsATilingThatWasNeverFilledIn) {
  EXPECT_THAT(RunOnUb([](Ub& ub) {
                const Layer<float> t(ub);
                RmsNorm<float>(t.dst, t.src, t.gamma, kEpsilon, {});
              }),
              FindsOnly(Kind::kBadParameter, "no length"));
}

}  // namespace
}  // namespace toprope::test
