// The process's record of findings.
#pragma once

#include "base/finding.h"

namespace toprope {

// To be called where a fault is found, while the faulting frame is on the stack: records that stack in the
// finding and calls toprope_finding. It takes microseconds, so fold repeats first.
void Capture(Finding& finding);

// Prints the finding unless it is suppressed or repeats an earlier one, adds it to TOPROPE_REPORT, and after
// an error turns a later exit status of 0 into 66. Safe on any thread.
void Report(const Finding& finding);

// Whether TOPROPE_SUPPRESS covers the finding's line, a line that called it, or the line of one of its notes.
bool IsSuppressed(const Finding& finding);

// For a program that handles errors itself, such as an interpreter: they no longer change its exit status.
void KeepExitStatus();

}  // namespace toprope

// Does nothing. It is there for `break toprope_finding` in a debugger.
extern "C" void toprope_finding(const char* kind, const char* message);
