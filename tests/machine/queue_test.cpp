#include "kernel_operator.h"
#include "support/kernel_harness.h"

namespace toprope::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;

template <typename T>
uint32_t AddressOf(const LocalTensor<T>& tensor) {
  return tensor.GetPhyAddr();
}

TEST(Queue, HandsOutBuffersInTurnAndDequeuesInOrder) {
  std::vector<uint32_t> addresses;
  const LaunchResult result = RunKernel([&] {
    TPipe pipe;
    TBuf<> scratch;
    TQue<TPosition::VECIN, 2> queue;
    pipe.InitBuffer(scratch, 40);
    pipe.InitBuffer(queue, 3, 100);
    for (int pair = 0; pair < 2; ++pair) {
      queue.EnQue(queue.AllocTensor<float>());
      queue.EnQue(queue.AllocTensor<float>());
      while (queue.HasTensorInQue()) {
        LocalTensor<float> tensor = queue.DeQue<float>();
        addresses.push_back(AddressOf(tensor));
        queue.FreeTensor(tensor);
      }
    }
    addresses.push_back(scratch.Get<half>().GetSize());
  });
  EXPECT_EQ(FindingsOf(result), "");
  EXPECT_THAT(addresses, ElementsAre(64, 192, 320, 64, 32));
}

TEST(Pool, SharesMemoryAndStartsOverAfterAReset) {
  std::vector<uint32_t> addresses;
  const LaunchResult result = RunKernel([&] {
    TPipe pipe;
    TBuf<> buffer;
    TBufPool<TPosition::VECCALC> first;
    TBufPool<TPosition::VECCALC> second;
    pipe.InitBuffer(buffer, 64);
    pipe.InitBufPool(first, 1024);
    pipe.InitBufPool(second, 512, first);
    for (auto* pool : {&first, &second, &first}) {
      pool->InitBuffer(buffer, 96);
      pool->InitBuffer(buffer, 96);
      addresses.push_back(AddressOf(buffer.Get<float>()));
      pool->Reset();
    }
  });
  EXPECT_EQ(FindingsOf(result), "");
  EXPECT_THAT(addresses, ElementsAre(160, 160, 160));
}

TEST(Pipe, CanBeResetWithoutLimit) {
  const LaunchResult result = RunKernel([] {
    TPipe pipe;
    TQue<TPosition::VECOUT, 1> queue;
    for (int stage = 0; stage < 40'000; ++stage) {
      pipe.InitBuffer(queue, 2, 96 * 1024);
      LocalTensor<float> tensor = queue.AllocTensor<float>();
      queue.FreeTensor(tensor);
      pipe.Reset();
    }
  });
  EXPECT_EQ(FindingsOf(result), "");
}

TEST(Event, AWaitMayComeBeforeItsSet) {
  EXPECT_EQ(FindingsOf(RunKernel([] {
              WaitFlag<HardEvent::MTE2_V>(1);
              SetFlag<HardEvent::MTE2_V>(1);
            })),
            "");
}

TEST(Event, AWaitThatHoldsUpItsOwnSetIsADeadlock) {
  const LaunchResult result = RunKernel([] {
    WaitFlag<HardEvent::V_MTE2>(1);
    SetFlag<HardEvent::MTE2_V>(0);
    WaitFlag<HardEvent::MTE2_V>(0);
    SetFlag<HardEvent::V_MTE2>(1);
  });
  EXPECT_THAT(result, FindsOnly(Kind::kDeadlock, "MTE2 waits for event V_MTE2 id 1"));
}

TEST(Event, FetchDoesNotReserveButAllocDoes) {
  std::vector<int> ids;
  RunKernel([&] {
    TPipe pipe;
    ids = {pipe.FetchEventID(HardEvent::V_S), pipe.AllocEventID<HardEvent::V_S>(),
           GetTPipePtr()->FetchEventID<HardEvent::V_S>()};
    pipe.ReleaseEventID<HardEvent::V_S>(0);
    ids.push_back(pipe.AllocEventID<HardEvent::V_S>());
  });
  EXPECT_THAT(ids, ElementsAre(0, 0, 1, 0));
}

}  // namespace
}  // namespace toprope::test
