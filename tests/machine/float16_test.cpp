#include "toprope/abi/float16.h"

#include <gtest/gtest.h>

#include <cmath>

namespace toprope {
namespace {

// Decodes by the IEEE 754 formula, for finite values.
double Decode(uint32_t bits, int fraction_bits, int bias) {
  const int exponent = static_cast<int>(bits >> fraction_bits);
  const uint32_t fraction = bits & ((1U << fraction_bits) - 1);
  return std::ldexp(fraction + (exponent == 0 ? 0 : 1U << fraction_bits),
                    std::max(exponent, 1) - bias - fraction_bits);
}

template <typename T>
void ExpectCorrectRounding(int fraction_bits, int bias, uint32_t infinity) {
  for (uint32_t bits = 0; bits < infinity; ++bits) {
    const double value = Decode(bits, fraction_bits, bias);
    const double middle = (value + Decode(bits + 1, fraction_bits, bias)) / 2;
    ASSERT_EQ(float{T::FromBits(bits)}, value);
    ASSERT_EQ(T(static_cast<float>(-value)).bits(), bits | 0x8000);
    ASSERT_EQ(T(static_cast<float>(middle)).bits(), bits + bits % 2);
    // These lie closer to the tie than a float can tell.
    ASSERT_EQ(T(std::nextafter(middle, 0.0)).bits(), bits);
    ASSERT_EQ(T(std::nextafter(middle, HUGE_VAL)).bits(), bits + 1);
  }
  EXPECT_EQ(T(1e300).bits(), infinity);
  EXPECT_EQ(float{T::FromBits(infinity)}, HUGE_VALF);
  EXPECT_TRUE(std::isnan(float{T(NAN)}));
}

TEST(Half, RoundsEveryValueToNearestEven) { ExpectCorrectRounding<Half>(10, 15, 0x7C00); }

TEST(Bfloat16, RoundsEveryValueToNearestEven) { ExpectCorrectRounding<Bfloat16>(7, 127, 0x7F80); }

static_assert(Half(2049).bits() == Half(2048).bits() && float{Half(1) + Half(0.5)} == 1.5F);

}  // namespace
}  // namespace toprope
