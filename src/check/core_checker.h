// Every check that one core's work gets while it runs.
#pragma once

#include "check/global_log.h"

namespace toprope {

// The observer of a block that is about to run on this thread. It serves another block after its OnEnd.
CoreObserver& StartCoreChecker(LaunchContext& launch, ObservedCore& core);

}  // namespace toprope
