#include "matrix_kernel.h"
#include "support/simd_targets.h"

namespace toprope::test {
namespace {

using namespace AscendC;

template <typename T>
LoadData3DParamsV2<T> WholeMatrix(uint16_t rows, uint16_t columns, bool transpose) {
  LoadData3DParamsV2<T> params;
  params.l1H = 1;
  params.l1W = params.mExtension = RoundUp(rows, 16);
  params.channelSize = params.kExtension = RoundUp(columns, 32 / sizeof(T));
  params.enTranspose = transpose;
  return params;
}

template <typename T>
void ExpectTransposing3dLoads() {
  std::mt19937 random(1);
  for (int trial = 0; trial < 8; ++trial) {
    const uint16_t m = 2 + random() % 50, n = 1 + random() % 50, k = 1 + random() % 70;
    const DeviceArray<T> a(SmallIntegers<T>(random, k * m)), b(SmallIntegers<T>(random, k * n));
    const DeviceArray<float> c(m * n);
    const LaunchResult result = RunKernel(
        [&] {
          const OnChip<T> chip;
          chip.ToL1(chip.a1, a, k, m, RoundUp(k, 16));
          chip.ToL1(chip.b1, b, k, n, RoundUp(k, 16));
          Order<HardEvent::MTE2_MTE1>();
          LoadData(chip.a2, chip.a1, WholeMatrix<T>(k, m, true));
          LoadData(chip.b2, chip.b1, WholeMatrix<T>(k, n, false));
          Order<HardEvent::MTE1_M>();
          MmadParams params{m, n, k, 0, false, true};
          params.kDirectionAlign = true;
          MultiplyOut(chip, c, params);
        },
        kOnCube);
    ASSERT_EQ(FindingsOf(result), "");
    ASSERT_TRUE(
        CheckHostRead(c.allocation(), c.allocation().address, c.allocation().bytes, {"read", Site::Here()})
            .empty());
    ASSERT_EQ(c.values(), Product(Transposed(a.values(), k, m), Transposed(b.values(), k, n), m, n, k));
  }
}

TEST(LoadData3D, TransposesRaggedOperands) {
  OnEverySimdTarget(ExpectTransposing3dLoads<half>);
  OnEverySimdTarget(ExpectTransposing3dLoads<float>);
}

// B is one square of k by k, stored by rows, so the product with the identity gives it back.
template <typename T>
void ExpectTransposedSquare() {
  constexpr uint16_t kSide = sizeof(T) == 1 ? 32 : 16;
  std::mt19937 random(2);
  std::vector<T> identity(kSide * kSide, T(0));
  for (int index = 0; index < kSide; ++index) identity[index * (kSide + 1)] = 1;
  const DeviceArray<T> a(identity), b(SmallIntegers<T>(random, kSide * kSide));
  const DeviceArray<SumOf<T>> c(kSide * kSide);
  const LaunchResult result = RunKernel(
      [&] {
        const OnChip<T> chip;
        chip.Load(a, b, kSide, kSide, kSide);
        PipeBarrier<PIPE_ALL>();
        LoadDataWithTranspose(chip.b2, chip.b1, {0, 1, 1, 0, 0});
        Order<HardEvent::MTE1_M>();
        MultiplyOut(chip, c, {kSide, kSide, kSide, 0, false, true});
      },
      kOnCube);
  EXPECT_EQ(FindingsOf(result), "");
  EXPECT_EQ(c.values(), std::vector<SumOf<T>>(b.data(), b.data() + b.size()));
}

TEST(LoadDataWithTranspose, TurnsASquareOfEachWidth) {
  OnEverySimdTarget(ExpectTransposedSquare<int8_t>);
  OnEverySimdTarget(ExpectTransposedSquare<half>);
  OnEverySimdTarget(ExpectTransposedSquare<float>);
}

TEST(LoadData3D, ComputesAPaddedStridedDilatedConvolution) {
  constexpr int kHeight = 7, kWidth = 6, kChannels = 20, kWindow = 3, kOutHeight = 3, kOutWidth = 5,
                kFilters = 5;
  constexpr uint16_t kM = kOutHeight * kOutWidth, kK = kWindow * kWindow * kChannels;
  constexpr float kPadding = 2;
  std::mt19937 random(3);
  // A group of 16 channels, then one of 4.
  const DeviceArray<half> image(SmallIntegers<half>(random, RoundUp(kHeight * kWidth * kChannels, 16)));
  const DeviceArray<half> filters(SmallIntegers<half>(random, kFilters * kK));
  std::vector<half> unfolded;
  for (int pixel = 0; pixel < kM; ++pixel) {
    for (const auto& [first, channels] : {std::pair{0, 16}, {kHeight * kWidth * 16, 4}}) {
      for (int tap = 0; tap < kWindow * kWindow; ++tap) {
        const int y = pixel / kOutWidth * 2 + tap / kWindow * 2 - 1,
                  x = pixel % kOutWidth + tap % kWindow - 1;
        for (int channel = 0; channel < channels; ++channel) {
          const bool inside = y >= 0 && y < kHeight && x >= 0 && x < kWidth;
          unfolded.push_back(inside ? image.data()[first + (y * kWidth + x) * channels + channel]
                                    : half(kPadding));
        }
      }
    }
  }
  const DeviceArray<float> c(kM * kFilters);
  const LaunchResult result = RunKernel(
      [&] {
        const OnChip<half> chip;
        chip.Load(filters, filters, kFilters, kFilters, kK);
        PipeBarrier<PIPE_ALL>();
        DataCopy(chip.a1, image.As<GlobalTensor>(), image.size());
        Order<HardEvent::MTE2_MTE1>();
        const uint8_t padding[] = {1, 0, 1, 1};
        LoadData(chip.a2, chip.a1,
                 LoadData3DParamsV2<half>{padding, kHeight, kWidth, kChannels, kK, kM, 0, 0, 1, 2, kWindow,
                                          kWindow, 1, 2, false, false, kPadding});
        Order<HardEvent::MTE1_M>();
        MultiplyOut(chip, c, {kM, kFilters, kK, 0, false, true});
      },
      kOnCube);
  EXPECT_EQ(FindingsOf(result), "");
  EXPECT_EQ(c.values(), Product(unfolded, filters.values(), kM, kFilters, kK));
}

TEST(LoadData, RefusesTheParametersOfAnotherChip) {
  const auto kernel = [] {
    const OnChip<half> chip;
    LoadData(chip.a2, chip.a1, LoadData2DParamsV2());
  };
  EXPECT_THAT(RunKernel(kernel, kOnCube), FindsOnly(Kind::kUnsupported, "LoadData2DParamsV2"));
}

TEST(Fill, WritesBlocksWithGapsInL1) {
  const DeviceArray<int16_t> out(64);
  const LaunchResult result = RunKernel(
      [&] {
        const LocalTensor<int16_t> l1(TPosition::A1, 0, 64);
        Fill(l1, {2, 1, 1, -3});
        Fill(l1[16], {2, 1, 1, 9});
        Order<HardEvent::MTE2_MTE3>();
        DataCopy(out.As<GlobalTensor>(), l1, 64);
      },
      kOnCube);
  EXPECT_EQ(FindingsOf(result), "");
  for (int index = 0; index < 64; ++index) ASSERT_EQ(out.data()[index], index / 16 % 2 == 0 ? -3 : 9);
}

}  // namespace
}  // namespace toprope::test
