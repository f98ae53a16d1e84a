#include <numeric>

#include "rows/ub.h"

namespace toprope::test {
namespace {

using namespace AscendC;

// The positions from `first` on, by descending score, with NaN first and ties in their order.
Values Order(const Values& scores, uint32_t first, uint32_t count, double sign = 1) {
  Values order(count);
  std::iota(order.begin(), order.end(), first);
  std::ranges::stable_sort(order, [&](double a, double b) {
    return std::isnan(scores[a]) ? !std::isnan(scores[b]) : sign * scores[a] > sign * scores[b];
  });
  return order;
}

Values Pick(const Values& values, const Values& positions) {
  return Tabulate(Line(positions.size()), [&](auto, auto i) { return values[positions[i]]; });
}

// Few enough different values for there to be ties.
Values Scores(Ub& ub, uint32_t count) {
  return Tabulate(Line(count), [&](auto, auto) { return (ub.Between(0, 400) - 200.5) / 4; });
}

Values Counting(uint32_t count) {
  return Tabulate(Line(count), [](auto, auto i) { return i; });
}

template <typename T, bool kFull, uint32_t kGroup = 32>
void CheckSort(Ub& ub) {
  const uint32_t repeats = ub.Between(1, 40);
  const uint32_t count = kGroup * repeats;
  const Values x = Scores(ub, count);
  const auto scores = ub.Put<T>(x);
  const auto indices = ub.Put<uint32_t>(Counting(count));
  const auto sorted = ub.New<T>(GetSortLen<T>(count));
  auto scratch = ub.New<T>(GetSortLen<T>(count));
  LocalTensor<T> concat;
  Concat(concat, scores, ub.New<T>(GetSortLen<T>(count)), count / 16);
  Sort<T, kFull>(sorted, concat, indices, scratch, repeats);
  Extract(scores, indices, sorted, repeats);
  Values order;
  for (uint32_t first = 0; first < count; first = order.size())
    std::ranges::copy(Order(x, first, kFull ? count : kGroup), std::back_inserter(order));
  Expect(indices, Line(count), order, 0);
  Expect(scores, Line(count), Pick(x, order), 0);
}

TEST(Sort, IsStableInGroupsOrInFull) {
  ForEachSeed(CheckSort<float, true>);
  ForEachSeed(CheckSort<half, true>);
  ForEachSeed(CheckSort<float, false>);
}

TEST(Sort, WorksOnProposalsOnTheOlderChip) {
  ForEachSeed(CheckSort<half, true, 16>, {.chip = "Ascend310P3"});
  ForEachSeed(CheckSort<float, false, 16>, {.chip = "Ascend310P3"});
}

TEST(Sort, LeavesTheUndefinedIndicesOfPaddingAtTheEnd) {
  ForEachSeed([](Ub& ub) {
    Values x = Scores(ub, 100);
    x.resize(128, -INFINITY);
    const auto scores = ub.Put<float>(x);
    const auto indices = ub.Put<uint32_t>(Counting(100), {1, 100, 128});
    const auto sorted = ub.New<float>(256);
    auto scratch = ub.New<float>(256);
    Sort<float, true>(sorted, scores, indices, scratch, 4);
    Extract(scores, indices, sorted, 4);
    Expect(indices, Line(100), Order(x, 0, 100), 0);
  });
}

TEST(Sort, NeedsRoomToMergeIn) {
  EXPECT_THAT(RunOnUb([](Ub& ub) {
                auto scratch = ub.New<float>(128);
                Sort<float, true>(ub.New<float>(256), ub.New<float>(128), ub.New<uint32_t>(128), scratch, 4);
              }),
              FindsOnly(Kind::kBadParameter, "1024 bytes"));
}

TEST(MrgSort, SaysHowFarEachListGotWhenOneRanOut) {
  ForEachSeed([](Ub& ub) {
    const auto lists = ub.New<float>(128);
    auto scratch = ub.New<float>(8);
    const Values x = Tabulate({2, 32}, [](auto r, auto c) { return r == 0 ? 10.5 + c : 1.0 * c; });
    Sort<float, false>(lists, ub.Put<float>(x), ub.Put<uint32_t>(Counting(64)), scratch, 2);
    const uint16_t lengths[] = {32, 32, 0, 0};
    uint32_t taken[4];
    const auto merged = ub.New<float>(128);
    MrgSort<float, true>(merged, {lists, lists[GetSortOffset<float>(32)], {}, {}}, lengths, taken, 0b11, 1);
    EXPECT_THAT(taken, testing::ElementsAre(32, 21, 0, 0));
    EXPECT_EQ(merged.GetValue(GetSortOffset<float>(52)), 10.5);
  });
}

template <typename T, bool kSmall>
void CheckTopK(Ub& ub) {
  const uint32_t columns = ub.Between(1, kSmall ? 32 : 300);
  const Grid grid{ub.Between(1, 4), columns, (columns + 31) / 32 * 32};
  const uint32_t k = ub.Between(1, columns);
  const bool largest = ub.Between(0, 1) != 0;
  Values x = Scores(ub, grid.count());
  x[ub.Between(0, grid.count() - 1)] = NAN;
  const Grid value_grid{grid.rows, k, kSmall ? k : Padded<T>(k)};
  const Grid index_grid{grid.rows, k, kSmall ? k : Padded<int32_t>(k)};
  const auto values = ub.New<T>(value_grid.stored());
  const auto indices = ub.New<int32_t>(index_grid.stored());
  // In small mode each element is given its position in the matrix; otherwise the second row is finished.
  const auto positions = ub.Put<int32_t>(Counting(grid.count()), grid);
  const auto finished = ub.Put<uint8_t>({0, 1, 0, 0}).template ReinterpretCast<bool>();
  const TopKInfo info{static_cast<int32_t>(grid.rows), static_cast<int32_t>(grid.width),
                      static_cast<int32_t>(columns)};
  TopK<T, kSmall, !kSmall, false, kSmall ? TopKMode::TOPK_NSMALL : TopKMode::TOPK_NORMAL>(
      values, indices, ub.Put<T>(x, grid), positions, finished, k, TopkTiling(), info, largest);
  Values order;
  for (uint32_t row = 0; row < grid.rows; ++row)
    std::copy_n(Order(x, row * columns, columns, largest ? 1 : -1).begin(), k, std::back_inserter(order));
  Expect(values, value_grid, Pick(x, order), 0);
  Expect(indices, index_grid,
         kSmall ? order
                : Tabulate(index_grid,
                           [&](auto r, auto c) { return r == 1 ? columns : order[r * k + c] - r * columns; }),
         0);
}

TEST(TopK, PicksFromEitherEndWithNaNFirst) {
  ForEachSeed(CheckTopK<float, false>);
  ForEachSeed(CheckTopK<half, false>);
  ForEachSeed(CheckTopK<float, true>);
}

}  // namespace
}  // namespace toprope::test
