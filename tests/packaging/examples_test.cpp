#include <fmt/core.h>
#include <gtest/gtest.h>

#include "support/process.h"

namespace toprope::test {
namespace {

void ExpectOutput(std::string_view example, const std::string& expected) {
  const Outcome outcome = Scratch().Run({Staged("bin/toprope"), "run", InSource(example)});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.out, expected);
  EXPECT_EQ(outcome.err, "");
}

TEST(Examples, HelloWorldGreetsFromEachCore) {
  std::string expected;
  for (int core = 0; core < 8; ++core)
    expected += fmt::format("[AIV Block {0}/8] Hello from core {0} of 8\n", core);
  ExpectOutput("examples/hello_world/hello_world.asc", expected);
}

TEST(Examples, AddIsCorrectAtEveryLength) {
  ExpectOutput("examples/add/add.asc", "length 3: correct\nlength 4096: correct\nlength 1000003: correct\n");
}

}  // namespace
}  // namespace toprope::test
