#include <csignal>

#include "fixture.h"

namespace toprope::test {
namespace {

using ::testing::AllOf;
using ::testing::StartsWith;

// A turn of the loop in Steps has three operators and a jump.
constexpr const char* kLanguageOutput = R"(macro 2
template 3
overload 5
pointer 22
struct 434
nested 6
core0 1004
core3 1304
on-chip 410
names 142
steps 4000
)";

void ExpectLanguageOutput(const std::string& output) {
  EXPECT_THAT(output, AllOf(StartsWith(kLanguageOutput), HasSubstr("kinds cube\n"),
                            HasSubstr("kinds vector 0.500000\n")));
}

TEST_F(Compiler, RunsEveryFeatureOfTheLanguageWithoutWarnings) {
  Take("language.asc");
  ExpectLanguageOutput(Output("toprope run language.asc -Wall -Wextra -Werror"));
}

TEST_F(Compiler, GivesKernelsAndTheHostEachTheirOwnClock) {
  Write("k.asc", R"(#include <cstdio>
#include "utils/debug/asc_time.h"
__global__ __vector__ void K() {
  const int64_t before = AscendC::GetSystemCycle();
  AscendC::PRINTF("kernel %d\n", clock() - before == 1);
})" + MainThatRuns(R"(printf("host %d\n", clock() > 0); K<<<1, nullptr, stream>>>())"));
  EXPECT_THAT(Output("toprope run k.asc"), AllOf(HasSubstr("host 1\n"), HasSubstr("kernel 1\n")));
}

TEST_F(Compiler, InstantiatesAKernelThatAGenericLambdaLaunches) {
  Write("k.asc", R"(#include "kernel_operator.h"
template <typename T>
__global__ __vector__ void K() { AscendC::PRINTF("bytes %d\n", static_cast<int>(sizeof(T))); }
template <typename Launch>
void Dispatch(Launch launch) { launch(int16_t{}); }
)" + MainThatRuns("Dispatch([&](auto value) { K<decltype(value)><<<1, nullptr, stream>>>(); })"));
  EXPECT_THAT(Output("toprope run k.asc"), HasSubstr("bytes 2\n"));
}

TEST_F(Compiler, RunsEveryFeatureOfTheLanguageThroughClang) {
  if (Shell("command -v clang++").status != 0) GTEST_SKIP() << "clang++ is not installed";
  Take("language.asc");
  ExpectLanguageOutput(Output("toprope run language.asc -Wall -Werror", {{"TOPROPE_CXX", "clang++"}}));
}

TEST_F(Compiler, GivesEachPassItsOwnMacrosAndCode) {
  Take("passes.asc");
  const Outcome outcome = Shell("toprope run passes.asc");
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(outcome.out, AllOf(StartsWith("constructed\n"), Not(HasSubstr("\nconstructed")),
                                 HasSubstr("cube 1 2201 220\n"), HasSubstr("vector 2 2201 220\n"),
                                 HasSubstr("host Ascend910B1\n")));
  EXPECT_THAT(outcome.err, StartsWith("passes.asc:37: warning: this launch exists only in the device pass"));
}

TEST_F(Compiler, MakesAProgramThatRunsOnTheChipItWasBuiltFor) {
  Take("passes.asc");
  const std::string output = Output("bisheng passes.asc --npu-arch=dav-2002 -o passes; env -i ./passes");
  EXPECT_THAT(output, AllOf(HasSubstr("coupled 0 2002 200\n"), HasSubstr("host Ascend310P3\n")));
}

TEST_F(Compiler, ReportsFaultsInPlainCodeAtTheirLines) {
  Take("faults.asc");
  Output("bisheng faults.asc -o faults");
  EXPECT_EQ(Output("./faults none"), "");
  EXPECT_THAT(Shell("./faults overrun").err,
              AllOf(StartsWith("faults.asc:9: error:"), HasSubstr("[out-of-bounds]")));
  EXPECT_THAT(Shell("./faults half").err,
              AllOf(StartsWith("faults.asc:15: error:"), HasSubstr("[out-of-bounds]")));
  EXPECT_THAT(Shell("./faults assert").err,
              AllOf(HasSubstr("faults.asc:16: error:"), HasSubstr("mistake != 'a'")));
  EXPECT_THAT(Shell("./faults trap").err, HasSubstr("faults.asc:17: error:"));
  EXPECT_THAT(Shell("./faults call").err, HasSubstr("Faulty (faults.asc:13) was called like a function"));
  EXPECT_EQ(Shell("./faults Assert").status, 128 + SIGABRT);
}

TEST_F(Compiler, LetsGdbStopAtAKernelsLine) {
  if (Shell("command -v gdb").status != 0) GTEST_SKIP() << "gdb is not installed";
  Take("faults.asc");
  const Outcome outcome = Shell(
      "bisheng faults.asc -O0 -g -o faults\n"
      "gdb -nx -batch -ex 'break faults.asc:9' -ex 'run overrun' -ex 'print count' -ex 'bt 2' faults");
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("values[i * 4096] += 1;"), HasSubstr("$1 = 2"),
                                 HasSubstr("faults.asc:14"), Not(HasSubstr("locations"))))
      << outcome;
}

TEST_F(Compiler, LetsClangdReadAKernelFile) {
  if (Shell("command -v clangd").status != 0) GTEST_SKIP() << "clangd is not installed";
  Write("k.asc", R"(#include "kernel_operator.h"
template <int N> __global__ __mix__(1, 2) void K(GM_ADDR x) {
  __ubuf__ half buffer[N];
  if ASCEND_IS_AIV { AscendC::printf("%d %d", block_idx, AscendC::GetBlockIdx()); }
}
void Launch(uint8_t* x, void* stream) { K<8><<<8, nullptr, stream>>>(x); }
)");
  const Outcome outcome = Shell("toprope info --clangd > .clangd; clangd --check=k.asc --check-lines=1");
  EXPECT_THAT(outcome.err, HasSubstr("All checks completed, 0 errors"));
}

TEST_F(Compiler, ReadsAFileAsWindowsSavesIt) {
  Write("算子 目录/头 文件.h", "\xEF\xBB\xBF#pragma once\r\n// 注释\r\nconstexpr int 答案 = \\\r\n 42;\r\n");
  Write("算子 目录/加法 $#.ASC",
        "\xEF\xBB\xBF#include \"kernel_operator.h\"\r\n#include \"头 文件.h\"\r\n// \xD7\xA2\xCA\xCD\r\n"
        "__global__ __vector__ void K() {\r\n  printf(\"<<<%d>>> 好\\n\", 答案);\r\n}\r" +
            MainThatRuns("K<<<1, 0, stream>>>()"));
  EXPECT_THAT(Output("toprope run 算子*/*.ASC"), HasSubstr("<<<42>>> 好\n"));
  Write("算子 目录/头 文件.h", "constexpr int 答案 = 43;");
  EXPECT_THAT(Output("toprope run 算子*/*.ASC"), HasSubstr("<<<43>>> 好\n"));
}

}  // namespace
}  // namespace toprope::test
