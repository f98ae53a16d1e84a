#include <cmath>
#include <numeric>

#include "reorder/ub_image.h"

namespace toprope::test {
namespace {

using namespace AscendC;

void RunTrials(int trials, std::initializer_list<void (*)(Dice&, Image&)> checks) {
  Dice dice;
  Image image(dice);
  OnEverySimdTarget([&] {
    for (int trial = 0; trial < trials && !testing::Test::HasFailure(); ++trial) {
      for (const auto check : checks) check(dice, image);
    }
  });
}

template <typename T>
void CheckBlockLists(Dice& dice, Image& before) {
  const TransDataTo5HDParams params(dice(0, 1) == 0, dice(0, 1) == 0, dice(0, 4), dice(0, 1) * 64,
                                    dice(0, 3));
  const uint32_t spacing = dice(0, 2);
  uint32_t dst[16], src[16];
  for (uint32_t row = 0; row < 16; ++row) {
    dst[row] = kDst + 32 * (spacing == 0 ? row : spacing == 1 ? row / 2 * 4 + row % 2 : row * 7 % 16);
    src[row] = kSrc + 32 * (spacing == 2 ? dice(0, 99) : row * 5);
  }
  Image expected = before;
  const uint32_t width = sizeof(T) == 4 ? 8 : 16;
  const uint32_t dst_half = sizeof(T) == 1 && params.dstHighHalf ? 16 : 0,
                 src_half = sizeof(T) == 1 && params.srcHighHalf ? 16 : 0;
  for (uint32_t repeat = 0; repeat < params.repeatTimes; ++repeat) {
    const uint32_t steps = params.repeatTimes == 1 ? 1 : repeat;
    for (uint32_t column = 0; column < width; ++column) {
      for (uint32_t row = 0; row < 16; ++row) {
        expected.At<T>(dst[(column * 16 + row) / width] +
                       steps * params.dstRepStride * 32)[dst_half + row % width] =
            before.At<T>(src[row] + steps * params.srcRepStride * 32)[src_half + column];
      }
    }
  }
  const uint32_t form = dice(0, 2);
  ASSERT_TRUE(before.Becomes(expected, [&] {
    LocalTensor<T> tensors[2][16];
    uint64_t addresses[2][16];
    const auto table = Ub<uint64_t>(kImageBytes, 32);
    for (uint32_t index = 0; index < 32; ++index) {
      const LocalTensor<T>& tensor = tensors[index / 16][index % 16] =
          Ub<T>((index < 16 ? dst : src)[index % 16]);
      table.SetValue(index, addresses[index / 16][index % 16] = tensor.GetPhyAddr());
    }
    if (form == 0) TransDataTo5HD(tensors[0], tensors[1], params);
    if (form == 1) TransDataTo5HD<T>(addresses[0], addresses[1], params);
    if (form == 2) TransDataTo5HD<T>(table, table[16], params);
  }));
}

template <typename T>
void CheckImages(Dice& dice, Image& before) {
  const bool channels_last = dice(0, 1) == 0;
  const TransposeParamsExt params(
      dice(1, 2),
      std::min(dice(1, 30), sizeof(T) == 1    ? 9U
                            : dice(0, 1) == 0 ? 16U
                                              : 19U),
      dice(1, 3), 32 / sizeof(T),
      channels_last ? TransposeType::TRANSPOSE_NCHW2NHWC : TransposeType::TRANSPOSE_NHWC2NCHW);
  const uint32_t channels = params.cSize, pixels = params.hSize * params.wSize;
  Image expected = before;
  expected.Clobber(kScratch,
                   (channels_last ? channels + 2 : 2 * channels + 1) * (sizeof(T) == 1 ? 1024 : 512));
  for (uint32_t planar = 0; planar < params.nSize * channels * pixels; ++planar) {
    const uint32_t mixed =
        (planar / (channels * pixels) * pixels + planar % pixels) * channels + planar / pixels % channels;
    expected.At<T>(kDst)[channels_last ? mixed : planar] = before.At<T>(kSrc)[channels_last ? planar : mixed];
  }
  ASSERT_TRUE(
      before.Becomes(expected, [&] { Transpose(Ub<T>(kDst), Ub<T>(kSrc), Ub<uint8_t>(kScratch), params); }));
}

void CheckSquare(Dice& dice, Image& before) {
  const uint32_t dst = dice(0, 1) == 0 ? kSrc : kDst;
  Image expected = before;
  for (uint32_t index = 0; index < 256; ++index)
    expected.At<uint16_t>(dst)[index] = before.At<uint16_t>(kSrc)[index % 16 * 16 + index / 16];
  ASSERT_TRUE(before.Becomes(expected, [&] { Transpose(Ub<half>(dst), Ub<half>(kSrc)); }));
  ASSERT_TRUE(before.Becomes(expected, [&] {
    Transpose(Ub<uint16_t>(dst), Ub<uint16_t>(kSrc), {}, {0, 0, 16, 16, TransposeType::TRANSPOSE_ND2ND_B16});
  }));
}

TEST(Transpose, AgreesWithAReference) {
  RunTrials(30, {CheckBlockLists<uint8_t>, CheckBlockLists<uint16_t>, CheckBlockLists<uint32_t>,
                 CheckImages<uint8_t>, CheckImages<uint16_t>, CheckImages<uint32_t>});
  RunTrials(4, {CheckSquare});
}

float AnyScore(Dice& dice) {
  const float kSpecial[] = {0.0F, -0.0F, INFINITY, -INFINITY, 1e-7F};
  return dice(0, 4) == 0 ? kSpecial[dice(0, 4)] : static_cast<float>(dice(0, 40)) / 4 - 5;
}

// A score and index, or a proposal.
template <typename T, bool kProposal>
struct Record {
  T& score() { return fields[kProposal ? 4 : 0]; }
  bool operator<(const Record& other) const {
    return fields[kProposal ? 4 : 0] > other.fields[kProposal ? 4 : 0];
  }

