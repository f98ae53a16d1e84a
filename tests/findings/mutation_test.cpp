// Deletes or weakens each synchronisation call in examples/, one at a time, and expects a finding for each.
//
// An example is compiled once, with every call behind a test of which mutant to be. That number is a constant
// which is then patched in the program's file, since a kernel cannot read the host's variables.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "support/process.h"

namespace toprope::test {
namespace {

// "example.asc: the mutant's description", and why it is still a correct program.
const std::map<std::string, std::string> kStillCorrect = {
    {"hello_world.asc: delete const aclError error = aclrtSynchronizeStream(stream);",
     "the host reads no result, and destroying the stream waits for it"},
    {"add.asc: order other pipes in x_queue_.EnQue(x);",
     "y's flag is set after both copies, and waited for before the Add"},
    {"add.asc: order other pipes in y_queue_.EnQue(y);",
     "x's flag is set after both copies, and waited for before the Add"},
};

constexpr std::string_view kTag = "the number of this mutant: ";

// The first of `names` that the line calls, or nothing.
std::string_view Called(std::string_view line, std::initializer_list<std::string_view> names) {
  const auto* name =
      std::ranges::find_if(names, [&](auto candidate) { return line.find(candidate) != line.npos; });
  return name == names.end() ? "" : *name;
}

std::string Replaced(std::string text, std::string_view from, std::string_view to) {
  return text.replace(text.find(from), from.size(), to);
}

class Mutator {
 public:
  explicit Mutator(const std::string& source) {
    std::istringstream lines(source);
    for (std::string line; std::getline(lines, line);) {
      const size_t indent = std::min(line.find_first_not_of(' '), line.size());
      const std::string statement = line.substr(indent, line.rfind(';') + 1 - indent);
      const bool is_whole = line.find(';') != line.npos && !statement.starts_with("//");
      program += (is_whole ? Mutate(statement, line) : line) + "\n";
    }
  }

  std::string program =
      fmt::format("static const volatile unsigned char kMutant[] = \"{}\";\n#line 1\n", kTag);
  std::vector<std::string> mutants = {"the original"};

 private:
  // The test for a new mutant.
  std::string Is(std::string_view change, std::string_view statement) {
    mutants.push_back(fmt::format("{} {}", change, statement));
    return fmt::format("kMutant[{}] == {}", kTag.size(), mutants.size() - 1);
  }

  std::string Mutate(const std::string& statement, const std::string& line) {
    if (const size_t assignment = statement.find(" = "); assignment != statement.npos) {
      const std::string_view name = Called(statement, {".DeQue<", "aclrtSynchronize"});
      if (name.empty()) return line;
      const bool dequeues = name == ".DeQue<";
      const std::string call = statement.substr(assignment + 3, statement.size() - assignment - 4);
      return fmt::format("{} = {} ? {} : {};", statement.substr(0, assignment),
                         Is(dequeues ? "allocate in place of" : "delete", statement),
                         dequeues ? Replaced(call, "DeQue", "AllocTensor") : "ACL_SUCCESS", call);
    }
    const std::string_view name =
        Called(statement, {"CrossCoreSetFlag", "CrossCoreWaitFlag", "SetFlag<", "WaitFlag<", "PipeBarrier<",
                           "SyncAll", "IBSet", "IBWait", "DataCacheCleanAndInvalid", ".EnQue(",
                           ".FreeTensor(", "aclrtSynchronize"});
    if (name.empty()) return line;

    std::string variants = fmt::format("if ({}) {{}} else ", Is("delete", statement));
    const auto weaken = [&](std::string_view change, const std::string& weaker) {
      variants += fmt::format("if ({}) {{ {} }} else ", Is(change, statement), weaker);
    };
    if (name == "SetFlag<" || name == "WaitFlag<") {
      // Every set and wait of one event at once, so that what is left is a race and not a hang.
      const std::string event =
          statement.substr(statement.find('<'), statement.find('>') - statement.find('<') + 1);
      if (!events_.contains(event)) events_[event] = Is("delete every use of", event);
      variants += fmt::format("if ({}) {{}} else ", events_[event]);
    } else if (name == "SyncAll") {
      weaken("stop only this core at", "AscendC::PipeBarrier<PIPE_ALL>();");
    } else if (name == ".EnQue(") {
      weaken("order other pipes in",
             Replaced(statement, "EnQue",
                      "template EnQue<AscendC::TPosition::VECOUT, AscendC::TPosition::VECIN>"));
    } else if (statement.find("PIPE_ALL") != statement.npos) {
      weaken("narrow", Replaced(statement, "PIPE_ALL", "PIPE_V"));
    }
    return fmt::format("{{ {}{{ {} }} }}", variants, statement);
  }

  std::map<std::string, std::string> events_;
};

std::vector<std::filesystem::path> Examples() {
  std::vector<std::filesystem::path> files;
  for (const std::filesystem::path& file :
       std::filesystem::recursive_directory_iterator(InSource("examples"))) {
    if (file.extension() == ".asc" && ReadFile(file).find("int main(") != std::string::npos)
      files.push_back(file);
  }
  std::ranges::sort(files);
  return files;
}

TEST(Mutation, EveryMutantOfTheExamplesIsReported) {
  size_t reported = 0;
  for (const std::filesystem::path& example : Examples()) {
    const Mutator mutator(ReadFile(example));
    const Scratch scratch;
    const std::string name = example.filename();
    scratch.Write(name, mutator.program);
    const Outcome build =
        scratch.Run({Staged("bin/toprope"), "cc", name, "-I", example.parent_path(), "-o", "mutants"});
    ASSERT_EQ(build.status, 0) << build;

    std::string image = scratch.Read("mutants");
    for (size_t mutant = 0; mutant < mutator.mutants.size(); ++mutant) {
      const std::string description = fmt::format("{}: {}", name, mutator.mutants[mutant]);
      for (size_t at = 0; (at = image.find(kTag, at)) != image.npos;)
        image[at += kTag.size()] = static_cast<char>(mutant);
      scratch.Write("mutants", image);
      const Outcome outcome = scratch.Run({"./mutants"});
      if (mutant == 0 || kStillCorrect.contains(description)) {
        EXPECT_TRUE(outcome.status == 0 && outcome.err.empty()) << description << outcome;
      } else {
        EXPECT_TRUE(outcome.status != 0 && outcome.err.find(": error: ") != std::string::npos)
            << description << outcome;
        ++reported;
      }
    }
  }
  std::printf("%zu mutants reported, %zu still correct\n", reported, kStillCorrect.size());
  EXPECT_GE(reported, 20);
}

}  // namespace
}  // namespace toprope::test
