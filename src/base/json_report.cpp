#include "base/json_report.h"

#include <fmt/core.h>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

#include "base/settings.h"

namespace toprope {
namespace {

using nlohmann::json;

json ToJson(const Location& location) { return {{"file", location.file}, {"line", location.line}}; }

json ToJson(const ReportedFinding& reported) {
  const Finding& finding = reported.finding;
  json result = ToJson(reported.position.location);
  result["kind"] = NameOf(finding.kind);
  result["severity"] = NameOf(finding.severity);
  result["message"] = finding.message;
  result["help"] = finding.help;
  result["context"] = finding.context;
  result["count"] = reported.count;
  result["notes"] = result["callers"] = json::array();
  for (size_t i = 0; i < finding.notes.size(); ++i) {
    result["notes"].emplace_back(ToJson(reported.note_locations[i]))["message"] = finding.notes[i].message;
  }
  for (const Location& caller : reported.position.callers) result["callers"].push_back(ToJson(caller));
  return result;
}

}  // namespace

ReportedFinding ReportedFinding::Of(const Finding& finding) {
  ReportedFinding reported{finding, PositionOf(finding)};
  for (const Note& note : finding.notes) reported.note_locations.push_back(Locate(note.site));
  return reported;
}

std::string AbsoluteReportPath(const std::string& path) {
  return path.empty() ? path : std::filesystem::absolute(path).string();
}

void WriteJsonReport(const std::string& path, std::span<const ReportedFinding> findings) {
  json report;
  report["findings"] = json::array();
  for (const ReportedFinding& finding : findings) report["findings"].push_back(ToJson(finding));
  std::ofstream file(path);
  file << report.dump(2, ' ', false, json::error_handler_t::replace) << std::endl;
  if (!file) ExitWithUsageError(fmt::format("TOPROPE_REPORT: cannot write '{}': {}", path, strerror(errno)));
}

}  // namespace toprope
