#include <gmock/gmock.h>

#include "support/process.h"

namespace toprope::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

class Commands : public ::testing::Test, protected Scratch {
 protected:
  void ExpectRefusal(const std::string& script, const std::string& reason) const {
    const Outcome outcome = Shell(script);
    EXPECT_NE(outcome.status, 0) << script;
    EXPECT_THAT(outcome.err, HasSubstr(reason)) << script;
  }
};

TEST_F(Commands, RunPassesArgumentsOutputAndStatusThrough) {
  Write("echo.cpp", R"(#include <stdio.h>
#include <stdlib.h>
int main(int argc, char** argv) {
  for (int i = 0; i < argc; ++i) printf("[%s]", argv[i]);
  printf("%s %s", getenv("TOPROPE_SOC"), getenv("TOPROPE_CHECK"));
  return STATUS;
})");
  const Outcome outcome =
      Shell("toprope run echo.cpp -D STATUS=7 --soc ascend910b4 --no-check -- 'a b' --help");
  EXPECT_EQ(outcome.out, "[echo][a b][--help]Ascend910B4 0");
  EXPECT_EQ(outcome.status, 7);
}

TEST_F(Commands, ExplainMistakes) {
  Write("k.asc", "__global__ void K() {}\n");
  ExpectRefusal("toprope", "Usage: toprope COMMAND");
  ExpectRefusal("toprope k.asc", "did you mean `toprope run k.asc`?");
  ExpectRefusal("toprope run", "no source files");
  ExpectRefusal("toprope run missing.asc", "missing.asc: no such file");
  ExpectRefusal("toprope run k.asc input.bin", "the program's arguments go after --");
  ExpectRefusal("iconv -t UTF-16 k.asc > wide.asc; toprope run wide.asc", "save it as UTF-8");
  ExpectRefusal("toprope run k.asc -lm -Xlinker -O1", "a program needs a host main()");
  ExpectRefusal("toprope run k.asc --soc Ascend1", "'Ascend1' is not a chip");
  ExpectRefusal("bisheng k.asc --npu-arch=dav-3510", "[unsupported]");
  ExpectRefusal("TOPROPE_CXX=nothing ccec -c k.asc", "TOPROPE_CXX is 'nothing'");
  ExpectRefusal("bisheng -c k.asc -o ./k.asc", "would overwrite the source file");
  EXPECT_EQ(Read("k.asc"), "__global__ void K() {}\n");
}

TEST_F(Commands, InfoNamesTheChipsTheHostAndTheCache) {
  EXPECT_THAT(
      Shell("toprope info", {{"TOPROPE_SOC", "Ascend910B4"}, {"TOPROPE_THREADS", "3"}}).out,
      AllOf(HasSubstr("* Ascend910B4 "), HasSubstr("  Ascend310P3 "), HasSubstr("3 threads, vector target"),
            HasSubstr("Host compiler: "), HasSubstr("Cache: ")));
}

TEST_F(Commands, NpuSmiSaysThatItsDevicesAreSimulated) {
  EXPECT_THAT(Shell("npu-smi info").out, AllOf(HasSubstr("simulated"), HasSubstr("| 0       910B1 ")));
  EXPECT_THAT(Shell("npu-smi info -t board -i 0 -c 0", {{"TOPROPE_SOC", "Ascend910_9391"}}).out,
              AllOf(HasSubstr(": Ascend910\n"), HasSubstr(": 9391\n")));
  ExpectRefusal("npu-smi info -t board -i 8", "there is no device 8");
}

TEST_F(Commands, MssanitizerRunsAProgramWithChecksOn) {
  const std::string program = "sh -c 'echo $TOPROPE_CHECK $0; exit 3' -t";
  for (const char* flags : {"", "--tool=memcheck -t racecheck --leak-check=yes", "--tool=initcheck --"}) {
    const Outcome outcome =
        Shell(std::string("mssanitizer ") + flags + " " + program, {{"TOPROPE_CHECK", "0"}});
    EXPECT_EQ(outcome.out, "1 -t\n") << flags << outcome;
    EXPECT_EQ(outcome.status, 3);
  }
  ExpectRefusal("mssanitizer --tool=nonsense true", "nonsense");
  ExpectRefusal("mssanitizer ./missing", "cannot run ./missing");
}

}  // namespace
}  // namespace toprope::test
