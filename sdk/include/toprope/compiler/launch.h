// K<<<blocks, ub, stream>>>(arguments) is compiled as (PendingLaunch(blocks, ub, stream), K(arguments)).
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "toprope/abi/kernel.h"

namespace toprope {

// The middle of <<<>>>: a size in bytes, or the null pointer that older code puts there.
struct DynamicUbBytes {
  template <typename Size, typename std::enable_if<std::is_integral<Size>::value || std::is_enum<Size>::value,
                                                   int>::type = 0>
  DynamicUbBytes(Size size) : bytes(static_cast<uint64_t>(size)) {}
  DynamicUbBytes(const void* /*l2_control*/) : bytes(0) {}

  uint64_t bytes;
};

class PendingLaunch;
extern __thread PendingLaunch* pending_launch __attribute__((tls_model("initial-exec")));

extern __thread int32_t last_launch_result __attribute__((tls_model("initial-exec")));

// The aclError of this thread's latest launch.
inline uint32_t LastLaunchResult() { return static_cast<uint32_t>(last_launch_result); }

// Holds a launch's configuration until the kernel's host function takes it. An argument may itself launch.
class PendingLaunch {
 public:
  explicit PendingLaunch(uint32_t blocks, DynamicUbBytes dynamic_ub = 0, void* stream = nullptr,
                         Site site = Site::Here())
      : config_{blocks, dynamic_ub.bytes, stream, site}, outer_(pending_launch) {
    pending_launch = this;
  }
  ~PendingLaunch() {
    if (pending_launch == this) pending_launch = outer_;
  }
  PendingLaunch(const PendingLaunch&) = delete;
  PendingLaunch& operator=(const PendingLaunch&) = delete;

  void Submit(const Kernel& kernel, const void* packed_arguments) {
    pending_launch = outer_;
    last_launch_result = LaunchKernel(kernel, packed_arguments, config_);
  }

 private:
  LaunchConfig config_;
  PendingLaunch* outer_;
};

// Ends the process: the kernel was called without a launch, or has no device code.
[[noreturn]] void RefuseLaunch(const Kernel& kernel);

}  // namespace toprope
