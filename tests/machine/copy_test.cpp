#include <numeric>
#include <random>

#include "kernel_operator.h"
#include "support/kernel_harness.h"

namespace toprope::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;

template <typename T>
std::vector<T> Counting(size_t count) {
  std::vector<T> values(count);
  std::iota(values.begin(), values.end(), T{1});
  return values;
}

TEST(DataCopy, StridedBurstsAgreeWithAReference) {
  std::mt19937 random(1);
  const auto upto = [&](int most) { return static_cast<uint16_t>(random() % (most + 1)); };
  const DeviceArray<int32_t> in(Counting<int32_t>(2048));
  for (int trial = 0; trial < 100; ++trial) {
    const DataCopyParams load{upto(6), upto(5), upto(3), upto(3)};
    const DataCopyParams store{load.blockCount, load.blockLen, load.dstGap, upto(3)};
    const DeviceArray<int32_t> out(std::vector<int32_t>(2048));
    const LaunchResult result = RunKernel([&] {
      const LocalTensor<int32_t> ub(TPosition::VECIN, 64, 2048);
      DataCopy(ub, in.As<GlobalTensor>()[3], load);
      PipeBarrier<PIPE_ALL>();
      DataCopy(out.As<GlobalTensor>(), ub, store);
    });
    std::vector<int32_t> expected(2048);
    for (int burst = 0; burst < load.blockCount; ++burst) {
      for (int element = 0; element < load.blockLen * 8; ++element) {
        expected[burst * (load.blockLen + store.dstGap) * 8 + element] =
            4 + burst * (load.blockLen + load.srcGap) * 8 + element;
      }
    }
    ASSERT_EQ(FindingsOf(result), "");
    ASSERT_EQ(out.values(), expected) << "trial " << trial;
  }
}

TEST(DataCopyPad, PaddedBurstsAgreeWithAReference) {
  std::mt19937 random(2);
  const DeviceArray<int16_t> in(Counting<int16_t>(1024));
  for (int trial = 0; trial < 100; ++trial) {
    const uint16_t rows = 1 + random() % 4;
    const uint32_t length = 1 + random() % 40;
    const uint32_t gap = random() % 5;
    const uint8_t left = random() % 17;
    const uint8_t right = 1 + random() % 16;
    const uint32_t row = (left + length + right + 15) / 16 * 16;
    const DeviceArray<int16_t> out(rows * row);
    const LaunchResult result = RunKernel([&] {
      const LocalTensor<int16_t> ub(TPosition::VECIN, 0, 1024);
      DataCopyPad(ub, in.As<GlobalTensor>(), DataCopyExtParams{rows, length * 2, gap * 2, 0, 0},
                  {true, left, right, -7});
      PipeBarrier<PIPE_ALL>();
      DataCopy(out.As<GlobalTensor>(), ub, rows * row);
    });
    std::vector<int16_t> expected(rows * row, -7);
    for (uint32_t index = 0; index < rows * length; ++index) {
      expected[index / length * row + left + index % length] =
          1 + index / length * (length + gap) + index % length;
    }
    ASSERT_EQ(FindingsOf(result), "");
    ASSERT_EQ(out.values(), expected) << "trial " << trial;
  }
}

TEST(DataCopyPad, StoresOnlyTheExactBytesOfEachRow) {
  const DeviceArray<int32_t> in(Counting<int32_t>(6));
  const DeviceArray<int32_t> out(std::vector<int32_t>(8));
  const LaunchResult result = RunKernel([&] {
    const LocalTensor<int32_t> ub(TPosition::VECIN, 0, 16);
    DataCopyPad(ub, in.As<GlobalTensor>(), DataCopyExtParams{2, 12, 0, 0, 0}, {});
    PipeBarrier<PIPE_ALL>();
    DataCopyPad(out.As<GlobalTensor>(), ub, DataCopyExtParams{2, 12, 0, 4, 0});
  });
  EXPECT_EQ(FindingsOf(result), "");
  EXPECT_THAT(out.values(), ElementsAre(1, 2, 3, 0, 4, 5, 6, 0));
}

