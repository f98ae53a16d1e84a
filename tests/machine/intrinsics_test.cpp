// The instructions are tested in their own suites. These tests pin each spelling's order of arguments.
#include "ub_sample.h"

namespace toprope::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;

TEST(RawIntrinsics, TakeBlockStridesBeforeRepeatStrides) {
  EXPECT_THAT(Sample({0, 8, 64, 128}, [](float* z, float* x) { vsub(z, x, x, 2, 1, 2, 0, 16, 8, 1); }),
              ElementsAre(0, 16, -1, 56));
  EXPECT_THAT(Sample({1, 8, 16}, [](float* z, float* x) { vmuls(z, x, 3, 1, 2, 1, 8, 8); }),
              ElementsAre(3, -1, 24));
}

TEST(RawIntrinsics, FollowTheMaskRegister) {
  EXPECT_THAT(Sample({68, 69},
                     [](float* z, float* x) {
                       set_mask_count();
                       set_vector_mask(0, 69);
                       vadds(z, x, 1, 0, 1, 1, 8, 8);
                       set_mask_norm();
                     }),
              ElementsAre(69, -1));
}

TEST(RawIntrinsics, Reduce) {
  EXPECT_THAT(Sample({0, 1, 2}, [](float* z, float* x) { vcadd(z, x, 2, 2, 1, 8, false); }),
              ElementsAre(2016, -1, 6112));
  EXPECT_THAT(Sample({0, 1}, [](float* z, float* x) { vcmax(z, x, 2, 1, 1, 8, ONLY_VALUE); }),
              ElementsAre(63, 127));
  EXPECT_THAT(Sample({0, 7}, [](float* z, float* x) { vcgmax(z, x, 1, 1, 1, 8); }), ElementsAre(7, 63));
}

TEST(RawIntrinsics, ConvertWithTheRoundingThatTheirNameEndsIn) {
  EXPECT_THAT(Sample({1, 3, 5},
                     [](float* z, float* x) {
                       int32_t* const whole = UbArray<int32_t>(8192);
                       vmuls(x, x, 0.5F, 1, 1, 1, 8, 8);
                       pipe_barrier(PIPE_V);
                       vconv_f322s32r(whole, x, 1, 1, 1, 8, 8);
                       pipe_barrier(PIPE_V);
                       vconv_s322f32(z, whole, 1, 1, 1, 8, 8);
                     }),
              ElementsAre(0, 2, 2));
}

TEST(RawIntrinsics, SelectGatherAndCompact) {
  EXPECT_THAT(Sample({3, 40},
                     [](float* z, float* x) {
                       uint8_t* const bits = UbArray<uint8_t>(8192);
                       vcmpvs_lt(bits, x, 10, 1, 1, 1, 8, 8);
                       vcmpvs_lt(bits + 32, x, 10, 2, 1, 1, 8, 8);
                       pipe_barrier(PIPE_V);
                       set_cmpmask(bits + 32);
                       pipe_barrier(PIPE_V);
                       vsel(z, x, x + 64, 1, 1, 1, 1, 8, 8, 8, 0);
                     }),
              ElementsAre(3, 104));
  EXPECT_THAT(Sample({0, 63},
                     [](float* z, float* x) {
                       uint32_t* const offsets = UbArray<uint32_t>(8192);
                       vector_dup(offsets, 20, 1, 1, 1, 8, 8);
                       pipe_barrier(PIPE_V);
                       vgather(z, offsets, reinterpret_cast<uintptr_t>(x), 8, 1);
                     }),
              ElementsAre(5, 5));
  EXPECT_THAT(Sample({0, 31, 32},
                     [](float* z, float* x) {
                       vreducev2(reinterpret_cast<uint32_t*>(z), reinterpret_cast<uint32_t*>(x), nullptr, 1,
                                 1, 2, 8, 0);
                     }),
              ElementsAre(1, 63, -1));
}

