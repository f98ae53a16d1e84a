// Tells a flag that a core polls in GM from a read that merely races.
//
// A run cannot: a poll that finds its flag set at the first try looks like any other read, and whether it
// does depends on the host's threads. So the source decides: a small read that reaches the scalar unit is a
// poll if it stands in a loop that has no count.
#pragma once

#include "check/global_record.h"

namespace toprope {

enum class Polling : uint8_t {
  kNo,
  kPerhaps,  // Not in such a loop itself, but its file has one that may call it.
  kYes,
};

// Reads the source file, so remember the answer.
Polling JudgePolling(const GlobalRecord& read);

}  // namespace toprope
