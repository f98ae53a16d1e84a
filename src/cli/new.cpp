#include <fmt/core.h>

#include <algorithm>

#include "cli/flags.h"
#include "project/project.h"

namespace toprope::cli {
namespace {

int New(const Strings& arguments) {
  std::string input;
  std::string folder;
  std::string name;
  ReadFlags("toprope new", "Writes an operator project that builds and passes its test.", arguments,
            {{"-i,--input", "The operator's JSON, as for msopgen", &input},
             {"-o,--output", "The project's folder; the default is the operator's name", &folder},
             {"--op", "Which operator, if the file has several", &name}});
  if (input.empty()) throw compiler::Error("name the operator's JSON with -i");
  const std::vector<project::Description> all = project::ReadDescriptions(input);
  const auto chosen = name.empty() && all.size() == 1
                          ? all.begin()
                          : std::ranges::find(all, name, &project::Description::type);
  if (chosen == all.end()) {
    Strings names;
    for (const project::Description& description : all) names.push_back(description.type);
    throw compiler::Error(
        fmt::format("{} describes {}; choose with --op", input, compiler::Join(names, ", ")));
  }
  if (folder.empty()) folder = chosen->type;
  project::WriteStarter(*chosen, folder);
  fmt::print("Wrote {} to {}. Its README.md says how to build and test it.\n", chosen->type, folder);
  return 0;
}

const Command kCommand("new", "Write an operator project from msopgen's JSON", New);

}  // namespace
}  // namespace toprope::cli
