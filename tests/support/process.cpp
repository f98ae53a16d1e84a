#include "support/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <system_error>

namespace toprope::test {
namespace {

namespace fs = std::filesystem;

// Only a guard against hangs: far above what any command takes on a loaded machine.
constexpr const char* kTimeLimitSeconds = "600";
constexpr int kSignalStatusBase = 128;

void Require(bool succeeded, int error, const std::string& what) {
  if (!succeeded) throw std::system_error(error, std::generic_category(), what);
}

std::string Join(const fs::path& folder, std::string_view relative) {
  return relative.empty() ? folder : folder / relative;
}

std::vector<std::string> ChildVariables(Environment variables) {
  variables.emplace("XDG_CACHE_HOME", TOPROPE_TEST_CACHE);
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (text.starts_with("ASCEND") || text.starts_with("TOPROPE_")) continue;
    const size_t equals = text.find('=');
    variables.emplace(text.substr(0, equals), text.substr(equals + 1));
  }
  std::vector<std::string> entries;
  for (const auto& [name, value] : variables) entries.emplace_back(name).append("=").append(value);
  return entries;
}

std::vector<char*> Pointers(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  for (size_t i = 0; i < strings.size(); ++i) pointers[i] = strings[i].data();
  return pointers;
}

}  // namespace

std::ostream& operator<<(std::ostream& stream, const Outcome& outcome) {
  return stream << "status " << outcome.status << "\nstdout:\n" << outcome.out << "stderr:\n" << outcome.err;
}

std::string Staged(std::string_view relative) { return Join(TOPROPE_STAGE, relative); }

std::string InSource(std::string_view relative) { return Join(TOPROPE_SOURCE, relative); }

std::string ReadFile(const fs::path& path) {
  const std::ifstream file(path, std::ios::binary);
  Require(file.is_open(), errno, path);
  std::ostringstream content;
  content << file.rdbuf();
  return content.str();
}

Scratch::Scratch() {
  std::string pattern = fs::temp_directory_path() / "toprope-test-XXXXXX";
  const bool created = mkdtemp(pattern.data()) != nullptr;
  Require(created, errno, pattern);
  root_ = fs::canonical(pattern);
  fs::create_directory(Path());
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(root_, ignored);
}

std::string Scratch::Path(std::string_view relative) const { return Join(root_ / "work", relative); }

std::string Scratch::Write(std::string_view relative, std::string_view content) const {
  const fs::path path = Path(relative);
  fs::create_directories(path.parent_path());
  std::ofstream file(path, std::ios::binary);
  file << content << std::flush;
  Require(file.good(), errno, path);
  return path;
}

Outcome Scratch::Run(const std::vector<std::string>& command, const Environment& environment) const {
  static std::atomic<int> runs;  // Keeps concurrent runs in one folder apart.
  const std::string out = root_ / std::to_string(runs++);
  const std::string err = out + ".err";

  std::vector<std::string> arguments = {"/usr/bin/timeout", "--kill-after=5", kTimeLimitSeconds};
  arguments.insert(arguments.end(), command.begin(), command.end());
  std::vector<std::string> variables = ChildVariables(environment);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addchdir_np(&actions, Path().c_str());
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, out.c_str(), O_WRONLY | O_CREAT, S_IRWXU);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, err.c_str(), O_WRONLY | O_CREAT, S_IRWXU);
  pid_t child = 0;
  const int error = posix_spawn(&child, arguments[0].c_str(), &actions, nullptr, Pointers(arguments).data(),
                                Pointers(variables).data());
  posix_spawn_file_actions_destroy(&actions);
  Require(error == 0, error, arguments[0]);

  int status = 0;
  while (waitpid(child, &status, 0) < 0) Require(errno == EINTR, errno, "waitpid");
  return {WIFSIGNALED(status) ? kSignalStatusBase + WTERMSIG(status) : WEXITSTATUS(status), ReadFile(out),
          ReadFile(err)};
}

Outcome Scratch::Shell(std::string_view script, const Environment& environment) const {
  return Run({"bash", "-euo", "pipefail", "-c", "source \"$1\"; shift; " + std::string(script), "script",
              Staged("set_env.sh")},
             environment);
}

}  // namespace toprope::test
