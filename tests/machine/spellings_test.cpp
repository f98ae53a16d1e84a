// Older spellings, system variables and the small helpers that kernels lean on.
#include <atomic>

#include "ub_sample.h"
#include "utils/debug/asc_time.h"

namespace toprope::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;

static_assert(IsSameType<half, half>::value);
static_assert(!IsSameType<half, float>::value);
static_assert(!Std::is_same<int, const int>::value);
static_assert(std::is_same_v<Conditional<false, int, half>::type, half>);
static_assert(DivCeil(64, 32) == 2 && DivCeil(65, 32) == 3 && GetDataBlockSizeInBytes() == 32);
static_assert(ScalarCountLeadingZero(0x0FFF) == 52 && ScalarGetSFFValue<0>(0b0111) == 3);
static_assert(SoftMaxFlashV2TilingFuncImpl(8, 64, 4, 4, 32768).srcSize == 8 * 64);

TEST(ScalarBits, AreTheIeeeEncoding) {
  EXPECT_EQ(GetScalarBitcodeValue(1.5F), 0x3FC00000U);
  EXPECT_EQ((GetScalarBitcodeValue<uint32_t, float>(0xC0200000)), -2.5F);
}

TEST(Identity, CountsVectorCoresWithinTheirBlock) {
  std::vector<std::vector<int64_t>> seen(4);
  RunKernel(
      [&] {
        if (core_registers.is_cube) return;
        seen[GetBlockIdx()] = {get_block_idx(), get_block_num(), get_subblockid(), get_subblockdim(),
                               GetTaskRation()};
      },
      {.blocks = 2, .type = KernelType::kMix1To2});
  EXPECT_THAT(seen[0], ElementsAre(0, 2, 0, 2, 2));
  EXPECT_THAT(seen[3], ElementsAre(1, 2, 1, 2, 2));
}

TEST(Workspace, TheUsersPartFollowsSixteenMebibytes) {
  uint8_t* const start = reinterpret_cast<uint8_t*>(uintptr_t{1} << 32);
  RunKernel([&] {
    SetSysWorkspace(start);
    EXPECT_EQ(GetSysWorkSpacePtr(), start);
    EXPECT_EQ(GetUserWorkspace(start) - start, 16 << 20);
  });
}

TEST(Buffers, AreCutByBytesAndLeaveTheRestToTheStack) {
  EXPECT_EQ(FindingsOf(RunKernel([] {
              TPipe pipe;
              TBuf<QuePosition::VECCALC> buffer;
              pipe.InitBuffer(buffer, 256);
              const LocalTensor<int32_t> part = buffer.GetWithOffset<int32_t>(16, 64);
              part.SetValue(1, 7);
              EXPECT_EQ(buffer.Get<int32_t>().GetValue(17), 7);
              EXPECT_EQ(part.GetLength(), 64U);
              LocalTensor<int32_t> stack;
              EXPECT_TRUE((PopStackBuffer<int32_t, TPosition::LCM>(stack)));
              EXPECT_EQ(stack.GetPhyAddr() - buffer.Get<int32_t>().GetPhyAddr(), 256U);
            })),
            "");
}

TEST(TQueBind, OrdersACopyInBeforeACopyOut) {
  const DeviceArray<int16_t> in(std::vector<int16_t>{1, 2, 3}), out(5);
  EXPECT_EQ(FindingsOf(RunKernel([&] {
              TPipe pipe;
              TQueBind<QuePosition::VECIN, QuePosition::VECOUT, 1> queue;
              pipe.InitBuffer(queue, 1, 32);
              LocalTensor<int16_t> tile = queue.AllocTensor<int16_t>();
              DataCopyPad(tile, in.As<GlobalTensor>(), DataCopyParams{1, 6, 0, 0},
                          DataCopyPadParams{true, 1, 1, 9});
              queue.EnQue(tile);
              tile = queue.DeQue<int16_t>();
              DataCopyPad(out.As<GlobalTensor>(), tile, DataCopyParams{1, 10, 0, 0});
              queue.FreeTensor(tile);
            })),
            "");
  EXPECT_THAT(out.values(), ElementsAre(9, 1, 2, 3, 9));
}

TEST(TQue, FreeAllEventHandsItsFlagsToTheNextQueue) {
  const auto run = [](bool frees) {
    return FindingsOf(RunKernel([=] {
      TPipe pipe;
      TQue<QuePosition::VECIN, 1> queues[9];
      for (auto& queue : queues) {
        pipe.InitBuffer(queue, 1, 32);
        LocalTensor<float> tile = queue.AllocTensor<float>();
        queue.FreeTensor(tile);
        if (frees) queue.FreeAllEvent();
      }
    }));
  };
  EXPECT_EQ(run(true), "");
  EXPECT_THAT(run(false), testing::HasSubstr("event"));
}

