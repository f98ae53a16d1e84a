// Runs plain C++ that calls the kernel API on simulated cores, without the compiler driver or AscendCL.
#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "base/render.h"
#include "check/checker.h"
#include "machine/global_memory.h"
#include "machine/launch.h"

namespace toprope::test {

// An allocation in GM, exactly as long as its elements.
template <typename T>
class DeviceArray {
 public:
  // Its contents are undefined.
  explicit DeviceArray(size_t count, Site site = Site::Here()) : count_(count) {
    Allocation request{0, count * sizeof(T), count * sizeof(T), Allocation::Owner::kDevice, 0, site};
    request.state = NewAllocationState(request);
    allocation_ = AllocateGlobal(std::move(request));
    PrepareGlobal(*allocation_, allocation_->address, allocation_->bytes);
  }
  explicit DeviceArray(const std::vector<T>& values, Site site = Site::Here())
      : DeviceArray(values.size(), site) {
    std::ranges::copy(values, data());
    NoteHostWrite(*allocation_, allocation_->address, allocation_->bytes);
  }
  DeviceArray(const DeviceArray&) = delete;
  DeviceArray& operator=(const DeviceArray&) = delete;
  ~DeviceArray() { FreeGlobal(*allocation_, Site()); }

  T* data() const { return reinterpret_cast<T*>(allocation_->address); }
  size_t size() const { return count_; }
  std::vector<T> values() const { return {data(), data() + count_}; }
  const Allocation& allocation() const { return *allocation_; }

  // As an AscendC::GlobalTensor<T>, or whatever else has SetGlobalBuffer.
  template <template <typename> class Tensor>
  Tensor<T> As(Site site = Site::Here()) const {
    Tensor<T> tensor;
    tensor.SetGlobalBuffer(data(), count_, site);
    return tensor;
  }

 private:
  size_t count_;
  AllocationRef allocation_;
};

struct KernelOptions {
  uint32_t blocks = 1;
  KernelType type = KernelType::kUndeclared;
  const char* chip = "Ascend910B1";
  bool check = true;
  bool auto_sync = true;
};

inline LaunchResult RunKernel(const std::function<void()>& body, const KernelOptions& options = {},
                              Site site = Site::Here()) {
  const KernelEntry entry = [](const void* function) {
    (*static_cast<const std::function<void()>*>(function))();
  };
  const Chip& chip = *FindChip(options.chip);
  const Kernel kernel{"test", site, options.type, options.auto_sync, true, chip.arch.number, entry, entry};
  Launch launch{.kernel = kernel, .chip = chip, .arguments = &body, .blocks = options.blocks, .site = site};
  if (!options.check) return Run(launch);
  const auto checker = LaunchChecker::Create(kernel, chip, options.blocks);
  launch.observer = checker.get();
  LaunchResult result = Run(launch);
  checker->Finish(result.findings);
  return result;
}

// Every finding as the user would read it: `EXPECT_EQ(FindingsOf(result), "")` shows what went wrong.
inline std::string FindingsOf(const LaunchResult& result) {
  std::string text;
  for (const Finding& finding : result.findings) text += Render(finding);
  return text;
}

// Matches a result whose only finding is of this kind and has these words in its message.
MATCHER_P2(FindsOnly, kind, words, "") {
  *result_listener << FindingsOf(arg);
  return arg.findings.size() == 1 && arg.findings[0].kind == kind &&
         arg.findings[0].message.find(words) != std::string::npos;
}

}  // namespace toprope::test
