// The text of each file of a profile.
#pragma once

#include "timing/estimate.h"

namespace toprope::profile {

using Launches = std::vector<timing::Estimate>;

std::string Summary(const Launches& launches);
std::string OpBasicInfo(const Launches& launches);
std::string PipeUtilization(const Launches& launches);
std::string ChromeTrace(const Launches& launches);
std::string HtmlReport(const Launches& launches);

}  // namespace toprope::profile
