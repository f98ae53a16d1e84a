#include <gmock/gmock.h>

#include "support/process.h"
#include "timing/simulation.h"

namespace toprope::test {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(Timing, DependentAddsTakeThePublishedTimeAndIndependentOnesOverlap) {
  for (const bool dependent : {true, false}) {
    timing::CoreTrace trace{.events = {0, 0}, .event_count = 1};
    trace.steps = {{.kind = timing::Step::Kind::kCompute,
                    .pipe = Pipe::kV,
                    .dependent = dependent,
                    .cycles = 64,
                    .latency = timing::kVectorLatency},
                   {}};
    trace.history.assign(1000, 0);
    trace.Append(1);
    const timing::Outcome outcome = timing::Simulate(*FindChip("Ascend910B2"), {&trace, 1});
    EXPECT_NEAR(outcome.cores[0].end - outcome.start, dependent ? 86000 : 64022, 1);
  }
}

TEST(Profile, WritesItsFilesWhateverTheThreadsAndKeepsMarkupAsText) {
  const Scratch scratch;
  std::string source = ReadFile(InSource("examples/add/add.asc"));
  source.insert(source.find("AscendC::Add("), "/* </script><b> */ ");
  scratch.Write("add.asc", source);
  const Outcome outcome = scratch.Shell(R"(bisheng add.asc -o add
    TOPROPE_THREADS=1 toprope profile -o a ./add
    TOPROPE_THREADS=3 toprope profile -o b add.asc
    cmp a/trace.json b/trace.json
    msprof op --output=c ./add
    test $(cat c/OPPROF_*/OpBasicInfo.csv | wc -l) = 2
    msopprof simulator --soc-version=Ascend910B4 --output=d ./add
    test -s d/OPPROF_*/simulator/trace.json
    msprof --application=./add --output=e
    test $(cat e/PROF_*/OpBasicInfo.csv | wc -l) = 4)");
  ASSERT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(outcome.out, HasSubstr("add_custom<<<8>>>: an estimated"));
  EXPECT_THAT(scratch.Read("a/PipeUtilization.csv"), HasSubstr(",aiv_vec_time(us),aiv_vec_ratio,"));
  EXPECT_THAT(scratch.Read("a/report.html"), HasSubstr("\\u003c/script>\\u003cb>"));
  EXPECT_THAT(scratch.Read("a/report.html"), Not(HasSubstr("<b>")));
}

TEST(Profile, AdvisesASecondBufferOnlyToAKernelThatLacksOne) {
  const Scratch scratch;
  const auto summary = [&](const char* example) {
    return scratch.Run({Staged("bin/toprope"), "profile", "-o", "out", InSource(example)}).out;
  };
  EXPECT_THAT(summary("examples/dot_product/dot_product.asc"),
              testing::ContainsRegex("dot_product.asc:[0-9]+: advice: [^(]*use two buffers"));
  EXPECT_THAT(summary("examples/add/add.asc"),
              AllOf(HasSubstr("an estimated"), Not(HasSubstr("use two buffers"))));
}

TEST(Profile, KeepsAUsersFile) {
  const Scratch scratch;
  scratch.Write("report.html", "mine");
  EXPECT_THAT(scratch.Run({Staged("bin/toprope"), "profile", "-o", ".", "true"}).err, HasSubstr("exists"));
  EXPECT_EQ(scratch.Read("report.html"), "mine");
}

}  // namespace
}  // namespace toprope::test
