// Files and child processes. Failures throw Error.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "compiler/text.h"

namespace toprope::compiler {

// A failure that belongs to no source line: a bad command line, a missing file or tool.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

std::optional<std::string> TryReadFile(const std::string& path);
std::string ReadFile(const std::string& path);
void WriteFile(const std::string& path, std::string_view content);

bool IsFile(const std::string& path);
std::string RealPath(const std::string& path);  // Empty if there is no such file.
std::string FolderOf(const std::string& path);
std::string_view NameOf(std::string_view path);
std::string_view StemOf(std::string_view path);
std::string_view ExtensionOf(std::string_view path);  // With its dot.

// The path that a shell would run. Empty if there is none.
std::string FindProgram(const std::string& name);

struct Completion {
  bool succeeded;
  std::string output;  // Standard output and standard error together.
};
Completion Execute(const Strings& command);

// Becomes `program`, which sees `arguments` as its whole argv.
[[noreturn]] void ReplaceProcess(const std::string& program, const Strings& arguments);

}  // namespace toprope::compiler
