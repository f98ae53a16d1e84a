// What the compiler emits for a __global__ function, and how a compiled program starts it.
#pragma once

#include <cstddef>
#include <cstdint>

#include "toprope/abi/site.h"

namespace toprope {

// Which cores one block occupies.
enum class KernelType : uint8_t {
  kUndeclared,  // The source does not say; it runs as kVector.
  kVector,
  kCube,
  kMixVectorOnly,  // __mix__(0, 1)
  kMixCubeOnly,    // __mix__(1, 0)
  kMix1To1,
  kMix1To2,
};

// Where one parameter lies in the packed arguments. Each is at its natural alignment.
struct KernelParameter {
  uint32_t offset;
  uint32_t bytes;
  bool is_pointer;
};

using KernelEntry = void (*)(const void* packed_arguments);

// Lives as long as the module that defines the kernel.
struct Kernel {
  const char* name;
  Site site;
  KernelType type;
  bool auto_sync;            // --cce-auto-sync
  bool reserves_ub;          // False with --cce-disable-asc-reserved-ubuf.
  uint32_t arch;             // The __NPU_ARCH__ it was compiled for.
  KernelEntry vector_entry;  // The same function as cube_entry unless the source needs separate passes.
  KernelEntry cube_entry;
  const KernelParameter* parameters;
  uint32_t parameter_count;
  uint32_t argument_bytes;
};

// What stands between <<< and >>>.
struct LaunchConfig {
  uint64_t blocks;
  uint64_t dynamic_ub_bytes;
  void* stream;
  Site site;
};

// Copies the arguments and queues the kernel on the stream. Returns an aclError.
int32_t LaunchKernel(const Kernel& kernel, const void* packed_arguments, const LaunchConfig& config);

// Each non-template kernel registers itself while its module loads, so that it can be found by name
// (aclrtBinaryGetFunction) or by the address of its host function (aclrtLaunchKernelWithArgsArray).
void RegisterKernel(const Kernel& kernel, const void* host_function);

}  // namespace toprope
