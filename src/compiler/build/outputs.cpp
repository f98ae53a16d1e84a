#include "compiler/build/outputs.h"

#include <fmt/core.h>

#include <filesystem>

#include "compiler/build/inputs.h"
#include "compiler/system.h"

namespace toprope::compiler {
namespace {

std::string ForMake(std::string_view path) {
  std::string escaped;
  for (const char c : path) {
    if (c == ' ' || c == '#') escaped += '\\';
    if (c == '$') escaped += '$';
    escaped += c;
  }
  return escaped;
}

}  // namespace

void RefuseToOverwriteSource(const std::string& output, const std::vector<Input>& sources) {
  if (!IsFile(output)) return;
  bool is_source = IsOneOf(ExtensionOf(output), {".asc", ".cpp", ".cc", ".c", ".h"});
  for (const Input& source : sources) is_source |= RealPath(source.text) == RealPath(output);
  if (is_source) throw Error(fmt::format("-o would overwrite the source file {}", output));
}

void WriteLaunchHeaders(const Translation& translation, const Options& options) {
  for (const std::string& header : translation.launch_headers) {
    std::filesystem::create_directories(options.launch_header_folder);
    const std::string path = fmt::format("{}/{}", options.launch_header_folder, NameOf(header));
    if (const std::string text = ReadFile(header); TryReadFile(path) != text) WriteFile(path, text);
  }
}

void WriteDependencyFile(const Translation& translation, const DependencyOptions& options,
                         const std::string& output) {
  if (!options.wanted) return;
  std::string rule = (options.targets.empty() ? ForMake(output) : Join(options.targets, " ")) + ":";
  std::string phony;
  for (const std::string& file : translation.files_read) {
    if (options.user_only && IsInstalled(file)) continue;
    rule += " \\\n " + ForMake(file);
    if (options.phony) phony += ForMake(file) + ":\n";
  }
  const std::string beside_output = output.substr(0, output.size() - ExtensionOf(output).size()) + ".d";
  WriteFile(options.file.empty() ? beside_output : options.file, rule + "\n" + phony);
}

}  // namespace toprope::compiler
