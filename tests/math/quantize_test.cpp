#include <bit>

#include "math/rig.h"

namespace toprope::test {
namespace {

using namespace AscendC;

float Quantised(float x, float scale, float offset) {
  const float value = AsHalf(AsHalf(AsHalf(x) * AsHalf(scale)) + AsHalf(offset));
  return std::isnan(value) ? 0 : std::clamp(std::nearbyint(value), -128.0F, 127.0F);
}

template <typename T>
void CheckQuant() {
  std::vector<float> x = Uniform<T>(192, -60, 60);
  std::ranges::copy(std::vector<float>{NAN, INFINITY, -INFINITY, 0, 0.5}, x.begin());
  const std::vector<float> scales = Uniform<T>(64, -3, 3, 2), offsets = Uniform<T>(64, -9, 9, 3);
  OnEverySimdTarget([&] {
    ExpectClean([&](Ub& ub) {
      const auto src = ub.Put<T>(x), scale = ub.Put<T>(scales), offset = ub.Put<T>(offsets);
      const auto dst = ub.Take<int8_t>(192);
      AscendQuant(dst, src, 2.3F, 2.5F);
      for (int i = 0; i < 192; ++i) ASSERT_EQ(dst.GetValue(i), Quantised(x[i], 2.3F, 2.5F)) << i;
      AscendQuant(dst, src, scale, offset);
      for (int i = 0; i < 192; ++i)
        ASSERT_EQ(dst.GetValue(i), Quantised(x[i], scales[i % 64], offsets[i % 64])) << i;
      const auto in_place = src.template ReinterpretCast<int8_t>();
      AscendQuant(in_place, src, ub.Take<uint8_t>(256), scale, T(1), 32, 192);
      for (int i = 0; i < 192; ++i) ASSERT_EQ(in_place.GetValue(i), Quantised(x[i], scales[i % 32], 1)) << i;
    });
  });
}

TEST(Quant, RoundsEachStepToHalfAndSaturates) {
  CheckQuant<float>();
  CheckQuant<half>();
}

TEST(Quant, ACompleteConfigurationReplacesTheCount) {
  static constexpr AscendQuantConfig kConfig = {32, 0, 0, 256};
  ExpectClean([](Ub& ub) {
    const auto dst = ub.Put<int8_t>(std::vector<float>(64, 9));
    AscendQuant<half, false, kConfig>(dst, ub.Put<half>(std::vector<float>(64, 1)), ub.Take<uint8_t>(256), 2,
                                      1, 64);
    EXPECT_EQ(dst.GetValue(31), 3);
    EXPECT_EQ(dst.GetValue(32), 9);
  });
}

TEST(Quant, RefusesWhatTheReferenceDoes) {
  const auto quant = [](uint32_t scales, uint32_t offsets, uint32_t count, const char* chip = "Ascend910B1") {
    return InKernel(
        [&](Ub& ub) {
          const auto x = ub.Put<half>(std::vector<float>(128, 1));
          AscendQuant(ub.Take<int8_t>(128), x, x, x, scales, offsets, count);
        },
        {.chip = chip});
  };
  EXPECT_THAT(quant(16, 16, 128), FindsOnly(Kind::kBadParameter, "scaleCount = 16"));
  EXPECT_THAT(quant(64, 32, 128), FindsOnly(Kind::kBadParameter, "32 offsets for 64 scales"));
  EXPECT_THAT(quant(64, 64, 96), FindsOnly(Kind::kBadParameter, "calCount = 96"));
  EXPECT_THAT(quant(64, 64, 128, "Ascend910A"), FindsOnly(Kind::kBadParameter, "AscendQuant"));
}

// 4 rows of 24 columns, of which 19 count.
template <typename T, typename Scale>
void CheckDequant() {
  constexpr bool kPacked = std::is_same_v<Scale, uint64_t>;
  constexpr uint32_t kPitch = sizeof(T) == 4 ? 24 : 32;
  const std::vector<float> x = Uniform<int>(96, -3000, 3000), scales = Uniform<bfloat16_t>(19, -4, 4, 2);
  OnEverySimdTarget([&] {
    ExpectClean([&](Ub& ub) {
      const auto dst = ub.Take<T>(4 * kPitch);
      const auto scale = ub.Take<Scale>(19);
      for (int i = 0; i < 19; ++i) {
        if constexpr (kPacked) {
          scale.SetValue(i, std::bit_cast<uint32_t>(scales[i]) | uint64_t{0x4321} << 32);
        } else {
          scale.SetValue(i, scales[i]);
        }
      }
      const auto src = ub.Put<int32_t>(x);
      AscendDequant(dst, src, scale, {4, 24, 19});
      for (int i = 0; i < 4 * 19; ++i)
        ASSERT_EQ(float{dst.GetValue(i / 19 * kPitch + i % 19)},
                  float{T(x[i / 19 * 24 + i % 19] * scales[i % 19])});
      if constexpr (!kPacked) {
        AscendDequant(dst, src, Scale(0.25), {4, 24, 19});
        EXPECT_EQ(float{dst.GetValue(kPitch + 18)}, float{T(x[24 + 18] / 4)});
      }
    });
  });
}

TEST(Dequant, ScalesEachColumn) {
  CheckDequant<half, uint64_t>();
  CheckDequant<float, float>();
  CheckDequant<float, bfloat16_t>();
  CheckDequant<bfloat16_t, float>();
  CheckDequant<bfloat16_t, bfloat16_t>();
}

TEST(Dequant, FoldsASingleRowOnlyInThatMode) {
  const auto ninth = [](auto dequant) {
    return InKernel([&](Ub& ub) {
      const auto dst = ub.Take<float>(16);
      dequant(dst, ub.Put<int32_t>(std::vector<float>(16, 3)), ub.Put<float>({2, 1, 1, 1, 1, 1, 1, 1}));
      const float value = dst.GetValue(8);
      EXPECT_TRUE(value == 6 || std::isnan(value));
    });
  };
  EXPECT_EQ(FindingsOf(ninth([](auto... tensors) { AscendDequant(tensors..., {1, 16, 8}); })), "");
  EXPECT_EQ(FindingsOf(ninth([](auto... tensors) { AscendDequant(tensors...); })), "");
  EXPECT_THAT(ninth([](auto... tensors) {
                AscendDequant<float, float, DeQuantMode::DEQUANT_WITH_MULTI_ROW>(tensors..., {1, 16, 8});
              }),
              FindsOnly(Kind::kUninitialized, ""));
}

TEST(Dequant, RefusesHalfFromFloatScales) {
  EXPECT_THAT(InKernel([](Ub& ub) {
                AscendDequant(ub.Take<half>(16), ub.Take<int32_t>(16), ub.Take<float>(16), {1, 16, 16});
              }),
              FindsOnly(Kind::kBadParameter, "cannot make half"));
}

// 4 rows of 128, in 2 groups along K.
template <typename Input, typename T, bool kTransposed>
void CheckAntiQuant(int limit) {
  constexpr uint32_t kHeight = kTransposed ? 4 : 2, kWidth = kTransposed ? 2 : 128,
                     kK = kTransposed ? 128 : 4;
  const std::vector<float> x = Uniform<int>(512, -limit - 0.9, limit - 0.1);
  const std::vector<float> scales = Uniform<T>(size_t{kHeight} * kWidth, -3, 3, 2),
                           offsets = Uniform<T>(scales.size(), -9, 9, 3);
  const auto expected = [](float value, float offset, float scale) -> float {
    return T((std::is_same_v<T, half> ? AsHalf(value + offset) : value + offset) * scale);
  };
  OnEverySimdTarget([&] {
    ExpectClean([&](Ub& ub) {
      const auto src =
          ub.Put<int8_t>(std::vector<float>(BytesOfElements<Input>(512))).template ReinterpretCast<Input>();
      for (int i = 0; i < 512; ++i) src.SetValue(i, static_cast<int>(x[i]));
      const auto dst = ub.Take<T>(512), offset = ub.Put<T>(offsets);
      auto scale = ub.Put<T>(scales);
      const auto at = [](int i) { return kTransposed ? i / 64 : i / 256 * 128 + i % 128; };
      AscendAntiQuant<Input, T, kTransposed>(dst, src, offset, scale, kK, {kHeight, kWidth, kHeight, kWidth});
      for (int i = 0; i < 512; ++i)
        ASSERT_EQ(float{dst.GetValue(i)}, expected(x[i], offsets[at(i)], scales[at(i)])) << i;

      const uint32_t shape[] = {kHeight, kWidth};
      scale.SetShapeInfo({2, shape});
      AscendAntiQuant<Input, T, kTransposed>(dst, src, scale, ub.Take<uint8_t>(256), kK);
      for (int i = 0; i < 512; ++i) ASSERT_EQ(float{dst.GetValue(i)}, expected(x[i], 0, scales[at(i)])) << i;

      AscendAntiQuant<Input, T, kTransposed>(dst, src, T(3), T(0.5), kK);
      for (int i = 0; i < 512; ++i) ASSERT_EQ(float{dst.GetValue(i)}, expected(x[i], 3, 0.5)) << i;
    });
  });
}

TEST(AntiQuant, AppliesEachGroupsCoefficients) {
  CheckAntiQuant<int8_t, half, false>(128);
  CheckAntiQuant<int8_t, bfloat16_t, true>(128);
  CheckAntiQuant<int4b_t, half, true>(8);
  CheckAntiQuant<int4b_t, bfloat16_t, false>(8);
}

TEST(AntiQuant, NeedsTheShapeOfSeveralGroups) {
  EXPECT_THAT(InKernel([](Ub& ub) {
                AscendAntiQuant<int8_t, half, false>(ub.Take<half>(128), ub.Take<int8_t>(128),
                                                     ub.Take<half>(64), ub.Take<half>(64), 4);
              }),
              FindsOnly(Kind::kBadParameter, "is not told the shape"));
}

}  // namespace
}  // namespace toprope::test
