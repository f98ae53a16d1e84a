#include "toprope/abi/cpu_debug.h"

#include <fmt/core.h>

#include <atomic>
#include <optional>

#include "base/report.h"
#include "base/settings.h"
#include "check/checker.h"
#include "chip/chip.h"
#include "runtime/kernel_task.h"
#include "runtime/lifetime.h"

namespace toprope {
namespace {

using runtime::Request;
using runtime::Serve;

std::atomic<uint64_t> tiling_key = 0;
std::optional<KernelMode> kernel_mode;  // Needs the lock.

// These programs never call aclrtSetDevice.
void UseFirstDevice() {
  if (!runtime::DefaultDevice()) runtime::DefaultDevice() = 0;
}

bool Suits(KernelMode mode, KernelType type) {
  switch (type) {
    case KernelType::kUndeclared:
    case KernelType::kVector:
    case KernelType::kMixVectorOnly: return mode == KernelMode::AIV_MODE;
    case KernelType::kCube:
    case KernelType::kMixCubeOnly: return mode == KernelMode::AIC_MODE;
    default: return mode == KernelMode::MIX_MODE;
  }
}

void WarnOfOtherMode(const Kernel& kernel, Site site) {
  if (!kernel_mode || Suits(*kernel_mode, kernel.type) || !SelectedChip().arch.split_cores) return;
  const char* own = Suits(KernelMode::AIV_MODE, kernel.type)   ? "AIV_MODE"
                    : Suits(KernelMode::AIC_MODE, kernel.type) ? "AIC_MODE"
                                                               : "MIX_MODE";
  Report({.kind = Kind::kBadParameter,
          .severity = Severity::kWarning,
          .site = site,
          .message = fmt::format("kernel {} ran in {}, as it would on the chip, not as SetKernelMode asked",
                                 kernel.name, own),
          .help = "change the mode, or give the kernel its type with KERNEL_TASK_TYPE_DEFAULT"});
}

// The host reads and writes this memory unseen. So undefined bytes may be a result, or only a workspace's
// leftovers, and by the next launch they may have been replaced.
void HandToHost(const Allocation& memory, Site site) {
  for (Finding& finding : CheckHostRead(memory, memory.address, memory.bytes, {"ICPU_RUN_KF", site})) {
    finding.severity = Severity::kWarning;
    Report(finding);
  }
  NoteHostWrite(memory, memory.address, memory.bytes);
}

}  // namespace

void SetCpuTilingKey(uint64_t key) { tiling_key = key; }

uint64_t CpuTilingKey() { return tiling_key; }

void BeginCpuLaunch() {
  Serve([](Request&) {
    UseFirstDevice();
    runtime::last_kernel = nullptr;
  });
}

void EndCpuLaunch(bool called_kernel, Site site) {
  Serve(
      [&](Request& r) {
        r.Require(called_kernel, "was given a function that is no __global__ kernel, and calls none");
        if (runtime::last_kernel == nullptr) return;
        // A fault has been reported by now, and its error code has nowhere to go.
        r.SynchronizeDevice(std::nullopt);
        if (!GetSettings().check) return;
        WarnOfOtherMode(*runtime::last_kernel, site);
        for (const AllocationRef& memory : runtime::SharedAllocations()) HandToHost(*memory, site);
      },
      {"ICPU_RUN_KF", site}, false);
}

}  // namespace toprope

using namespace toprope;

void* AscendC::GmAlloc(size_t size) {
  void* memory = nullptr;
  Serve(
      [&](Request& r) {
        UseFirstDevice();
        memory = runtime::AllocateShared(r, size);
      },
      {"GmAlloc", Site::OfCode(__builtin_return_address(0))}, false);
  return memory;
}

void AscendC::GmFree(void* ptr) {
  Serve([&](Request& r) { runtime::FreeShared(r, ptr); },
        {"GmFree", Site::OfCode(__builtin_return_address(0))}, false);
}

void AscendC::SetKernelMode(KernelMode mode) {
  Serve([&](Request&) { kernel_mode = mode; });
}
