#include "matrix_kernel.h"
#include "support/simd_targets.h"

namespace toprope::test {
namespace {

using namespace AscendC;

template <typename T>
class MmadOf : public testing::Test {};
using Types = testing::Types<half, bfloat16_t, float, int8_t>;
TYPED_TEST_SUITE(MmadOf, Types);

TYPED_TEST(MmadOf, RaggedShapesAgreeWithAReference) {
  using T = TypeParam;
  OnEverySimdTarget([] {
    std::mt19937 random(1);
    for (int trial = 0; trial < 12; ++trial) {
      const uint16_t m = trial == 0 ? 1 : 1 + random() % 90, n = 1 + random() % 50, k = 1 + random() % 70;
      const int most = std::is_integral_v<T> ? 127 : 7;
      const DeviceArray<T> a(SmallIntegers<T>(random, m * k, most)), b(SmallIntegers<T>(random, n * k, most));
      const DeviceArray<SumOf<T>> c(m * n);
      const LaunchResult result = RunKernel(
          [&] {
            const OnChip<T> chip;
            chip.Load(a, b, m, n, k);
            MultiplyOut(chip, c, {m, n, k, 0, false, true});
          },
          kOnCube);
      ASSERT_EQ(FindingsOf(result), "");
      ASSERT_EQ(c.values(), Product(a.values(), b.values(), m, n, k)) << m << " x " << n << " x " << k;
    }
  });
}

TEST(Mmad, Int4AgreesWithAReference) {
  std::mt19937 random(2);
  constexpr uint16_t kM = 20, kN = 64, kK = 64;
  const std::vector<int8_t> a = SmallIntegers<int8_t>(random, kM * kK),
                            b = SmallIntegers<int8_t>(random, kK * kN);
  const auto packed = [](const std::vector<int8_t>& values) {
    std::vector<int8_t> bytes(values.size() / 2);
    for (size_t index = 0; index < bytes.size(); ++index)
      bytes[index] = static_cast<int8_t>((values[2 * index] & 0xF) | (values[2 * index + 1] & 0xF) << 4);
    return bytes;
  };
  const DeviceArray<int8_t> left(packed(a)), right(packed(b));
  OnEverySimdTarget([&] {
    const DeviceArray<int32_t> c(kM * kN);
    const LaunchResult result = RunKernel(
        [&] {
          const OnChip<int8_t> chip;
          chip.ToL1(chip.a1, left, kM, kK / 2, 32);
          chip.ToL1(chip.b1, right, kK, kN / 2, kK);
          Order<HardEvent::MTE2_MTE1>();
          LoadData(chip.a2, chip.a1, LoadData2DParams(0, 2, 1, 0, 0, false, 0));
          LoadDataWithTranspose(chip.b2.ReinterpretCast<int4b_t>(), chip.b1.ReinterpretCast<int4b_t>(),
                                {0, 1, 1, 0, 0});
          Order<HardEvent::MTE1_M>();
          Mmad(chip.c, chip.a2.ReinterpretCast<int4b_t>(), chip.b2.ReinterpretCast<int4b_t>(),
               {kM, kN, kK, 0, false, true});
          Order<HardEvent::M_FIX>();
          Fixpipe(c.As<GlobalTensor>(), chip.c, {kN, kM, 32, kN, false});
        },
        kOnCube);
    EXPECT_EQ(FindingsOf(result), "");
    EXPECT_EQ(c.values(), Product(a, Transposed(b, kK, kN), kM, kN, kK));
  });
}

// 16 by 16 matrices of ones, so that each product adds 16 to every element.
class OnesTest : public testing::Test {
 protected:
  template <typename Body>
  LaunchResult Run(Body body) {
    return RunKernel(
        [&] {
          const OnChip<half> chip;
          chip.Load(ones, ones, 16, 16, 16);
          body(chip);
        },
        kOnCube);
  }
  void Store(const OnChip<half>& chip, uint8_t unit_flag, Site site = Site::Here()) {
    Fixpipe(out.As<GlobalTensor>(), chip.c,
            FixpipeParamsV220{16, 16, 16, 16, false, NoQuant, 0, 1, 0, 0, unit_flag}, site);
  }

