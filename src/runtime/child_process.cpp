#include "runtime/child_process.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>

namespace toprope::runtime {

namespace fs = std::filesystem;

TemporaryFolder::TemporaryFolder() {
  std::string name = fs::temp_directory_path() / "toprope-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::system_error(errno, std::generic_category(), name);
  path = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path, ignored);
}

void WriteFile(const fs::path& path, std::string_view text) {
  fs::create_directories(path.parent_path());
  if (!(std::ofstream(path, std::ios::binary) << text << std::flush))
    throw std::system_error(errno, std::generic_category(), path);
}

std::string ReadFile(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

void RunToprope(std::vector<std::string> argv, const fs::path& log) {
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(&RunToprope), &library);
  const fs::path program = fs::canonical(library.dli_fname).parent_path().parent_path() / "bin/toprope";

  std::vector<char*> words(argv.size() + 1);
  for (size_t i = 0; i < argv.size(); ++i) words[i] = argv[i].data();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, log.c_str(), O_WRONLY | O_CREAT,
                                   S_IRUSR | S_IWUSR);
  pid_t child = 0;
  const int error = posix_spawn(&child, program.c_str(), &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), program);
  TEMP_FAILURE_RETRY(waitpid(child, nullptr, 0));
}

}  // namespace toprope::runtime
