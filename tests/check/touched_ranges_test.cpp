// What the runtime is told that a launch touched.
#include <gmock/gmock.h>

#include "check/rig.h"

namespace toprope::test {
namespace {

using Range = std::tuple<uint32_t, Mode, uint64_t, uint64_t>;  // Line, mode, offset and bytes.

std::vector<Range> RangesOf(Rig& rig) {
  rig.Finish();
  std::vector<Range> ranges;
  for (const GlobalRange& range : rig.checker().TouchedRanges()) {
    ranges.emplace_back(range.call.site.line(), range.mode, range.address - range.allocation, range.bytes);
  }
  return ranges;
}

TEST(TouchedRanges, JoinTilesDealtOutInTurn) {
  for (const uint64_t tiles : {30, 30'000}) {
    const Memory memory(tiles * 32);
    Rig rig(3);
    for (uint64_t tile = 0; tile < tiles; ++tile) {
      rig.core(tile % 3).Issue(1, Pipe::kMte3,
                               {{memory.At(tile * 32), Mode::kWrite, Layout::Contiguous(32), &memory}});
    }
    EXPECT_THAT(RangesOf(rig), testing::ElementsAre(Range(1, Mode::kWrite, 0, tiles * 32)));
  }
}

TEST(TouchedRanges, KeepGapsAndLinesApart) {
  const Memory memory(1024);
  Rig rig;
  rig.core().Issue(1, Pipe::kMte2, {{memory.At(0), Mode::kRead, Layout::Strided(32, 2, 128), &memory}});
  rig.core().Scalar(2, {memory.At(512), Mode::kWrite, Layout::Contiguous(4), &memory});
  rig.core().Scalar(2, {memory.At(516), Mode::kWrite, Layout::Contiguous(4), &memory});
  EXPECT_THAT(RangesOf(rig),
              testing::ElementsAre(Range(1, Mode::kRead, 0, 32), Range(1, Mode::kRead, 128, 32),
                                   Range(2, Mode::kWrite, 512, 8)));
}

}  // namespace
}  // namespace toprope::test
