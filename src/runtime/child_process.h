// Running Toprope's compiler from the library. Failures throw std::system_error.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace toprope::runtime {

struct TemporaryFolder {
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  std::filesystem::path path;
};

// Creates missing folders on the way.
void WriteFile(const std::filesystem::path& path, std::string_view text);
// Empty if there is no such file.
std::string ReadFile(const std::filesystem::path& path);

// Runs bin/toprope of this library's install tree, under the name `argv[0]`. Standard error goes to `log`.
void RunToprope(std::vector<std::string> argv, const std::filesystem::path& log);

}  // namespace toprope::runtime
