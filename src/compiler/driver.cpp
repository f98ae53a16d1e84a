#include "compiler/driver.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <future>

#include "base/settings.h"
#include "compiler/build/linking.h"
#include "compiler/build/outputs.h"
#include "compiler/build/translation.h"
#include "compiler/system.h"

namespace toprope::compiler {
namespace {

std::vector<Input> SourcesOf(const Options& options) {
  std::vector<Input> sources;
  for (const Input& input : options.inputs) {
    if (input.language == Language::kNone) continue;
    if (!IsFile(input.text)) throw Error(fmt::format("{}: no such file", input.text));
    sources.push_back(input);
  }
  if (options.inputs.empty() || (sources.empty() && options.goal >= Goal::kObjects)) {
    throw Error("no source files; Ascend C is in a .asc file, or in any file after -x asc");
  }
  for (const std::string& notice : options.notices) fmt::print(stderr, "toprope: warning: {}\n", notice);
  return sources;
}

// Nothing if any of them fails.
std::optional<std::vector<Translation>> TranslateAll(const std::vector<Input>& sources,
                                                     const Options& options) {
  std::vector<Translation> translations(sources.size());
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    for (size_t i = next++; i < sources.size(); i = next++) translations[i] = Translate(sources[i], options);
  };
  std::vector<std::future<void>> helpers;
  for (size_t i = 1; i < std::min<size_t>(sources.size(), GetSettings().threads); ++i) {
    helpers.push_back(std::async(std::launch::async, work));
  }
  work();
  for (auto& helper : helpers) helper.get();

  bool succeeded = true;
  for (const Translation& translation : translations) {
    fmt::print(stderr, "{}", translation.diagnostics);
    succeeded &= translation.succeeded;
  }
  return succeeded ? std::optional(std::move(translations)) : std::nullopt;
}

// The command line's inputs, with each source replaced by its objects.
Strings LinkInputs(const Options& options, const std::vector<Translation>& translations) {
  Strings words;
  auto translation = translations.begin();
  for (const Input& input : options.inputs) {
    Append(words, input.language == Language::kNone ? Strings{input.text} : translation++->objects);
  }
  return words;
}

bool PrintPreprocessed(const std::vector<Input>& sources, const Options& options) {
  for (const Input& source : sources) {
    std::string text;
    const Translation translation = Preprocess(source, options, text);
    fmt::print(stderr, "{}", translation.diagnostics);
    if (!translation.succeeded) return false;
    options.output.empty() || options.output == "-" ? fmt::print("{}", text)
                                                    : WriteFile(options.output, text);
  }
  return true;
}

Options WithColourOnTerminal(Options options) {
  if (isatty(STDERR_FILENO) != 0 && std::getenv("NO_COLOR") == nullptr) {
    options.warning_flags.insert(options.warning_flags.begin(), "-fdiagnostics-color");
  }
  return options;
}

}  // namespace

bool Build(const Options& options) {
  const std::vector<Input> sources = SourcesOf(options);
  if (options.goal >= Goal::kObjects && !options.output.empty() && sources.size() > 1) {
    throw Error("-o names one file, but each of several sources has an output of its own");
  }
  RefuseToOverwriteSource(options.output, sources);
  if (options.goal == Goal::kPreprocessed) return PrintPreprocessed(sources, options);

  const auto translations = TranslateAll(sources, WithColourOnTerminal(options));
  if (!translations || options.goal == Goal::kSyntax) return translations.has_value();

  const bool links = options.goal != Goal::kObjects;
  for (size_t i = 0; i < sources.size(); ++i) {
    const Translation& translation = (*translations)[i];
    const std::string output = !options.output.empty() ? options.output
                               : links                 ? "a.out"
                                                       : std::string(StemOf(sources[i].text)) + ".o";
    WriteLaunchHeaders(translation, options);
    WriteDependencyFile(translation, options.dependencies, output);
    if (!links && !Combine(translation.objects, output)) return false;
  }
  if (!links) return true;
  const std::string output = options.output.empty() ? "a.out" : options.output;
  if (options.goal == Goal::kStaticLibrary) return Archive(LinkInputs(options, *translations), output);
  return Link(LinkInputs(options, *translations), options, output);
}

std::optional<std::string> BuildToRun(Options options) {
  if (options.goal != Goal::kProgram || !options.output.empty()) {
    throw Error("`toprope run` writes no files; use `toprope cc` for -c, -o, -shared and the like");
  }
  for (Input& input : options.inputs) {
    const bool is_library = IsOneOf(ExtensionOf(input.text), {".o", ".a"}) || Contains(input.text, ".so");
    if (input.language == Language::kNone && !input.text.starts_with('-') && !is_library) {
      throw Error(
          fmt::format("'{}' is no source or library; the program's arguments go after --", input.text));
    }
    if (input.language != Language::kCxx) continue;
    const std::string text = TryReadFile(input.text).value_or("");
    const Words signs = {"<<<", "__global__", "__aicore__", "kernel_operator.h"};
    if (std::any_of(signs.begin(), signs.end(),
                    [&](std::string_view sign) { return Contains(text, sign); })) {
      input.language = Language::kAscendC;
    }
  }
  const auto translations = TranslateAll(SourcesOf(options), WithColourOnTerminal(options));
  return translations ? LinkInCache(LinkInputs(options, *translations), options) : std::nullopt;
}

}  // namespace toprope::compiler
