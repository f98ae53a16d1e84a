// What becomes of a finding: JSON, suppression, colour, the exit status and the debugger's hook.
#include <gmock/gmock.h>

#include "findings/run_case.h"

namespace toprope::test {
namespace {

using testing::HasSubstr;

constexpr const char* kRace = "compute_before_the_load_ends";

TEST(Report, WritesJsonAndReplacesItOnACleanRun) {
  const Scratch scratch;
  const Environment environment = {{"TOPROPE_REPORT", scratch.Path("report.json")}};
  RunCase({"data_read_before_the_poll"}, environment);
  const std::string report = scratch.Read("report.json");
  for (const char* field :
       {R"("kind": "core-race")", R"("severity": "error")", R"("file": "polling.asc")", R"("count": 2)"}) {
    EXPECT_THAT(report, HasSubstr(field));
  }
  RunCase({kRace, "mended"}, environment);
  EXPECT_EQ(scratch.Read("report.json"), "{\n  \"findings\": []\n}\n");
}

TEST(Report, RefusesAReportFileThatItCannotWrite) {
  const Outcome outcome = RunCase({kRace, "mended"}, {{"TOPROPE_REPORT", Scratch().Path("no/folder.json")}});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("TOPROPE_REPORT: cannot write"));
}

TEST(Report, SuppressesByKindAndByEitherLine) {
  for (const char* rules :
       {"pipe-race", "leak, PIPE-RACE:pipe_race.asc", "*:pipe_*.asc:8", "pipe-race:*:6"}) {
    const Outcome outcome = RunCase({kRace}, {{"TOPROPE_SUPPRESS", rules}});
    EXPECT_TRUE(outcome.status == 0 && outcome.err.empty()) << rules << outcome;
  }
  for (const char* rules : {"core-race", "pipe-race:race.asc", "pipe-race:pipe_race.asc:7"}) {
    EXPECT_EQ(RunCase({kRace}, {{"TOPROPE_SUPPRESS", rules}}).status, 66) << rules;
  }
}

TEST(Report, ReadsRulesFromAFileAsEditorsSaveIt) {
  const Scratch scratch;
  const std::string file = scratch.Write(
      "已知 faults.txt", "\xEF\xBB\xBFleak\r\n\r\n# 已知\r\n pipe-race : pipe_race.asc : 8  # why\r\n");
  EXPECT_EQ(RunCase({kRace}, {{"TOPROPE_SUPPRESS", "@" + file}}).status, 0);
}

TEST(Report, NamesAMistakeInTheRules) {
  const std::map<std::string, std::string> mistakes = {
      {"pipe_race", "'pipe_race' is not a kind of finding"},
      {"leak:a.asc:x", "is not of the form KIND[:FILE[:LINE]]"},
      {"@missing.txt", "cannot read 'missing.txt'"}};
  for (const auto& [rules, message] : mistakes) {
    const Outcome outcome = RunCase({kRace, "mended"}, {{"TOPROPE_SUPPRESS", rules}});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
}

TEST(Report, IsColouredOnlyOnATerminal) {
  const auto on_terminal = [](const Environment& environment) {
    return Scratch()
        .Run({"script", "-qec", std::string("'" FINDING_CASES "' ") + kRace, "/dev/null"}, environment)
        .out;
  };
  EXPECT_THAT(on_terminal({{"TERM", "xterm"}}), HasSubstr("\x1b[1;31merror:\x1b[0m"));
  EXPECT_THAT(on_terminal({{"TERM", "xterm"}, {"NO_COLOR", "1"}}), HasSubstr(":8: error: Add reads"));
}

TEST(Report, IsSilentAboutRacesWithChecksOff) {
  const Outcome outcome = RunCase({kRace}, {{"TOPROPE_CHECK", "0"}});
  EXPECT_TRUE(outcome.status == 0 && outcome.err.empty()) << outcome;
}

}  // namespace
}  // namespace toprope::test
