// Names that programs which use the high-level API take for granted.
#include <gtest/gtest.h>

#include <algorithm>

#include "securec.h"
#include "toprope/kernel/scalar.h"

namespace {

TEST(Securec, ClearsADestinationThatIsTooSmallOrOverlaps) {
  char text[8] = "abcdefg";
  EXPECT_EQ(memcpy_s(text, sizeof(text), "xy", 2), EOK);
  EXPECT_STREQ(text, "xycdefg");
  EXPECT_EQ(memcpy_s(text + 4, 2, "123", 3), ERANGE_AND_RESET);
  EXPECT_STREQ(text, "xycd");
  EXPECT_EQ(memmove_s(text + 1, 3, text, 3), EOK);
  EXPECT_STREQ(text, "xxyc");
  EXPECT_EQ(memcpy_s(text + 1, 3, text, 3), EOVERLAP_AND_RESET);
  EXPECT_STREQ(text, "x");
  EXPECT_EQ(memset_s(text, 2, 'z', 3), ERANGE_AND_RESET);
  EXPECT_STREQ(text, "zz");
}

TEST(Securec, NeverWritesTextPastTheCapacity) {
  char text[4];
  EXPECT_EQ(strcpy_s(text, sizeof(text), "abcd"), ERANGE_AND_RESET);
  EXPECT_EQ(strncpy_s(text, sizeof(text), "abcd", 3), EOK);
  EXPECT_STREQ(text, "abc");
  EXPECT_EQ(snprintf_s(text, sizeof(text), 2, "%d", 123), -1);
  EXPECT_STREQ(text, "12");
  EXPECT_EQ(sprintf_s(text, sizeof(text), "%d", 456), 3);
  EXPECT_EQ(sprintf_s(text, sizeof(text), "%d", 4567), -1);
  EXPECT_STREQ(text, "");
}

TEST(MinAndMax, AreGlobalAndGiveWayToTheStandardOnes) {
  static_assert(min(3U, 2U) == 2 && max(1.5F, -4.0F) == 1.5F);
  using namespace std;
  const int one = 1;
  EXPECT_EQ(&min(one, 2), &one);
}

}  // namespace
