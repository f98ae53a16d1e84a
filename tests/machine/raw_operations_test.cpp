// Each raw intrinsic must be the operation that its name says. The references are plain arithmetic.
#include <cmath>

#include "ub_sample.h"

namespace toprope::test {
namespace {

using testing::ElementsAre;

// The lanes are x[3] = 3 and x[67] = 67, and the destination holds -1.
#define BINARY(name) Sample({3}, [](float* z, float* x) { name(z, x, x + 64, 1, 1, 1, 1, 8, 8, 8); })[0]

TEST(RawIntrinsics, DoTheirArithmetic) {
  EXPECT_EQ(BINARY(vadd), 70);
  EXPECT_EQ(BINARY(vmul), 201);
  EXPECT_EQ(BINARY(vdiv), 3.0F / 67);
  EXPECT_EQ(BINARY(vmax), 67);
  EXPECT_EQ(BINARY(vmin), 3);
  EXPECT_EQ(BINARY(vmla), 3 * 67 - 1);
  EXPECT_EQ(BINARY(vmadd), 3 * -1 + 67);
  EXPECT_THAT(Sample({3}, [](float* z, float* x) { vaxpy(z, x, 5, 1, 1, 1, 8, 8); }), ElementsAre(14));
  EXPECT_THAT(Sample({0, 1}, [](float* z, float* x) { vcmin(z, x, 2, 1, 1, 8, ONLY_VALUE); }),
              ElementsAre(0, 64));
  EXPECT_THAT(Sample({3},
                     [](float* z, float* x) {
                       auto* const bits = reinterpret_cast<uint16_t*>(x);
                       vor(reinterpret_cast<uint16_t*>(z), bits, bits + 16, 1, 1, 1, 1, 8, 8, 8);
                     }),
              ElementsAre(FromBits<float>(ToBits(3.0F) | ToBits(11.0F))));
}

// Converts `values` by `convert`, and returns as many results.
template <typename To, typename From>
std::vector<float> Converted(const std::vector<From>& values, void (*convert)(To*, From*)) {
  std::vector<float> results;
  EXPECT_EQ(FindingsOf(RunKernel([&] {
              const auto source = UbTensor<From>(kSampleSource);
              for (size_t lane = 0; lane < values.size(); ++lane) source.SetValue(lane, values[lane]);
              pipe_barrier(PIPE_ALL);
              convert(UbArray<To>(kSampleResult), UbArray<From>(kSampleSource));
              pipe_barrier(PIPE_ALL);
              for (size_t lane = 0; lane < values.size(); ++lane)
                results.push_back(static_cast<float>(UbTensor<To>(kSampleResult).GetValue(lane)));
            })),
            "");
  return results;
}
#define CONVERT(name, To, From, ...) \
  (Converted<To, From>({__VA_ARGS__}, [](To* dst, From* src) { name(dst, src, 1, 1, 1, 8, 8); }))
// An int4b_t is read back through its conversion to half.
#define THROUGH_INT4(name)                                                \
  (Converted<half, half>({-2.5, 1.5, 2.25, 7}, [](half* dst, half* src) { \
    void* const nibbles = UbArray<uint8_t>(kSampleSpare);                 \
    name(nibbles, src, 1, 1, 1, 2, 8);                                    \
    pipe_barrier(PIPE_V);                                                 \
    vconv_s42f16(dst, nibbles, 1, 1, 1, 8, 2);                            \
  }))

TEST(RawIntrinsics, ConvertBetweenTheTypesThatTheyName) {
  EXPECT_THAT(CONVERT(vconv_f162f32, float, half, -1.5, 65504), ElementsAre(-1.5, 65504));
  EXPECT_THAT(CONVERT(vconv_bf162f32, float, bfloat16_t, -1.5, 0x1p100), ElementsAre(-1.5, 0x1p100));
  EXPECT_THAT(CONVERT(vconv_s162f32, float, int16_t, -32768, 2049), ElementsAre(-32768, 2049));
  EXPECT_THAT(CONVERT(vconv_s162f16, half, int16_t, -7, 2049), ElementsAre(-7, 2048));
  EXPECT_THAT(CONVERT(vconv_f322f16, half, float, 2049, 2051), ElementsAre(2048, 2052));
  EXPECT_THAT(CONVERT(vconv_f322f16r, half, float, 2049, 2051), ElementsAre(2048, 2052));
  EXPECT_THAT(CONVERT(vconv_f322bf16r, bfloat16_t, float, 257, 259), ElementsAre(256, 260));
  EXPECT_THAT(CONVERT(vconv_f322s16r, int16_t, float, 2.5, -3.5), ElementsAre(2, -4));
  EXPECT_THAT(CONVERT(vconv_f322s32f, int32_t, float, 2.75, -3.25), ElementsAre(2, -4));
  EXPECT_THAT(CONVERT(vconv_f162s32r, int32_t, half, 2.5, -3.5), ElementsAre(2, -4));
  EXPECT_THAT(THROUGH_INT4(vconv_f162s4), ElementsAre(-2, 2, 2, 7));
  EXPECT_THAT(THROUGH_INT4(vconv_f162s4r), ElementsAre(-2, 2, 2, 7));
  EXPECT_THAT(THROUGH_INT4(vconv_f162s4a), ElementsAre(-3, 2, 2, 7));
  EXPECT_THAT(THROUGH_INT4(vconv_f162s4f), ElementsAre(-3, 1, 2, 7));
  EXPECT_THAT(THROUGH_INT4(vconv_f162s4c), ElementsAre(-2, 2, 3, 7));
  EXPECT_THAT(THROUGH_INT4(vconv_f162s4z), ElementsAre(-2, 1, 2, 7));
}

// The first byte of the bits that `compare` makes of the lanes 0 to 7 and a tensor of 3s.
int ComparedWithThree(void (*compare)(uint8_t*, float*, float*)) {
  int byte = -1;
  Sample({}, [&](float* z, float* x) {
    vector_dup(z, 3, 1, 1, 1, 8, 8);
    pipe_barrier(PIPE_V);
    compare(UbArray<uint8_t>(kSampleSpare), x, z);
    pipe_barrier(PIPE_ALL);
    byte = UbTensor<uint8_t>(kSampleSpare).GetValue(0);
  });
  return byte;
}
#define EXPECT_BITS(with_tensor, with_scalar, into_register, bits)                  \
  EXPECT_THAT((std::vector{ComparedWithThree([](uint8_t* dst, float* a, float* b) { \
                             with_tensor(dst, a, b, 1, 1, 1, 1, 8, 8, 8);           \
                           }),                                                      \
                           ComparedWithThree([](uint8_t* dst, float* a, float*) {   \
                             with_scalar(dst, a, 3, 1, 1, 1, 8, 8);                 \
                           }),                                                      \
                           ComparedWithThree([](uint8_t* dst, float* a, float* b) { \
                             into_register(a, b, 1, 1, 1, 1, 8, 8, 8);              \
                             pipe_barrier(PIPE_V);                                  \
                             get_cmpmask(dst);                                      \
                           })}),                                                    \
              testing::Each(bits))

TEST(RawIntrinsics, CompareAsNamed) {
  EXPECT_BITS(vcmpv_lt, vcmpvs_lt, vcmp_lt, 0b00000111);
  EXPECT_BITS(vcmpv_le, vcmpvs_le, vcmp_le, 0b00001111);
  EXPECT_BITS(vcmpv_eq, vcmpvs_eq, vcmp_eq, 0b00001000);
  EXPECT_BITS(vcmpv_ne, vcmpvs_ne, vcmp_ne, 0b11110111);
  EXPECT_BITS(vcmpv_ge, vcmpvs_ge, vcmp_ge, 0b11111000);
  EXPECT_BITS(vcmpv_gt, vcmpvs_gt, vcmp_gt, 0b11110000);
}

TEST(RawIntrinsics, LeaveResultsInRegisters) {
  Sample({}, [](float* z, float* x) {
    vcmax(z, x + 64, 1, 1, 1, 8, VALUE_INDEX);
    pipe_barrier(PIPE_ALL);
    EXPECT_EQ(get_max_min_cnt(), int64_t{63} << 32 | ToBits(127.0F));
    vreducev2(reinterpret_cast<uint32_t*>(z), reinterpret_cast<uint32_t*>(x), nullptr, 2, 1, 3, 8, 0);
    pipe_barrier(PIPE_ALL);
    EXPECT_EQ(get_rsvd_cnt(), 128 / 4);
  });
}

TEST(RawIntrinsics, MoveBlocks) {
  EXPECT_THAT(Sample({0, 8, 16}, [](float* z, float* x) { copy_ubuf_to_ubuf(z, x, 0, 2, 1, 2, 1); }),
              ElementsAre(0, -1, 24));
  EXPECT_THAT(Sample({7, 8, 63, 64},
                     [](float* z, float* x) {
                       vbrcb(reinterpret_cast<uint32_t*>(z), reinterpret_cast<uint32_t*>(x + 8), 1, 8, 1);
                     }),
              ElementsAre(8, 9, 15, -1));
}

TEST(RawIntrinsics, TransposeSquaresAndListsOfBlocks) {
  const auto transposed = [](void (*transpose)(uint16_t*, uint16_t*)) {
    std::vector<uint16_t> values(256);
    std::iota(values.begin(), values.end(), 0);
    return Converted<uint16_t, uint16_t>(values, transpose);
  };
  std::vector<float> expected(256);
  for (int index = 0; index < 256; ++index)
    expected[index % 16 * 16 + index / 16] = static_cast<float>(index);
  EXPECT_EQ(transposed([](uint16_t* dst, uint16_t* src) { vtranspose(dst, src); }), expected);
  EXPECT_EQ(transposed([](uint16_t* dst, uint16_t* src) {
              uint16_t* rows[32];
              for (ptrdiff_t row = 0; row < 32; ++row) rows[row] = (row < 16 ? dst : src) + row % 16 * 16;
              for (const ub_addr8_t list : {VA0, VA1, VA2, VA3})
                set_va_reg_sb(list, rows + ptrdiff_t{8} * list);
              scatter_vnchwconv_b16(VA0, VA2, 1, 0, 0);
            }),
            expected);
}

// Five elements go in behind two of padding, and six come out.
template <typename T>
std::vector<T> Padded(decltype(copy_gm_to_ubuf_align_b8) in, decltype(copy_ubuf_to_gm_align_b8) out) {
  const DeviceArray<T> source(std::vector<T>{1, 2, 3, 4, 5}), result(std::vector<T>(7));
  EXPECT_EQ(FindingsOf(RunKernel([&] {
              set_mov_pad_val(9);
              in(UbArray<T>(0), source.data(), 0, 1, 5 * sizeof(T), 2, 0, 0, 0, Site::Here());
              pipe_barrier(PIPE_ALL);
              out(result.data(), UbArray<T>(0), 0, 1, 6 * sizeof(T), 0, 0, 0, 0, Site::Here());
            })),
            "");
  return result.values();
}

TEST(RawIntrinsics, PadInElementsOfTheirWidth) {
  const auto expected = ElementsAre(9, 9, 1, 2, 3, 4, 0);
  EXPECT_THAT(Padded<uint8_t>(copy_gm_to_ubuf_align_b8, copy_ubuf_to_gm_align_b8), expected);
  EXPECT_THAT(Padded<uint16_t>(copy_gm_to_ubuf_align_b16, copy_ubuf_to_gm_align_b16), expected);
  EXPECT_THAT(Padded<uint32_t>(copy_gm_to_ubuf_align_b32, copy_ubuf_to_gm_align_b32), expected);
}

TEST(RawIntrinsics, AddAtomicallyUntilToldNotTo) {
  const DeviceArray<float> sums(std::vector<float>(16, 10));
  EXPECT_EQ(FindingsOf(RunKernel([&] {
              float* const twos = UbArray<float>(0);
              vector_dup(twos, 2, 1, 1, 1, 8, 8);
              pipe_barrier(PIPE_ALL);
              set_atomic_f32();
              set_atomic_add();
              copy_ubuf_to_gm(sums.data(), twos, 0, 1, 1, 0, 0);
              set_atomic_none();
              copy_ubuf_to_gm(sums.data() + 8, twos, 0, 1, 1, 0, 0);
            })),
            "");
  EXPECT_THAT((std::vector{sums.data()[7], sums.data()[8]}), ElementsAre(12, 2));
}

TEST(RawIntrinsics, Bit48OfCtrlChoosesBetweenInfinityAndSaturation) {
  EXPECT_THAT((Converted<half, half>({60000},
                                     [](half* dst, half* src) { vadd(dst, src, src, 1, 1, 1, 1, 8, 8, 8); })),
              ElementsAre(INFINITY));
  EXPECT_THAT((Converted<half, half>({60000},
                                     [](half* dst, half* src) {
                                       set_ctrl(sbitset0(get_ctrl(), 48));
                                       vadd(dst, src, src, 1, 1, 1, 1, 8, 8, 8);
                                       AscendC::AscendCUtils::SetOverflow(1);
                                       EXPECT_EQ(get_ctrl() >> 48 & 1, 1);
                                     })),
              ElementsAre(65504));
}

TEST(CApi, SyncFormsNeedNoFlags) {
  const DeviceArray<float> in(std::vector<float>(16, 3)), out(16);
  EXPECT_EQ(FindingsOf(RunKernel(
                [&] {
                  asc_init();
                  float* const x = UbArray<float>(0);
                  asc_copy_gm2ub_sync(x, in.data() + 8 * asc_get_block_idx(), 32);
                  asc_add_sync(x, x, x, 8);
                  asc_copy_ub2gm_sync(out.data() + 8 * asc_get_block_idx(), x, 32);
                },
                {.blocks = 2})),
            "");
  EXPECT_THAT(out.values(), testing::Each(6));
}

}  // namespace
}  // namespace toprope::test
