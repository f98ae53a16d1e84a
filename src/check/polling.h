// Tells a flag that a core polls in GM from a read that merely races.
//
// A run cannot: a poll that finds its flag set at the first try looks like any other read, and whether it
// does depends on the host's threads. So the source decides: a small read that reaches the scalar unit is a
// poll if it stands in a short loop that has no count, or in a function that such a loop calls.
#pragma once

#include "check/global_record.h"

namespace toprope {

enum class Polling : uint8_t {
  kNo,
  kPerhaps,  // The source does not tell.
  kYes,
};

// Reads the source file, so remember the answer.
Polling JudgePolling(const GlobalRecord& read);

}  // namespace toprope
