#include "highlevel/sort/score_order.h"

#include <numeric>
#include <vector>

#include "machine/reorder/element_bits.h"
#include "machine/reorder/lane_orders.h"

namespace toprope {
namespace {

// Up to this many, keeping the best in order as they go by is quicker than sorting them all.
constexpr uint32_t kFewWanted = 32;

struct Buffers {
  std::vector<uint32_t> keys;
  std::vector<uint64_t> entries;
  std::vector<uint32_t> positions;
};

// The lowest key goes first.
template <DataType kType>
void MakeKeys(const Scores& scores, bool largest, uint32_t* keys) {
  constexpr uint32_t kBytes = BitsOf(kType) / 8;
  const uint32_t flip = largest ? 0 : 1U << (8 * kBytes - 1);
  const uint32_t count = scores.count;
  const auto fill = [=, data = scores.data](size_t stride) {
    for (size_t index = 0; index < count; ++index)
      keys[index] =
          INT32_MAX - static_cast<uint32_t>(ScoreKey(LoadBits(data + index * stride, kBytes) ^ flip, kType));
  };
  scores.stride == kBytes ? fill(kBytes) : fill(scores.stride);
}

void KeepFirst(const uint32_t* keys, uint32_t count, uint32_t wanted, uint32_t* positions) {
  uint32_t best[kFewWanted];
  const auto insert = [&](uint32_t place, uint32_t index) {
    for (; place > 0 && keys[index] < best[place - 1]; --place) {
      best[place] = best[place - 1];
      positions[place] = positions[place - 1];
    }
    best[place] = keys[index];
    positions[place] = index;
  };
  for (uint32_t index = 0; index < wanted; ++index) insert(index, index);
  for (uint32_t index = wanted; index < count; ++index) {
    if (keys[index] < best[wanted - 1]) [[unlikely]]
      insert(wanted - 1, index);
  }
}

// A byte at a time from the lowest, skipping those that all keys share.
void RadixSort(const uint32_t* keys, uint32_t count, uint64_t* from, uint32_t* positions) {
  uint32_t starts[4][256] = {};
  for (uint32_t index = 0; index < count; ++index) {
    const uint32_t key = keys[index];
    from[index] = uint64_t{index} << 32 | key;
#pragma GCC unroll 4
    for (int byte = 0; byte < 4; ++byte) ++starts[byte][key >> 8 * byte & 0xFF];
  }
  uint64_t* to = from + count;
  for (int byte = 0; byte < 4; ++byte) {
    uint32_t* start = starts[byte];
    if (start[keys[0] >> 8 * byte & 0xFF] == count) continue;
    std::exclusive_scan(start, start + 256, start, 0U);
    for (uint32_t index = 0; index < count; ++index)
      to[start[from[index] >> 8 * byte & 0xFF]++] = from[index];
    std::swap(from, to);
  }
  for (uint32_t index = 0; index < count; ++index) positions[index] = from[index] >> 32;
}

}  // namespace

std::span<const uint32_t> OrderOf(const Scores& scores, uint32_t wanted, bool largest) {
  thread_local Buffers space;
  if (space.keys.size() < scores.count) {
    space.keys.resize(scores.count);
    space.entries.resize(2 * size_t{scores.count});
    space.positions.resize(scores.count);
  }
  (scores.type == DataType::kHalf ? MakeKeys<DataType::kHalf>
                                  : MakeKeys<DataType::kFloat>)(scores, largest, space.keys.data());
  if (wanted <= kFewWanted) {
    KeepFirst(space.keys.data(), scores.count, wanted, space.positions.data());
  } else {
    RadixSort(space.keys.data(), scores.count, space.entries.data(), space.positions.data());
  }
  return {space.positions.data(), wanted};
}

}  // namespace toprope
