#include "reorder/ub_image.h"

namespace toprope::test {
namespace {

using namespace AscendC;

// Runs a check for both widths of element, on every target.
template <typename Check>
void RunTrials(int trials, Check check) {
  Dice dice;
  Image image(dice);
  OnEverySimdTarget([&] {
    for (int trial = 0; trial < trials && !testing::Test::HasFailure(); ++trial) {
      check(uint16_t{}, dice, image);
      check(uint32_t{}, dice, image);
    }
  });
}

template <typename Visit>
void ForEachLane(const AnyMask& mask, Visit visit) {
  for (uint32_t repeat = 0; repeat < mask.repeats; ++repeat) {
    for (uint32_t lane = 0; lane < mask.lanes; ++lane) {
      if (mask.Has(repeat, lane)) visit(repeat, lane);
    }
  }
}

TEST(Gather, GatherAndScatterAgreeWithAReference) {
  RunTrials(40, []<typename T>(T, Dice& dice, Image& before) {
    const AnyMask mask(dice, 256 / sizeof(T), dice(1, 5));
    const bool counted = mask.form == AnyMask::kCounter && dice(0, 1) == 0, scatters = dice(0, 1) == 0;
    const uint32_t stride = counted ? 8 : dice(8, 10), base = dice(0, 9) * sizeof(T), shift = dice(0, 1020);
    uint32_t* offsets = before.At<uint32_t>(kAux);
    std::fill_n(offsets, 640, UINT32_MAX / 2);
    ForEachLane(mask, [&](uint32_t repeat, uint32_t lane) {
      offsets[repeat * mask.lanes + lane] = ((repeat * mask.lanes + lane) * 37 + shift) % 1021 * sizeof(T);
    });
    Image expected = before;
    ForEachLane(mask, [&](uint32_t repeat, uint32_t lane) {
      const uint32_t ordered = IndexOf<T>(repeat, lane, 1, stride),
                     picked = (base + offsets[repeat * mask.lanes + lane]) / sizeof(T);
      expected.At<T>(kDst)[scatters ? picked : ordered] = before.At<T>(kSrc)[scatters ? ordered : picked];
    });
    const auto move = [&](auto... lanes) {
      if (scatters) return Scatter(Ub<T>(kDst), Ub<T>(kSrc), Ub<uint32_t>(kAux), base, lanes...);
      Gather(Ub<T>(kDst), Ub<T>(kSrc), Ub<uint32_t>(kAux), base, lanes...);
    };
    ASSERT_TRUE(before.Becomes(
        expected,
        [&] {
          counted ? move(mask.words[0]) : mask.Pass([&](auto bits) { move(bits, mask.repeats, stride); });
        },
        scatters ? kOlderChip : "Ascend910B1"));
  });
}

TEST(Gather, GatherbAndBrcbAgreeWithAReference) {
  RunTrials(20, []<typename T>(T, Dice& dice, Image& before) {
    const uint8_t repeats = dice(0, 6), block_stride = dice(1, 7), stride = dice(0, 20);
    uint32_t* offsets = before.At<uint32_t>(kAux);
    std::generate_n(offsets, 48, [&] { return dice(0, 99) * 32; });
    Image gathered = before, broadcast = before;
    for (uint32_t block = 0; block < repeats * 8U; ++block) {
      const uint32_t to = kDst + (block / 8 * stride + block % 8 * block_stride) * 32;
      std::copy_n(before.At<T>(kSrc + offsets[block]), 32 / sizeof(T), gathered.At<T>(to));
      std::fill_n(broadcast.At<T>(to), 32 / sizeof(T), before.At<T>(kSrc)[block]);
    }
    ASSERT_TRUE(before.Becomes(gathered, [&] {
      Gatherb(Ub<T>(kDst), Ub<T>(kSrc), Ub<uint32_t>(kAux), repeats, {block_stride, stride});
    }));
    ASSERT_TRUE(before.Becomes(broadcast, [&] {
      Brcb(Ub<T>(kDst), Ub<T>(kSrc), repeats, {block_stride, stride});
    }));
  });
}

TEST(Copy, AgreesWithAReference) {
  RunTrials(50, []<typename T>(T, Dice& dice, Image& before) {
    const AnyMask mask(dice, 256 / sizeof(T), 3);
    const uint32_t repeats = dice(0, 5);
    const CopyRepeatParams params = dice(0, 2) == 0
                                        ? CopyRepeatParams(1, 1, 8, 8)
                                        : CopyRepeatParams(dice(1, 3), dice(0, 3), dice(0, 30), dice(0, 30));
    const bool counted = mask.form == AnyMask::kCounter;
    Image expected = before;
    for (uint32_t repeat = 0; repeat < repeats; ++repeat) {
      for (uint32_t lane = 0; lane < (counted ? mask.words[0] : mask.lanes); ++lane) {
        if (!counted && !mask.Has(0, lane)) continue;
        expected.At<T>(kDst)[IndexOf<T>(repeat, lane, params.dstStride, params.dstRepeatSize)] =
            before.At<T>(kSrc)[IndexOf<T>(repeat, lane, params.srcStride, params.srcRepeatSize)];
      }
    }
    ASSERT_TRUE(before.Becomes(expected, [&] {
      mask.Pass([&](auto bits) { Copy(Ub<T>(kDst), Ub<T>(kSrc), bits, repeats, params); });
    }));
  });
}

TEST(Copy, NamesARepeatThatReadsAnEarlierOnesResult) {
  EXPECT_THAT(RunKernel([] {
                Copy(Ub<float>(kSrc + 256), Ub<float>(kSrc), 64, 2, {1, 1, 8, 8});
              }),
              FindsOnly(Kind::kBadParameter, "an earlier repeat writes"));
}

TEST(GatherMask, AgreesWithAReference) {
  RunTrials(100, []<typename T>(T, Dice& dice, Image& before) {
    constexpr uint32_t kLanes = 256 / sizeof(T);
    const bool older = dice(0, 3) == 0, counted = dice(0, 1) == 0, dense = dice(0, 1) == 0;
    const uint8_t pattern = dice(0, 1) == 0 ? 0 : dice(1, older ? 6 : 7);
    const uint32_t count = dice(1, 300), dst = dense && !counted && dice(0, 1) == 0 ? kSrc : kDst;
    const GatherMaskParams params(dense ? 1 : dice(0, 3), dice(0, 4), dense ? 8 : dice(0, 12), dice(0, 2));
    const uint32_t row = counted && !older ? count : kLanes;
    Image expected = before;
    uint64_t expected_count = 0, kept = 99;
    for (uint32_t index = 0; index < (counted && older ? count : params.repeatTimes * row); ++index) {
      const uint32_t repeat = index / row, lane = index % row;
      const bool bit =
          (before.At<uint8_t>(kAux)[repeat * params.src1RepeatStride * 32 + lane / 8] >> lane % 8 & 1) != 0;
      if (pattern == 0 ? bit : pattern == 7 || (pattern <= 2 ? lane % 2 + 1 : lane % 4 + 3) == pattern) {
        expected.At<T>(dst)[expected_count++] =
            before.At<T>(kSrc)[IndexOf<T>(repeat, lane, params.src0BlockStride, params.src0RepeatStride)];
      }
    }
    ASSERT_TRUE(before.Becomes(
        expected,
        [&] {
          if (pattern != 0) return GatherMask(Ub<T>(dst), Ub<T>(kSrc), pattern, counted, count, params, kept);
          GatherMask(Ub<T>(dst), Ub<T>(kSrc), Ub<T>(kAux), counted, count, params, kept);
        },
        older ? kOlderChip : "Ascend910B1"))
        << "pattern " << int{pattern};
    ASSERT_EQ(kept, expected_count);
  });
}

TEST(VectorPadding, AgreesWithAReference) {
  RunTrials(30, []<typename T>(T, Dice& dice, Image& before) {
    constexpr uint32_t kBlock = 32 / sizeof(T);
    const AnyMask mask(dice, 8 * kBlock, dice(1, 3));
    const uint32_t mode = dice(0, 2);
    const bool right = dice(0, 1) == 0;
    const UnaryRepeatParams params(dice(1, 2), dice(0, 2), 16, dice(0, 9));
    Image expected = before;
    ForEachLane(mask, [&](uint32_t repeat, uint32_t lane) {
      const T* block = before.At<T>(kSrc) +
                       IndexOf<T>(repeat, lane / kBlock * kBlock, params.srcBlkStride, params.srcRepStride);
      std::vector<T> margin(std::reverse_iterator(block + kBlock), std::reverse_iterator(block));
      if (mode == 0) margin.assign(kBlock, block[right ? kBlock - 1 : 0]);
      if (mode == 2 && right) margin.erase(margin.begin());
      if (mode == 2) margin.insert(right ? margin.end() : margin.begin(), 0);
      expected.At<T>(kDst)[IndexOf<T>(repeat, lane, params.dstBlkStride, 16)] = margin[lane % kBlock];
    });
    const auto pad = [&](auto bits) {
      VectorPadding(Ub<T>(kDst), Ub<T>(kSrc), mode, right, bits, mask.repeats, params);
    };
    ASSERT_TRUE(before.Becomes(
        expected, [&] { mask.Pass(pad); }, kOlderChip));
  });
}

TEST(BilinearInterpolation, AgreesWithAReference) {
  RunTrials(10, [](auto, Dice& dice, Image& before) {
    constexpr uint32_t kWeights = 8192;
    AnyMask mask(dice, 128, dice(1, 3), AnyMask::kBits);
    const uint32_t terms = dice(1, 4), block_stride = dice(1, 2);
    const bool per_block = dice(0, 1) == 0;
    const auto number = [&] { return half(static_cast<float>(dice(0, 200)) / 7 - 14); };
    std::generate_n(before.At<half>(kSrc), 512, number);
    std::generate_n(before.At<half>(kWeights), 96, number);
    std::generate_n(before.At<uint32_t>(kAux), 96, [&] { return dice(0, 31) * 32; });
    Image expected = before;
    expected.Clobber(kScratch, (512 + 96) * 32);
    ForEachLane(mask, [&](uint32_t row, uint32_t lane) {
      half sum = -0.0F;
      for (uint32_t step = row * terms; step < (row + 1) * terms; ++step) {
        const uint32_t block = step * 8 + lane / 16;
        sum = sum + before.At<half>(before.At<uint32_t>(kAux)[block])[lane % 16] *
                        before.At<half>(kWeights)[per_block ? block : step];
      }
      expected.At<half>(kDst)[IndexOf<half>(row, lane, block_stride, 16)] = sum;
    });
    const auto interpolate = [&](auto bits) {
      BilinearInterpolation(Ub<half>(kDst), Ub<half>(kSrc, 512), Ub<uint32_t>(kAux), Ub<half>(kWeights, 96),
                            bits, terms, per_block, block_stride, 256, mask.repeats, Ub<uint8_t>(kScratch));
    };
    ASSERT_TRUE(before.Becomes(expected, [&] {
      mask.form == AnyMask::kBits ? interpolate(mask.words) : interpolate(mask.words[0]);
    }));
  });
}

// Gathers from 16 floats, of which the first 8 are defined, and reads the first result.
LaunchResult GatherFloats(const std::vector<uint32_t>& offsets, uint32_t count, uint32_t dst = kDst) {
  return RunKernel([&] {
    Define(Ub<float>(kSrc), 0, 8);
    for (uint32_t index = 0; index < offsets.size(); ++index)
      Ub<uint32_t>(kAux).SetValue(index, offsets[index]);
    Gather(Ub<float>(dst), Ub<float>(kSrc, 16), Ub<uint32_t>(kAux), 0, count);
    Ub<float>(dst).GetValue(0);
  });
}

TEST(Gather, FaultsAreNamed) {
  EXPECT_EQ(FindingsOf(GatherFloats({28, 60}, 2)), "");
  EXPECT_THAT(GatherFloats({32, 0}, 2), FindsOnly(Kind::kUninitialized, ""));
  EXPECT_THAT(GatherFloats({0, 64}, 2), FindsOnly(Kind::kOutOfBounds, "past its tensor"));
  EXPECT_THAT(GatherFloats({0, 1}, 2), FindsOnly(Kind::kMisaligned, "offset[1] = 1"));
  EXPECT_THAT(GatherFloats({0, 1 << 20}, 2), FindsOnly(Kind::kOutOfBounds, "offset[1] = 1048576"));
  EXPECT_THAT(GatherFloats({4, 0}, 2, kSrc), FindsOnly(Kind::kBadParameter, "its own source"));
  EXPECT_THAT(FindingsOf(GatherFloats({0}, 2)), testing::HasSubstr("takes an address from undefined data"));
  const auto scatter = [] {
    Define(Ub<uint32_t>(kAux), 0, 2);
    Scatter(Ub<float>(kDst), Ub<float>(kSrc), Ub<uint32_t>(kAux), 0, 2);
  };
  EXPECT_THAT(RunKernel(scatter), FindsOnly(Kind::kBadParameter, "does not exist on Ascend910B1"));
  EXPECT_THAT(RunKernel(scatter, {.chip = kOlderChip}), FindsOnly(Kind::kBadParameter, "a second time"));
  EXPECT_THAT(RunKernel([] {
                Brcb(Ub<float>(kDst), Ub<float>(kSrc), 1, {0, 8});
              }),
              FindsOnly(Kind::kBadParameter, "dstBlkStride"));
}

TEST(Gather, OffsetsThatItOverwritesStayInsideMemory) {
  const LaunchResult result = RunKernel([] {
    Define(Ub<float>(kSrc), 0, 1, -1);
    Define(Ub<uint32_t>(kAux), 0, 64);
    Gather(Ub<float>(kAux + 32), Ub<float>(kSrc), Ub<uint32_t>(kAux), 0, 64);
    EXPECT_EQ(Ub<float>(kAux + 32).GetValue(63), -1);
  });
  EXPECT_EQ(FindingsOf(result), "");
}

TEST(Gather, GarbageTravelsOnlyWithItsLane) {
  const auto read_after = [](void (*move)(), uint32_t index) {
    return RunKernel([=] {
      Define(Ub<float>(kSrc), 0, 3);
      move();
      Ub<float>(kDst).GetValue(index);
    });
  };
  const auto expect_defined_up_to = [&](uint32_t end, void (*move)()) {
    EXPECT_EQ(FindingsOf(read_after(move, end - 1)), "");
    EXPECT_THAT(read_after(move, end), FindsOnly(Kind::kUninitialized, ""));
  };
  expect_defined_up_to(24, [] { Brcb(Ub<float>(kDst), Ub<float>(kSrc), 1, {}); });
  expect_defined_up_to(11, [] { Copy(Ub<float>(kDst), Ub<float>(kSrc), 64, 1, {1, 0, 8, 8}); });
  expect_defined_up_to(2, [] {
    uint64_t kept = 0;
    GatherMask(Ub<float>(kDst), Ub<float>(kSrc), 1, false, 0, {1, 1, 8, 0}, kept);
  });
  expect_defined_up_to(1, [] { PairReduceSum(Ub<float>(kDst), Ub<float>(kSrc), 1, 64, 1, 1, 8); });
}

}  // namespace
}  // namespace toprope::test
