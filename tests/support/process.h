// Scratch folders and child processes, for tests that use Toprope as a user does.
#pragma once

#include <filesystem>
#include <iosfwd>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace toprope::test {

struct Outcome {
  int status;  // As a shell gives it: 128 + N after signal N, and 124 after the time limit.
  std::string out;
  std::string err;
};

// Streams all three fields: EXPECT_EQ(outcome.status, 0) << outcome;
std::ostream& operator<<(std::ostream& stream, const Outcome& outcome);

using Environment = std::map<std::string, std::string>;

// A path in the build's copy of the install tree, such as "bin/toprope".
std::string Staged(std::string_view relative = "");

// A path in the checkout, such as "examples/add/add.asc".
std::string InSource(std::string_view relative);

std::string ReadFile(const std::filesystem::path& path);

// A new, empty folder that goes away with the object.
class Scratch {
 public:
  Scratch();
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  std::string Path(std::string_view relative = "") const;

  // Creates missing folders on the way. Returns the full path.
  std::string Write(std::string_view relative, std::string_view content) const;
  std::string Read(std::string_view relative) const { return ReadFile(Path(relative)); }
  bool Has(std::string_view relative) const { return std::filesystem::exists(Path(relative)); }

  // Runs a command in this folder, with no input. The child sees this process's variables, less those that
  // configure CANN or Toprope, plus `environment`. Its compile cache is the build tree's, not the user's.
  Outcome Run(const std::vector<std::string>& command, const Environment& environment = {}) const;

  // Runs a bash script that stops at its first failing command, after sourcing the staged set_env.sh.
  Outcome Shell(std::string_view script, const Environment& environment = {}) const;

 private:
  std::filesystem::path root_;  // Holds the folder and, beside it, the captured output.
};

}  // namespace toprope::test
