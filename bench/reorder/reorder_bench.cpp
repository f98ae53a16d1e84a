#include <algorithm>

#include "case.h"

namespace toprope::bench {
namespace {

using namespace AscendC;
using Block = uint32_t __attribute__((vector_size(32)));

void GatherFloats(benchmark::State& state) {
  Case c(state);
  std::generate_n(c.At<uint32_t>(kAux), c.count, [&] { return c.random() % c.count * 4; });
  const auto x = Ub<float>(kSrc), y = Ub<float>(kDst);
  const auto offsets = Ub<uint32_t>(kAux);
  c.Time([&] { Gather(y, x, offsets, 0, 64, c.count / 64, 8 * c.step); },
         [&] {
           for (size_t first = 0; first < c.count; first += 64) {
             for (size_t lane = 0; lane < 64; ++lane)
               c.At<float>(kDst)[first * c.step + lane] = *c.At<float>(c.At<uint32_t>(kAux)[first + lane]);
           }
         });
}
TOPROPE_CASES(GatherFloats);

void GatherBlocks(benchmark::State& state) {
  Case c(state);
  std::generate_n(c.At<uint32_t>(kAux), c.count / 8, [&] { return c.random() % c.count / 8 * 32; });
  const auto x = Ub<uint32_t>(kSrc), y = Ub<uint32_t>(kDst), offsets = Ub<uint32_t>(kAux);
  c.Time([&] { Gatherb(y, x, offsets, c.count / 64, GatherRepeatParams(c.step, 8 * c.step)); },
         [&, count = c.count, step = c.step] {
           for (size_t block = 0; block < count / 8; ++block)
             c.At<Block>(kDst)[block * step] = *c.At<Block>(c.At<uint32_t>(kAux)[block]);
         });
}
TOPROPE_CASES(GatherBlocks);

void Broadcast(benchmark::State& state) {
  const Case c(state);
  const auto x = Ub<uint32_t>(kSrc), y = Ub<uint32_t>(kDst);
  c.Time([&] { Brcb(y, x, c.count / 64, BrcbRepeatParams(c.step, 8 * c.step)); },
         [&, count = c.count, step = c.step] {
           for (size_t block = 0; block < count / 8; ++block)
             c.At<Block>(kDst)[block * step] = Block{} + c.At<uint32_t>(kSrc)[block];
         });
}
TOPROPE_CASES(Broadcast);

void CopyLanes(benchmark::State& state) {
  const Case c(state);
  const auto x = Ub<float>(kSrc), y = Ub<float>(kDst);
  c.Time([&] { Copy(y, x, 64, c.count / 64, CopyRepeatParams(1, c.step, 8, 8 * c.step)); },
         [&, count = c.count, step = c.step] {
           for (size_t block = 0; block < count / 8; ++block)
             c.At<Block>(kDst)[block] = c.At<Block>(kSrc)[block * step];
         });
}
TOPROPE_CASES(CopyLanes);

void KeepOddLanes(benchmark::State& state) {
  const Case c(state);
  const auto x = Ub<float>(kSrc), y = Ub<float>(kDst);
  uint64_t kept = 0;
  c.Time([&] { GatherMask(y, x, 2, false, 0, GatherMaskParams(1, c.count / 64, 8 * c.step, 0), kept); },
         [&] {
           for (size_t first = 0; first < c.count; first += 64) {
             for (size_t lane = 0; lane < 32; ++lane)
               c.At<float>(kDst)[first / 2 + lane] = c.At<float>(kSrc)[first * c.step + 2 * lane + 1];
           }
         });
}
TOPROPE_CASES(KeepOddLanes);

// The baseline permutes each block by a table, as SIMD libraries do.
void KeepChosenLanes(benchmark::State& state) {
  Case c(state);
  std::generate_n(c.At<uint32_t>(kAux), c.count / 32, std::ref(c.random));
  static Block orders[256];
  for (uint32_t bits = 0; bits < 256; ++bits) {
    for (uint32_t lane = 0, out = 0; lane < 8; out += bits >> lane & 1, ++lane) orders[bits][out] = lane;
  }
  const auto x = Ub<uint32_t>(kSrc), y = Ub<uint32_t>(kDst), bits = Ub<uint32_t>(kAux);
  uint64_t kept = 0;
  c.Time([&] { GatherMask(y, x, bits, true, c.count, GatherMaskParams(c.step, 1, 0, 0), kept); },
         [&, count = c.count, step = c.step] {
           auto* out = c.At<uint32_t>(kDst);
           for (size_t block = 0; block < count / 8; ++block) {
             const uint8_t chosen = c.At<uint8_t>(kAux)[block];
             const Block values = c.At<Block>(kSrc)[block * step];
#if defined(__clang__)
             for (int lane = 0; lane < 8; ++lane) out[lane] = values[orders[chosen][lane]];
#else
             const Block packed = __builtin_shuffle(values, orders[chosen]);
             std::memcpy(out, &packed, sizeof(packed));
#endif
             out += std::popcount(chosen);
           }
         });
}
TOPROPE_CASES(KeepChosenLanes);

// Eight rows of eight 16-bit elements, by three perfect shuffles.
void TransposeTile(uint16_t* dst, size_t dst_stride, const uint16_t* src, size_t src_stride) {
  using Row = uint16_t __attribute__((vector_size(16)));
  Row rows[8], mixed[8];
  for (size_t row = 0; row < 8; ++row) std::memcpy(&rows[row], src + row * src_stride, sizeof(Row));
  for (int round = 0; round < 3; ++round) {
    for (size_t row = 0; row < 4; ++row) {
      mixed[2 * row] = __builtin_shufflevector(rows[row], rows[row + 4], 0, 8, 1, 9, 2, 10, 3, 11);
      mixed[2 * row + 1] = __builtin_shufflevector(rows[row], rows[row + 4], 4, 12, 5, 13, 6, 14, 7, 15);
    }
    std::copy_n(mixed, 8, rows);
  }
  for (size_t row = 0; row < 8; ++row) std::memcpy(dst + row * dst_stride, &rows[row], sizeof(Row));
}

// 16 channels go last. The smallest such transpose has 256 elements.
template <bool kByLists>
void TransposeChannels(benchmark::State& state) {
  const Case c(state);
  const uint32_t pixels = std::max(c.count / 16, 16U), plane = pixels * c.step;
  const auto x = Ub<uint16_t>(kSrc), y = Ub<uint16_t>(kDst);
  LocalTensor<uint16_t> dst[16], src[16];
  for (uint32_t row = 0; row < 16; ++row) {
    dst[row] = y[16 * row];
    src[row] = x[plane * row];
  }
  const TransDataTo5HDParams lists(false, false, pixels / 16, pixels > 16 ? 16 : 0, pixels > 16 ? 1 : 0);
  const TransposeParamsExt images(1, 16, 1, pixels, TransposeType::TRANSPOSE_NCHW2NHWC);
  const auto scratch = Ub<uint8_t>(kScratch - 4096);
  c.Time([&] { kByLists ? TransDataTo5HD(dst, src, lists) : Transpose(y, x, scratch, images); },
         [&] {
           for (size_t pixel = 0; pixel < pixels; pixel += 8) {
             for (size_t channel = 0; channel < 16; channel += 8) {
               TransposeTile(c.At<uint16_t>(kDst) + pixel * 16 + channel, 16,
                             c.At<uint16_t>(kSrc) + channel * plane + pixel, plane);
             }
           }
         });
}
TOPROPE_CASES(TransposeChannels<true>);
TOPROPE_CONTIGUOUS_CASES(TransposeChannels<false>);

struct Scored {
  bool operator<(const Scored& other) const { return score > other.score; }

