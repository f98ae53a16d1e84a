// The temporary space of the lane-wise functions and of quantisation.
//
// The reference gives no formulas. These count the intermediate values that each documented method keeps, and
// err low: a buffer that suffices on the chip must not be refused here.
#pragma once

#include "tiling/scratch_size.h"
#include "toprope/abi/math.h"

namespace toprope {

struct ScratchFactors {
  uint32_t live_values = 0;  // In multiples of the input's bytes.
  uint32_t extra_bytes = 0;

  constexpr ScratchSize For(uint64_t input_bytes) const {
    return PiecewiseScratch(live_values, input_bytes, extra_bytes);
  }
};

constexpr ScratchFactors MathScratch(MathFunction function, uint32_t type_bytes, bool reuse_source = false) {
  // A half input that is computed in float takes twice its bytes for each intermediate.
  const auto live = [&](uint32_t for_float, uint32_t for_half) {
    return ScratchFactors{type_bytes == sizeof(float) ? for_float : for_half};
  };
  const uint32_t reused = reuse_source ? 1 : 0;
  using enum MathFunction;
  switch (function) {
    case kLog:
    case kLog10:
    case kRound:
    case kSilu:
    case kSwish: return {};
    case kClampMax:
    case kClampMin: return {0, kBlockBytes};
    case kAxpy:
    case kCeil:
    case kFloor:
    case kLog2:
    case kTrunc: return live(0, 2);
    case kFmod:
    case kFrac:
    case kGeGlu:
    case kReGlu:
    case kSwiGlu: return live(0, 4);
    case kSigmoid:
    case kXor: return live(1, 1);
    case kAcosh: return live(1, 2);
    case kAtanh:
    case kSinh:
    case kTanh: return live(1, 4);
    case kFasterGelu:
    case kFasterGeluV2:
    case kGelu:
    case kAsinh:
    case kSign: return live(3, 3);
    case kAcos:
    case kAsin:
    case kCosh: return live(2, 6);
    case kCos:
    case kExp:
    case kSin: return live(3 - reused, 8);
    case kErf: return live(3, 8);
    case kAtan:
    case kErfc:
    case kPower:
    case kTan: return live(4, 10);
    case kDigamma:
    case kLgamma: return live(6 - reused, 12);
  }
  return {};
}

// Sums of half are kept in float, and sums along rows are made on a transposed copy.
constexpr ScratchFactors CumSumScratch(uint32_t type_bytes, bool along_rows) {
  return {(type_bytes == sizeof(float) ? 0U : 2U) + (along_rows ? 1U : 0U)};
}

// In bytes of the input.
constexpr ScratchFactors kQuantScratch{1};
constexpr ScratchFactors kDequantScratch{0, kBlockBytes};

// In bytes of the output. Half results are made in place, unless each row's coefficients must be spread.
constexpr ScratchFactors AntiQuantScratch(bool to_bfloat16, bool transposed, bool per_channel) {
  if (to_bfloat16) return {2};
  return {0, transposed && per_channel ? kBlockBytes : 0};
}

}  // namespace toprope