TEST(DataCopy, DropsAndReportsATailUnder32Bytes) {
  const DeviceArray<int32_t> in(Counting<int32_t>(16));
  const DeviceArray<int32_t> out(std::vector<int32_t>(10));
  const LaunchResult result = RunKernel([&] {
    const LocalTensor<int32_t> ub(TPosition::VECIN, 0, 16);
    DataCopy(ub, in.As<GlobalTensor>(), 16);
    PipeBarrier<PIPE_ALL>();
    DataCopy(out.As<GlobalTensor>(), ub, 10);
  });
  EXPECT_THAT(result, FindsOnly(Kind::kTruncatedCopy, "40 bytes but moves 32"));
  EXPECT_THAT(out.values(), ElementsAre(1, 2, 3, 4, 5, 6, 7, 8, 0, 0));
}

TEST(DataCopy, StopsAtTheEndOfAnAllocationOrOfUb) {
  const DeviceArray<float> in(std::vector<float>(64));
  const auto load = [&](uint32_t address, uint32_t count) {
    return RunKernel(
        [&] { DataCopy(LocalTensor<float>(TPosition::VECIN, address, 8), in.As<GlobalTensor>(), count); },
        {.blocks = 8, .check = false});
  };
  EXPECT_THAT(load(0, 72), FindsOnly(Kind::kOutOfBounds, "[0, 288) of an allocation of 256 bytes"));
  EXPECT_THAT(load(196576, 16), FindsOnly(Kind::kOutOfBounds, "UB has 196608 bytes"));
  EXPECT_THAT(load(4, 8), FindsOnly(Kind::kMisaligned, "4 modulo 32"));
  EXPECT_EQ(load(0, 72).ending, Ending::kVectorFault);
  EXPECT_EQ(load(0, 72).findings[0].context, "test, vector core 0 of 8 (and 7 other cores)");
}

TEST(AtomicCopy, SumsFloatsInTheOrderOfTheCores) {
  constexpr uint32_t kCores = 48;
  std::mt19937 random(3);
  std::vector<float> terms(kCores * 8);
  std::vector<float> expected(8);
  for (size_t index = 0; index < terms.size(); ++index) {
    terms[index] =
        std::ldexp(std::uniform_real_distribution<float>(-1, 1)(random), static_cast<int>(random() % 24));
    expected[index % 8] += terms[index];
  }
  const DeviceArray<float> in(terms);
  const DeviceArray<float> sum(std::vector<float>(8));
  const LaunchResult result = RunKernel(
      [&] {
        const LocalTensor<float> ub(TPosition::VECIN, 0, 8);
        // Early cores take longest, so a host thread reaches later ones first.
        for (int64_t turn = GetBlockIdx(); turn < kCores; ++turn) {
          DataCopy(ub, in.As<GlobalTensor>()[GetBlockIdx() * 8], 8);
          PipeBarrier<PIPE_ALL>();
        }
        SetAtomicAdd<float>();
        DataCopy(sum.As<GlobalTensor>(), ub, 8);
        DisableDmaAtomic();
      },
      {.blocks = kCores});
  EXPECT_EQ(FindingsOf(result), "");
  EXPECT_EQ(sum.values(), expected);
}

TEST(AtomicCopy, TakesTheLargestAndReportsAModeLeftOn) {
  const DeviceArray<int16_t> in(Counting<int16_t>(64));
  const DeviceArray<int16_t> best(std::vector<int16_t>(16, 50));
  const LaunchResult result = RunKernel(
      [&] {
        const LocalTensor<int16_t> ub(TPosition::VECIN, 0, 16);
        DataCopy(ub, in.As<GlobalTensor>()[GetBlockIdx() * 16], 16);
        PipeBarrier<PIPE_ALL>();
        SetAtomicMax<int16_t>();
        DataCopy(best.As<GlobalTensor>(), ub, 16);
      },
      {.blocks = 4});
  EXPECT_THAT(result, FindsOnly(Kind::kLeftoverState, "atomic mode"));
  EXPECT_EQ(best.values()[0], 50);
  EXPECT_EQ(best.values()[15], 64);
}

}  // namespace
}  // namespace toprope::test
