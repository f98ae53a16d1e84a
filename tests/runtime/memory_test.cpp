// Allocation, copies and fills, and the race detector's bookkeeping.
#include <malloc.h>
#include <sys/mman.h>

#include <bitset>
#include <numeric>
#include <random>

#include "chip/devices.h"
#include "machine/global_memory.h"
#include "runtime/fixture.h"
#include "runtime/order/race_detector.h"

namespace toprope::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using Memory = RuntimeTest;

constexpr size_t kGib = size_t{1} << 30;

uint64_t AddressOf(const void* pointer) { return reinterpret_cast<uint64_t>(pointer); }

TEST_F(Memory, HasTheDocumentedPaddingAndPoison) {
  const uint8_t* padded = Allocate(33);
  void* plain = nullptr;
  EXPECT_OK(aclrtMallocAlign32(&plain, 33, ACL_MEM_MALLOC_NORMAL_ONLY));
  EXPECT_EQ(AddressOf(padded) % 64, 0);
  EXPECT_EQ(FindGlobal(AddressOf(padded))->padded_bytes, 96);
  EXPECT_EQ(FindGlobal(AddressOf(plain))->padded_bytes, 64);
  EXPECT_THAT(std::vector(padded, padded + 96), Each(0xFF));
  EXPECT_OK(aclrtFree(plain));
  EXPECT_EQ(aclrtMalloc(&plain, 0, ACL_MEM_MALLOC_HUGE_FIRST), ACL_ERROR_INVALID_PARAM);
}

TEST_F(Memory, HasTheChipsCapacityAndCommitsOnlyWhatIsUsed) {
  uint8_t* huge = Allocate(60 * kGib);
  void* more = nullptr;
  EXPECT_EQ(aclrtMalloc(&more, 5 * kGib, ACL_MEM_MALLOC_HUGE_FIRST), ACL_ERROR_RT_MEMORY_ALLOCATION);
  EXPECT_EQ(aclrtMalloc(&more, SIZE_MAX, ACL_MEM_MALLOC_HUGE_FIRST), ACL_ERROR_RT_MEMORY_ALLOCATION);
  size_t free = 0;
  size_t total = 0;
  EXPECT_OK(aclrtGetMemInfo(ACL_HBM_MEM, &free, &total));
  EXPECT_EQ(total, 64 * kGib);
  EXPECT_EQ(free, 4 * kGib - 32);

  uint8_t* middle = huge + 30 * kGib;
  EXPECT_OK(aclrtMemset(middle - 1, 2, 7, 2));
  EXPECT_THAT(std::vector(middle - 2, middle + 2), ElementsAre(0xFF, 7, 7, 0xFF));
  std::vector<unsigned char> resident(kGib / 4096);
  ASSERT_EQ(mincore(huge, kGib, resident.data()), 0);
  EXPECT_EQ(std::ranges::count(resident, 0), resident.size());
}

