// Runs a kernel to its end on the host's threads.
#pragma once

#include <atomic>
#include <cstdint>
#include <string>
#include <vector>

#include "base/finding.h"
#include "chip/chip.h"
#include "isa/observer.h"
#include "machine/global_memory.h"
#include "toprope/abi/kernel.h"

namespace toprope {

struct Launch {
  const Kernel& kernel;
  const Chip& chip;
  const void* arguments;
  uint32_t blocks;
  uint32_t dynamic_ub_bytes = 0;
  Site site{};
  LaunchObserver* observer = nullptr;
  const std::atomic<bool>* cancelled = nullptr;  // Once set, the kernel is stopped soon, with no finding.
};

// How the chip would have ended the kernel.
enum class Ending : uint8_t { kCompleted, kVectorFault, kCubeFault, kVectorHang, kCubeHang, kCancelled };

struct LaunchResult {
  Ending ending = Ending::kCompleted;
  std::vector<Finding> findings;       // Folded over cores, in an order that does not depend on the host.
  std::string output;                  // What the kernel printed, by block.
  std::vector<AllocationRef> touched;  // Keeps alive every allocation that the observer was shown.
};

// The calling thread takes part. Several threads may run launches at once.
LaunchResult Run(const Launch& launch);

}  // namespace toprope
