#include <cmath>
#include <optional>

#include "reorder/ub_image.h"
#include "toprope/abi/elementwise.h"

namespace toprope::test {
namespace {

using namespace AscendC;

template <typename T>
using Bits = std::conditional_t<sizeof(T) == 2, uint16_t, uint32_t>;
template <typename T>
constexpr uint32_t kLanes = 256 / sizeof(T);

// Sums that depend on their order, many ties, and now and then a special value.
template <typename T>
void FillSource(Image& image, Dice& dice, bool special) {
  const float kSpecial[] = {0.0F, -0.0F, INFINITY, -INFINITY, NAN, -NAN, 65504, 1e-7F, 1e-40F};
  for (uint32_t index = 0; index < kDst / sizeof(T); ++index) {
    const float value = (static_cast<float>(dice(0, 400)) - 200) / 7;
    image.At<T>(kSrc)[index] = special && dice(0, 99) == 0 ? kSpecial[dice(0, 8)] : value;
  }
}

template <typename T>
struct Lane {
  T value;
  uint32_t index;
};
template <typename T>
using Lanes = std::vector<std::optional<Lane<T>>>;

template <typename T>
std::optional<Lane<T>> Tree(ReduceType type, const Lanes<T>& lanes, size_t first, size_t count) {
  if (first >= lanes.size()) return std::nullopt;
  if (count == 1) return lanes[first];
  const auto a = Tree(type, lanes, first, count / 2), b = Tree(type, lanes, first + count / 2, count / 2);
  if (!a || !b) return a ? a : b;
  if (type == ReduceType::SUM) return Lane<T>{a->value + b->value, 0};
  const float sign = type == ReduceType::MAX ? 1 : -1, x = sign * a->value, y = sign * b->value;
  if (std::isnan(x) || std::isnan(y)) return std::isnan(x) ? a : b;
  return y > x || (y == x && std::signbit(x) && !std::signbit(y)) ? b : a;
}

template <typename T>
Bits<T> ResultBits(T value) {
  return std::isnan(float{value}) ? std::numeric_limits<Bits<T>>::max() >> 1 : ToBits(value);
}

template <typename T>
Lanes<T> LanesOf(Image& image, const AnyMask& mask, uint32_t repeat, uint32_t block_stride, uint32_t stride) {
  Lanes<T> lanes(kLanes<T>);
  for (uint32_t lane = 0; lane < kLanes<T>; ++lane) {
    if (mask.Has(repeat, lane))
      lanes[lane] = {image.At<T>(kSrc)[IndexOf<T>(repeat, lane, block_stride, stride)], lane};
  }
  return lanes;
}

template <typename T, ReduceType kType>
void CheckGroups(Dice& dice, Image& before) {
  const AnyMask mask(dice, kLanes<T>, dice(0, 7) == 0 ? dice(60, 80) : dice(1, 10));
  const bool dense = dice(0, 1) == 0;
  const uint32_t block_stride = dense ? 1 : dice(0, 3), stride = dense ? 8 : dice(0, 12),
                 dst_stride = dense ? 1 : dice(0, 2);
  const uint32_t width = std::array{kLanes<T>, kLanes<T> / 8, 2U}[dice(0, kType == ReduceType::SUM ? 2 : 1)];
  const auto order = static_cast<ReduceOrder>(dice(0, 3));
  const bool has_index =
      width == kLanes<T> && kType != ReduceType::SUM && order != ReduceOrder::ORDER_ONLY_VALUE;
  const uint32_t result_bytes = !has_index                               ? sizeof(T)
                                : order == ReduceOrder::ORDER_ONLY_INDEX ? 4
                                                                         : 2 * sizeof(T);
  const uint32_t groups = kLanes<T> / width;
  const uint32_t dst = kDst + std::min(32U, groups * result_bytes);
  Image expected = before;
  for (uint32_t repeat = 0; repeat < mask.repeats; ++repeat) {
    const Lanes<T> lanes = LanesOf<T>(before, mask, repeat, block_stride, stride);
    for (uint32_t group = 0; group < groups; ++group) {
      const auto result = Tree(kType, lanes, group * width, width);
      if (!result) continue;
      const uint32_t at = dst + (repeat * dst_stride * groups + group) * result_bytes;
      const bool index_first = has_index && order == ReduceOrder::ORDER_INDEX_VALUE;
      expected.At<Bits<T>>(at)[index_first] = ResultBits(result->value);
      if (has_index && order == ReduceOrder::ORDER_ONLY_INDEX) {
        *expected.At<uint32_t>(at) = result->index;
      } else if (has_index) {
        expected.At<Bits<T>>(at)[!index_first] = result->index;
      }
    }
  }
  const auto reduce = [&](auto bits) {
    const auto to = Ub<T>(kDst)[(dst - kDst) / sizeof(T)], from = Ub<T>(kSrc);
    if (width == kLanes<T>)
      return ReduceRepeat<kType>(to, from, bits, mask.repeats, dst_stride, block_stride, stride, order);
    if (width != 2)
      return ReduceDataBlock<kType>(to, from, bits, mask.repeats, dst_stride, block_stride, stride);
    PairReduceSum(to, from, mask.repeats, bits, dst_stride, block_stride, stride);
  };
  OnEverySimdTarget([&] {
    ASSERT_TRUE(before.Becomes(expected, [&] { mask.Pass(reduce); }))
        << "width " << width << ", form " << mask.form;
  });
}

template <typename T, ReduceType kType>
void CheckWhole(Dice& dice, Image& before) {
  const AnyMask mask(dice, kLanes<T>, dice(0, 3) == 0 ? dice(60, 140) : dice(1, 10));
  const bool counted = mask.form == AnyMask::kCounter;
  const uint32_t stride = counted ? 8 : dice(1, 9);
  const bool with_index = kType != ReduceType::SUM && dice(0, 1) == 0;
  Lanes<T> repeats;
  for (uint32_t repeat = 0; repeat < mask.repeats; ++repeat) {
    repeats.push_back(Tree(kType, LanesOf<T>(before, mask, repeat, 1, stride), 0, kLanes<T>));
    repeats.back()->index += IndexOf<T>(repeat, 0, 1, stride);
  }
  Lane<T> result = *Tree(kType, repeats, 0, 256);
  Image expected = before;
  if (counted && kType == ReduceType::SUM) {
    result = *repeats[0];
    for (size_t repeat = 1; repeat < repeats.size(); ++repeat)
      result.value = result.value + repeats[repeat]->value;
  } else {
    const uint32_t first = mask.repeats * (kType == ReduceType::SUM ? 1 : 2),
                   second = (first + kLanes<T> - 1) / kLanes<T> * 2;
    expected.Clobber(kScratch,
                     WholeBlocks(first * sizeof(T)) +
                         (with_index ? WholeBlocks(second * sizeof(T)) + (second > 2 ? 32 : 0) : 0));
  }
  expected.At<Bits<T>>(kDst)[0] = ResultBits(result.value);
  if (with_index) expected.At<Bits<T>>(kDst)[1] = result.index;
  const auto reduce = [&](auto... lanes) {
    if (kType == ReduceType::SUM) return ReduceSum(Ub<T>(kDst), Ub<T>(kSrc), Ub<T>(kScratch), lanes...);
    if (kType == ReduceType::MAX)
      return ReduceMax(Ub<T>(kDst), Ub<T>(kSrc), Ub<T>(kScratch), lanes..., with_index);
    ReduceMin(Ub<T>(kDst), Ub<T>(kSrc), Ub<T>(kScratch), lanes..., with_index);
  };
  OnEverySimdTarget([&] {
    ASSERT_TRUE(before.Becomes(expected,
                               [&] {
                                 counted ? reduce(mask.words[0])
                                         : mask.Pass([&](auto bits) { reduce(bits, mask.repeats, stride); });
                               }))
        << "form " << mask.form << ", " << mask.repeats << " repeats";
  });
}

using Check = void (*)(Dice&, Image&);

template <typename T>
void RunTrials(int trials, std::initializer_list<Check> checks) {
  Dice dice;
  Image image(dice);
  for (const bool special : {false, true}) {
    FillSource<T>(image, dice, special);
    for (int trial = 0; trial < trials && !testing::Test::HasFailure(); ++trial) {
      for (const Check check : checks) check(dice, image);
    }
  }
}

using enum ReduceType;

TEST(Reduce, PairsBlocksAndRepeatsAgreeWithAReference) {
  RunTrials<half>(40, {CheckGroups<half, SUM>, CheckGroups<half, MAX>, CheckGroups<half, MIN>});
  RunTrials<float>(40, {CheckGroups<float, SUM>, CheckGroups<float, MAX>, CheckGroups<float, MIN>});
}

TEST(Reduce, WholeTensorsAgreeWithAReference) {
  RunTrials<half>(20, {CheckWhole<half, SUM>, CheckWhole<half, MAX>, CheckWhole<half, MIN>});
  RunTrials<float>(20, {CheckWhole<float, SUM>, CheckWhole<float, MAX>, CheckWhole<float, MIN>});
}

// Runs `reduce` on `count` copies of `filler` that start with `head`, and gives dst[0].
float Reduced(std::vector<float> head, float filler, uint32_t count, void (*reduce)(uint32_t)) {
  float result = 0;
  head.resize(count, filler);
  const LaunchResult launch = RunKernel([&] {
    for (uint32_t index = 0; index < count; ++index) Ub<half>(kSrc).SetValue(index, head[index]);
    const uint64_t control = ReadControlRegister({"test", Site::Here()});
    WriteControlRegister(control & ~(uint64_t{1} << kFloatOverflowBit), {"test", Site::Here()});
    reduce(count);
    WriteControlRegister(control, {"test", Site::Here()});
    result = Ub<half>(kDst).GetValue(0);
  });
  EXPECT_EQ(FindingsOf(launch), "");
  return result;
}

TEST(Reduce, SaturationGivesTheDocumentedValues) {
  const auto sum = [](uint32_t count) {
    ReduceSum(Ub<half>(kDst), Ub<half>(kSrc), Ub<half>(kScratch), count);
  };
  const auto max = [](uint32_t count) {
    ReduceMax(Ub<half>(kDst), Ub<half>(kSrc), Ub<half>(kScratch), count);
  };
  const auto block_max = [](uint32_t count) {
    BlockReduceMax(Ub<half>(kDst), Ub<half>(kSrc), 1, count, 1, 1, 8);
  };
  OnEverySimdTarget([&] {
    EXPECT_EQ(Reduced({60000, 60000, -30000, 100}, 0, 4, sum), 35584);  // 35604, to the nearest half.
    EXPECT_EQ(Reduced({-INFINITY}, 1, 256, sum), -65248);
    EXPECT_EQ(Reduced({NAN}, 1, 128, sum), 126);
    EXPECT_EQ(Reduced({INFINITY, -INFINITY, NAN}, 1, 256, sum), 252);
    EXPECT_EQ(Reduced({NAN}, 1, 128, max), 0);
    EXPECT_EQ(Reduced({INFINITY, NAN}, 1, 256, max), 1);
    EXPECT_EQ(Reduced({INFINITY}, 1, 16, block_max), 65504);
  });
}

TEST(Reduce, KeepsNegativeZeroAndFindsAnInfinityUnderAMask) {
  const LaunchResult result = RunKernel([] {
    const auto x = Ub<float>(kSrc), y = Ub<float>(kDst);
    Define(x, 0, 70, -0.0F);
    ReduceSum(y, x, x, 70);
    EXPECT_EQ(ToBits(y.GetValue(0)), 0x80000000);
    Define(x, 0, 64, -INFINITY);
    const uint64_t mask[] = {0x60, 0};
    WholeReduceMax(y, x, mask, 1, 1, 1, 8);
    EXPECT_EQ(ToBits(y.GetValue(1)), 5);
  });
  EXPECT_EQ(FindingsOf(result), "");
}

TEST(Reduce, ResultRegistersHoldTheLastResults) {
  const LaunchResult result = RunKernel([] {
    const auto x = Ub<float>(kSrc), y = Ub<float>(kDst);
    Define(x, 0, 192, 1);
    x.SetValue(70, 5);
    x.SetValue(150, 5);
    RepeatReduceSum(y, x, 3, 64, 0, 1, 1, 8);
    EXPECT_EQ(y.GetValue(1), 68);
    SetMaskCount();
    SetVectorMask<float, MaskMode::COUNTER>(100);
    ReduceSum<float, false>(y, x, x, 1);
    SetMaskNorm();
    ResetMask();
    EXPECT_EQ(GetReduceRepeatSumSpr<float>(), 104);
    EXPECT_EQ(FromBits<float>(GetAccVal()), 104);
    float value = 0, index = 0;
    WholeReduceMax(y, x, 64, 3, 1, 1, 8, ReduceOrder::ORDER_ONLY_VALUE);
    GetReduceMaxMinCount(value, index);
    EXPECT_EQ(value, 5);
    EXPECT_EQ(ToBits(index), 70);
    ReduceMin(x, x, x, 192);
    GetReduceRepeatMaxMinSpr(value, index);
    EXPECT_EQ(value, 1);
    EXPECT_EQ(x.GetValue(0), 1);
  });
  EXPECT_EQ(FindingsOf(result), "");
}

TEST(Reduce, TheOlderChipSumsACountAsATree) {
  for (const char* chip : {"Ascend910B1", kOlderChip}) {
    float sum = 0;
    RunKernel(
        [&] {
          const auto x = Ub<float>(kSrc);
          Define(x, 0, 256);
          x.SetValue(0, 0x1p24F);
          x.SetValue(128, 1);
          x.SetValue(192, 1);
          ReduceSum(x, x, Ub<float>(kScratch), 256);
          sum = x.GetValue(0);
        },
        {.chip = chip});
    EXPECT_EQ(sum - 0x1p24F, chip == kOlderChip ? 2 : 0);
  }
}

TEST(Reduce, GarbageMattersOnlyInActiveLanes) {
  const auto sum_rows = [](uint32_t columns, uint32_t row) {
    return RunKernel([=] {
      Define(Ub<float>(kSrc), 0, 13);
      Define(Ub<float>(kSrc), 16, 30);
      WholeReduceSum(Ub<float>(kDst), Ub<float>(kSrc), columns, 2, 1, 1, 2);
      Ub<float>(kDst).GetValue(row);
    });
  };
  EXPECT_EQ(FindingsOf(sum_rows(13, 0)), "");
  EXPECT_EQ(FindingsOf(sum_rows(14, 1)), "");
  EXPECT_THAT(sum_rows(14, 0), FindsOnly(Kind::kUninitialized, ""));
}

TEST(Reduce, FaultsAreNamed) {
  const auto x = [] { return Ub<float>(kSrc); };
  const auto y = [] { return Ub<float>(kDst); };
  EXPECT_THAT(RunKernel([&] { ReduceMax(y(), x(), Ub<float>(kScratch, 8), 1024); }),
              FindsOnly(Kind::kOutOfBounds, "ReduceMax"));
  EXPECT_THAT(RunKernel([&] {
                Define(x(), 0, 64);
                ReduceMax(y(), x(), x(), 64);
                x().GetValue(1);
              }),
              FindsOnly(Kind::kUninitialized, ""));
  EXPECT_THAT(RunKernel([&] { ReduceMax(y()[1], x(), x(), 64, true); }),
              FindsOnly(Kind::kMisaligned, "modulo 8"));
  EXPECT_THAT(RunKernel([&] { BlockReduceSum(y()[4], x(), 1, 64, 1, 1, 8); }),
              FindsOnly(Kind::kMisaligned, "modulo 32"));
  EXPECT_THAT(RunKernel([&] { WholeReduceSum(y(), x(), 64, 256, 1, 1, 8); }),
              FindsOnly(Kind::kBadParameter, "repeatTime = 256"));
  EXPECT_THAT(RunKernel([&] { GetAccVal<float>(); }), FindsOnly(Kind::kUninitialized, "register"));
  EXPECT_THAT(RunKernel([&] {
                ReduceSum(y(), x(), x(), 8);
                GetAccVal<half>();
              }),
              FindsOnly(Kind::kBadParameter, "float result as half"));
  EXPECT_THAT(RunKernel([&] { WholeReduceMin(y(), x(), 64, 1, 1, 1, 8, ReduceOrder::ORDER_ONLY_VALUE); },
                        {.chip = kOlderChip}),
              FindsOnly(Kind::kBadParameter, "ORDER_ONLY_VALUE"));
  EXPECT_THAT(RunKernel([&] { ReduceSum(y(), x(), x(), 8); }, {.chip = "Ascend910A"}),
              FindsOnly(Kind::kBadParameter, "does not take float"));
}

}  // namespace
}  // namespace toprope::test
