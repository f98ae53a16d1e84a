#include "kernel_operator.h"
#include "support/kernel_harness.h"

namespace toprope::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;

// The values are the reference's own examples.
static_assert(GetSFFValue<1>(0x1000000000000100ULL) == 8 && GetSFFValue<0>(UINT64_MAX) == -1);
static_assert(CountBitsCntSameAsSignBit(0x0100000000000020) == 6 && CountBitsCntSameAsSignBit(-1) == -1);
static_assert(CountLeadingZero(0x0100000000000020) == 7 && CountLeadingZero(0) == 64);
static_assert(GetBitCount<1>(0xF0F) == 8 && GetBitCount<0>(0xF0F) == 56);
static_assert(CeilDivision(7, 2) == 4 && CeilDivision(7, 0) == 0 && AlignUp(33, 32) == 64 &&
              CeilDiv(9L, 4L) == 3);
static_assert(ToFloat(ToBfloat16(257.0F)) == 256 && Cast(Cast(259.0F)) == 260);
static_assert(MakeLayout(MakeShape(3, 4, 5), MakeStride(20, 5, 1))(MakeCoord(1, 2, 3)) == 33);
static_assert(Crd2Idx(MakeCoord(11, 12), MakeShape(MakeShape(2, 4), MakeShape(3, 5)),
                      MakeStride(MakeStride(3, 6), MakeStride(1, 24))) == 129);

TEST(Std, IntegerRootIsTruncated) {
  EXPECT_EQ(Std::sqrt(int64_t{24}), 4);
  EXPECT_EQ(Std::sqrt(INT64_MAX), 3037000499);
}

TEST(TensorTrait, SizesAStaticTensorByItsLayout) {
  using Rows = AscendC::Layout<Shape<Std::Int<4>, Std::Int<2>>, Stride<Std::Int<4>, Std::Int<1>>>;
  uint32_t size = 0;
  RunKernel(
      [&] { size = LocalMemAllocator<>().Alloc<TensorTrait<float, TPosition::VECIN, Rows>>().GetSize(); });
  EXPECT_EQ(size, 14U);
}

TEST(ListTensorDesc, ReadsPointersAndShapes) {
  const DeviceArray<float> data(std::vector<float>(24, 2));
  const auto address = reinterpret_cast<uint64_t>(data.data());
  const DeviceArray<uint64_t> list(
      std::vector<uint64_t>{48, 1, 6, uint64_t{1} << 32 | 2, 3, 6, address, address + 24});
  std::vector<uint64_t> seen;
  const LaunchResult result = RunKernel([&] {
    ListTensorDesc tensors(list.data());
    uint64_t shape[2];
    TensorDesc<float> second;
    second.SetShapeAddr(shape);
    tensors.GetDesc(second, 1);
    seen = {tensors.GetSize(), second.GetDim(), second.GetShape(1), second.GetDataObj().GetSize(),
            static_cast<uint64_t>(second.GetDataPtr() - data.data())};
    tensors.GetDataPtr<float>(2);
  });
  EXPECT_THAT(seen, ElementsAre(2, 2, 6, 18, 6));
  EXPECT_THAT(result, FindsOnly(Kind::kBadParameter, "past the end of the list"));
}

TEST(Spill, RoundTripsThroughTheWorkspace) {
  const DeviceArray<int32_t> workspace(32);
  int32_t value = 0;
  const LaunchResult result = RunKernel([&] {
    TPipe pipe;
    const LocalTensor<int32_t> ub(TPosition::VECCALC, 0, 16);
    pipe.InitSpmBuffer(workspace.As<GlobalTensor>(), 128);
    for (int32_t index = 0; index < 8; ++index) ub.SetValue(index, index * index);
    pipe.WriteSpmBuffer(ub, 8, 64);
    pipe.ReadSpmBuffer(ub[8], 8, 64);
    value = ub.GetValue(15);
  });
  EXPECT_EQ(FindingsOf(result), "");
  EXPECT_EQ(value, 49);
}

TEST(Watchpoint, FaultsOnlyInsideItsRange) {
  const auto store = [](uint32_t index) {
    return RunKernel([=] {
      CheckLocalMemoryIA({0, 1, 3, false, true, false, false, false, false, true});
      LocalTensor<int32_t>(TPosition::VECCALC, 0, 64).SetValue(index, 1);
    });
  };
  EXPECT_EQ(FindingsOf(store(15)) + FindingsOf(store(32)), "");
  EXPECT_THAT(store(16), FindsOnly(Kind::kAssertion, "CheckLocalMemoryIA"));
}

TEST(GroupBarrier, HoldsTheWaitersUntilAllArrive) {
  const DeviceArray<uint8_t> workspace(std::vector<uint8_t>(2048));
  std::atomic<int> arrived = 0;
  std::atomic<int> seen = 0;
  const LaunchResult result = RunKernel(
      [&] {
        GroupBarrier<PipeMode::MTE3_MODE> barrier(workspace.data(), 2, 3);
        if (block_idx < 3) {
          barrier.Wait(block_idx);
          seen += arrived;
        } else {
          ++arrived;
          barrier.Arrive(block_idx - 3);
        }
      },
      {.blocks = 5});
  EXPECT_EQ(FindingsOf(result), "");
  EXPECT_EQ(seen, 6);
}

}  // namespace
}  // namespace toprope::test
