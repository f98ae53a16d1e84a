#include "compiler/build/translation.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "compiler/build/cache.h"
#include "compiler/build/host_compiler.h"
#include "compiler/build/passes.h"
#include "compiler/system.h"

namespace toprope::compiler {
namespace {

Strings RecipeOf(const Input& source, const Options& options) {
  Strings recipe = {
      StampOf("/proc/self/exe"), RealPath("."), source.text, std::string(options.chip->name),
      fmt::format("{} {} {} {} {} {} {} {}", static_cast<int>(source.language), options.prefers_chip,
                  options.cube_only, options.relocatable, options.auto_sync, options.reserves_ub,
                  options.launch_header_folder.empty(), options.c_standard)};
  for (const auto& [name, value] : options.macros) recipe.push_back(fmt::format("{}={}", name, value));
  for (const Strings* flags : {&options.forced_includes, &options.search_flags, &options.warning_flags,
                               &options.code_flags, &options.host_flags}) {
    recipe.emplace_back();
    Append(recipe, *flags);
  }
  return recipe;
}

PassResult CompileHostOnly(const Input& source, const Options& options, const Entry& work) {
  PassResult result{.objects = {"host.o"}};
  const Completion completion = Execute(HostCompiler::CompileHostOnly(options, source, work.Path("host")));
  result.diagnostics.AddOutput(completion.output, completion.succeeded);
  if (completion.succeeded) result.files_read = ReadDependencyFile(work.Path("host.d"));
  return result;
}

PassResult CompileAscendC(const std::string& source, const Options& options, const Entry& work) {
  const Preamble preamble = PreambleFor(source, options);
  PassResult result = RunPasses(source, options, preamble, work);
  // A name of the user's may have clashed with one from a header that only the preamble included.
  const std::string& said = result.diagnostics.text();
  const Words clashes = {"previous", "ambiguous", "redeclar", "redefin", "conflict", "expected"};
  if (result.diagnostics.failed() && !preamble.is_exact &&
      std::any_of(clashes.begin(), clashes.end(),
                  [&](std::string_view word) { return Contains(said, word); })) {
    return RunPasses(source, options, PlainPreamble(options), work);
  }
  return result;
}

void NoteInputs(const Strings& files, const Options& options, Inputs& inputs) {
  inputs.AddFiles(files);
  Strings sought = files;
  Strings folders;
  for (const std::string& folder : options.include_folders) {
    if (!IsInstalled(RealPath(folder) + "/")) folders.push_back(folder);
  }
  for (const std::string& file : files) {
    if (IsInstalled(file)) continue;
    folders.push_back(FolderOf(file));
    const std::string text = TryReadFile(file).value_or("");
    if (Contains(text, "__TIME") || Contains(text, "__DATE__")) inputs.ForbidReuse();
    for (size_t at = text.find("__has_include"); at != text.npos; at = text.find("__has_include", at + 1)) {
      const size_t open = text.find_first_of("<\"\n", at);
      if (open == text.npos || text[open] == '\n') continue;
      sought.push_back(text.substr(open + 1, text.find_first_of(">\"\n", open + 1) - open - 1));
    }
  }
  // Watching costs a look in each folder for each file. For a framework's thousands, compiling again is
  // better.
  constexpr size_t kMostLooks = 200'000;
  if (std::set(folders.begin(), folders.end()).size() * sought.size() > kMostLooks)
    return inputs.ForbidReuse();
  inputs.AddRivals(sought, folders);
}

Strings ReadList(const Entry& entry, std::string_view name, std::string_view prefix) {
  const std::string text = ReadFile(entry.Path(name));
  Strings items;
  for (const std::string_view line : Lines(text)) items.push_back(std::string(prefix).append(line));
  return items;
}

Translation Load(const Entry& entry) {
  const std::string folder = entry.Path("");
  return {true, ReadFile(entry.Path("diagnostics")), ReadList(entry, "objects", folder),
          ReadList(entry, "launch_headers", folder), ReadList(entry, "files_read", "")};
}

}  // namespace

Translation Translate(const Input& source, const Options& options) {
  const Strings recipe = RecipeOf(source, options);
  if (const auto entry = Entry::Find(recipe)) return Load(*entry);

  Inputs inputs;
  if (StartsWithOneOf(ReadFile(source.text), {"\xFF\xFE", "\xFE\xFF"})) {
    throw Error(source.text + " is in UTF-16, which compilers do not read; save it as UTF-8");
  }
  Entry entry = Entry::Begin(recipe);
  PassResult result = source.language == Language::kAscendC ? CompileAscendC(source.text, options, entry)
                                                            : CompileHostOnly(source, options, entry);
  if (result.diagnostics.failed()) return {false, result.diagnostics.text()};

  std::set<std::string> distinct;
  std::erase_if(result.files_read,
                [&](const std::string& file) { return IsInCache(file) || !distinct.insert(file).second; });
  NoteInputs(result.files_read, options, inputs);
  WriteFile(entry.Path("diagnostics"), result.diagnostics.text());
  WriteFile(entry.Path("objects"), Join(result.objects, "\n"));
  WriteFile(entry.Path("launch_headers"), Join(result.launch_headers, "\n"));
  WriteFile(entry.Path("files_read"), Join(result.files_read, "\n"));
  entry.Publish(inputs);
  return Load(entry);
}

Translation Preprocess(const Input& source, const Options& options, std::string& text) {
  const Entry work = Entry::Begin({});
  const std::string stem = work.Path("text");
  const bool is_ascend_c = source.language == Language::kAscendC;
  Strings command =
      is_ascend_c
          ? HostCompiler(options, PlainPreamble(options), work).Preprocess(source.text, Pass::kVector, stem)
          : HostCompiler::CompileHostOnly(options, source, stem);
  if (!is_ascend_c) command.emplace_back("-E");
  const Completion completion = Execute(command);
  if (completion.succeeded) text = ReadFile(stem + (is_ascend_c ? ".ii" : ".o"));
  return {completion.succeeded, completion.output};
}

}  // namespace toprope::compiler
