// A first look at a source file and the user's headers, before any preprocessor has run.
#pragma once

#include <array>
#include <string>

#include "compiler/options.h"

namespace toprope::compiler {

// Standard headers that are slow to parse and often included. Groups keep the precompiled headers few, but a
// source gets only those that it uses: GCC instantiates what inline functions use anew in each compilation,
// which takes 60 ms for <cmath> and as long for <string>.
constexpr std::array<std::string_view, 5> kUsualHeaders = {
    "algorithm array limits numeric vector", "cmath", "fstream iomanip iostream iterator sstream string",
    "chrono functional map memory set thread unordered_map", "random"};

struct Survey {
  bool includes_kernel_header = false;
  bool surely_includes_kernel_header = false;  // Under no #if but include guards.
  std::array<bool, kUsualHeaders.size()> includes_group = {};
  bool configures_standard_headers = false;
  // The kernel headers test some macros. These are the ones that the source sets before it includes them.
  std::string early_macros;
  bool has_unsure_macro = false;  // One is set under an #if, or in terms of another.
};

Survey SurveyOf(const std::string& source, const Options& options);

bool AffectsStandardHeaders(std::string_view macro);
bool AffectsKernelHeaders(std::string_view macro);

}  // namespace toprope::compiler
