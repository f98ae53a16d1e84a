// Runs part of a benchmark on a simulated core, unchecked, so that it can time single instructions.
#pragma once

#include <cstdlib>
#include <functional>

#include "machine/launch.h"

namespace toprope::bench {

inline void InKernel(const std::function<void()>& body) {
  const KernelEntry entry = [](const void* function) {
    (*static_cast<const std::function<void()>*>(function))();
  };
  const Chip& chip = AllChips().front();
  const Kernel kernel{"bench", Site::Here(), KernelType::kUndeclared, true, true, chip.arch.number,
                      entry,   entry};
  if (!Run({.kernel = kernel, .chip = chip, .arguments = &body, .blocks = 1, .site = Site::Here()})
           .findings.empty())
    std::abort();
}

}  // namespace toprope::bench
