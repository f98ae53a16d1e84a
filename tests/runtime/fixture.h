// A device, a stream, and kernels that are plain functions, for tests of the runtime alone.
#pragma once

#include <gmock/gmock.h>

#include <atomic>
#include <thread>
#include <vector>

#include "acl/acl.h"
#include "base/report.h"
#include "toprope/abi/kernel.h"

#define EXPECT_OK(call) EXPECT_EQ(call, ACL_SUCCESS)

namespace toprope::test {

// Runs `body(pointer)` as a kernel.
template <typename T, void (*body)(T*)>
const Kernel& KernelFor() {
  static constexpr KernelParameter kParameter{0, sizeof(void*), true};
  constexpr KernelEntry kEntry = [](const void* packed) { body(*static_cast<T* const*>(packed)); };
  static const Kernel kernel{"test_kernel", Site::Here(), KernelType::kVector, true, true,         2201,
                             kEntry,        kEntry,       &kParameter,         1,    sizeof(void*)};
  return kernel;
}

inline void AddOne(std::atomic<int>* counter) { ++*counter; }

inline void Crash(int* null) { *static_cast<volatile int*>(null) = 1; }

class RuntimeTest : public testing::Test {
 protected:
  void SetUp() override {
    KeepExitStatus();
    testing::internal::CaptureStderr();
    EXPECT_OK(aclrtSetDevice(0));
    EXPECT_OK(aclrtCreateStream(&stream));
    EXPECT_OK(aclrtCreateStream(&other));
    aclGetRecentErrMsg();
  }

  void TearDown() override {
    Open();
    EXPECT_OK(aclrtResetDeviceForce(0));
    for (void* memory : allocations_) EXPECT_OK(aclrtFree(memory));
    const std::string printed = testing::internal::GetCapturedStderr();
    EXPECT_THAT(printed, expected_findings);
  }

  template <typename T = uint8_t>
  T* Allocate(size_t count) {
    EXPECT_OK(aclrtMalloc(&allocations_.emplace_back(), count * sizeof(T), ACL_MEM_MALLOC_HUGE_FIRST));
    return static_cast<T*>(allocations_.back());
  }

  template <typename T>
  static std::vector<T> Fetch(const T* device, size_t count) {
    std::vector<T> host(count);
    EXPECT_OK(
        aclrtMemcpy(host.data(), count * sizeof(T), device, count * sizeof(T), ACL_MEMCPY_DEVICE_TO_HOST));
    return host;
  }

  aclError Count(aclrtStream on, uint32_t blocks = 1) {
    std::atomic<int>* argument = &count;
    return LaunchKernel(KernelFor<std::atomic<int>, AddOne>(), &argument, {blocks, 0, on, Site::Here()});
  }

  static aclError Fault(aclrtStream on, Site site = Site::Here()) {
    int* null = nullptr;
    return LaunchKernel(KernelFor<int, Crash>(), &null, {1, 0, on, site});
  }

  // Holds the stream until Open.
  void Hold(aclrtStream on) {
    if (gate_ == nullptr) aclrtCreateEventWithFlag(&gate_, ACL_EVENT_SYNC);
    EXPECT_OK(aclrtStreamWaitEvent(on, gate_));
  }

  void Open() {
    if (gate_ == nullptr) return;
    EXPECT_OK(aclrtRecordEvent(gate_, nullptr));
    EXPECT_OK(aclrtDestroyEvent(gate_));
    gate_ = nullptr;
  }

  aclrtStream stream = nullptr;
  aclrtStream other = nullptr;
  std::atomic<int> count = 0;
  testing::Matcher<std::string> expected_findings = testing::IsEmpty();

 private:
  std::vector<void*> allocations_;
  aclrtEvent gate_ = nullptr;
};

}  // namespace toprope::test
