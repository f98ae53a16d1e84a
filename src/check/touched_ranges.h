// Merges a launch's records over cores, for the comparison between streams.
#pragma once

#include <span>
#include <vector>

#include "check/checker.h"
#include "check/global_record.h"

namespace toprope {

// Adds the records' bytes to `ranges`, which stay merged and sorted by address. One line's accesses that
// fall apart into very many ranges keep only some: a race may then be missed, but none is made up.
void AddTouchedRanges(std::span<const GlobalRecord> records, std::vector<GlobalRange>& ranges);

}  // namespace toprope
