// Select, DropOut, Arange and Fill.
#include "rows/ub.h"

namespace toprope::test {
namespace {

using namespace AscendC;

template <typename T, typename U>
void CheckSelect(Ub& ub) {
  const Grid grid{ub.Between(1, 5), Padded<T>(ub.Between(1, 70))};
  const Grid mask_grid{grid.rows, grid.columns, Padded<uint8_t>(grid.columns)};
  const Values x = ub.Random<T>(grid.count());
  // Only the top bit is set, which no narrowing may lose.
  const Values flags =
      Tabulate(grid, [&](auto, auto) { return ub.Between(0, 1) * std::ldexp(1, 8 * sizeof(U) - 1); });
  const auto src = ub.Put<T>(x);
  const auto dst = ub.New<T>(grid.count());
  const auto mask = ub.Put<U>(flags, mask_grid);
  const auto scratch = ub.New<uint8_t>(256);
  SelectWithBytesMaskShapeInfo info;
  info.firstAxis = grid.rows;
  info.srcLastAxis = grid.columns;
  info.maskLastAxis = mask_grid.width;
  Select<T, U, false>(dst, src, 9, mask, scratch, info);
  Expect(dst, grid, Tabulate(Line(grid.count()), [&](auto, auto i) { return flags[i] == 0 ? x[i] : 9; }), 0);
  SelectWithBytesMask<T>(src, 9, src, mask, scratch, info);
  Expect(src, grid, Tabulate(Line(grid.count()), [&](auto, auto i) { return flags[i] == 0 ? 9 : x[i]; }), 0);
}

TEST(SelectWithBytesMask, TakesTheFirstSourceWhereTheMaskIsZero) {
  ForEachSeed(CheckSelect<float, uint8_t>);
  ForEachSeed(CheckSelect<float, uint16_t>);
  ForEachSeed(CheckSelect<half, uint8_t>);
  ForEachSeed(CheckSelect<half, uint32_t>);
}

template <typename T>
void CheckDropOut(Ub& ub) {
  const Grid grid{ub.Between(1, 5), 16 * ub.Between(3, 9)};
  const Values x = ub.Random<T>(grid.count());
  const auto src = ub.Put<T>(x);
  for (const bool bits : {false, true}) {
    for (const uint32_t spare : {0, 2}) {
      const uint32_t used = bits ? grid.columns / 8 : grid.columns;
      const Values mask = ub.Random<uint8_t>(grid.rows * used, 0, bits ? 256 : 2);
      DropOutShapeInfo info;
      info.firstAxis = grid.rows;
      info.srcLastAxis = grid.columns;
      info.maskLastAxis = used + spare;
      const auto dst = ub.New<T>(grid.count());
      DropOut(dst, src, ub.Put<uint8_t>(mask, {grid.rows, used, used + spare}), 0.8F, info);
      Expect(dst, grid, Tabulate(Line(grid.count()), [&](auto, auto i) {
               return x[i] / 0.8 * (bits ? static_cast<int>(mask[i / 8]) >> i % 8 & 1 : mask[i]);
             }));
    }
  }
}

TEST(DropOut, InfersEachModeFromTheShapes) {
  ForEachSeed(CheckDropOut<float>);
  ForEachSeed(CheckDropOut<half>);
}

template <typename T>
void CheckArange(Ub& ub) {
  const uint32_t count = ub.Between(0, 1) != 0 ? ub.Between(1, 20) : ub.Between(1, 600);
  const auto dst = ub.New<T>(count);
  ArithProgression<T>(dst, -5, 3, count);
  Expect(dst, Line(count), Tabulate(Line(count), [](auto, auto i) { return 3.0 * i - 5; }), 0);
}

TEST(Arange, CountsInEachType) {
  ForEachSeed(CheckArange<float>);
  ForEachSeed(CheckArange<half>);
  ForEachSeed(CheckArange<int16_t>);
  ForEachSeed(CheckArange<int32_t>);
}

TEST(Arange, RoundsEachRepeatFromTheOneBefore) {
  ForEachSeed([](Ub& ub) {
    const auto dst = ub.New<float>(640);
    Arange(dst, 0.1F, 0.7F, 637);
    for (uint32_t index = 64; index < 640; ++index)
      ASSERT_EQ(dst.GetValue(index), dst.GetValue(index - 64) + 64 * 0.7F);
  });
}

TEST(Fill, WritesExactlyItsElementsHoweverMany) {
  for (const uint32_t count : {1, 17, 100001}) {
    const DeviceArray<int16_t> array(std::vector<int16_t>(2 * count + 2, 1));
    const auto kernel = [&](Ub&) {
      auto first = array.As<GlobalTensor>()[1];
      Fill<int16_t>(first, count, -3);
      InitOutput<int16_t>(first[count], count, -3);
    };
    EXPECT_EQ(FindingsOf(RunOnUb(kernel)), "");
    std::vector<int16_t> expected(2 * count + 2, -3);
    expected.front() = expected.back() = 1;
    EXPECT_EQ(array.values(), expected);
  }
}

TEST(Fill, NeedsSynchronisingBeforeAnotherValueOrAnotherUseOfUb) {
  const DeviceArray<float> array(std::vector<float>(192, 1));
  const auto after_fill = [&](const std::function<void(Ub&, GlobalTensor<float>)>& next) {
    return RunOnUb([&](Ub& ub) {
      auto first = array.As<GlobalTensor>();
      InitGlobalMemory(first, 64, 0.0F);
      next(ub, first[128]);
    });
  };
  EXPECT_THAT(after_fill([](Ub&, auto rest) { Fill(rest, 64, 2.0F); }),
              FindsOnly(Kind::kPipeRace, "InitGlobalMemory"));
  EXPECT_THAT(after_fill([](Ub& ub, auto rest) { DataCopy(ub.New<float>(64), rest, 64); }),
              FindsOnly(Kind::kPipeRace, "InitGlobalMemory"));
}

}  // namespace
}  // namespace toprope::test