TEST(TQueSync, OrdersItsTwoPipes) {
  const auto run = [](bool synchronised) {
    return RunKernel(
        [=] {
          TPipe pipe;
          Duplicate(UbTensor<float>(0), 1.0F, 8);
          if (synchronised) {
            TQueSync<PIPE_V, PIPE_S> sync;
            const TEventID id = pipe.FetchEventID(HardEvent::V_S);
            sync.SetFlag(id);
            sync.WaitFlag(id);
          }
          UbTensor<float>(0).GetValue(0);
        },
        {.auto_sync = false});
  };
  EXPECT_EQ(FindingsOf(run(true)), "");
  EXPECT_THAT(run(false), FindsOnly(Kind::kPipeRace, "GetValue"));
}

TEST(ParameterStructs, TakeTheirFieldsInTheDocumentedOrder) {
  const auto sample = [](std::initializer_list<int> places,
                         void (*body)(LocalTensor<float>, LocalTensor<float>)) {
    return Sample(places, [=](float*, float*) {
      body(UbTensor<float>(kSampleResult), UbTensor<float>(kSampleSource));
    });
  };
  EXPECT_THAT(sample({8, 64, 128},
                     [](auto z, auto x) {
                       Add(z, x, x, 64, 2, BinaryRepeatParams{1, 2, 0, 16, 8, 1});
                     }),
              ElementsAre(16, -1, 72));
  EXPECT_THAT(sample({0, 8, 16},
                     [](auto z, auto x) {
                       Brcb(z, x[8], 1, BrcbRepeatParams{2, 16});
                     }),
              ElementsAre(8, -1, 9));
  EXPECT_THAT(sample({0, 1},
                     [](auto z, auto x) {
                       Sum(z, x, UbTensor<uint8_t>(kSampleSpare, 1024), SumParams{2, 8, 3});
                     }),
              ElementsAre(0 + 1 + 2, 8 + 9 + 10));
  EXPECT_THAT(sample({0, 8, 16},
                     [](auto z, auto x) {
                       DataCopy(z, x, DataCopyParams{2, 1, 2, 1},
                                DataCopyEnhancedParams{BlockMode::BLOCK_MODE_NORMAL, DeqScale::DEQ_NONE, 0, 0,
                                                       false, pad_t::PAD_NONE, 0});
                     }),
              ElementsAre(0, -1, 24));
  EXPECT_THAT(
      sample({3, 11},
             [](auto z, auto x) {
               const auto whole = UbTensor<int32_t>(kSampleSpare, 16);
               Duplicate(whole, 5, 16);
               PipeBarrier<PIPE_V>();
               AscendDequant(z, whole, x, UbTensor<uint8_t>(2 * kSampleSpare, 4096), DequantParams{2, 8, 8});
             }),
      ElementsAre(15, 15));
  EXPECT_THAT(Sample({1, 8, 17},
                     [](float*, float*) {
                       const auto offsets = UbTensor<uint32_t>(kSampleSpare);
                       Duplicate(offsets, 64U, 8);
                       PipeBarrier<PIPE_V>();
                       Gatherb(UbTensor<uint32_t>(kSampleResult), UbTensor<uint32_t>(kSampleSource), offsets,
                               1, GatherRepeatParams{2, 16});
                     }),
              ElementsAre(17, -1, 17));
}

TEST(Atomics, KeepTheLesserInTheTypeThatWasSetLast) {
  const DeviceArray<int16_t> least(std::vector<int16_t>(16, 4));
  least.data()[1] = -9;
  EXPECT_EQ(FindingsOf(RunKernel([&] {
              Duplicate(UbTensor<int16_t>(0), int16_t{-2}, 16);
              PipeBarrier<PIPE_ALL>();
              SetAtomicMin<float>();
              SetAtomicType<int16_t>();
              DataCopy(least.As<GlobalTensor>(), UbTensor<int16_t>(0), 16);
              SetAtomicNone();
            })),
            "");
  EXPECT_THAT((std::vector{least.data()[0], least.data()[1]}), ElementsAre(-2, -9));
}

TEST(StoreAtomicConfig, IsOneRegisterForBothApis) {
  EXPECT_THAT(RunKernel([] {
                asc_store_atomic_config config;
                SetStoreAtomicConfig<AtomicDtype::ATOMIC_F16, AscendC::AtomicOp::ATOMIC_SUM>();
                asc_get_store_atomic_config(config);
                EXPECT_EQ(config.atomic_type + 0, 2);
                uint16_t type = 0;
                uint16_t op = 1;
                asc_set_store_atomic_config_v1(6, 0);
                GetStoreAtomicConfig(type, op);
                EXPECT_THAT((std::vector{type, op}), ElementsAre(6, 0));
                InitSocState();
                GetStoreAtomicConfig(type, op);
                EXPECT_EQ(type, 0);
                asc_set_store_atomic_config_v1(7, 0);
              }),
              FindsOnly(Kind::kBadParameter, "type"));
}