TEST_F(Memory, LeavesAGapAsLongAsEachAllocation) {
  for (const size_t bytes : {1, 5000, 70'000, 2'000'000, 3'000'000}) {
    for (const uint8_t* memory : {Allocate(bytes), Allocate(bytes), Allocate(bytes)}) {
      const size_t reach = std::max<size_t>(bytes, 32768);
      EXPECT_EQ(ExplainStrayAddress(AddressOf(memory) + bytes + reach, "", Site()).kind, Kind::kOutOfBounds);
      EXPECT_EQ(ExplainStrayAddress(AddressOf(memory) - reach, "", Site()).kind, Kind::kOutOfBounds);
      EXPECT_EQ(FindGlobal(AddressOf(memory) + bytes + reach), nullptr);
    }
  }
}

TEST_F(Memory, CopiesRowsBatchesAndWords) {
  std::vector<uint8_t> host(12);
  std::iota(host.begin(), host.end(), 0);
  uint8_t* device = Allocate(8);
  EXPECT_OK(aclrtMemsetD32(device, 8, 0x64636261, 2));
  EXPECT_OK(aclrtMemcpy2d(device, 4, host.data() + 1, 6, 2, 2, ACL_MEMCPY_HOST_TO_DEVICE));
  EXPECT_THAT(Fetch(device, 8), ElementsAre(1, 2, 'c', 'd', 7, 8, 'c', 'd'));

  void* to[] = {device, device + 6};
  void* from[] = {&host[9], &host[10]};
  size_t sizes[] = {1, 2};
  size_t first = 0;
  aclrtMemcpyBatchAttr attribute{};
  EXPECT_OK(aclrtMemcpyBatchV2(to, sizes, from, sizes, 2, &attribute, &first, 1));
  EXPECT_THAT(Fetch(device, 8), ElementsAre(9, 2, 'c', 'd', 7, 8, 10, 11));
}

TEST_F(Memory, CopiesAsynchronouslyOnlyWithPinnedMemory) {
  uint8_t* device = Allocate(1);
  uint8_t* pinned = nullptr;
  EXPECT_OK(aclrtMallocHost(reinterpret_cast<void**>(&pinned), 1));
  *pinned = 1;
  Hold(stream);
  EXPECT_OK(aclrtMemcpyAsync(device, 1, pinned, 1, ACL_MEMCPY_HOST_TO_DEVICE, stream));
  *pinned = 2;
  Open();
  uint8_t pageable = 0;
  EXPECT_OK(aclrtMemcpyAsync(&pageable, 1, device, 1, ACL_MEMCPY_DEVICE_TO_HOST, stream));
  EXPECT_EQ(pageable, 2);
  EXPECT_EQ(aclrtMemcpyAsync(&pageable, 1, pinned, 1, ACL_MEMCPY_HOST_TO_HOST, stream),
            ACL_ERROR_RT_FEATURE_NOT_SUPPORT);
  EXPECT_OK(aclrtFreeHost(pinned));
}

TEST_F(Memory, KnowsWhereAPointerLies) {
  alignas(4096) static char registered[4096];
  const auto place = [](const void* pointer) {
    aclrtPtrAttributes attributes{};
    EXPECT_OK(aclrtPointerGetAttributes(pointer, &attributes));
    return attributes.location.type;
  };
  EXPECT_EQ(place(Allocate(8) + 7), ACL_MEM_LOCATION_TYPE_DEVICE);
  EXPECT_EQ(place(registered), ACL_MEM_LOCATION_TYPE_UNREGISTERED);
  EXPECT_OK(aclrtHostRegisterV2(registered, sizeof(registered), ACL_HOST_REG_MAPPED));
  EXPECT_EQ(aclrtHostRegisterV2(registered, 1, ACL_HOST_REG_MAPPED),
            ACL_ERROR_HOST_MEMORY_ALREADY_REGISTERED);
  EXPECT_EQ(place(registered), ACL_MEM_LOCATION_TYPE_HOST);
  EXPECT_OK(aclrtHostUnregister(registered));
  EXPECT_EQ(aclrtHostUnregister(registered), ACL_ERROR_HOST_MEMORY_NOT_REGISTERED);
}

TEST_F(Memory, OfTheRuntimeDoesNotGrowWithTheNumberOfTasks) {
  uint8_t* device = Allocate(4096);
  aclrtEvent event = nullptr;
  EXPECT_OK(aclrtCreateEvent(&event));
  const auto heap_after = [&](int rounds) {
    for (int i = 0; i < rounds; ++i) {
      void* passing = nullptr;
      aclrtMalloc(&passing, 64, ACL_MEM_MALLOC_HUGE_FIRST);
      aclrtFree(passing);
      aclrtMemsetAsync(device + i % 2048 * 2, 1, 0, 1, stream);
      Count(stream);
      aclrtRecordEvent(event, stream);
    }
    EXPECT_OK(aclrtSynchronizeStream(stream));
    return mallinfo2().uordblks;
  };
  const size_t before = heap_after(5000);
  EXPECT_LT(heap_after(15'000), before + 200'000);
}

TEST(VisibleDevices, EndBeforeTheFirstMistake) {
  EXPECT_THAT(ParseVisibleDevices("1,2,3"), ElementsAre(1, 2, 3));
  EXPECT_THAT(ParseVisibleDevices("1, 2,3"), ElementsAre(1));
  EXPECT_THAT(ParseVisibleDevices("1,3,8"), ElementsAre(1, 3));
  EXPECT_THAT(ParseVisibleDevices("4,2"), ElementsAre(4));
  EXPECT_THAT(ParseVisibleDevices("-1"), ElementsAre());
}

// The reference keeps every access, its bytes one by one, and the set of accesses that precede each actor.
TEST(RaceDetector, AgreesWithANaiveReference) {
  using namespace runtime;
  constexpr uint32_t kActors = 3;
  constexpr int kSteps = 48;
  const Allocation allocation{4096, 64, 64, Allocation::Owner::kDevice, 0, Site()};
  int races = 0;
  for (unsigned seed = 0; seed < 300; ++seed) {
    std::mt19937 random(seed);
    RaceDetector detector;
    VectorClock clocks[kActors];
    std::bitset<kSteps> before[kActors];
    std::vector<std::pair<Use, uint64_t>> accesses(kSteps);
    for (uint32_t actor = 0; actor < kActors; ++actor) clocks[actor].Tick(actor);
    for (int step = 0; step < kSteps; ++step) {
      const uint32_t actor = random() % kActors;
      if (random() % 2 == 0) {
        const uint32_t from = random() % kActors;
        clocks[actor].Join(clocks[from]);
        clocks[from].Tick(from);
        before[actor] |= before[from];
        VectorClock horizon = clocks[0];
        for (const VectorClock& clock : clocks) horizon.Meet(clock);
        detector.Prune(horizon);
        continue;
      }
      const Call call{"call", Site::Here("file", 1 + random() % 2)};
      Touch touch{&allocation, static_cast<Use>(1 + random() % 3), call};
      uint64_t bytes = 0;
      for (uint64_t at = random() % 40; at < 60; at += 1 + random() % 60) {
        const uint64_t length = 1 + random() % 4;
        touch.ranges.Append(allocation.address + at, length);
        bytes |= ((uint64_t{1} << length) - 1) << at;
      }
      bool expected = false;
      for (int earlier = 0; earlier < step; ++earlier) {
        const auto [use, earlier_bytes] = accesses[earlier];
        expected |= !before[actor][earlier] && (bytes & earlier_bytes) != 0 &&
                    (use != touch.use || use == Use::kWrite);
      }
      accesses[step] = {touch.use, bytes};
      before[actor][step] = true;
      races += expected ? 1 : 0;
      ASSERT_EQ(!detector.Show({call, static_cast<uint64_t>(step)}, actor, clocks[actor], {touch}).empty(),
                expected)
          << "seed " << seed << ", step " << step;
    }
  }
  EXPECT_GT(races, 500);
}

}  // namespace
}  // namespace toprope::test
