// The files that a result was made from, and those whose absence it relied on.
#pragma once

#include <ctime>
#include <map>
#include <string>

#include "compiler/text.h"

namespace toprope::compiler {

class Inputs {
 public:
  // Must be made before any input is read.
  Inputs();

  void AddFiles(const Strings& paths);

  // Notes the state of each place where `folders` would have been searched for one of `files`, so that a
  // header that later appears there, and would be found first, is noticed.
  void AddRivals(const Strings& files, const Strings& folders);

  // For a result that depends on the time.
  void ForbidReuse() { reusable_ = false; }

  // False also if an input changed while the result was being made.
  bool reusable() const { return reusable_; }

  std::string Save() const;
  static bool AreUnchanged(std::string_view saved);

 private:
  // Notes whether there is a file, a folder or nothing at `path`, unless more is known of it.
  const std::string& Watch(const std::string& path);

  timespec start_;
  std::map<std::string, std::string> states_;
  bool reusable_ = true;
};

// The prerequisites in a rule written by -MD.
Strings ReadDependencyFile(const std::string& path);

// Toprope's own files and the system's, which are many and seldom change.
bool IsInstalled(std::string_view path);

// Changes whenever the file does.
std::string StampOf(const std::string& path);

// 128 bits, in hexadecimal.
std::string Digest(std::string_view bytes);

}  // namespace toprope::compiler
