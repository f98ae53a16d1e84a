// The arithmetic of the lane-wise instructions, on host memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "machine/simd/target.h"
#include "toprope/abi/elementwise.h"

namespace toprope::simd {

// What becomes of a result that its type cannot hold.
struct Overflow {
  bool saturate_floats = false;
  bool saturate_integers = false;
  bool wrap_casts = false;
};

// `rows` rows of `lanes` lanes, done in order. A kernel rounds `lanes` up to a multiple of its step.
struct Work {
  std::byte* dst;
  // src0, src1, and then dst's old value or the bits of a selection.
  const std::byte* src[3];
  uint64_t scalar;
  uint32_t lanes;
  uint32_t rows = 1;
  // In bytes, from row to row.
  uint32_t dst_stride = 0;
  uint32_t src_stride[3] = {};
  uint32_t first_index = 0;  // Of the first lane, within its instruction. A row stands for a repeat.
  Overflow overflow{};
};

// For kDequantize, Work::scalar points to one of these. Lane i uses entry i % kEntries.
struct Dequantization {
  static constexpr size_t kEntries = 16;
  float scale[kEntries];
  float offset[kEntries];
  float least[kEntries];
  float most[kEntries];
};

using KernelFunction = void (*)(const Work&);

struct Kernel {
  VectorOperation operation;
  KernelFunction run;
  uint32_t step;  // A power of two.
};
constexpr uint32_t kLongestStep = 64;

// Each is empty for a target that this build lacks.
std::span<const Kernel> ArithmeticKernels(Target target);
std::span<const Kernel> CompoundKernels(Target target);
std::span<const Kernel> ConversionKernels(Target target);
std::span<const Kernel> ComparisonKernels(Target target);

inline std::span<const Kernel> KernelsOn(Target target,
                                         const std::span<const Kernel>* const (&lists)[kTargetCount]) {
  const std::span<const Kernel>* list = lists[static_cast<int>(target)];
  return list != nullptr ? *list : std::span<const Kernel>();
}

}  // namespace toprope::simd
