// Runs kernels from host code without AscendCL, as the vendor's CPU debugging library does.
#pragma once

#include "kernel_operator.h"
#include "securec.h"
#include "toprope/abi/cpu_debug.h"
#include "toprope/compiler/launch.h"

namespace toprope {

// Makes the kernel that is called during its life a launch, and waits for it.
class CpuLaunch {
 public:
  explicit CpuLaunch(uint32_t blocks, Site site = Site::Here())
      : launch_(blocks, 0, nullptr, site), site_(site) {
    BeginCpuLaunch();
  }
  ~CpuLaunch() { EndCpuLaunch(pending_launch != &launch_, site_); }

 private:
  PendingLaunch launch_;
  Site site_;
};

}  // namespace toprope

#define ICPU_RUN_KF(func, numBlocks, ...) (::toprope::CpuLaunch(numBlocks), func(__VA_ARGS__))
#define ICPU_SET_TILING_KEY(tilingKey) ::toprope::SetCpuTilingKey(tilingKey)
