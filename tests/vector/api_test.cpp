// The spellings of the kernel API, and the registers that they share.
#include <cmath>

#include "vector/fixture.h"

namespace toprope::test {
namespace {

using namespace AscendC;

#define EXPECT_GIVES(call, tensor, ...) \
  call;                                 \
  EXPECT_EQ(Read(tensor, Values({__VA_ARGS__}).size()), Values({__VA_ARGS__})) << #call

TEST(VectorApi, EachNameIssuesItsInstruction) {
  RunCleanly([] {
    const auto x = Filled<float>(0, {4, -6});
    const auto y = Filled<float>(1, {1, 3});
    const auto z = InSlot<float>(2);
    EXPECT_GIVES(Add(z, x, y, 2), z, 5, -3);
    EXPECT_GIVES(Sub(z, x, y, 2), z, 3, -9);
    EXPECT_GIVES(Mul(z, x, y, 2), z, 4, -18);
    EXPECT_GIVES(Div(z, x, y, 2), z, 4, -2);
    EXPECT_GIVES(Max(z, x, y, 2), z, 4, 3);
    EXPECT_GIVES(Min(z, x, y, 2), z, 1, -6);
    EXPECT_GIVES(Adds(z, x, 1.0F, 2), z, 5, -5);
    EXPECT_GIVES(Muls<float>(z, x, 2, 2), z, 8, -12);
    EXPECT_GIVES(Maxs(z, x, 1.0F, 2), z, 4, 1);
    EXPECT_GIVES(Mins(z, x, 1.0F, 2), z, 1, -6);
    EXPECT_GIVES(LeakyRelu(z, x, 0.5F, 2), z, 4, -3);
    EXPECT_GIVES(Abs(z, x, 2), z, 4, 6);
    EXPECT_GIVES(Relu(z, x, 2), z, 4, 0);
    EXPECT_GIVES(Sqrt(z, x, 1), z, 2);
    EXPECT_GIVES(Rsqrt(z, x, 1), z, 511.0 / 1024);
    EXPECT_GIVES(Reciprocal(z, x, 1), z, 511.0 / 2048);
    EXPECT_GIVES(Ln(z, y, 1), z, 0);
    EXPECT_GIVES(Exp(z, z, 1), z, 1);
    EXPECT_GIVES(AddRelu(z, x, y, 2), z, 5, 0);
    EXPECT_GIVES(SubRelu(z, x, y, 2), z, 3, 0);
    EXPECT_GIVES(Axpy(z, x, 2.0F, 2), z, 11, -12);
    EXPECT_GIVES(MulAddDst(z, x, y, 2), z, 15, -30);
    EXPECT_GIVES(FusedMulAdd(z, y, x, 2), z, 19, -96);
    EXPECT_GIVES(MulAddRelu(z, y, x, 2), z, 23, 0);
    EXPECT_GIVES(FusedMulAddRelu(z, x, y, 2), z, 93, 3);
    EXPECT_GIVES(Duplicate(z, 7.0F, 2), z, 7, 7);
    EXPECT_GIVES(CreateVecIndex(z, 7.0F, 2), z, 7, 8);

    const auto a = Filled<int16_t>(3, {0b1100, -21846});
    const auto b = Filled<int16_t>(4, {0b1010, 0});
    const auto c = InSlot<int16_t>(5);
    EXPECT_GIVES(And(c, a, b, 1), c, 0b1000);
    EXPECT_GIVES(Or(c, a, b, 1), c, 0b1110);
    EXPECT_GIVES(Not(c, a, 1), c, -13);
    EXPECT_GIVES(ShiftLeft(c, a, int16_t{1}, 2), c, 24, static_cast<int16_t>(0b1101010101010100));
    EXPECT_GIVES(ShiftRight(c, a, int16_t{3}, 2), c, 1, static_cast<int16_t>(0b1111010101010101));
    EXPECT_GIVES(ShiftRight(c, a, int16_t{3}, 1, 1, {}, true), c, 2);

    const auto h = Filled<half>(6, {1.5, -20});
    const auto bytes = InSlot<int8_t>(7);
    EXPECT_GIVES(MulCast(bytes, h, h, 2), bytes, 2, 127);
    EXPECT_GIVES(AddReluCast(bytes, h, h, 2), bytes, 3, 0);
    EXPECT_GIVES(SubReluCast(bytes, b, a, 2), bytes, 0, 127);
    EXPECT_GIVES(Cast(bytes, h, RoundMode::CAST_FLOOR, 2), bytes, 1, -20);
  });
}

TEST(VectorApi, OperatorsCoverWholeTensors) {
  RunCleanly([] {
    const auto x = Filled<float>(0, {4, -6, 1, 1}, 64);
    const auto y = Filled<float>(1, {1, 3, 1, 1}, 64);
    auto z = InSlot<float>(2, 64);
    EXPECT_GIVES(z = x + y, z[60], 5, -3);
    EXPECT_GIVES(z = x - y, z, 3, -9);
    EXPECT_GIVES(z = x * y, z, 4, -18);
    EXPECT_GIVES(z = x / y, z, 4, -2);
    auto bits = InSlot<uint8_t>(3);
    EXPECT_GIVES(bits = x < y, bits[7], 0x22);
    EXPECT_GIVES(bits = x > y, bits, 0x11);
    EXPECT_GIVES(bits = x <= y, bits, 0xEE);
    EXPECT_GIVES(bits = x >= y, bits, 0xDD);
    EXPECT_GIVES(bits = x == y, bits, 0xCC);
    EXPECT_GIVES(bits = x != y, bits, 0x33);
    auto word = Filled<uint16_t>(4, {6});
    EXPECT_GIVES(word = word & Filled<uint16_t>(5, {3}), word, 2);
    EXPECT_GIVES(word = word | Filled<uint16_t>(5, {9}), word, 11);
  });
}

TEST(VectorApi, RepeatedFormsPassTheirMasksAndStrides) {
  RunCleanly([] {
    auto x = InSlot<float>(0);
    CreateVecIndex(x, 0.0F, 64, 8, 1, 8);
    const auto z = Filled<float>(1, {-1}, 512);
    Add(z, x, x, 9, 2, {2, 3, 0, 5, 8, 1});
    EXPECT_EQ(Read(z, 8, 0, 8), Values({0, -1, 24, -1, -1, 72, -1, 96}));
    uint64_t bits[] = {0b101, 0};
    EXPECT_GIVES(Abs(z, x[8], bits, 1, {1, 1, 8, 8}), z, 8, 2, 10, 6);
    Duplicate(z, 5.0F, 9, 2, 2, 4);
    EXPECT_EQ(Read(z, 4, 0, 16), Values({5, 5, 5, 5}));
    EXPECT_EQ(z.GetValue(17), -1);
  });
}

TEST(VectorApi, TheMaskRegisterOutlivesACall) {
  RunCleanly([] {
    const auto z = Filled<half>(0, {0}, 256);
    SetVectorMask<half>(2);
    EXPECT_GIVES((Adds<half, false>(z, z, 1, MASK_PLACEHOLDER, 1, {})), z, 1, 1, 0);
    EXPECT_GIVES(Adds(z, z, half(1), 1, 1, {}), z, 2, 1, 0);
    EXPECT_GIVES((Adds<half, false>(z, z, 1, MASK_PLACEHOLDER_LIST, 1, {})), z, 3, 1, 0);
    SetMaskCount();
    SetVectorMask<half, MaskMode::COUNTER>(130);
    EXPECT_GIVES((Adds<half, false>(z, z, 1, 1)), z[128], 1, 1, 0);
    // The count form ends counter mode and resets the mask.
    Adds(z, z, half(0), 1);
    EXPECT_GIVES((Adds<half, false>(z, z, 1, MASK_PLACEHOLDER, 1, {})), z[127], 2, 1);
  });
}

TEST(VectorApi, RepeatsAccumulateIntoSrc1) {
  RunCleanly([] {
    const auto x = InSlot<float>(0);
    CreateVecIndex(x, 0.0F, 256);
    const auto sum = Filled<float>(1, {0});
    EXPECT_GIVES(Add(sum, x, sum, 64, 4, {1, 1, 1, 0, 8, 0}), sum, 384, 388);
    EXPECT_GIVES(Add(sum, x, sum, 3, 4, {1, 1, 1, 0, 8, 0}), sum, 768, 776, 784, 396);
  });
}

TEST(VectorApi, CastsMayShareABufferIfNoWriteOvertakesARead) {
  RunCleanly([] {
    const auto wide = InSlot<float>(0);
    const auto narrow = wide.ReinterpretCast<half>();
    CreateVecIndex(narrow[256], half(0), 256);
    Cast(wide, narrow[256], RoundMode::CAST_NONE, 256);
    Cast(narrow, wide, RoundMode::CAST_NONE, 256);
    EXPECT_EQ(Read(narrow, 4, 0, 85), Values({0, 85, 170, 255}));
    Cast(wide, narrow, RoundMode::CAST_NONE, 64);
    EXPECT_EQ(Read(wide, 4, 0, 21), Values({0, 21, 42, 63}));
  });
}

TEST(VectorApi, TheCompareRegisterFeedsSelect) {
  RunCleanly([] {
    const auto x = Filled<float>(0, {1, 5});
    const auto y = Filled<float>(1, {3});
    const auto z = InSlot<float>(2);
    const auto bits = InSlot<uint8_t>(3);
    Compare(x, y, CMPMODE::GT, 64, {});
    EXPECT_GIVES(GetCmpMask(bits), bits, 0xAA);
    EXPECT_GIVES((Select<float, SELMODE::VSEL_CMPMASK_SPR>(z, x, y, 2, {})), z[64], 3, 5);

    CompareScalar(bits, x, 2.0F, CMPMODE::LT, 128);
    SetCmpMask(Filled<float>(4, {9}));
    EXPECT_GIVES(Select(z, bits, x, 2, {}), z[64], 1, 9);
    SetCmpMask(Filled<uint32_t>(4, {static_cast<double>(static_cast<uint32_t>(bits.GetPhyAddr()))}));
    EXPECT_GIVES((Select<float, SELMODE::VSEL_TENSOR_TENSOR_MODE>(z, x, y, 2, {})), z[64], 1, 3);

    Compares(bits, x, 5.0F, CMPMODE::EQ, 64, 2, {});
    EXPECT_GIVES(Select(z, bits, x, 0.0F, SELMODE::VSEL_TENSOR_SCALAR_MODE, 128), z[64], 0, 5);
    EXPECT_GIVES(Select(z, bits, y, x, SELMODE::VSEL_TENSOR_TENSOR_MODE, 64, 2, {}), z[64], 1, 3);
  });
}

TEST(VectorApi, DequantisingUsesTheScaleRegister) {
  RunCleanly([] {
    const auto sums = Filled<int32_t>(0, {1000000, -8});
    const auto halves = InSlot<half>(1);
    SetDeqScale(half(1.0 / 64));
    EXPECT_GIVES(CastDeq(halves, sums, 2), halves, 15624, -0.125);
    EXPECT_GIVES(AddDeqRelu(halves, sums, sums, 2), halves, 31248, 0);

    const auto shorts = Filled<int16_t>(2, {10, -300, 1000, 5});
    const auto bytes = Filled<int8_t>(3, {1}, 256);
    // The scale keeps 10 bits of fraction, and so is 0.5.
    SetDeqScale(0.5001F, -3, true);
    EXPECT_GIVES((CastDequant<int8_t, int16_t, false, false>(bytes, shorts, 20)), bytes[32], 2, -128, 127, 0,
                 1);
    EXPECT_EQ(bytes.GetValue(16), 1);

    VdeqInfo info;
    for (int entry = 0; entry < 16; ++entry) info.vdeqScale[entry] = 1, info.vdeqOffset[entry] = entry;
    SetDeqScale(InSlot<uint64_t>(4), info);
    const auto unsigned_bytes = bytes.ReinterpretCast<uint8_t>();
    EXPECT_GIVES(CastDequant(unsigned_bytes, shorts, 128, 1, {}), unsigned_bytes[252], 22, 0, 255, 20);
    EXPECT_EQ(bytes.GetValue(0), 2);
  });
}

TEST(VectorApi, SaturationFollowsTheControlRegister) {
  RunCleanly([] {
    const auto x = Filled<half>(0, {65504, NAN, 300});
    const auto z = InSlot<half>(1);
    EXPECT_EQ((GetCtrlSpr<48, 48>()), 1);
    EXPECT_GIVES(Add(z, x, x, 1), z, INFINITY);
    SetCtrlSpr<48, 48>(0);
    EXPECT_TRUE(GetSaturationFlag<SaturationMode::FLOAT>());
    EXPECT_GIVES(Add(z, x, x, 2), z, 65504, 0);

    const auto bytes = InSlot<uint8_t>(2);
    EXPECT_GIVES(Cast(bytes, x, RoundMode::CAST_NONE, 3), bytes, 255, 0, 255);
    SetSaturationFlag<SaturationMode::CAST>(false);
    EXPECT_GIVES(Cast(bytes, x, RoundMode::CAST_NONE, 3), bytes, 0xE0, 0, 44);

    const auto shorts = Filled<int16_t>(3, {32767});
    EXPECT_GIVES(Add(shorts[16], shorts, shorts, 1), shorts[16], -2);
    SetSaturationFlag<SaturationMode::INT>(true);
    EXPECT_GIVES(Add(shorts[16], shorts, shorts, 1), shorts[16], 32767);
  });
}

// The inputs and outputs that the API reference prints.
TEST(VectorApi, EstimatesReproduceTheDocumentedSamples) {
  RunCleanly([] {
    const auto z = InSlot<half>(1);
    const auto as_halves = [](const Values& values) { return Read(Filled<half>(2, values), values.size()); };
    Reciprocal(z, Filled<half>(0, {-7.152, -7.24, 1.771, -1.339, 4.473}), 5);
    EXPECT_EQ(Read(z, 5), as_halves({-0.1396, -0.1382, 0.5645, -0.748, 0.2231}));
    Rsqrt(z, Filled<half>(0, {0.8335, 2.2, 2.672, 2.312, 5.36}), 5);
    EXPECT_EQ(Read(z, 5), as_halves({1.094, 0.676, 0.6113, 0.6562, 0.4316}));
    const auto wide = InSlot<float>(3);
    EXPECT_GIVES(Reciprocal(wide, Filled<float>(4, {3.4028234e38}), 1), wide, 2.938736e-39F);
    EXPECT_GIVES(Rsqrt(wide, Filled<float>(4, {3.4028234e38}), 1), wide, 5.421011e-20F);
  });
}

}  // namespace
}  // namespace toprope::test