  DeviceArray<half> ones{std::vector<half>(256, 1)};
  DeviceArray<float> out{256};
};

TEST_F(OnesTest, StartsFromAWidenedBiasAndAccumulates) {
  std::vector<half> values(32);
  for (int column = 0; column < 32; ++column) values[column] = column;
  const DeviceArray<half> bias(values);
  const LaunchResult result = Run([&](const OnChip<half>& chip) {
    const LocalTensor<half> bias1(TPosition::C1, 131072, 32);
    const LocalTensor<float> bias2(TPosition::C2, 128, 32);
    DataCopy(bias1, bias.As<GlobalTensor>(), 32);
    Order<HardEvent::MTE2_MTE1>();
    DataCopy(bias2, bias1, DataCopyParams{1, 1, 0, 0});
    Order<HardEvent::MTE1_M>();
    Mmad(chip.c, chip.a2, chip.b2, bias2, {16, 16, 16, 0, false, false});
    PipeBarrier<PIPE_M>();
    MultiplyOut(chip, out, {16, 16, 16, 0, false, false});
  });
  EXPECT_EQ(FindingsOf(result), "");
  EXPECT_EQ(out.values()[16 * 3 + 5], 37);
}

TEST_F(OnesTest, UnitFlagsOrderTheProductAndItsCopy) {
  EXPECT_EQ(FindingsOf(Run([&](const OnChip<half>& chip) {
              for (int tile = 0; tile < 20; ++tile) {
                Mmad(chip.c, chip.a2, chip.b2, {16, 16, 16, 3, false, true});
                Store(chip, 3);
                PipeBarrier<PIPE_FIX>();
              }
            })),
            "");
  EXPECT_THAT(out.values(), testing::Each(16));
}

TEST_F(OnesTest, AUnitFlagThatIsNeverFlippedIsADeadlock) {
  EXPECT_THAT(Run([&](const OnChip<half>& chip) {
                Mmad(chip.c, chip.a2, chip.b2, {16, 16, 16, 2, false, true});
                Store(chip, 3);
              }),
              FindsOnly(Kind::kDeadlock, "Fixpipe waits for L0C to be marked full"));
}

TEST_F(OnesTest, NothingIsSynchronisedAutomatically) {
  EXPECT_THAT(Run([&](const OnChip<half>& chip) {
                Mmad(chip.c, chip.a2, chip.b2, {16, 16, 16, 0, false, true});
                Store(chip, 0);
              }),
              FindsOnly(Kind::kPipeRace, "Fixpipe reads"));
  EXPECT_THAT(Run([&](const OnChip<half>& chip) {
                Mmad(chip.c, chip.a2, chip.b2, {16, 16, 16, 0, false, true});
                MultiplyOut(chip, out, {16, 16, 16, 0, false, false});
              }),
              FindsOnly(Kind::kPipeRace, "Mmad"));
}

TEST_F(OnesTest, ASumOverUnwrittenKIsUndefined) {
  Run([&](const OnChip<half>& chip) { MultiplyOut(chip, out, {16, 16, 17, 0, false, true}); });
  const std::vector<Finding> findings =
      CheckHostRead(out.allocation(), out.allocation().address, 1024, {"aclrtMemcpy", Site::Here()});
  ASSERT_FALSE(findings.empty());
  EXPECT_EQ(findings[0].kind, Kind::kUninitialized);
}

TEST(Mmad, ReportsAnEarlierTileLeftAtTheEndOfK) {
  const DeviceArray<int8_t> ones(std::vector<int8_t>(16 * 64, 1));
  const DeviceArray<int32_t> out(256);
  const auto run = [&](uint8_t reloaded_fractals) {
    return RunKernel(
        [&] {
          const OnChip<int8_t> chip;
          chip.Load(ones, ones, 16, 16, 64);
          Mmad(chip.c, chip.a2, chip.b2, {16, 16, 64, 0, false, true});
          PipeBarrier<PIPE_ALL>();
          LoadData(chip.b2, chip.b1, LoadData2DParams(0, reloaded_fractals, 1, 0, 0, false, 0));
          Order<HardEvent::MTE1_M>();
          MultiplyOut(chip, out, {16, 16, 48, 0, false, false});
        },
        kOnCube);
  };
  EXPECT_THAT(run(1), FindsOnly(Kind::kUninitialized, "end of K in L0B"));
  EXPECT_EQ(FindingsOf(run(2)), "");
}

TEST(Mmad, Hf32RoundsItsInputsToElevenFractionBits) {
  const DeviceArray<float> a(std::vector<float>{1 + 0x3p-12F, 1 + 0x1p-13F}), one(std::vector<float>{1});
  const auto run = [&](HF32TransMode rounding) {
    const DeviceArray<float> c(2);
    RunKernel(
        [&] {
          const OnChip<float> chip;
          chip.Load(a, one, 2, 1, 1);
          SetHF32Mode(HF32Mode::ENABLE);
          SetHF32TransMode(rounding);
          MultiplyOut(chip, c, {2, 1, 1, 0, false, true});
        },
        kOnCube);
    return c.values();
  };
  EXPECT_THAT(run(HF32TransMode::NEAREST_EVEN), testing::ElementsAre(1 + 0x1p-10F, 1));
  EXPECT_THAT(run(HF32TransMode::NEAREST_ZERO), testing::ElementsAre(1 + 0x1p-11F, 1));
}

TEST(Mmad, SparseIndicesChooseTwoOfEachFour) {
  std::mt19937 random(3);
  const std::vector<int8_t> dense = SmallIntegers<int8_t>(random, 16 * 32);
  std::vector<int8_t> full(16 * 64);
  std::vector<uint8_t> indices(128);
  for (size_t pair = 0; pair < 256; ++pair) {
    const uint32_t first = random() % 3, second = first + random() % (3 - first);
    indices[pair / 2] |= (first | second << 2) << (pair % 2 * 4);
    full[4 * pair + first] = dense[2 * pair];
    full[4 * pair + second + 1] = dense[2 * pair + 1];
  }
  const DeviceArray<int8_t> a(SmallIntegers<int8_t>(random, 16 * 64)), b(dense);
  const DeviceArray<uint8_t> index(indices);
  const DeviceArray<int32_t> c(256);
  const LaunchResult result = RunKernel(
      [&] {
        const OnChip<int8_t> chip;
        const LocalTensor<uint8_t> index1(TPosition::B1, 131072, 128);
        chip.ToL1(chip.a1, a, 16, 64, 16);
        DataCopy(chip.b1, b.As<GlobalTensor>(), 512);
        DataCopy(index1, index.As<GlobalTensor>(), 128);
        Order<HardEvent::MTE2_MTE1>();
        LoadData(chip.a2, chip.a1, LoadData2DParams(0, 2, 1, 0, 0, false, 0));
        LoadDataWithSparse(chip.b2, chip.b1, index1, {0, 1, 0, 0, 0, false, 0});
        Order<HardEvent::MTE1_M>();
        MmadWithSparse(chip.c, chip.a2, chip.b2, {16, 16, 64, 0, false, true});
        Order<HardEvent::M_FIX>();
        Fixpipe(c.As<GlobalTensor>(), chip.c, {16, 16, 16, 16, false});
      },
      kOnCube);
  EXPECT_EQ(FindingsOf(result), "");
  EXPECT_EQ(c.values(), Product(a.values(), full, 16, 16, 64));
}

}  // namespace
}  // namespace toprope::test