TEST(RawIntrinsics, AreNotSynchronisedAutomaticallyAndKeepTheirTensorsBounds) {
  EXPECT_THAT(RunKernel([] {
                float* const x = UbArray<float>(0);
                vector_dup(x, 1, 1, 1, 1, 8, 8);
                vexp(x, x, 1, 1, 1, 8, 8);
              }),
              FindsOnly(Kind::kPipeRace, "vexp"));
  EXPECT_THAT(RunKernel([] { vector_dup(UbArray<float>(0, 32), 1, 1, 1, 1, 8, 8); }),
              FindsOnly(Kind::kOutOfBounds, "vector_dup"));
}

TEST(RawIntrinsics, MultiplyMatrices) {
  std::vector<half> values(256);
  for (int index = 0; index < 256; ++index) values[index] = index / 16 == index % 16 ? 2 : index == 1 ? 1 : 0;
  const DeviceArray<half> in(values);
  const DeviceArray<float> out(256);
  const LaunchResult result = RunKernel(
      [&] {
        auto* const start = reinterpret_cast<half*>(get_imm(0));
        auto* const sums = reinterpret_cast<float*>(get_imm(0));
        copy_gm_to_cbuf_multi_nd2nz_b16(start, in.data(), 0, 1, 16, 16, 0, 16, 16, 1, 0);
        pipe_barrier(PIPE_ALL);
        load_cbuf_to_ca(start, start, 0, 1, 1, 0, 0, false, 0);
        load_cbuf_to_cb(start, start, 0, 1, 1, 0, 0, true, 0);
        pipe_barrier(PIPE_ALL);
        mad(sums, start, start, 16, 16, 16, 3, false, false, true);
        set_nd_para(1);
        copy_matrix_cc_to_gm(out.data(), sums, 0, 16, 16, 16, 16, 3, NoQuant, 0, false, true);
      },
      {.type = KernelType::kCube});
  EXPECT_EQ(FindingsOf(result), "");
  EXPECT_THAT((std::vector{out.data()[0], out.data()[1], out.data()[16]}), ElementsAre(4, 4, 0));
}

TEST(CApi, CountFormsCoverExactlyTheirCount) {
  EXPECT_THAT(Sample({99, 100}, [](float* z, float* x) { asc_sub_scalar(z, x, 9, 100); }),
              ElementsAre(90, -1));
  EXPECT_THAT(Sample({0, 1, 2}, [](float* z, float* x) { asc_repeat_reduce_sum_sync(z, x, 66); }),
              ElementsAre(2016, 129, -1));
  EXPECT_THAT(Sample({7, 8},
                     [](float* z, float* x) {
                       asc_duplicate_sync(z, 2, 8);
                       asc_mul_add(z, x, x + 8, 8);
                     }),
              ElementsAre(29, -1));
  EXPECT_THAT(Sample({5},
                     [](float* z, float* x) {
                       half* const narrow = UbArray<half>(8192);
                       asc_mul_scalar_sync(x, x, 409.9F, 8);
                       asc_float2half_rd_sync(narrow, x, 8);
                       asc_half2float(z, narrow, 8);
                     }),
              ElementsAre(2048));
}

TEST(ScalarCast, RoundsAsNamed) {
  EXPECT_EQ((Cast<float, int32_t, RoundMode::CAST_RINT>(-2.5F)), -2);
  EXPECT_EQ((Cast<float, int32_t, RoundMode::CAST_ROUND>(-2.5F)), -3);
  EXPECT_EQ((Cast<float, int32_t, RoundMode::CAST_FLOOR>(-2.25F)), -3);
  EXPECT_EQ((ScalarCast<float, int32_t, RoundMode::CAST_CEIL>(2.25F)), 3);
  EXPECT_EQ((Cast<float, half, RoundMode::CAST_ODD>(2048.5F)), 2050);
}

}  // namespace
}  // namespace toprope::test
