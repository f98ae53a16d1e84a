// Finds on-chip data that is wholly overwritten before anything reads it. That wastes time but changes no
// result, so it runs only on request, and follows every byte with no fast path.
#pragma once

#include "isa/observer.h"

namespace toprope {

// Watches one block, and passes all that it sees on to `next`. It goes away when the block ends.
CoreObserver& WatchForDeadStores(ObservedCore& core, CoreObserver& next);

}  // namespace toprope