// How many of the four vector cores of two blocks had arrived when the first was let go.
int LeastArrivals(void (*arrive)(), void (*wait)(), bool per_block) {
  std::atomic<int> arrived[2] = {};
  int seen[4] = {};
  EXPECT_EQ(FindingsOf(RunKernel(
                [&] {
                  if (core_registers.is_cube) return;
                  std::atomic<int>& count = arrived[per_block ? block_idx : 0];
                  ++count;
                  arrive();
                  wait();
                  seen[GetBlockIdx()] = count;
                },
                {.blocks = 2, .type = KernelType::kMix1To2})),
            "");
  return *std::ranges::min_element(seen);
}

TEST(CrossCoreFlags, JoinTheCoresOfTheirMode) {
  EXPECT_EQ(LeastArrivals([] { asc_sync_inter_arrive(PIPE_MTE3, 3); }, [] { asc_sync_inter_wait(PIPE_S, 3); },
                          false),
            4);
  EXPECT_EQ(LeastArrivals([] { asc_sync_subblock_arrive(PIPE_MTE3, 3); },
                          [] { asc_sync_subblock_wait(PIPE_S, 3); }, true),
            2);
  EXPECT_EQ(LeastArrivals([] { ffts_cross_core_sync(PIPE_MTE3, 1 | 0 << 4 | 5 << 8); },
                          [] { wait_flag_dev(5); }, false),
            4);
  EXPECT_EQ(LeastArrivals([] { NotifyEvent<1, PIPE_MTE3>(2); }, [] { WaitEvent(2); }, true), 2);
  RunKernel([] {
    SetSyncBaseAddr(0x4000);
    EXPECT_EQ(get_ffts_base_addr(), 0x4000);
    set_ffts_base_addr(0x8000);
    EXPECT_EQ(asc_get_ffts_base_addr(), 0x8000);
  });
}

TEST(ScalarCache, DcciPublishesAStoreToCopies) {
  const auto run = [](bool cleans) {
    const DeviceArray<int32_t> data(std::vector<int32_t>(16));
    return FindingsOf(RunKernel([&] {
      data.As<GlobalTensor>().SetValue(0, 1);
      if (cleans) dcci(data.data(), SINGLE_CACHE_LINE);
      dsb(DSB_ALL);
      pipe_barrier(PIPE_ALL);
      copy_gm_to_ubuf(UbArray<int32_t>(0), data.data(), 0, 1, 1, 0, 0);
    }));
  };
  EXPECT_EQ(run(true), "");
  EXPECT_THAT(run(false), testing::HasSubstr("cache"));
}

TEST(Hints, ChangeNoResult) {
  const DeviceArray<float> in(std::vector<float>(8, 5));
  EXPECT_THAT(Sample({7, 8},
                     [&](float*, float*) {
                       InitDump(false, nullptr, 0);
                       ICachePreLoad(2);
                       icache_preload(2);
                       OOMCheckAddrRange(in.data(), 32);
                       GlobalTensor<float> source = in.As<GlobalTensor>();
                       source.SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE);
                       asc_prof_start();
                       TRACE_START(0x2);
                       DataCopy(UbTensor<float>(kSampleResult), source, 8);
                       TRACE_STOP(0x2);
                       asc_prof_stop();
                       asc_time_stamp(0x10000);
                       PipeBarrier<PIPE_ALL>();
                     }),
              ElementsAre(5, -1));
}

TEST(Clock, IsTheSystemCounterInAKernel) {
  RunKernel([] {
    const int64_t before = GetSystemCycle();
    const int64_t during = clock();
    EXPECT_LT(before, during);
    EXPECT_LT(during, GetSystemCycle());
  });
}

TEST(Assertions, OnlyTrapActsInADeviceBuild) {
  int line = 0;
  const LaunchResult result = RunKernel([&] {
    ASSERT(false);
    ASCENDC_ASSERT(false, { KERNEL_LOG(KERNEL_ERROR, "never"); });
    line = __LINE__ + 1;
    Trap();
  });
  ASSERT_THAT(result, FindsOnly(Kind::kAssertion, "Trap"));
  EXPECT_EQ(result.findings[0].site.line(), line);
  EXPECT_THAT(RunKernel([] { trap(); }), FindsOnly(Kind::kAssertion, "Trap"));
}

}  // namespace
}  // namespace toprope::test
