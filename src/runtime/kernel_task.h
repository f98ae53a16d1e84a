// A kernel launch as a task: its checks, its observers, and the chip's error code.
#pragma once

#include "runtime/memory.h"
#include "toprope/abi/kernel.h"

namespace toprope::runtime {

struct KernelLaunch {
  const Kernel& kernel;
  uint64_t blocks;
  uint64_t dynamic_ub_bytes = 0;
  aclrtStream stream = nullptr;
  // Exactly one of these holds the kernel's packed arguments.
  const void* host_arguments = nullptr;    // Copied now.
  const void* device_arguments = nullptr;  // Read when the kernel starts.
  std::vector<AllocationRef> kept;         // Lives as long as the task.
};

void SubmitKernel(Request& r, KernelLaunch launch);

// The kernel that this thread last queued.
inline thread_local const Kernel* last_kernel = nullptr;

// Where the last parameter ends, which may be before the padding that follows it.
uint32_t UsedArgumentBytes(const Kernel& kernel);

}  // namespace toprope::runtime
