// The checker's heap stays under a quarter of device memory plus a constant, and flat over launches.
#include <malloc.h>

#include "kernel_operator.h"
#include "support/kernel_harness.h"

namespace toprope::test {
namespace {

using namespace AscendC;

// Device memory is mapped apart from the heap.
int64_t HeapBytes() {
  const struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

// The worst case: stores that follow no pattern and leave every page partly written.
void Scatter(const DeviceArray<int32_t>& out, uint32_t stores) {
  LocalTensor<int32_t> x(TPosition::VECCALC, 0, 8);
  for (uint32_t i = 0; i < 8; ++i) x.SetValue(i, 0);
  const uint64_t blocks = out.size() / 8;
  for (uint64_t i = GetBlockIdx(); i < stores; i += GetBlockNum()) {
    DataCopy(out.As<GlobalTensor>()[(i * (i + 1) / 2) % blocks * 8], x, 8);
  }
}

TEST(CheckerMemory, IsBoundedByTheDeviceMemoryInUse) {
  constexpr int64_t kDeviceBytes = 64 << 20, kConstant = 32 << 20;
  const int64_t before = HeapBytes();
  const DeviceArray<int32_t> out(kDeviceBytes / 4);
  std::atomic<int64_t> at_the_end = 0;
  const LaunchResult result = RunKernel(
      [&] {
        Scatter(out, 300'000);
        SyncAll();
        if (GetBlockIdx() == 0) at_the_end = HeapBytes();
      },
      {.blocks = 8});
  EXPECT_EQ(FindingsOf(result), "");
  EXPECT_LT(at_the_end - before, kDeviceBytes / 4 + kConstant);
  EXPECT_LT(HeapBytes() - before, kDeviceBytes / 4);
}

TEST(CheckerMemory, DoesNotGrowWithLaunches) {
  const DeviceArray<int32_t> out(1 << 14);
  const auto launch = [&](int times) {
    for (int i = 0; i < times; ++i) RunKernel([&] { Scatter(out, 64); }, {.blocks = 4});
    return HeapBytes();
  };
  const int64_t warm = launch(100);
  // A thread that joins late sets itself up once.
  EXPECT_LT(launch(4000) - warm, int64_t{1} << 20);
}

TEST(CheckerMemory, DoesNotGrowWithRounds) {
  const DeviceArray<int32_t> slots(std::vector<int32_t>(64));
  std::vector<int64_t> heap;
  const LaunchResult result = RunKernel(
      [&] {
        LocalTensor<int32_t> x(TPosition::VECCALC, 0, 8);
        for (int step = 0; step < 20'000; ++step) {
          DataCopy(x, slots.As<GlobalTensor>()[(GetBlockIdx() + 1) % 4 * 8], 8);
          SyncAll();
          DataCopy(slots.As<GlobalTensor>()[GetBlockIdx() * 8], x, 8);
          SyncAll();
          if (GetBlockIdx() == 0 && step % 500 == 0) heap.push_back(HeapBytes());
        }
      },
      {.blocks = 4});
  EXPECT_EQ(FindingsOf(result), "");
  const auto middle = heap.begin() + heap.size() / 2;
  EXPECT_LT(*std::max_element(middle, heap.end()) - *std::max_element(heap.begin(), middle),
            int64_t{4} << 20);
}

}  // namespace
}  // namespace toprope::test
