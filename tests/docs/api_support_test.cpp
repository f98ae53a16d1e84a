// Keeps docs/api-support.md equal to the tables that the checks use. TOPROPE_UPDATE_SNAPSHOTS=1 rewrites it.
#include "chip/api_support.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>
#include <map>
#include <set>
#include <sstream>

#include "isa/names.h"

namespace toprope {
namespace {

constexpr std::string_view kMarker = "<!-- Generated from the code: do not edit below this line. -->\n";

std::string Cell(TypeSet types) {
  if (types.empty()) return "no";
  if (types == TypeSet::Any()) return "yes";
  return types.contains(DataType::kOther) ? "all but " + NameOf(~types) : NameOf(types);
}

std::string Tables() {
  std::map<std::string, std::set<std::string>> rows_by_title;
  for (const ApiFamily* family : AllApiFamilies()) {
    for (const ApiSupport& api : family->apis) {
      const auto older = [&](TypeSet types) {
        return types == api.dav2201 && Cell(types).size() > 3 ? "same" : Cell(types);
      };
      rows_by_title[family->title].insert(fmt::format("| {} | {} | {} | {} | {} |\n", api.names,
                                                      Cell(api.dav2201), older(api.dav2002),
                                                      older(api.dav1001), api.note));
    }
  }
  std::string text;
  for (const auto& [title, rows] : rows_by_title) {
    text +=
        "\n## " + title + "\n\n| Name | A2, A3 | Ascend310P | Ascend910A | Note |\n|---|---|---|---|---|\n";
    for (const std::string& row : rows) text += row;
  }
  return text;
}

TEST(Docs, ApiSupportTableIsCurrent) {
  const char* const path = TOPROPE_SOURCE "/docs/api-support.md";
  const std::string page = (std::ostringstream() << std::ifstream(path).rdbuf()).str();
  ASSERT_NE(page.find(kMarker), std::string::npos);
  const std::string current = page.substr(0, page.find(kMarker) + kMarker.size()) + Tables();
  if (std::getenv("TOPROPE_UPDATE_SNAPSHOTS") != nullptr) std::ofstream(path) << current;
  EXPECT_TRUE(page == current) << "rerun with TOPROPE_UPDATE_SNAPSHOTS=1 to regenerate " << path;
}

}  // namespace
}  // namespace toprope
