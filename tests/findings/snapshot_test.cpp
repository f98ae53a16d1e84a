// Each faulty program in cases/NAME.asc prints just what cases/NAME.txt holds, on any number of threads, and
// its mended twin prints nothing. TOPROPE_UPDATE_SNAPSHOTS=1 rewrites the .txt files.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <fstream>
#include <sstream>

#include "findings/run_case.h"

namespace toprope::test {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> CaseFiles() {
  std::vector<std::string> names;
  for (const fs::path& file : fs::directory_iterator(InSource("tests/findings/cases"))) {
    if (file.extension() == ".asc") names.push_back(file.stem());
  }
  std::ranges::sort(names);
  return names;
}

// Returns the case's part of the snapshot.
std::string CheckCase(const std::string& name, const std::string& kind) {
  SCOPED_TRACE(name);
  const auto run = [&](const std::vector<std::string>& arguments, const char* threads) {
    return RunCase(arguments, {{"TOPROPE_THREADS", threads},
                               {"TOPROPE_TIMEOUT", kind == "timeout" ? "0.2" : ""},
                               {"TOPROPE_CHECK_UNUSED", kind == "unused" ? "1" : ""}});
  };
  for (const char* threads : {"1", "3"}) {
    const Outcome mended = run({name, "mended"}, threads);
    EXPECT_TRUE(mended.status == 0 && mended.err.empty()) << mended;
  }
  if (kind.empty()) return "";

  const Outcome faulty = run({name}, "1");
  EXPECT_THAT(faulty.err, testing::HasSubstr("[" + kind + "]\n"));
  EXPECT_EQ(faulty.status, faulty.err.find(" error: ") == std::string::npos ? 0 : 66);
  EXPECT_EQ(run({name}, "3").err, faulty.err);
  return fmt::format("== {}\n{}\n", name, faulty.err);
}

class Findings : public testing::TestWithParam<std::string> {};

TEST_P(Findings, MatchTheirSnapshot) {
  std::string printed;
  std::vector<std::string> done;  // A file that is compiled in several passes lists its cases in each.
  std::istringstream list(RunCase({}).out);
  for (std::string line; std::getline(list, line);) {
    std::string file, name, kind;
    std::istringstream(line) >> file >> name >> kind;
    if (file != GetParam() + ".asc" || std::ranges::count(done, name) != 0) continue;
    done.push_back(name);
    printed += CheckCase(name, kind);
  }
  ASSERT_FALSE(done.empty());
  const std::string snapshot = InSource("tests/findings/cases/" + GetParam() + ".txt");
  if (std::getenv("TOPROPE_UPDATE_SNAPSHOTS") != nullptr) std::ofstream(snapshot) << printed;
  EXPECT_EQ(printed, ReadFile(snapshot));
}

INSTANTIATE_TEST_SUITE_P(Cases, Findings, testing::ValuesIn(CaseFiles()),
                         [](const auto& info) { return info.param; });

}  // namespace
}  // namespace toprope::test
