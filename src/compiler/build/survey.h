// A first look at a source file and the user's headers, before any preprocessor has run.
#pragma once

#include <array>
#include <string>

#include "compiler/options.h"

namespace toprope::compiler {

// Standard headers that are slow to parse and that most programs with host code include some of.
constexpr auto kUsualHeaders = std::to_array<std::string_view>(
    {"algorithm", "chrono", "cmath", "cstdio", "cstdlib", "cstring", "fstream", "functional", "iomanip",
     "iostream", "iterator", "map", "memory", "numeric", "random", "sstream", "string", "vector"});

struct Survey {
  bool includes_kernel_header = false;
  bool surely_includes_kernel_header = false;  // Under no #if but include guards.
  bool includes_standard_header = false;       // One of kUsualHeaders.
  bool configures_standard_headers = false;
  // The kernel headers test some macros. These are the ones that the source sets before it includes them.
  std::string early_macros;
  bool has_unsure_macro = false;  // One is set under an #if.
};

Survey SurveyOf(const std::string& source, const Options& options);

bool AffectsStandardHeaders(std::string_view macro);
bool AffectsKernelHeaders(std::string_view macro);

}  // namespace toprope::compiler
