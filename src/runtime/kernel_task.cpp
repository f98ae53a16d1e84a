#include "runtime/kernel_task.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <cstring>

#include "base/report.h"
#include "base/settings.h"
#include "check/checker.h"
#include "machine/launch.h"
#include "runtime/log.h"
#include "runtime/memory.h"
#include "runtime/profiling.h"

namespace toprope::runtime {
namespace {

constexpr uint64_t kMostBlocks = 65535;

// A program built for another architecture runs on a chip of that one, unless the user named a chip.
const Chip& ChipFor(Request& r, const Kernel& kernel) {
  const Chip& selected = SelectedChip();
  if (kernel.arch == selected.arch.number) return selected;
  const Chip* own = FindChipOfArchitecture(fmt::format("dav-{}", kernel.arch));
  if (own != nullptr && GetSettings().soc.empty()) return *own;
  r.Refuse(ACL_ERROR_RT_SOC_VERSION,
           {.kind = Kind::kBadParameter,
            .message = fmt::format("fails, as the kernel was compiled for dav-{} and the {} is {}",
                                   kernel.arch, selected.name, selected.arch.name),
            .help = "change --npu-arch or TOPROPE_SOC so that they agree"});
}

aclError CodeOf(Ending ending) {
  switch (ending) {
    case Ending::kVectorFault: return ACL_ERROR_RT_VECTOR_CORE_EXCEPTION;
    case Ending::kCubeFault: return ACL_ERROR_RT_AICORE_EXCEPTION;
    case Ending::kVectorHang: return ACL_ERROR_RT_VECTOR_CORE_TIMEOUT;
    case Ending::kCubeHang: return ACL_ERROR_RT_AICORE_TIMEOUT;
    default: return ACL_SUCCESS;
  }
}

// What a kernel did to global memory, by allocation and line.
struct Footprint {
  std::vector<AllocationRef> allocations;
  std::vector<Touch> touches;
};

Footprint FootprintOf(const std::vector<GlobalRange>& ranges, std::vector<AllocationRef> allocations) {
  const auto address_of = [](const AllocationRef& allocation) { return allocation->address; };
  std::ranges::sort(allocations, {}, address_of);
  std::vector<Touch> touches;
  size_t first = 0;  // Of the present allocation's touches.
  for (const GlobalRange& range : ranges) {
    const auto allocation = std::ranges::lower_bound(allocations, range.allocation, {}, address_of);
    if (allocation == allocations.end() || (*allocation)->address != range.allocation) continue;
    if (!touches.empty() && touches.back().allocation != allocation->get()) first = touches.size();
    const Use use = range.mode == Mode::kRead     ? Use::kRead
                    : range.mode == Mode::kAtomic ? Use::kAtomic
                                                  : Use::kWrite;
    auto touch = std::find_if(touches.begin() + first, touches.end(),
                              [&](const Touch& t) { return t.use == use && t.call.site == range.call.site; });
    if (touch == touches.end()) touch = touches.insert(touch, {allocation->get(), use, range.call});
    touch->ranges.Append(range.address, range.bytes);
  }
  return {std::move(allocations), std::move(touches)};
}

// Returns whether the kernel touched memory of a device that its own cannot reach.
bool ReportForeignMemory(const Task& task, int32_t device, const std::vector<Touch>& touches) {
  const auto foreign = std::find_if(touches.begin(), touches.end(), [&](const Touch& touch) {
    const Allocation& allocation = *touch.allocation;
    return allocation.owner == Allocation::Owner::kDevice && allocation.device != device &&
           !TheRuntime().devices[device].peers[allocation.device];
  });
  if (foreign == touches.end()) return false;
  Report(
      {.kind = Kind::kBadPointer,
       .site = foreign->call.site,
       .message = fmt::format("kernel {} runs on device {}, but uses memory of device {}", task.kernel->name,
                              device, foreign->allocation->device),
       .notes = {{foreign->allocation->site, "allocated here"}, {task.operation.call.site, "launched here"}},
       .help = "call aclrtSetDevice before allocating, or aclrtDeviceEnablePeerAccess"});
  return true;
}

// Needs no lock.
Ending RunObserved(Launch launch, int32_t device, Footprint& footprint) {
  std::unique_ptr<LaunchChecker> checker;
  if (GetSettings().check) checker = LaunchChecker::Create(launch.kernel, launch.chip, launch.blocks);
  launch.observer = checker.get();
  const auto profiler = LaunchProfiler::Create(launch, device);
  if (profiler) launch.observer = profiler.get();

  LaunchResult result = Run(launch);

  if (checker && result.ending != Ending::kCancelled) {
    checker->Finish(result.findings);
    footprint = FootprintOf(checker->TouchedRanges(), std::move(result.touched));
  }
  if (profiler && result.ending == Ending::kCompleted) profiler->Finish();
  if (!result.output.empty()) {
    std::fwrite(result.output.data(), 1, result.output.size(), stdout);
    std::fflush(stdout);
  }
  for (Finding& finding : result.findings) {
    // Most bad pointers come from the host.
    if (finding.kind == Kind::kBadPointer && launch.site.known())
      finding.notes.push_back({launch.site, "launched here"});
    Report(finding);
  }
  if (Logs(ACL_INFO)) {
    Log(ACL_INFO, "RUNTIME",
        fmt::format("kernel {} ended on {} blocks with code {}", launch.kernel.name, launch.blocks,
                    CodeOf(result.ending)));
  }
  return result.ending;
}

}  // namespace

uint32_t UsedArgumentBytes(const Kernel& kernel) {
  if (kernel.parameter_count == 0) return 0;
  const KernelParameter& last = kernel.parameters[kernel.parameter_count - 1];
  return last.offset + last.bytes;
}

void SubmitKernel(Request& r, KernelLaunch launch) {
  const std::shared_ptr<Stream> stream = r.OwnStream(launch.stream);
  const Kernel& kernel = launch.kernel;
  const Chip& chip = ChipFor(r, kernel);
  if (launch.blocks == 0 || launch.blocks > kMostBlocks) {
    r.Refuse(ACL_ERROR_RT_PARAM_INVALID,
             {.kind = Kind::kBadParameter,
              .message = fmt::format("asks for {} blocks, but the number must be from 1 to {}",
                                     static_cast<int64_t>(launch.blocks), kMostBlocks)});
  }
  if (launch.dynamic_ub_bytes > chip.arch.BytesOf(Space::kUb)) {
    r.Refuse(ACL_ERROR_RT_PARAM_INVALID,
             {.kind = Kind::kCapacity,
              .message = fmt::format("asks for {} bytes of dynamic UB, but a core has {}",
                                     launch.dynamic_ub_bytes, chip.arch.BytesOf(Space::kUb))});
  }

  Task task{.operation = {.call = {kernel.name, r.call.site}, .is_kernel = true}, .kernel = &kernel};
  if (launch.device_arguments == nullptr && UsedArgumentBytes(kernel) > 0) {
    task.words.resize((kernel.argument_bytes + sizeof(uint64_t) - 1) / sizeof(uint64_t));
    std::memcpy(task.words.data(), launch.host_arguments, UsedArgumentBytes(kernel));
  }
  task.run = [&chip, launch = std::move(launch)](const Task& self, Stream& on, Lock& lock) {
    Footprint footprint;
    Ending ending{};
    const int32_t device = on.context().device;
    {
      const Unlocked unlocked(lock);
      ending = RunObserved(
          {.kernel = launch.kernel,
           .chip = chip,
           .arguments = launch.device_arguments != nullptr ? launch.device_arguments : self.words.data(),
           .blocks = static_cast<uint32_t>(launch.blocks),
           .dynamic_ub_bytes = static_cast<uint32_t>(launch.dynamic_ub_bytes),
           .site = self.operation.call.site,
           .cancelled = &on.cancelled()},
          device, footprint);
    }
    NoteUsed(footprint.allocations);
    if (ReportForeignMemory(self, device, footprint.touches)) {
      ending = launch.kernel.type <= KernelType::kVector ? Ending::kVectorFault : Ending::kCubeFault;
    }
    if (!on.cancelled()) on.Show(self, std::move(footprint.touches));
    return CodeOf(ending);
  };
  r.Submit(*stream, std::move(task));
  last_kernel = &kernel;
}

}  // namespace toprope::runtime

int32_t toprope::LaunchKernel(const Kernel& kernel, const void* packed_arguments,
                              const LaunchConfig& config) {
  return runtime::Serve(
      [&](runtime::Request& r) {
        SubmitKernel(r, {kernel, config.blocks, config.dynamic_ub_bytes, config.stream, packed_arguments});
      },
      {"the launch", config.site}, false);
}
