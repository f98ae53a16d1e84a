// Runs kernel code on the machine with and without the checker, in one process.
#pragma once

#include <cstring>
#include <functional>
#include <stdexcept>

#include "base/render.h"
#include "check/checker.h"
#include "kernel_operator.h"
#include "machine/launch.h"

namespace toprope::bench {

constexpr uint32_t kBlocks = 48;

// Zeroed device memory.
template <typename T>
class Array {
 public:
  explicit Array(size_t count) {
    Allocation request{0, count * sizeof(T), count * sizeof(T), Allocation::Owner::kDevice, 0, Site()};
    request.state = NewAllocationState(request);
    allocation_ = AllocateGlobal(std::move(request));
    PrepareGlobal(*allocation_, allocation_->address, allocation_->bytes);
    std::memset(data(), 0, allocation_->bytes);
    NoteHostWrite(*allocation_, allocation_->address, allocation_->bytes);
  }
  Array(const Array&) = delete;
  ~Array() { FreeGlobal(*allocation_, Site()); }

  T* data() const { return reinterpret_cast<T*>(allocation_->address); }
  AscendC::GlobalTensor<T> operator[](uint64_t offset) const {
    AscendC::GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(data() + offset);
    return tensor;
  }

 private:
  AllocationRef allocation_;
};

// Throws if there is any finding.
inline void RunBlocks(const std::function<void()>& body, bool checked) {
  static const KernelEntry entry = [](const void* function) {
    (*static_cast<const std::function<void()>*>(function))();
  };
  static const Chip& chip = *FindChip("Ascend910B1");
  static const Kernel kernel{"bench", Site(), KernelType::kMixVectorOnly, true, true, chip.arch.number,
                             entry,   entry};
  const auto checker = checked ? LaunchChecker::Create(kernel, chip, kBlocks) : nullptr;
  LaunchResult result =
      Run({.kernel = kernel, .chip = chip, .arguments = &body, .blocks = kBlocks, .observer = checker.get()});
  if (checked) {
    checker->Finish(result.findings);
    checker->TouchedRanges();
  }
  if (!result.findings.empty()) throw std::runtime_error(Render(result.findings.front()));
}

}  // namespace toprope::bench
