#include "compiler/build/toolchain.h"

#include <cstdlib>

#include "compiler/system.h"

namespace toprope::compiler {
namespace {

// CXX is not consulted: builds set it to this very program.
std::string FindCompiler() {
  const char* chosen = std::getenv("TOPROPE_CXX");
  if (chosen != nullptr && *chosen != '\0') {
    std::string path = FindProgram(chosen);
    if (path.empty()) throw Error("TOPROPE_CXX is '" + std::string(chosen) + "', which is not a program");
    return path;
  }
  for (const char* name : {"g++", "clang++"}) {
    if (std::string path = FindProgram(name); !path.empty()) return path;
  }
  throw Error("neither g++ nor clang++ is on PATH; install one, or name one in TOPROPE_CXX");
}

Toolchain Discover() {
  const std::string root = InstallRoot();
  const std::string compiler = FindCompiler();
  const bool is_clang = Contains(NameOf(compiler), "clang") || Contains(NameOf(RealPath(compiler)), "clang");
  return {root, RealPath(root + "/include"), root + "/asc/include", root + "/lib64", compiler, is_clang};
}

}  // namespace

const Toolchain& GetToolchain() {
  static const Toolchain toolchain = Discover();
  return toolchain;
}

std::string InstallRoot() { return FolderOf(FolderOf(RealPath("/proc/self/exe"))); }

}  // namespace toprope::compiler
