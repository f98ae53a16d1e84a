#include "cli/flags.h"
#include "operator/variant.h"
#include "project/project.h"

namespace toprope::cli {
namespace {

int Build(const Strings& arguments) {
  std::string folder = ".";
  std::string output;
  ReadFlags("toprope build", "Builds an operator project into its aclnn headers and library.", arguments,
            {{"folder", "Holds op_host and op_kernel", &folder},
             {"-o,--output", "Gets include and lib; the default is build_out in the folder", &output}});
  return project::BuildProject(folder, output.empty() ? folder + "/build_out" : output) ? 0 : 1;
}

int CompileVariant(const Strings& arguments) {
  const std::string& output = arguments.at(1);
  const auto library = project::CompileVariant(project::Bundle::Unpack(compiler::ReadFile(arguments[0])),
                                               {arguments.begin() + 2, arguments.end()});
  if (library) compiler::WriteFile(output, compiler::ReadFile(*library));
  return library ? 0 : 1;
}

const Command kCommand("build", "Build an operator project into its aclnn library", Build);
const Command kVariantCommand("", "", CompileVariant, {op::kVariantCompiler});

}  // namespace
}  // namespace toprope::cli