  T fields[kProposal ? 8 : 8 / sizeof(T)];
};

template <typename T>
void CheckSort32(Dice& dice, Image& before) {
  const uint32_t repeats = dice(0, 3);
  std::generate_n(before.At<T>(kSrc), 96, [&] { return AnyScore(dice); });
  Image expected = before;
  auto* records = expected.At<Record<T, false>>(kDst);
  for (uint32_t index = 0; index < repeats * 32; ++index) {
    *expected.At<uint64_t>(kDst + 8 * index) =
        ToBits(before.At<T>(kSrc)[index]) | uint64_t{before.At<uint32_t>(kAux)[index]} << 32;
    if (index % 32 == 31) std::stable_sort(records + index - 31, records + index + 1);
  }
  ASSERT_TRUE(
      before.Becomes(expected, [&] { Sort32(Ub<T>(kDst), Ub<T>(kSrc), Ub<uint32_t>(kAux), repeats); }));
}

template <typename T>
void CheckProposals(Dice& dice, Image& before) {
  const uint32_t repeats = dice(1, 3), field = dice(0, 5);
  std::generate_n(before.At<T>(kSrc), 48, [&] { return AnyScore(dice); });
  Image expected = before;
  auto* records = expected.At<Record<T, true>>(kDst);
  for (uint32_t index = 0; index < repeats * 16; ++index) {
    records[index].score() = before.At<T>(kSrc)[index];
    if (index % 16 == 15) std::stable_sort(records + index - 15, records + index + 1);
  }
  for (uint32_t index = 0; index < repeats * 16; ++index)
    expected.At<T>(kAux)[index] = records[index].fields[field];
  ASSERT_TRUE(before.Becomes(
      expected,
      [&] {
        ProposalConcat(Ub<T>(kDst), Ub<T>(kSrc), repeats, 4);
        RpSort16(Ub<T>(kDst), Ub<T>(kDst), repeats);
        ProposalExtract(Ub<T>(kAux), Ub<T>(kDst), repeats, field);
      },
      kOlderChip));
}

template <typename T, bool kProposal>
void CheckMerge(Dice& dice, Image& before) {
  using Item = Record<T, kProposal>;
  const uint32_t repeats = dice(0, 1) == 0 ? 1 : 3, lists = repeats == 1 ? dice(2, 4) : 4;
  const bool stops = repeats == 1 && dice(0, 1) == 0;
  uint16_t lengths[4], taken[4] = {}, reported[4] = {};
  uint32_t starts[5] = {};
  for (uint32_t list = 0; list < 4; ++list) {
    lengths[list] = repeats == 1 || list == 0 ? dice(stops ? 1 : 0, 30) : lengths[0];
    starts[list + 1] = starts[list] + lengths[list];
  }
  Item* const items = before.At<Item>(kSrc);
  for (uint32_t list = 0; list < 4 * repeats; ++list) {
    Item* const first = items + list / 4 * starts[4] + starts[list % 4];
    std::for_each_n(first, lengths[list % 4], [&](Item& item) { item.score() = AnyScore(dice); });
    std::sort(first, first + lengths[list % 4]);
  }
  Image expected = before;
  Item* out = expected.At<Item>(kDst);
  for (uint32_t repeat = 0; repeat < repeats; ++repeat) {
    std::vector<uint32_t> order(starts[lists]);
    std::iota(order.begin(), order.end(), repeat * starts[4]);
    std::ranges::stable_sort(order, [&](uint32_t a, uint32_t b) { return items[a] < items[b]; });
    for (const uint32_t index : order) {
      *out++ = items[index];
      if (!stops) continue;
      const auto list = std::ranges::upper_bound(starts, index) - starts - 1;
      if (++taken[list] == lengths[list]) break;
    }
  }
  ASSERT_TRUE(before.Becomes(
      expected,
      [&] {
        const auto list = [&](int which) {
          return which < static_cast<int>(lists) ? Ub<T>(kSrc)[starts[which] * sizeof(Item) / sizeof(T)]
                                                 : LocalTensor<T>();
        };
        const MrgSortSrcList<T> sources(list(0), list(1), list(2), list(3));
        const MrgSort4Info info(lengths, stops, (1 << lists) - 1, repeats);
        kProposal ? MrgSort4(Ub<T>(kDst), sources, info) : MrgSort(Ub<T>(kDst), sources, info);
        if (stops) GetMrgSortResult(reported[0], reported[1], reported[2], reported[3]);
      },
      kProposal ? kOlderChip : "Ascend910B1"));
  ASSERT_THAT(reported, testing::ElementsAreArray(taken));
}

TEST(Sort, AgreesWithAStableSort) {
  RunTrials(20, {CheckSort32<half>, CheckSort32<float>, CheckProposals<half>, CheckProposals<float>,
                 CheckMerge<half, false>, CheckMerge<float, false>, CheckMerge<half, true>,
                 CheckMerge<float, true>});
}

TEST(Sort, PaddingNeedsScoresButNoIndexes) {
  const auto sort = [](uint32_t scores) {
    return RunKernel([=] {
      Define(Ub<float>(kSrc), 0, scores, -INFINITY);
      Define(Ub<float>(kSrc), 0, 5, 1);
      Define(Ub<uint32_t>(kAux), 0, 5);
      Sort32(Ub<float>(kDst), Ub<float>(kSrc), Ub<uint32_t>(kAux), 1);
      Ub<uint32_t>(kDst).GetValue(9);
    });
  };
  EXPECT_EQ(FindingsOf(sort(32)), "");
  EXPECT_THAT(sort(31), FindsOnly(Kind::kUninitialized, ""));
}

TEST(Sort, UnsortedListsAreMergedByTheirHeads) {
  std::vector<float> merged;
  RunKernel([&] {
    const auto x = Ub<float>(kSrc);
    uint32_t index = 0;
    for (const float score : {5, 9, 1, 8, 6, 2, 7, 3}) x.SetValue(2 * index++, score);
    const uint16_t lengths[] = {4, 4, 0, 0};
    MrgSort(Ub<float>(kDst), {x, x[8], x, x}, {lengths, false, 3, 1});
    for (index = 0; index < 8; ++index) merged.push_back(Ub<float>(kDst).GetValue(2 * index));
  });
  EXPECT_THAT(merged, testing::ElementsAre(6, 5, 9, 2, 7, 3, 1, 8));
}

TEST(Sort, MergeFaultsAreNamed) {
  const auto merge = [](uint32_t dst, uint16_t valid_bits, uint16_t repeats) {
    return RunKernel([=] {
      const auto x = Ub<float>(kSrc);
      const uint16_t lengths[] = {4, 4, 4, 4};
      MrgSort(Ub<float>(dst), {x, x[8], x[16], x[24]}, {lengths, false, valid_bits, repeats});
    });
  };
  EXPECT_THAT(merge(kDst, 1, 1), FindsOnly(Kind::kBadParameter, "validBit = 1"));
  EXPECT_THAT(merge(kDst, 7, 2), FindsOnly(Kind::kBadParameter, "merges only once"));
  EXPECT_THAT(merge(kSrc + 32, 3, 1), FindsOnly(Kind::kBadParameter, "its own source"));
}

TEST(Transpose, GarbageRowsBecomeGarbageColumns) {
  const auto read = [](uint32_t index) {
    return RunKernel([=] {
      Define(Ub<float>(kSrc), 0, 3 * 8);
      LocalTensor<float> dst[16], src[16];
      for (uint32_t row = 0; row < 16; ++row) {
        dst[row] = Ub<float>(kDst)[8 * row];
        src[row] = Ub<float>(kSrc)[8 * row];
      }
      TransDataTo5HD(dst, src, {});
      Ub<float>(kDst).GetValue(index);
    });
  };
  EXPECT_EQ(FindingsOf(read(7 * 16 + 2)), "");
  EXPECT_THAT(read(7 * 16 + 3), FindsOnly(Kind::kUninitialized, ""));
}

TEST(Transpose, FaultsAreNamed) {
  const auto images = [](uint16_t width, uint32_t scratch) {
    return RunKernel([=] {
      Transpose(Ub<half>(kDst), Ub<half>(kSrc), Ub<uint8_t>(kScratch, scratch),
                {1, 3, 1, width, TransposeType::TRANSPOSE_NCHW2NHWC});
    });
  };
  EXPECT_EQ(FindingsOf(images(16, 2560)), "");
  EXPECT_THAT(images(16, 2528), FindsOnly(Kind::kOutOfBounds, ""));
  EXPECT_THAT(images(8, 2560), FindsOnly(Kind::kBadParameter, "planes of 16 bytes"));
  EXPECT_THAT(RunKernel([] { Transpose(Ub<float>(kDst), Ub<float>(kSrc)); }),
              FindsOnly(Kind::kBadParameter, "does not take float"));
  EXPECT_THAT(RunKernel([] {
                uint64_t dst[16], src[16];
                for (uint32_t row = 0; row < 16; ++row) {
                  dst[row] = Ub<half>(kDst, 240).GetPhyAddr() + 32 * row;
                  src[row] = Ub<half>(kSrc, 256).GetPhyAddr() + 32 * row;
                }
                TransDataTo5HD<half>(dst, src, {});
              }),
              FindsOnly(Kind::kOutOfBounds, "TransDataTo5HD writes"));
}

std::vector<int32_t> Counting(size_t count) {
  std::vector<int32_t> values(count);
  std::iota(values.begin(), values.end(), 1);
  return values;
}

TEST(FormatCopy, NdToNzAndBackAgreeWithAReference) {
  Dice dice;
  Image before(dice);
  const DeviceArray<int32_t> in(Counting(2048));
  for (int trial = 0; trial < 30; ++trial) {
    const Nd2NzParams load(dice(0, 2), dice(1, 5), dice(1, 30), dice(0, 300), dice(1, 40), dice(10, 12),
                           dice(1, 2), 400);
    Image expected = before;
    for (uint32_t row = 0; row < load.ndNum * load.nValue; ++row) {
      const uint32_t matrix = row / load.nValue, n = row % load.nValue;
      for (uint32_t d = 0; d < (load.dValue + 7U) / 8 * 8; ++d) {
        expected.At<int32_t>(
            kDst)[matrix * 400 + (d / 8 * load.dstNzC0Stride + n * load.dstNzNStride) * 8 + d % 8] =
            d < load.dValue ? 1 + matrix * load.srcNdMatrixStride + n * load.srcDValue + d : 0;
      }
    }
    const Nz2NdParamsFull store(dice(0, 2), dice(1, 5), 16 * dice(1, 3), dice(1, 3), dice(0, 6), dice(48, 60),
                                333);
    std::vector<int32_t> stored(1024);
    for (uint32_t row = 0; row < store.ndNum * store.nValue; ++row) {
      const uint32_t matrix = row / store.nValue, n = row % store.nValue;
      for (uint32_t d = 0; d < store.dValue; ++d) {
        stored[matrix * 333 + n * store.dstDStride + d] = before.At<int32_t>(
            kSrc)[matrix * store.srcNdMatrixStride * 256 + (d / 16 * store.srcNStride + n) * 16 + d % 16];
      }
    }
    const DeviceArray<int32_t> out(std::vector<int32_t>(1024));
    ASSERT_TRUE(before.Becomes(expected, [&] {
      DataCopy(Ub<int32_t>(kDst), in.As<GlobalTensor>(), load);
      DataCopy(out.As<GlobalTensor>(), Ub<int32_t>(kSrc), store);
    }));
    ASSERT_EQ(out.values(), stored);
  }
}

TEST(FormatCopy, SlicesPickTheirElements) {
  const DeviceArray<int32_t> in(Counting(87 * 3 * 3));
  const DeviceArray<int32_t> out(192);
  const auto copy = [&](uint32_t last) {
    return RunKernel([&] {
      const SliceInfo from[] = {{16, last, 7, 3, 87}, {0, 2, 1, 1, 3}, {1, 2, 0, 1, 3}};
      const SliceInfo to[] = {{0, 47, 0, 3, 48}, {0, 1, 0, 1, 2}, {0, 1, 0, 1, 2}};
      DataCopy(Ub<int32_t>(kDst), in.As<GlobalTensor>(), to, from, 3);
      PipeBarrier<PIPE_ALL>();
      DataCopy(Ub<int32_t>(kAux), Ub<int32_t>(kDst), DataCopyParams{1, 24, 0, 0}, DataCopyEnhancedParams());
      PipeBarrier<PIPE_ALL>();
      DataCopy(out.As<GlobalTensor>(), Ub<int32_t>(kAux), to, to, 3);
    });
  };
  EXPECT_EQ(FindingsOf(copy(70)), "");
  std::vector<int32_t> expected;
  for (const int row : {3, 5, 6, 8}) {
    for (int column = 0; column < 48; ++column)
      expected.push_back(1 + row * 87 + 16 + column + column / 24 * 7);
  }
  EXPECT_EQ(out.values(), expected);
  EXPECT_THAT(copy(71), FindsOnly(Kind::kBadParameter, "srcSliceInfo[0] with 56 elements"));
  EXPECT_THAT(RunKernel([] {
                DataCopy(Ub<half>(kDst), Ub<float>(kSrc), {1, 1, 0, 0}, DataCopyEnhancedParams());
              }),
              FindsOnly(Kind::kBadParameter, "cannot convert float to half"));
}

}  // namespace
}  // namespace toprope::test
