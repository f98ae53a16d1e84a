// The time from saving a file to seeing its result, against plain g++ building a hello world.

#include <stdexcept>
#include <string>

#include "support/compare.h"
#include "support/process.h"

namespace toprope::bench {
namespace {

class Project {
 public:
  Project() {
    scratch_.Write("hello.cpp", "#include <iostream>\nint main() { std::cout << \"Hello\" << std::endl; }\n");
    Edit();
  }

  void Edit() { scratch_.Write("add.asc", source_ + "int edit = " + std::to_string(++edits_) + ";\n"); }
  void Run() const { MustSucceed({test::Staged("bin/toprope"), "run", "add.asc"}); }
  void BuildHelloWorld() const { MustSucceed({"g++", "-O1", "hello.cpp", "-o", "hello"}); }

 private:
  void MustSucceed(const std::vector<std::string>& command) const {
    const test::Outcome outcome = scratch_.Run(command);
    if (outcome.status != 0) throw std::runtime_error(command[0] + " failed: " + outcome.err);
  }

  const test::Scratch scratch_;
  const std::string source_ = test::ReadFile(test::InSource("examples/add/add.asc"));
  int edits_ = 0;
};

void EditToResult(benchmark::State& state) {
  Project project;
  const Work edit_and_run = [&] {
    project.Edit();
    project.Run();
  };
  Compare(
      state, edit_and_run, [&] { project.BuildHelloWorld(); }, 1.0);
}
TOPROPE_BENCHMARK(EditToResult);

void UnchangedRerun(benchmark::State& state) {
  const Project project;
  Compare(
      state, [&] { project.Run(); }, [&] { project.BuildHelloWorld(); }, 0.1);
}
TOPROPE_BENCHMARK(UnchangedRerun);

}  // namespace
}  // namespace toprope::bench
