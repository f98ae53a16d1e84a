#include <bit>
#include <cmath>

#include "matrix_kernel.h"
#include "support/simd_targets.h"

namespace toprope::test {
namespace {

using namespace AscendC;

constexpr uint16_t kM = 19, kN = 48, kK = 32;

// Multiplies two fixed matrices and hands the result in L0C to `store`. Returns the exact product.
template <typename T, typename Store>
std::vector<SumOf<T>> WithProduct(Store store, uint32_t blocks = 1) {
  std::mt19937 random(1);
  const DeviceArray<T> a(SmallIntegers<T>(random, kM * kK)), b(SmallIntegers<T>(random, kN * kK));
  const LaunchResult result = RunKernel(
      [&] {
        const OnChip<T> chip;
        chip.Load(a, b, kM, kN, kK);
        Mmad(chip.c, chip.a2, chip.b2, {kM, kN, kK, 0, false, true});
        Order<HardEvent::M_FIX>();
        store(chip.c);
      },
      {.blocks = blocks, .type = KernelType::kCube});
  EXPECT_EQ(FindingsOf(result), "");
  return Product(a.values(), b.values(), kM, kN, kK);
}

TEST(Fixpipe, CastsWithRelu) {
  OnEverySimdTarget([] {
    const DeviceArray<bfloat16_t> out(kM * kN);
    const auto exact = WithProduct<half>([&](const LocalTensor<float>& c) {
      Fixpipe(out.As<GlobalTensor>(), c, FixpipeParamsV220{kN, kM, 32, kN, true, F322BF16, 0, 1, 0, 0, 0});
    });
    for (size_t index = 0; index < exact.size(); ++index)
      ASSERT_EQ(out.data()[index].bits(), bfloat16_t(std::max(exact[index], 0.0F)).bits());
  });
}

TEST(Fixpipe, RequantisesByColumnIntoMergedStrips) {
  std::vector<uint64_t> words(kN);
  // The low 13 bits of each scale are ignored. Odd columns add -3.
  for (uint64_t column = 0; column < kN; ++column) {
    words[column] = (std::bit_cast<uint32_t>((column + 1) / 16.0F) | 0x1FFF) | (column % 2 * 509) << 37 |
                    uint64_t{1} << 46;
  }
  const DeviceArray<uint64_t> scales(words);
  OnEverySimdTarget([&] {
    const DeviceArray<int8_t> out(kM * kN);
    const auto exact = WithProduct<int8_t>([&](const LocalTensor<int32_t>& c) {
      const LocalTensor<uint64_t> table(TPosition::C1, 131072, kN);
      DataCopy(table, scales.As<GlobalTensor>(), kN);
      Order<HardEvent::MTE2_FIX>();
      Fixpipe<int8_t, int32_t, CFG_NZ>(out.As<GlobalTensor>(), c, table,
                                       {kN, kM, 32, kM, false, VREQ8, 0, 1, 0, 0, 0});
    });
    for (int index = 0; index < kM * kN; ++index) {
      const int row = index / kN, column = index % kN;
      const double value = std::nearbyint(exact[index] * (column + 1) / 16.0) - column % 2 * 3;
      ASSERT_EQ(out.data()[column < 32 ? row * 32 + column : kM * 32 + row * 16 + column - 32],
                std::clamp(value, -128.0, 127.0));
    }
  });
}

TEST(Fixpipe, DequantisesByTheRegisters) {
  const DeviceArray<half> out(kM * kN);
  const auto exact = WithProduct<int8_t>([&](const LocalTensor<int32_t>& c) {
    SetFixpipeNz2ndFlag(1, 0, 0);
    SetFixpipePreQuantFlag(std::bit_cast<uint32_t>(0.375F));
    DataCopy(out.As<GlobalTensor>(), c, DataCopyCO12DstParams{kN, kM, kN, 32, DEQF16, 0, false, true});
  });
  for (size_t index = 0; index < exact.size(); ++index)
    ASSERT_EQ(out.data()[index].bits(), half(exact[index] * 0.375).bits());
}

TEST(Fixpipe, OnlyWarnsOfScalesUsedWithoutABarrier) {
  const DeviceArray<uint64_t> scales(std::vector<uint64_t>(16, std::bit_cast<uint32_t>(1.0F)));
  const DeviceArray<int8_t> ones(std::vector<int8_t>(512, 1));
  const DeviceArray<half> out(256);
  const auto kernel = [&] {
    const OnChip<int8_t> chip;
    const LocalTensor<uint64_t> in_l1(TPosition::C1, 131072, 16), table(TPosition::C2PIPE2GM, 0, 16);
    DataCopy(in_l1, scales.As<GlobalTensor>(), 16);
    chip.Load(ones, ones, 16, 16, 32);
    Mmad(chip.c, chip.a2, chip.b2, {16, 16, 32, 0, false, true});
    Order<HardEvent::M_FIX>();
    DataCopy(table, in_l1, DataCopyParams(1, 1, 0, 0));
    SetFixPipeConfig(table);
    DataCopy(out.As<GlobalTensor>(), chip.c, DataCopyCO12DstParams(16, 16, 16, 16, VDEQF16, 0, false, false));
  };
  const LaunchResult result = RunKernel(kernel, kOnCube);
  ASSERT_THAT(result, FindsOnly(Kind::kPipeRace, "of FB"));
  EXPECT_EQ(result.findings[0].severity, Severity::kWarning);
  EXPECT_EQ(static_cast<float>(out.data()[255]), 32);
}

TEST(Fixpipe, SplitsChannels) {
  const DeviceArray<float> out(kM * 40);
  const auto exact = WithProduct<float>([&](const LocalTensor<float>& c) {
    Fixpipe<float, float, CFG_NZ>(out.As<GlobalTensor>(), c,
                                  {40, kM, 32, kM, false, NoQuant, 0, 1, 0, 0, 0, true});
  });
  for (int index = 0; index < kM * 40; ++index)
    ASSERT_EQ(out.data()[index], exact[index / 8 % kM * kN + index / (8 * kM) * 8 + index % 8]);
}

TEST(Fixpipe, AddsAtomicallyFromEveryCore) {
  const DeviceArray<float> out(std::vector<float>(kM * kN, 1));
  const auto exact = WithProduct<half>(
      [&](const LocalTensor<float>& c) {
        SetAtomicAdd<float>();
        Fixpipe(out.As<GlobalTensor>(), c, {kN, kM, 32, kN, false});
        DisableDmaAtomic();
      },
      5);
  for (size_t index = 0; index < exact.size(); ++index) ASSERT_EQ(out.data()[index], 1 + 5 * exact[index]);
}

TEST(Fixpipe, DoesNotInferItsConversion) {
  const DeviceArray<half> out(256);
  EXPECT_THAT(RunKernel(
                  [&] {
                    Fixpipe(out.As<GlobalTensor>(), OnChip<half>().c, {16, 16, 16, 16, false});
                  },
                  kOnCube),
              FindsOnly(Kind::kBadParameter, "cannot turn float into half with quantPre = NoQuant"));
}

}  // namespace
}  // namespace toprope::test
