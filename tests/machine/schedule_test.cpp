#include <atomic>

#include "kernel_operator.h"
#include "support/kernel_harness.h"

namespace toprope::test {
namespace {

using namespace AscendC;
using testing::Each;
using testing::HasSubstr;

TEST(Launch, RunsEveryBlockOnceAndPrintsInBlockOrder) {
  std::string expected;
  for (int block = 0; block < 100; ++block) {
    expected +=
        "[AIV Block " + std::to_string(block) + "/100] " + std::to_string(block) + " 1.500000 ff x%\n";
  }
  const LaunchResult result = RunKernel(
      [] { AscendC::printf("%ld %f %x %s%%\n", block_idx, half(1.5), 255U, "x"); }, {.blocks = 100});
  EXPECT_EQ(result.output, expected);
}

TEST(Launch, NumbersTheCoresOfAMixedKernel) {
  const LaunchResult result =
      RunKernel([] { AscendC::printf("%d %d %d\n", block_idx, GetSubBlockIdx(), GetTaskRatio()); },
                {.blocks = 2, .type = KernelType::kMix1To2});
  EXPECT_EQ(result.output,
            "[AIC Block 0/2] 0 0 1\n[AIV Block 0/4] 0 0 2\n[AIV Block 1/4] 0 1 2\n"
            "[AIC Block 1/2] 1 0 1\n[AIV Block 2/4] 1 0 2\n[AIV Block 3/4] 1 1 2\n");
}

TEST(Launch, GivesEveryBlockPoisonedMemory) {
  std::vector<uint32_t> seen(200);
  RunKernel(
      [&] {
        const LocalTensor<uint32_t> ub(TPosition::VECCALC, 4096, 8);
        seen[block_idx] = ub.GetValue(0);
        ub.SetValue(0, 1);
      },
      {.blocks = 200, .check = false});
  EXPECT_THAT(seen, Each(0xFFFFFFFF));
}

TEST(SyncAll, HoldsEveryCoreUntilAllArrive) {
  std::atomic<int> arrived = 0;
  std::atomic<int> early = 0;
  const LaunchResult result = RunKernel(
      [&] {
        const int64_t block = block_idx;
        for (int round = 1; round <= 20; ++round) {
          ++arrived;
          SyncAll<false>();
          if (arrived < round * 72 || block_idx != block) ++early;
        }
      },
      {.blocks = 24, .type = KernelType::kMix1To2});
  EXPECT_EQ(FindingsOf(result), "");
  EXPECT_EQ(early, 0);
}

TEST(SyncAll, HangsWhenACoreIsMissingOrTheFlagsAreOff) {
  const LaunchResult skipped = RunKernel(
      [] {
        if (block_idx != 2) SyncAll();
      },
      {.blocks = 4});
  EXPECT_THAT(skipped, FindsOnly(Kind::kDeadlock, "SyncAll waits for all vector cores"));
  EXPECT_THAT(FindingsOf(skipped), HasSubstr("vector core 2 has returned"));
  EXPECT_EQ(skipped.ending, Ending::kVectorHang);
  EXPECT_THAT(FindingsOf(RunKernel([] { SyncAll(); }, {.blocks = 49})), HasSubstr("only 48 run at once"));
  EXPECT_THAT(RunKernel([] { CrossCoreWaitFlag(0); }, {.blocks = 2, .type = KernelType::kVector}),
              FindsOnly(Kind::kDeadlock, "vector-only kernel"));
}

TEST(CrossCoreFlag, CounterHoldsFifteen) {
  const auto signal = [](int times) {
    return RunKernel(
        [=] {
          for (int sent = 0; sent < times; ++sent) {
            if (core_registers.is_cube) {
              CrossCoreWaitFlag(3);
            } else {
              CrossCoreSetFlag<2, PIPE_MTE3>(3);
            }
          }
        },
        {.type = KernelType::kMix1To2});
  };
  EXPECT_EQ(FindingsOf(signal(15)), "");
  EXPECT_THAT(signal(16), FindsOnly(Kind::kEventMisuse, "counter holds 15"));
}

TEST(BlockFlags, OrderBlocksThroughAWorkspace) {
  const DeviceArray<int32_t> workspace(std::vector<int32_t>(64));
  std::vector<int64_t> order;
  const LaunchResult result = RunKernel(
      [&] {
        const LocalTensor<int32_t> scratch(TPosition::VECCALC, 0, 64);
        if (block_idx != 3) IBWait(workspace.As<GlobalTensor>(), scratch, block_idx + 1, 0);
        order.push_back(block_idx);
        IBSet(workspace.As<GlobalTensor>(), scratch, block_idx, 0);
        SyncAll(workspace.As<GlobalTensor>()[32], scratch);
      },
      {.blocks = 4});
  EXPECT_EQ(FindingsOf(result), "");
  EXPECT_THAT(order, testing::ElementsAre(3, 2, 1, 0));
}

TEST(Polling, LetsALaterCoreAnswer) {
  const DeviceArray<int32_t> flag(std::vector<int32_t>(16));
  const LaunchResult result = RunKernel(
      [&] {
        if (block_idx == 47) WriteGmByPassDCache(flag.data(), 1);
        while (ReadGmByPassDCache(flag.data()) == 0) {
        }
      },
      {.blocks = 48, .check = false});
  EXPECT_EQ(result.ending, Ending::kCompleted);
}

TEST(Crash, EndsTheKernelAndNotTheProcess) {
  volatile int* volatile nowhere = nullptr;
  const LaunchResult result = RunKernel([&] { *nowhere = 1; }, {.blocks = 3});
  EXPECT_EQ(result.ending, Ending::kVectorFault);
  ASSERT_EQ(result.findings.size(), 1U);
  EXPECT_EQ(result.findings[0].kind, Kind::kBadPointer);
  EXPECT_EQ(RunKernel([] {}, {.blocks = 3}).ending, Ending::kCompleted);
}

TEST(Assertion, StopsTheKernelWithItsMessage) {
  EXPECT_THAT(RunKernel([] { ascendc_assert(block_idx < 1, "block %d\n", block_idx); }, {.blocks = 2}),
              FindsOnly(Kind::kAssertion, "assertion `block_idx < 1` failed: block 1"));
}

TEST(DumpTensor, PrintsAsTheReferenceShows) {
  const DeviceArray<half> values(std::vector<half>{1, 2, 3, 4.5});
  const LaunchResult result = RunKernel([&] {
    const uint32_t shape[] = {3, 2};
    DumpTensor(values.As<GlobalTensor>(), 5, 2);
    DumpTensor(values.As<GlobalTensor>(), 4, 4, ShapeInfo(2, shape));
  });
  EXPECT_EQ(
      result.output,
      "DumpTensor: desc=5, addr=0x0, data_type=float16, position=GM, dump_size=2\n[1.000000, 2.000000]\n"
      "DumpTensor: desc=4, addr=0x0, data_type=float16, position=GM, dump_size=4\n"
      "shape is [3, 2], dumpSize is 4, data is not enough.\n"
      "[[1.000000,2.000000],\n[3.000000,4.500000],\n[-,-]]\n");
}

}  // namespace
}  // namespace toprope::test
