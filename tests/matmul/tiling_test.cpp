// Plans must meet the documented constraints on TCubeTiling, and spread the work.
#include <gtest/gtest.h>

#include <random>

#include "tiling/tiling_api.h"

namespace matmul_tiling {
namespace {

int64_t Pieces(int64_t length, int64_t piece) { return (length + piece - 1) / piece; }

MultiCoreMatmulTiling Request(int m, int n, int k, int cores, DataType type = DataType::DT_FLOAT16,
                              bool transposes_a = false, bool transposes_b = false) {
  MultiCoreMatmulTiling request;
  request.SetDim(cores);
  request.SetAType(TPosition::GM, CubeFormat::ND, type, transposes_a);
  request.SetBType(TPosition::GM, CubeFormat::ND, type, transposes_b);
  request.SetCType(TPosition::GM, CubeFormat::ND, DataType::DT_FLOAT);
  request.SetOrgShape(m, n, k);
  request.SetShape(m, n, k);
  return request;
}

TEST(MatmulTiling, PlansAreValid) {
  constexpr std::pair<DataType, int64_t> kTypes[] = {
      {DataType::DT_INT4, 4}, {DataType::DT_INT8, 8}, {DataType::DT_FLOAT16, 16}, {DataType::DT_FLOAT, 32}};
  std::mt19937 random(1);
  const auto length = [&] { return static_cast<int>(1 + random() % (2U << random() % 15)); };
  for (int trial = 0; trial < 2000; ++trial) {
    const auto [type, bits] = kTypes[trial % 4];
    const int m = length(), n = length(), k = length(), cores = static_cast<int>(1 + random() % 48);
    SCOPED_TRACE(testing::Message() << m << "x" << n << "x" << k << " of " << bits << " bits on " << cores);
    MultiCoreMatmulTiling request = Request(m, n, k, cores, type, random() % 2 != 0, random() % 2 != 0);
    request.EnableBias(random() % 2 != 0);
    request.EnableMultiCoreSplitK(trial % 5 == 0);
    TCubeTiling plan;
    ASSERT_EQ(request.GetTiling(plan), 0);
    ASSERT_LE(plan.usedCoreNum, cores);
    ASSERT_EQ(plan.usedCoreNum,
              Pieces(m, plan.singleCoreM) * Pieces(n, plan.singleCoreN) * Pieces(k, plan.singleCoreK));
    ASSERT_EQ((plan.baseM | plan.baseN | plan.baseK) % 16, 0);
    const int64_t a = bits * plan.baseM * plan.baseK / 8, b = bits * plan.baseN * plan.baseK / 8;
    ASSERT_LE(a * plan.dbL0A, 65536);
    ASSERT_LE(b * plan.dbL0B, 65536);
    ASSERT_LE(plan.baseM * plan.baseN * 4 * plan.dbL0C, 131072);
    ASSERT_LE(a * plan.depthA1 + b * plan.depthB1 + int64_t{4} * plan.isBias * plan.baseN, 524288);
    const int a_step = plan.stepM * plan.stepKa, b_step = plan.stepN * plan.stepKb;
    ASSERT_TRUE(plan.depthA1 == a_step || plan.depthA1 == 2 * a_step);
    ASSERT_TRUE(plan.depthB1 == b_step || plan.depthB1 == 2 * b_step);
    const int64_t a_loads = Pieces(plan.singleCoreK, int64_t{plan.baseK} * plan.stepKa);
    const int64_t b_loads = Pieces(plan.singleCoreK, int64_t{plan.baseK} * plan.stepKb);
    ASSERT_TRUE(a_loads % b_loads == 0 || b_loads % a_loads == 0);
    ASSERT_TRUE((a_loads == 1 || plan.stepM == 1) && (b_loads == 1 || plan.stepN == 1));
  }
}

TEST(MatmulTiling, ALargeProductKeepsTheCoresBusy) {
  for (const int side : {2000, 2048, 3000, 8192}) {
    TCubeTiling plan;
    ASSERT_EQ(Request(side, side, side, 24).GetTiling(plan), 0);
    EXPECT_LE(24.0 * plan.singleCoreM * plan.singleCoreN, 1.15 * side * side) << side;
    EXPECT_EQ(std::tuple(plan.baseM, plan.baseN, plan.baseK), std::tuple(128, 256, 64));
  }
}

TEST(MatmulTiling, BothFormsHoldTheSameBytes) {
  MultiCoreMatmulTiling request = Request(300, 500, 700, 8);
  TCubeTiling plain, saved;
  optiling::TCubeTiling fields;
  ASSERT_EQ(request.GetTiling(plain), 0);
  ASSERT_EQ(request.GetTiling(fields), 0);
  ASSERT_EQ(fields.GetDataSize(), sizeof(saved));
  fields.SaveToBuffer(&saved, sizeof(saved));
  EXPECT_EQ(std::memcmp(&plain, &saved, sizeof(saved)), 0);
  EXPECT_EQ(fields.get_Ka(), 700);
}

TEST(MatmulTiling, KeepsWhatIsFixedAndRefusesWhatCannotFit) {
  MultiCoreMatmulTiling request = Request(1024, 1024, 512, 4);
  TCubeTiling plan;
  EXPECT_EQ(request.SetFixSplit(100, 128), -1);
  request.SetSingleShape(256, 1024, 512);
  request.SetFixSplit(64, 32);
  ASSERT_EQ(request.GetTiling(plan), 0);
  EXPECT_EQ(std::tuple(plan.singleCoreM, plan.singleCoreN, plan.baseM, plan.baseN),
            std::tuple(256, 1024, 64, 32));
  request.SetFixSplit(256, 256);
  EXPECT_EQ(request.GetTiling(plan), -1);
  EXPECT_EQ(MatmulApiTiling().GetTiling(plan), -1);
}

}  // namespace
}  // namespace matmul_tiling
