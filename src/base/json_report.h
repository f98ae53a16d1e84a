// The file that TOPROPE_REPORT names.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/render.h"

namespace toprope {

// A finding with its lines looked up, since the module that its sites point into may be unloaded later.
struct ReportedFinding {
  static ReportedFinding Of(const Finding& finding);

  Finding finding;
  Position position;
  std::vector<Location> note_locations;
  uint64_t count = 1;
};

// Pins the path, because the program may change its directory. Empty stays empty.
std::string AbsoluteReportPath(const std::string& path);

// Ends the process with a message if the file cannot be written.
void WriteJsonReport(const std::string& path, std::span<const ReportedFinding> findings);

}  // namespace toprope