  float score;
  uint32_t index;
};

// The baseline counts the scores that beat each one, which the compiler vectorises.
void SortGroupsOf32(benchmark::State& state) {
  const Case c(state);
  const auto x = Ub<float>(kSrc), y = Ub<float>(kDst);
  const auto indexes = Ub<uint32_t>(kAux);
  const uint32_t groups = std::min(c.count / 32, 255U);
  c.Time([&] { Sort32(y, x, indexes, groups); },
         [&] {
           for (size_t first = 0; first < groups * 32; first += 32) {
             const float* scores = c.At<float>(kSrc) + first;
             int32_t ranks[32] = {};
             for (int32_t other = 0; other < 32; ++other) {
               for (int32_t lane = 0; lane < 32; ++lane)
                 ranks[lane] +=
                     (scores[other] > scores[lane]) | ((scores[other] == scores[lane]) & (other < lane));
             }
             for (size_t lane = 0; lane < 32; ++lane)
               c.At<Scored>(kDst)[first + ranks[lane]] = {scores[lane], c.At<uint32_t>(kAux)[first + lane]};
           }
         });
}
TOPROPE_CONTIGUOUS_CASES(SortGroupsOf32);

// The baseline takes turns with several inputs, or the processor would learn all its branches by heart.
void MergeFourLists(benchmark::State& state) {
  constexpr size_t kInputs = 16;
  Case c(state);
  const auto length = static_cast<uint16_t>(c.count / 4);
  std::vector<Scored> inputs(kInputs * c.count), halves(c.count);
  std::ranges::generate(inputs, [&] { return Scored{static_cast<float>(c.random()), 0}; });
  for (auto list = inputs.begin(); list != inputs.end(); list += length) std::sort(list, list + length);
  std::copy_n(inputs.begin(), c.count, c.At<Scored>(kSrc));
  const auto x = Ub<float>(kSrc), y = Ub<float>(kDst);
  const uint16_t lengths[] = {length, length, length, length};
  const auto merge = [](const Scored* from, size_t count, Scored* to) {
    std::merge(from, from + count, from + count, from + 2 * count, to);
  };
  size_t turn = 0;
  c.Time(
      [&] {
        MrgSort(y, {x, x[2 * length], x[4 * length], x[6 * length]}, {lengths, false, 15, 1});
      },
      [&] {
        const Scored* lists = &inputs[turn++ % kInputs * c.count];
        merge(lists, length, halves.data());
        merge(lists + 2 * length, length, halves.data() + 2 * length);
        merge(halves.data(), 2 * length, c.At<Scored>(kDst));
      });
}
TOPROPE_CONTIGUOUS_CASES(MergeFourLists);

}  // namespace
}  // namespace toprope::bench
