#include "compiler/build/linking.h"

#include <fmt/core.h>
#include <unistd.h>

#include "compiler/build/cache.h"
#include "compiler/build/toolchain.h"
#include "compiler/system.h"

namespace toprope::compiler {
namespace {

std::string Callbacks() { return GetToolchain().lib + "/toprope/callbacks.o"; }

bool RunTool(const Strings& command) {
  const Completion completion = Execute(command);
  fmt::print(stderr, "{}", completion.output);
  if (completion.succeeded) return true;
  for (const std::string_view line : Lines(completion.output)) {
    if (!Contains(line, "undefined")) continue;
    if (ContainsWord(line, "main") && !Contains(line, "main.")) {
      fmt::print(stderr, "help: a program needs a host main() that launches the kernel\n");
    } else if (Contains(line, ".vector") || Contains(line, ".cube")) {
      fmt::print(stderr, "help: the file that defines a device function for others needs -dc too\n");
    } else {
      continue;
    }
    break;
  }
  return false;
}

Strings LinkCommand(const Strings& inputs, const Options& options) {
  const Toolchain& toolchain = GetToolchain();
  Strings command = {toolchain.compiler};
  if (options.goal == Goal::kSharedLibrary) command.emplace_back("-shared");
  Append(command, options.code_flags);
  Append(command, options.host_flags);
  Append(command, inputs);
  Append(command, {Callbacks(), "-L", toolchain.lib, "-ltoprope", "-Xlinker", "-rpath", "-Xlinker",
                   toolchain.lib, "-pthread", "-ldl"});
  return command;
}

}  // namespace

bool Combine(const Strings& objects, const std::string& output) {
  Strings command = {"ld", "-r", "-o", output};
  Append(command, objects);
  if (objects.size() > 1) command.push_back(Callbacks());
  return RunTool(command);
}

bool Archive(const Strings& inputs, const std::string& output) {
  Strings objects = inputs;
  std::erase_if(objects, [](const std::string& word) { return word.starts_with('-'); });
  // One member, since kernels that are found only by name must come along with the rest.
  const Entry work = Entry::Begin({});
  const std::string member = work.Path(std::string(StemOf(output)) + ".o");
  if (!Combine(objects, member)) return false;
  if (IsFile(output)) unlink(output.c_str());
  return RunTool({"ar", "rcs", output, member});
}

bool Link(const Strings& inputs, const Options& options, const std::string& output) {
  Strings command = LinkCommand(inputs, options);
  Append(command, {"-o", output});
  return RunTool(command);
}

std::optional<std::string> LinkInCache(const Strings& inputs, const Options& options) {
  // The usual linker alone would take a quarter of the time from edit to result.
  Strings command = LinkCommand(inputs, options);
  command.insert(command.begin() + 1, "-fuse-ld=mold");
  Strings recipe = command;
  recipe.push_back(RealPath("."));
  if (const auto entry = Entry::Find(recipe)) return entry->Path("program");

  Inputs read;
  Entry entry = Entry::Begin(recipe);
  Append(command, {"-o", entry.Path("program")});
  if (FindProgram("mold").empty())
    throw Error("`toprope run` links with mold, which is not on PATH; install it");
  if (!RunTool(command)) return std::nullopt;
  // Which files the user's own libraries are is the linker's business, so with any it links every time.
  for (const std::string& input : inputs) {
    if (!IsInCache(input)) read.ForbidReuse();
  }
  read.AddFiles({Callbacks(), GetToolchain().lib + "/libtoprope.so"});
  entry.Publish(read);
  return entry.Path("program");
}

}  // namespace toprope::compiler
