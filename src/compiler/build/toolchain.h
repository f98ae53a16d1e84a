// Where Toprope is installed, and the host compiler that does its code generation.
#pragma once

#include <string>

namespace toprope::compiler {

struct Toolchain {
  std::string root;  // Holds bin, include and lib64.
  std::string include;
  std::string forwarding;  // CANN's other header names, which only forward.
  std::string lib;
  std::string compiler;  // TOPROPE_CXX, or g++.
  bool is_clang;
};

// Throws Error if there is no host compiler.
const Toolchain& GetToolchain();

// The root of the tree that this program runs from.
std::string InstallRoot();

}  // namespace toprope::compiler
