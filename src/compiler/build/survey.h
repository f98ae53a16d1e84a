// A first look at a source file and the user's headers, before any preprocessor has run.
#pragma once

#include <array>
#include <string>

#include "compiler/options.h"

namespace toprope::compiler {

// Standard headers that are slow to parse and often included. A source gets the groups up to the last that it
// uses, and no more: GCC instantiates what their inline functions use anew in each compilation.
constexpr std::array<std::string_view, 3> kUsualHeaders = {
    "algorithm array cmath limits numeric vector", "fstream iomanip iostream iterator sstream string",
    "chrono functional map memory random set thread unordered_map"};

struct Survey {
  bool includes_kernel_header = false;
  bool surely_includes_kernel_header = false;  // Under no #if but include guards.
  size_t usual_header_groups = 0;
  bool configures_standard_headers = false;
  // The kernel headers test some macros. These are the ones that the source sets before it includes them.
  std::string early_macros;
  bool has_unsure_macro = false;  // One is set under an #if, or in terms of another.
};

Survey SurveyOf(const std::string& source, const Options& options);

bool AffectsStandardHeaders(std::string_view macro);
bool AffectsKernelHeaders(std::string_view macro);

}  // namespace toprope::compiler
