#include <numeric>
#include <random>

#include "kernel_operator.h"
#include "machine/transfer/streaming.h"
#include "support/kernel_harness.h"

namespace toprope::test {
namespace {

using namespace AscendC;

// Loads are deferred only from a large allocation, so the same program on a small one is the reference.
TEST(DeferredLoads, RandomProgramsGiveWhatImmediateLoadsGive) {
  constexpr uint32_t kUsed = 4096;
  const DeviceArray<int32_t> large(kLeastStreamedAllocation / sizeof(int32_t));
  const DeviceArray<int32_t> small(kUsed);
  const auto run = [](const DeviceArray<int32_t>& memory, unsigned seed) {
    std::iota(memory.data(), memory.data() + kUsed, 0);
    const LaunchResult result = RunKernel(
        [&] {
          std::mt19937 random(seed);
          const GlobalTensor<int32_t> gm = memory.As<GlobalTensor>();
          const LocalTensor<int32_t> ub(TPosition::VECCALC, 0, kUsed);
          const auto anywhere = [&] { return random() % 13 * 256; };
          const auto tile = [&] { return random() % 4 * 1024; };
          for (int step = 0; step < 40; ++step) {
            const uint32_t count = 256 << random() % 3;
            switch (random() % 8) {
              case 0: DataCopy(gm[anywhere()], ub[anywhere()], count); break;
              case 1: ub.SetValue(anywhere(), ub.GetValue(anywhere() + 1)); break;
              case 2:
              case 3: Add(ub[tile()], ub[tile()], ub[tile()], count); break;
              default: DataCopy(ub[step % 2 == 0 ? tile() : anywhere()], gm[anywhere()], count);
            }
          }
          DataCopy(gm, ub, kUsed);
        },
        {.check = false});
    EXPECT_EQ(FindingsOf(result), "");
    return std::vector<int32_t>(memory.data(), memory.data() + kUsed);
  };
  for (unsigned seed = 0; seed < 200; ++seed)
    ASSERT_EQ(run(large, seed), run(small, seed)) << "seed " << seed;
}

}  // namespace
}  // namespace toprope::test
