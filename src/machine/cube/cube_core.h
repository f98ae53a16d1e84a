// What the cube's instructions share: its registers, and which core runs them.
#pragma once

#include <array>
#include <bitset>
#include <optional>
#include <vector>

#include "machine/core.h"
#include "toprope/abi/cube.h"

namespace toprope::cube {

constexpr uint32_t kResultRowBytes = kFractalRows * sizeof(float);
constexpr uint32_t kResultFractalBytes = kFractalRows * kResultRowBytes;

constexpr uint32_t CeilDivide(uint32_t count, uint32_t unit) { return (count + unit - 1) / unit; }
// The elements in one row of a fractal.
constexpr uint32_t FractalColumns(DataType type) { return kBlockBytes * 8 / BitsOf(type); }

struct ImageRegisters {
  std::array<FeatureMap, 2> maps;
  uint32_t padding = 0;  // The element, repeated to fill the word.
  uint32_t boundary = 0;
  uint32_t repeat_stride = 0;
  uint32_t repeats = 1;
  bool repeats_along_columns = false;
};

struct CubeState {
  ImageRegisters image;
  bool hf32 = false;
  bool hf32_ties_to_zero = false;
  std::optional<MatrixBatch> result_batch;
  std::optional<uint64_t> result_scale;
  View column_scales;
  std::vector<std::byte> sparse_indices;  // A quarter the size of L0B, once something is loaded.

  // The fractals of L0A and of L0B that a product has read since they were last loaded.
  using Fractals = std::bitset<128>;
  std::array<Fractals, 2> multiplied;
};

// The running core if it has a cube unit, or null if it skips the call.
Core* CubeCore(const Call& call);

// Issues a load, and keeps track of which fractals of L0A and L0B are fresh.
void IssueLoad(Core& core, const Instruction& load);

// Host memory for the length of one instruction, aligned for SIMD. `slot` tells apart those in use at once.
std::byte* Scratch(int slot, size_t bytes);

}  // namespace toprope::cube
