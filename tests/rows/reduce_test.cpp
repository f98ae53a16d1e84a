#include <bit>
#include <numeric>

#include "rows/ub.h"

namespace toprope::test {
namespace {

using namespace AscendC;
using Pattern::Reduce::AR;
using Pattern::Reduce::RA;

// Adjacent pairs, level by level, each sum rounded to T.
template <typename T>
T TreeSum(const double* values, uint32_t count) {
  if (count == 1) return values[0];
  const uint32_t first = std::bit_floor(count - 1);
  return TreeSum<T>(values, first) + TreeSum<T>(values + first, count - first);
}

template <typename T>
void CheckSum(Ub& ub, Grid grid) {
  const Values x = ub.Random<T>(grid.count());
  uint32_t most = 0;
  uint32_t least = 0;
  GetSumMaxMinTmpSize(grid.columns, sizeof(T), false, most, least);
  const auto dst = ub.New<T>(grid.rows);
  Sum(dst, ub.Put<T>(x, grid), ub.New<uint8_t>(least), {grid.rows, grid.width, grid.columns});
  Expect(
      dst, Line(grid.rows),
      Tabulate({grid.rows, 1}, [&](auto r, auto) { return TreeSum<T>(&x[r * grid.columns], grid.columns); }),
      0);
}

TEST(Sum, AddsInTheDocumentedOrder) {
  ForEachSeed([](Ub& ub) {
    CheckSum<float>(ub, ub.AnyGrid<float>(6, 700));
    CheckSum<half>(ub, ub.AnyGrid<half>(6, 700));
  });
}

TEST(Sum, KeepsThatOrderWhenRowsFillWholeRepeats) {
  OnEverySimdTarget([] {
    for (const Grid grid : {Grid{8, 16}, Grid{12, 32}, Grid{130, 64}, Grid{64, 128}, Grid{64, 256},
                            Grid{3, 384}, Grid{32, 512}, Grid{1, 20000}}) {
      EXPECT_EQ(FindingsOf(RunOnUb([=](Ub& ub) {
                  CheckSum<float>(ub, grid);
                  CheckSum<half>(ub, grid);
                })),
                "");
    }
  });
}

TEST(Mean, OverflowsHalfUnlessItAccumulatesInFloat) {
  ForEachSeed([](Ub& ub) {
    const Grid grid{2, 200, 208};
    const auto src =
        ub.Put<half>(Tabulate(grid, [](auto r, auto c) { return r == 0 ? 1000.0 : c % 4; }), grid);
    const auto dst = ub.New<half>(2);
    Mean<half, float>(dst, src, {2, 208, 200});
    Expect(dst, Line(2), {1000, 1.5});
    Mean(dst, src, {2, 208, 200});
    Expect(dst, Line(2), {INFINITY, 1.5});
  });
}

template <typename T>
using Reduction = void (*)(const LocalTensor<T>&, const LocalTensor<T>&, const uint32_t*, bool, Site);

template <typename T>
void CheckAxes(Reduction<T> along_rows, Reduction<T> along_columns, double (*draw)(Ub&),
               double (*fold)(const Values&)) {
  ForEachSeed([=](Ub& ub) {
    const Grid grid = ub.AnyGrid<T>(11, 100);
    const Values x = Tabulate(grid, [&](auto, auto) { return static_cast<T>(draw(ub)); });
    const auto src = ub.Put<T>(x, grid);
    const auto dst = ub.New<T>(100);
    const uint32_t shape[] = {grid.rows, grid.columns};
    along_rows(dst, src, shape, true, Site::Here());
    Expect(dst, Line(grid.rows), Tabulate(Line(grid.rows), [&](auto, auto r) {
             return fold(Tabulate(Line(grid.columns), [&](auto, auto c) { return x[r * grid.columns + c]; }));
           }));
    along_columns(dst, src, shape, true, Site::Here());
    Expect(dst, Line(grid.columns), Tabulate(Line(grid.columns), [&](auto, auto c) {
             return fold(Tabulate(Line(grid.rows), [&](auto, auto r) { return x[r * grid.columns + c]; }));
           }));
  });
}

double NearOne(Ub& ub) { return ub.Random<float>(1, 0.9, 1.1)[0]; }
double SometimesNaN(Ub& ub) { return ub.Between(0, 99) == 0 ? NAN : ub.Random<float>(1)[0]; }
double RarelySet(Ub& ub) { return ub.Between(0, 39) == 0 ? 1 : 0; }
double RarelyClear(Ub& ub) { return 1 - RarelySet(ub); }

double Total(const Values& values) { return std::accumulate(values.begin(), values.end(), 0.0); }
double Average(const Values& values) { return Total(values) / values.size(); }
double Product(const Values& values) {
  return std::accumulate(values.begin(), values.end(), 1.0, std::multiplies());
}
double Largest(const Values& values) { return std::isnan(Total(values)) ? NAN : std::ranges::max(values); }
double Least(const Values& values) { return std::isnan(Total(values)) ? NAN : std::ranges::min(values); }

TEST(ReduceWithPattern, AddsAndMultiplies) {
  CheckAxes<float>(ReduceSum<float, AR>, ReduceSum<float, RA>, NearOne, Total);
  CheckAxes<float>(ReduceMean<float, AR>, ReduceMean<float, RA>, NearOne, Average);
  CheckAxes<float>(ReduceProd<float, AR>, ReduceProd<float, RA>, NearOne, Product);
}

TEST(ReduceWithPattern, FindsExtremesAndKeepsNaN) {
  CheckAxes<float>(ReduceMax<float, AR>, ReduceMax<float, RA>, SometimesNaN, Largest);
  CheckAxes<half>(ReduceMin<half, AR>, ReduceMin<half, RA>, SometimesNaN, Least);
}

TEST(ReduceWithPattern, CombinesFlags) {
  CheckAxes<uint8_t>(ReduceAny<uint8_t, AR>, ReduceAny<uint8_t, RA>, RarelySet, Largest);
  CheckAxes<uint8_t>(AscendC::ReduceAll<uint8_t, AR>, AscendC::ReduceAll<uint8_t, RA>, RarelyClear, Least);
  CheckAxes<float>(ReduceAny<float, AR>, ReduceAny<float, RA>, RarelySet, Largest);
  CheckAxes<float>(AscendC::ReduceAll<float, AR>, AscendC::ReduceAll<float, RA>, RarelyClear, Least);
}

TEST(ReduceWithPattern, RejectsAnUndocumentedTypeAndSpoilsAReusedSource) {
  const uint32_t shape[] = {2, 16};
  EXPECT_THAT(RunOnUb([&](Ub& ub) { ReduceSum<half, AR>(ub.New<half>(2), ub.New<half>(32), shape, true); }),
              FindsOnly(Kind::kBadParameter, "half"));
  EXPECT_THAT(RunOnUb([&](Ub& ub) {
                const auto src = ub.Put<float>(Values(32, 1));
                ReduceSum<float, AR, true>(ub.New<float>(2), src, shape, true);
                src.GetValue(20);
              }),
              FindsOnly(Kind::kUninitialized, "undefined"));
}

TEST(ReduceXorSum, SaturatesItsResult) {
  ForEachSeed([](Ub& ub) {
    const uint32_t count = ub.Between(1, 300);
    const Values a = ub.Random<int16_t>(count, -400, 4000);
    const Values b = ub.Random<int16_t>(count, 0, 400);
    auto dst = ub.New<int16_t>(1);
    ReduceXorSum(dst, ub.Put<int16_t>(a), ub.Put<int16_t>(b), count);
    const double sum = RowSums(
        Line(count), [&](auto, auto c) { return static_cast<int>(a[c]) ^ static_cast<int>(b[c]); })[0];
    Expect(dst, Line(1), {std::clamp(sum, -32768.0, 32767.0)}, 0);
  });
}

}  // namespace
}  // namespace toprope::test
