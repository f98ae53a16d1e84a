// The process's record of findings.
#pragma once

#include "base/finding.h"

namespace toprope {

// Prints the finding unless it is suppressed or repeats an earlier one, adds it to TOPROPE_REPORT, and after
// an error turns a later exit status of 0 into 66. Safe on any thread.
void Report(const Finding& finding);

}  // namespace toprope
