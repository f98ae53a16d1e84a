// A finding as people and editors read it.
#pragma once

#include <string>
#include <vector>

#include "base/finding.h"
#include "base/symbolize.h"

namespace toprope {

// Where a finding lies in the user's source.
struct Position {
  Location location;
  std::vector<Location> callers;  // Innermost first; empty unless the line is inside a helper.
};

Position PositionOf(const Finding& finding);

std::string_view NameOf(Severity severity);

// The whole message, ending in a newline.
std::string Render(const Finding& finding, bool colour = false);

}  // namespace toprope
