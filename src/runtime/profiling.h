// Times launches for `toprope profile`, which asks for that through these variables:
//
//   TOPROPE_PROFILE         A file, to which each estimate is appended as a line of JSON.
//   TOPROPE_PROFILE_KERNEL  Only kernels whose names start with one of these prefixes, parted by '|'.
//   TOPROPE_PROFILE_SKIP    Launches to pass over first.
//   TOPROPE_PROFILE_COUNT   The most launches to time.
#pragma once

#include <memory>

#include "machine/launch.h"

namespace toprope::runtime {

class LaunchProfiler : public LaunchObserver {
 public:
  // Null unless this launch is to be timed. It passes all that it sees on to the launch's present observer.
  static std::unique_ptr<LaunchProfiler> Create(const Launch& launch, int32_t device);

  // For a launch that completed.
  virtual void Finish() = 0;
};

}  // namespace toprope::runtime
