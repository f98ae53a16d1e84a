#include <gmock/gmock.h>

#include "support/process.h"

namespace toprope::test {
namespace {

using testing::HasSubstr;

TEST(OperatorProject, RunsWithoutItsSourcesAndNamesEachFailure) {
  const Scratch scratch;
  const Outcome outcome = scratch.Shell(R"(cp -r "$PROJECT" project
toprope build project -o out
g++ -std=c++11 -D_GLIBCXX_USE_CXX11_ABI=0 -fsyntax-only -I"$ASCEND_HOME_PATH/include" project/op_host/*.cpp
rm -r project/op_*
toprope run project/main.cpp -Iout/include "$PWD/out/lib/libcust_opapi.so")",
                                        {{"PROJECT", InSource("tests/operator/project")}});
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_EQ(outcome.out, "161002 561002 561003 0 161002 0 2 8 4 10 6 12 ");
  for (const char* cause : {"not defined for (x DT_FLOAT, y DT_INT32)", "returned GRAPH_FAILED",
                            "no TILING_KEY_IS(2)", "has 511 bytes, but the first phase asked for 512"}) {
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
}

}  // namespace
}  // namespace toprope::test
