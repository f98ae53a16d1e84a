// The compiler's command line, which is bisheng's.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "chip/chip.h"
#include "compiler/text.h"

namespace toprope::compiler {

enum class Goal : uint8_t { kProgram, kSharedLibrary, kStaticLibrary, kObjects, kPreprocessed, kSyntax };
enum class Language : uint8_t { kNone, kAscendC, kCxx, kC };

// A source file, or with Language::kNone a word for the linker. Their order matters to it.
struct Input {
  std::string text;
  Language language;
};

struct DependencyOptions {
  bool wanted = false;     // -MD
  bool user_only = false;  // -MMD
  bool phony = false;      // -MP
  std::string file;
  Strings targets;
};

struct Options {
  Goal goal = Goal::kProgram;
  std::string output;
  std::vector<Input> inputs;
  DependencyOptions dependencies;
  std::string launch_header_folder;

  const Chip* chip = nullptr;
  bool prefers_chip = false;  // The program is to run on it when no variable names another.
  bool cube_only = false;     // --cce-aicore-arch=dav-c220-cube
  bool relocatable = false;   // -dc
  bool auto_sync = true;
  bool reserves_ub = true;

  std::map<std::string, std::string> macros;  // "NAME" or "NAME(a)" to its replacement.
  Strings include_folders;
  Strings forced_includes;
  Strings search_flags;   // -I and its kin.
  Strings warning_flags;  // These change no code.
  Strings code_flags;     // Complete, with the defaults: what a precompiled header must match.
  Strings host_flags;     // Not for device code, such as the user's own sanitizers.
  Strings notices;        // About options that have no effect here.
  std::string c_standard = "-std=gnu17";

  bool Defines(const std::string& macro) const { return macros.contains(macro); }
  // The vendor's CPU builds compile kernels as host code, so there kernels may use the host's facilities.
  bool IsCpuMode() const { return Defines("ASCENDC_CPU_DEBUG") || Defines("__CCE_KT_TEST__"); }
};

// Throws Error for a command line that makes no sense.
Options ParseOptions(const Strings& arguments);

}  // namespace toprope::compiler
