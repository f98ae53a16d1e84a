// Whole programs: variables, configuration, exit, and kernel binaries.
#include <gmock/gmock.h>

#include "support/process.h"

namespace toprope::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

const Scratch& Built() {
  static const Scratch scratch;
  static const Outcome build = scratch.Shell(R"(
    flags="-Wall -Wextra -Werror -I$ASCEND_HOME_PATH/include -L$ASCEND_HOME_PATH/lib64 -Wl,-rpath,$ASCEND_HOME_PATH/lib64"
    cc -std=c99 "$PROGRAMS/process.c" $flags -lascendcl -o process
    c++ -std=c++11 "$PROGRAMS/launch_by_name.cpp" $flags -lacl_rt -lacl_rtc -o launch_by_name
    bisheng -shared "$PROGRAMS/kernels.asc" -o kernels.o)",
                                             {{"PROGRAMS", InSource("tests/runtime/programs")}});
  EXPECT_EQ(build.status, 0) << build;
  return scratch;
}

TEST(Process, SeesTheVisibleDevicesAndExitsWithABlockedStream) {
  const Environment home = {{"HOME", Built().Path()}};
  const Outcome all = Built().Run({"./process"}, home);
  EXPECT_TRUE(all.status == 0 && all.err.empty()) << all;
  EXPECT_EQ(all.out, "Ascend910B1: device 7 of 8 is 7\n");
  EXPECT_FALSE(Built().Has("ascend"));
  EXPECT_EQ(
      Built().Run({"./process"}, {{"ASCEND_RT_VISIBLE_DEVICES", "2,5"}, {"TOPROPE_SOC", "ascend910b4"}}).out,
      "Ascend910B4: device 1 of 2 is 5\n");
}

TEST(Process, IsToldOfAWaitThatNothingCanEnd) {
  const Outcome outcome = Built().Run({"./process"}, {{"WAIT", "1"}, {"TOPROPE_TIMEOUT", "0.05"}});
  EXPECT_EQ(outcome.status, 66);
  EXPECT_THAT(outcome.out, testing::EndsWith("107019\n"));
  EXPECT_THAT(outcome.err, HasSubstr("error: aclrtWaitAndResetNotify has blocked its stream for 0.05 s"));
}

TEST(Process, GetsZeroedMemoryOnlyOnRequestAndIsStillWarned) {
  EXPECT_THAT(Built().Run({"./process"}, {{"FRESH", "1"}}).out, HasSubstr("fresh -1\n"));
  const Outcome zeroed = Built().Run({"./process"}, {{"FRESH", "1"}, {"TOPROPE_ZERO_MEMORY", "1"}});
  EXPECT_THAT(zeroed.out, HasSubstr("fresh 0\n"));
  EXPECT_THAT(zeroed.err, HasSubstr("that nothing has written"));
}

TEST(Process, LogsAtTheLevelAndPlaceAskedFor) {
  const auto log = [](const char* level) {
    return Built()
        .Run({"./process"}, {{"ASCEND_GLOBAL_LOG_LEVEL", level}, {"ASCEND_SLOG_PRINT_TO_STDOUT", "1"}})
        .out;
  };
  EXPECT_THAT(log("1"),
              ContainsRegex(R"(\[INFO\] ASCENDCL\([0-9]+,process\):[-0-9:.]+ aclrtSetDevice succeeded)"));
  EXPECT_THAT(log("2"), testing::AllOf(HasSubstr("main: 3 apples"), testing::Not(HasSubstr("[INFO]"))));
  EXPECT_THAT(log("nonsense"), testing::AllOf(HasSubstr("error 100002"), testing::Not(HasSubstr("apples"))));
  EXPECT_THAT(log("4"), testing::Not(HasSubstr("[")));
  EXPECT_THAT(Built().Shell("ASCEND_PROCESS_LOG_PATH='日 志' ./process; cat '日 志'/debug/plog/*").out,
              HasSubstr("error 100002"));
}

TEST(Process, ReadsItsConfiguration) {
  const auto run = [](const char* text) {
    return Built().Run({"./process", Built().Write("配置 1.json", text)}).out;
  };
  EXPECT_THAT(run("\xEF\xBB\xBF{\r\n\"defaultDevice\": {\"default_device\": \"3\"}}\r\n"),
              HasSubstr("device 3 of 8"));
  EXPECT_THAT(run(""), HasSubstr("device 7 of 8"));
  EXPECT_THAT(run("{\"a\":"), HasSubstr("error 100006: aclInit cannot parse"));
  EXPECT_THAT(Built().Run({"./process", "missing.json"}).out, HasSubstr("error 100003"));
}

TEST(KernelBinary, TakesItsArgumentsInEveryForm) {
  for (const Outcome& outcome :
       {Built().Run({"./launch_by_name", "kernels.o", "combine"}), Built().Run({"./launch_by_name"})}) {
    EXPECT_TRUE(outcome.status == 0 && outcome.err.empty()) << outcome;
    EXPECT_EQ(outcome.out, "321 322 422 532 ");
  }
}

TEST(KernelBinary, ThatCannotBeUsedIsNamedWithTheCause) {
  const auto load = [](const std::string& image, const char* name = "combine") {
    return Built().Run({"./launch_by_name", Built().Write("other.o", image), name}).out;
  };
  std::string image = Built().Read("kernels.o");
  EXPECT_THAT(load(image, "add"), HasSubstr("found no single kernel add; the binary has combine"));
  EXPECT_THAT(load(image.substr(0, image.size() / 2)), HasSubstr("is cut short"));
  EXPECT_THAT(load(""), HasSubstr("is not an ELF file"));
  EXPECT_THAT(load(image.replace(18, 2, "\x29\x10")), HasSubstr("machine code for an NPU"));
  EXPECT_THAT(Built().Run({"./launch_by_name", ".", "combine"}).out, HasSubstr("cannot read ."));
}

}  // namespace
}  // namespace toprope::test
