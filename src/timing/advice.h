// Finds what is worth changing, by replaying a launch without one of its costs at a time.
#pragma once

#include "timing/estimate.h"
#include "timing/simulation.h"

namespace toprope::timing {

std::vector<Advice> Advise(const RecordedLaunch& launch, const Outcome& outcome);

}  // namespace toprope::timing
