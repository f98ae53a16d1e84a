#include "compiler/system.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cstring>

namespace toprope::compiler {
namespace {

[[noreturn]] void Fail(std::string_view action, std::string_view subject, int code = errno) {
  throw Error(fmt::format("cannot {} {}: {}", action, subject, std::strerror(code)));
}

// Closes the descriptor.
std::optional<std::string> Drain(int descriptor) {
  std::string content;
  char buffer[1 << 16];
  ssize_t count = 0;
  while ((count = TEMP_FAILURE_RETRY(read(descriptor, buffer, sizeof(buffer)))) > 0) {
    content.append(buffer, count);
  }
  close(descriptor);
  return count == 0 ? std::optional(std::move(content)) : std::nullopt;
}

std::vector<char*> Argv(const Strings& arguments) {
  std::vector<char*> argv;
  for (const std::string& argument : arguments) argv.push_back(const_cast<char*>(argument.c_str()));
  argv.push_back(nullptr);
  return argv;
}

}  // namespace

std::optional<std::string> TryReadFile(const std::string& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  return descriptor < 0 ? std::nullopt : Drain(descriptor);
}

std::string ReadFile(const std::string& path) {
  std::optional<std::string> content = TryReadFile(path);
  if (!content) Fail("read", path);
  return std::move(*content);
}

void WriteFile(const std::string& path, std::string_view content) {
  std::FILE* file = std::fopen(path.c_str(), "wbe");
  if (file == nullptr) Fail("write", path);
  const bool whole = std::fwrite(content.data(), 1, content.size(), file) == content.size();
  if (std::fclose(file) != 0 || !whole) Fail("write", path);
}

bool IsFile(const std::string& path) {
  struct stat status;
  return stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode);
}

std::string RealPath(const std::string& path) {
  char resolved[PATH_MAX];
  return realpath(path.c_str(), resolved) == nullptr ? "" : resolved;
}

std::string FolderOf(const std::string& path) {
  const size_t slash = path.rfind('/');
  return slash == path.npos ? "." : path.substr(0, std::max<size_t>(slash, 1));
}

std::string_view NameOf(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string_view StemOf(std::string_view path) { return NameOf(path).substr(0, NameOf(path).rfind('.')); }

std::string_view ExtensionOf(std::string_view path) { return NameOf(path).substr(StemOf(path).size()); }

std::string FindProgram(const std::string& name) {
  const auto runs = [](const std::string& path) { return IsFile(path) && access(path.c_str(), X_OK) == 0; };
  if (Contains(name, "/")) return runs(name) ? name : "";
  const char* variable = std::getenv("PATH");
  std::string folders = variable == nullptr ? "/usr/bin:/bin" : variable;
  std::replace(folders.begin(), folders.end(), ':', '\n');
  for (const std::string_view folder : Lines(folders)) {
    std::string path = fmt::format("{}/{}", folder.empty() ? "." : folder, name);
    if (runs(path)) return path;
  }
  return "";
}

Completion Execute(const Strings& command) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) Fail("run", command[0]);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
  pid_t child = 0;
  const int failure =
      posix_spawnp(&child, command[0].c_str(), &actions, nullptr, Argv(command).data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  std::string output = Drain(ends[0]).value_or("");
  if (failure != 0) Fail("run", command[0], failure);

  int status = 0;
  if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0) Fail("wait for", command[0]);
  if (WIFSIGNALED(status)) output += fmt::format("{}: {}\n", command[0], strsignal(WTERMSIG(status)));
  return {status == 0, std::move(output)};
}

void ReplaceProcess(const std::string& program, const Strings& arguments) {
  std::fflush(nullptr);
  execvp(program.c_str(), Argv(arguments).data());
  Fail("run", program);
}

}  // namespace toprope::compiler
