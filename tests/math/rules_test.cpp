// Temporary space, overlap, types and undefined data.
#include "math/rig.h"
#include "tiling/tiling_api.h"

namespace toprope::test {
namespace {

using namespace AscendC;

const std::vector<float> kOnes(256, 1);

LaunchResult SinWithScratch(uint32_t bytes) {
  return InKernel([&](Ub& ub) { Sin(ub.Take<float>(256), ub.Put<float>(kOnes), ub.Take<uint8_t>(bytes)); });
}

TEST(Scratch, TheKernelDemandsWhatTheHostAnnounces) {
  uint32_t most = 0, least = 0, live = 0, extra = 0;
  GetSinMaxMinTmpSize(TensorShape({256}), sizeof(float), false, most, least);
  GetSinTmpBufferFactorSize(sizeof(float), live, extra);
  EXPECT_EQ(most, live * 1024 + extra);
  EXPECT_EQ(FindingsOf(SinWithScratch(least)), "");
  EXPECT_THAT(SinWithScratch(least - 32),
              FindsOnly(Kind::kBadParameter,
                        "needs at least 256 bytes of temporary space, but sharedTmpBuffer has 224"));
}

TEST(Scratch, IsClobberedUpToTheMaximumAndNoFurther) {
  uint32_t most = 0, least = 0;
  GetTanhMaxMinTmpSize(TensorShape({256}), sizeof(float), false, most, least);
  const auto read_at = [&](uint32_t index, uint8_t& value) {
    return InKernel([&](Ub& ub) {
      const auto tmp = ub.Put<uint8_t>(std::vector<float>(most + 32, 7));
      Tanh(ub.Take<float>(256), ub.Put<float>(kOnes), tmp);
      value = tmp.GetValue(index);
    });
  };
  uint8_t value = 0;
  EXPECT_THAT(read_at(0, value), FindsOnly(Kind::kUninitialized, ""));
  EXPECT_NE(value, 7);
  EXPECT_THAT(read_at(most - 1, value), FindsOnly(Kind::kUninitialized, ""));
  EXPECT_EQ(FindingsOf(read_at(most, value)), "");
  EXPECT_EQ(value, 7);
}

TEST(Scratch, AFullUbLeavesNoStack) {
  EXPECT_THAT(InKernel([](Ub& ub) {
                const auto dst = ub.Take<float>(256), src = ub.Put<float>(kOnes);
                ub.Take<uint8_t>(190 * 1024);
                Log(dst, src);
                Sigmoid(dst, src);
              }),
              FindsOnly(Kind::kCapacity, "Sigmoid needs at least 256 bytes"));
}

TEST(Scratch, TheApisReserveStandsInForTheStack) {
  ExpectClean([](Ub& ub) {
    const auto dst = ub.Take<float>(256), src = ub.Put<float>(kOnes);
    ub.Take<uint8_t>(182 * 1024 - 256);
    Sigmoid(dst, src);
    EXPECT_FLOAT_EQ(dst.GetValue(0), 1 / (1 + std::exp(-1.0F)));
  });
}

TEST(Scratch, MustNotOverlapAnOperand) {
  EXPECT_THAT(InKernel([](Ub& ub) {
                const auto dst = ub.Take<float>(256);
                Sin(dst, ub.Put<float>(kOnes), dst.ReinterpretCast<uint8_t>());
              }),
              FindsOnly(Kind::kBadParameter, "sharedTmpBuffer overlaps dstTensor by 1024 bytes"));
}

TEST(Scratch, AReusedSourceIsLost) {
  EXPECT_THAT(InKernel([](Ub& ub) {
                const auto dst = ub.Take<float>(256), src = ub.Put<float>(kOnes);
                Cos<float, true>(dst, src);
                EXPECT_FLOAT_EQ(dst.GetValue(0), std::cos(1.0F));
                EXPECT_TRUE(std::isnan(src.GetValue(0)));
              }),
              FindsOnly(Kind::kUninitialized, ""));
}

TEST(Scratch, CallsShareTheStackWithoutAutomaticSynchronisation) {
  ExpectClean(
      [](Ub& ub) {
        const auto a = ub.Put<float>(kOnes), b = ub.Take<float>(256);
        PipeBarrier<PIPE_ALL>();
        Sin(b, a);
        Cos(a, b);
      },
      {.auto_sync = false});
}

TEST(Overlap, IsJudgedByWhatItDoesOnTheChip) {
  const auto on_one = [](auto call) { return InKernel([&](Ub& ub) { call(ub.Put<float>(kOnes)); }); };
  EXPECT_EQ(FindingsOf(on_one([](auto x) { Gelu(x, x, 256); })), "");
  const LaunchResult tolerated = on_one([](auto x) { Tanh(x, x, 256); });
  ASSERT_THAT(tolerated, FindsOnly(Kind::kBadParameter, "its source and its destination"));
  EXPECT_EQ(tolerated.findings[0].severity, Severity::kWarning);
  const LaunchResult wrong = on_one([](auto x) { Silu(x, x, 256); });
  ASSERT_THAT(wrong, FindsOnly(Kind::kBadParameter, "dstTensor overlaps srcTensor"));
  EXPECT_EQ(wrong.findings[0].severity, Severity::kError);
  EXPECT_THAT(on_one([](auto x) { Gelu(x[8], x, 64); }), FindsOnly(Kind::kBadParameter, "by 224 bytes"));
}

TEST(Limits, AreReported) {
  EXPECT_THAT(InKernel([](Ub& ub) {
                Sin(ub.Take<float>(8), ub.Put<float>({1, 2, 1e5}));
              }),
              FindsOnly(Kind::kBadParameter, "beyond 65504"));
  ExpectClean([](Ub& ub) { Sin(ub.Take<float>(8), ub.Put<float>({1, 2, 1e5}), 2); });
  EXPECT_THAT(InKernel([](Ub& ub) { Sin(ub.Take<bfloat16_t>(16), ub.Take<bfloat16_t>(16)); }),
              FindsOnly(Kind::kBadParameter, "bfloat16_t"));
  EXPECT_THAT(InKernel([](Ub& ub) { Log(ub.Take<float>(8), ub.Put<float>(kOnes)); }),
              FindsOnly(Kind::kOutOfBounds, "Log writes 1024 bytes"));
  EXPECT_THAT(InKernel([](Ub& ub) { Log(ub.Take<float>(16)[1], ub.Put<float>(kOnes), 8); }),
              FindsOnly(Kind::kMisaligned, "Log"));
  EXPECT_THAT(InKernel([](Ub& ub) { Erf(ub.Take<half>(16), ub.Take<half>(16)); }, {.chip = "Ascend910A"}),
              FindsOnly(Kind::kBadParameter, "Erf"));
  EXPECT_THAT(InKernel([](Ub& ub) {
                auto x = ub.Take<half>(64);
                CumSum(x, x, x, {4, 8});
              }),
              FindsOnly(Kind::kBadParameter, "inner = 8"));
}

TEST(Lanes, FollowSaturationMode) {
  ExpectClean([](Ub& ub) {
    const auto dst = ub.Take<half>(3);
    SetSaturationFlag<SaturationMode::FLOAT>(true);
    Log(dst, ub.Put<half>({0, -1, 1}));
    SetSaturationFlag<SaturationMode::FLOAT>(false);
    EXPECT_EQ(ValuesOf(dst), (std::vector<float>{-65504, 0, 0}));
  });
}

TEST(Scratch, SomeCallsOverwriteTheReserve) {
  const LaunchResult result = InKernel([](Ub& ub) {
    const auto reserve = LocalTensor<float>(TPosition::VECCALC, 184 * 1024, 8);
    reserve.SetValue(0, 1);
    Sign(ub.Take<float>(256), ub.Put<float>(kOnes));
    reserve.GetValue(0);
  });
  EXPECT_THAT(FindingsOf(result), testing::HasSubstr("Sign overwrote them"));
}

TEST(Lanes, PastTheCountAreKept) {
  OnEverySimdTarget([] {
    ExpectClean([](Ub& ub) {
      const auto dst = ub.Put<half>(kOnes);
      Log(dst, ub.Put<half>(kOnes), 19);
      EXPECT_EQ(float{dst.GetValue(18)}, 0);
      EXPECT_EQ(float{dst.GetValue(19)}, 1);
    });
  });
}

// Only element 9 of 2 rows of 8 is undefined.
TEST(Lanes, UndefinedDataReachesOnlyItsOwnResults) {
  const auto is_defined = [](uint32_t index, auto call) {
    return InKernel([&](Ub& ub) {
             auto dst = ub.Take<float>(16), src = ub.Take<float>(16);
             for (int i = 0; i < 16; ++i) {
               if (i != 9) src.SetValue(i, 1);
             }
             call(dst, src, ub.Take<float>(8));
             dst.GetValue(index);
           })
        .findings.empty();
  };
  const auto erf = [](auto dst, auto src, auto) { Erf(dst, src); };
  EXPECT_TRUE(is_defined(10, erf));
  EXPECT_FALSE(is_defined(9, erf));
  const auto sum = [](auto dst, auto src, auto last) { CumSum(dst, last, src, {2, 8}); };
  EXPECT_TRUE(is_defined(8, sum));
  EXPECT_FALSE(is_defined(15, sum));
}

}  // namespace
}  // namespace toprope::test
