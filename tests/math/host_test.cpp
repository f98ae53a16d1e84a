// Tiling data, the platform and shapes.
#include <gtest/gtest.h>

#include <cstring>

#include "chip/chip.h"
#include "tiling/tiling_api.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(InnerData)
TILING_DATA_FIELD_DEF(uint32_t, rows);
END_TILING_DATA_DEF;

BEGIN_TILING_DATA_DEF(OuterData)
TILING_DATA_FIELD_DEF(uint8_t, flag);
TILING_DATA_FIELD_DEF_ARR(uint16_t, 4, sizes);
TILING_DATA_FIELD_DEF_STRUCT(InnerData, inner);
TILING_DATA_FIELD_DEF(float, scale);
END_TILING_DATA_DEF;

REGISTER_TILING_DATA_CLASS(Outer, OuterData)

}  // namespace optiling

namespace toprope {
namespace {

using namespace platform_ascendc;

struct PlainOuter {
  uint8_t flag;
  uint16_t sizes[4];
  alignas(8) uint32_t rows;
  alignas(8) float scale;
};

void Fill(optiling::OuterData& data) {
  uint16_t sizes[] = {1, 2, 3, 4};
  data.set_flag(7);
  data.set_sizes(sizes);
  data.inner.set_rows(99);
  data.set_scale(0.5);
}

void ExpectFilled(const PlainOuter& plain) {
  EXPECT_EQ(plain.flag, 7);
  EXPECT_EQ(plain.sizes[3], 4);
  EXPECT_EQ(plain.rows, 99U);
  EXPECT_EQ(plain.scale, 0.5);
}

TEST(TilingData, ACopySavesAsThePlainStruct) {
  optiling::OuterData data;
  Fill(data);
  const optiling::OuterData copy = data;
  data.inner.set_rows(1);
  PlainOuter plain{};
  ASSERT_EQ(copy.GetDataSize(), sizeof(plain));
  copy.SaveToBuffer(&plain, sizeof(plain));
  ExpectFilled(plain);
}

TEST(TilingData, WritesThroughADataPointer) {
  PlainOuter plain{};
  optiling::OuterData data;
  data.SetDataPtr(&plain);
  Fill(data);
  ExpectFilled(plain);

  optiling::OuterData loaded;
  LoadFields(loaded, &plain);
  EXPECT_EQ(loaded.inner.get_rows(), 99U);
  EXPECT_EQ(loaded.get_sizes()[1], 2);
}

TEST(TilingData, TooSmallABufferIsAnError) {
  const auto save = [] {
    PlainOuter plain{};
    optiling::OuterData().SaveToBuffer(&plain, 8);
    std::exit(0);
  };
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(save(), testing::ExitedWithCode(66), "SaveToBuffer is given 8 bytes, but OuterData takes 32");
}

TEST(TilingData, IsRegisteredUnderItsOperator) {
  const auto classes = RegisteredTilingClasses();
  ASSERT_EQ(classes.size(), 1U);
  EXPECT_STREQ(classes[0]->key, "Outer");
  EXPECT_STREQ(classes[0]->make()->GetTilingClassName(), "OuterData");
}

TEST(Platform, DescribesTheChip) {
  fe::PlatFormInfos infos(*FindChip("Ascend910B4"));
  PlatformAscendC platform(&infos);
  EXPECT_EQ(platform.GetSocVersion(), SocVersion::ASCEND910B);
  EXPECT_EQ(platform.GetCurNpuArch(), NpuArch::DAV_2201);
  EXPECT_EQ(platform.GetCoreNum(), 40U);
  EXPECT_EQ(platform.GetCoreNumAic(), 20U);
  EXPECT_EQ(platform.CalcTschNumBlocks(39, 20, 40), 20U);
  EXPECT_EQ(platform.CalcTschNumBlocks(39, 0, 40), 39U);
  uint64_t bytes = 0;
  platform.ReserveLocalMemory(ReservedSize::RESERVED_SIZE_16K);
  platform.GetCoreMemSize(CoreMemType::UB, bytes);
  EXPECT_EQ(bytes, (192U - 16) * 1024);
}

TEST(Platform, TheManagerKeepsItsFirstChip) {
  EXPECT_EQ(PlatformAscendCManager::GetInstance("Ascend1"), nullptr);
  EXPECT_EQ(PlatformAscendCManager::GetInstance("Ascend310P3")->GetCoreNumVector(), 7U);
  EXPECT_EQ(PlatformAscendCManager::GetInstance()->GetSocVersion(), SocVersion::ASCEND310P);
}

TEST(Shape, CountsItsElements) {
  EXPECT_EQ(ge::Shape({3, 5}).GetShapeSize(), 15);
  EXPECT_EQ(ge::Shape({3, -1}).GetShapeSize(), -1);
  EXPECT_EQ(ge::Shape().GetShapeSize(), 0);
}

TEST(Sizes, FollowTheLargerOperandOfPower) {
  uint32_t most = 0, least = 0, live = 0, extra = 0;
  AscendC::GetPowerMaxMinTmpSize(ge::Shape({1}), ge::Shape({8, 128}), false, 2, false, most, least);
  AscendC::GetPowerTmpBufferFactorSize(false, true, false, 2, live, extra);
  EXPECT_EQ(most, live * 2048 + extra);
  EXPECT_LT(least, most);
}

}  // namespace
}  // namespace toprope
