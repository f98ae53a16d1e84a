// What the runtime itself costs: a launch, being idle, a copy and an allocation.
#include <cstring>
#include <ctime>
#include <thread>
#include <vector>

#include "acl/acl.h"
#include "support/compare.h"

void LaunchEmpty(uint32_t blocks, void* stream);

namespace toprope::bench {
namespace {

using namespace std::chrono_literals;

void LaunchAndWait(uint32_t blocks) {
  LaunchEmpty(blocks, nullptr);
  aclrtSynchronizeStream(nullptr);
}

void EmptyLaunch(benchmark::State& state) {
  aclrtSetDevice(0);
  CompareWithLimit(
      state, [&] { LaunchAndWait(state.range(0)); }, 25us);
}
TOPROPE_BENCHMARK(EmptyLaunch)->Arg(1)->Arg(48);

// Reports the processor time of all threads over half a second of sleep.
void IdleProcessorTime(benchmark::State& state) {
  constexpr double kLimit = 1e-3;
  aclrtSetDevice(0);
  LaunchAndWait(48);
  std::this_thread::sleep_for(100ms);
  for ([[maybe_unused]] auto iteration : state) {
    const std::clock_t start = std::clock();
    std::this_thread::sleep_for(500ms);
    const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    state.SetIterationTime(seconds);
    state.counters["toprope_s"] = seconds;
    state.counters["baseline_s"] = kLimit;
    state.counters["ratio"] = seconds / kLimit;
    state.counters["target"] = 1;
  }
}
TOPROPE_BENCHMARK(IdleProcessorTime);

void CopyThereAndBack(benchmark::State& state) {
  const size_t bytes = state.range(0) << 20;
  std::vector<char> host(bytes, 1);
  std::vector<char> other(bytes, 2);
  void* device = nullptr;
  aclrtSetDevice(0);
  aclrtMalloc(&device, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
  const auto copy = [&] {
    aclrtMemcpy(device, bytes, host.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE);
    aclrtMemcpy(host.data(), bytes, device, bytes, ACL_MEMCPY_DEVICE_TO_HOST);
  };
  const auto native = [&] {
    std::memcpy(other.data(), host.data(), bytes);
    benchmark::ClobberMemory();
    std::memcpy(host.data(), other.data(), bytes);
  };
  Compare(state, copy, native, 1.2);
  aclrtFree(device);
}
TOPROPE_BENCHMARK(CopyThereAndBack)->Arg(1)->Arg(64);

void SmallAllocation(benchmark::State& state) {
  aclrtSetDevice(0);
  const auto allocate_and_free = [] {
    void* device = nullptr;
    aclrtMalloc(&device, 1024, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtFree(device);
  };
  CompareWithLimit(state, allocate_and_free, 10us);
}
TOPROPE_BENCHMARK(SmallAllocation);

}  // namespace
}  // namespace toprope::bench
