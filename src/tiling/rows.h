// The temporary space of the operations on rows and shapes, and the shapes that their fast forms need.
//
// The chip's sizes are not published. These count only what the reference's account of each algorithm says
// that it keeps, so a program that is right on the chip always gives enough.
#pragma once

#include "tiling/scratch_size.h"
#include "toprope/abi/softmax_tiling.h"

namespace toprope {

// A shape as a matrix: its last axis, and all the others.
struct RowShape {
  uint64_t rows = 0;
  uint64_t columns = 0;

  static RowShape Of(const ge::Shape& shape) {
    const uint64_t elements = ElementsOf(shape);
    if (elements == 0) return {};
    const uint64_t columns = shape.GetDim(shape.GetDimNum() - 1);
    return {elements / columns, columns};
  }
  constexpr uint64_t FloatRowBytes() const { return WholeBlocks(columns * sizeof(float)); }
};

// Programs pass the host's answer straight to InitBuffer, so it is never 0.
constexpr ScratchSize AtLeastOneBlock(ScratchSize size) {
  const uint64_t least = std::max<uint64_t>(size.least, kBlockBytes);
  return {least, std::max(least, size.most)};
}

// For an operation that takes as many rows at a time as fit.
constexpr ScratchSize RowByRow(uint64_t rows, uint64_t bytes_per_row) {
  return {bytes_per_row, std::max<uint64_t>(rows, 1) * bytes_per_row};
}

constexpr ScratchSize SoftmaxScratch(RowShape shape, bool copies_row) {
  return RowByRow(shape.rows, SoftmaxBytesPerRow(shape.columns, copies_row));
}
constexpr bool IsBasicBlock(RowShape shape) {
  return shape.rows % 8 == 0 && shape.columns % 64 == 0 && shape.columns < 2048;
}
constexpr bool IsSoftmaxBasicBlock(RowShape shape, uint32_t type_size) {
  return IsBasicBlock(shape) && shape.columns * type_size >= kRepeatBytes;
}

// Rows are worked on as float, so half needs a copy more than the algorithm's own.
constexpr ScratchSize NormScratch(RowShape shape, uint32_t type_size, uint32_t copies = 1) {
  const uint64_t row = (copies + (type_size == 2 ? 1 : 0)) * shape.FloatRowBytes();
  return {row + kBlockBytes, shape.rows * row + WholeBlocks(shape.rows * sizeof(float))};
}
constexpr ScratchSize NormalizeScratch(RowShape shape, uint32_t type_size) {
  return NormScratch(shape, type_size, 0);
}
constexpr ScratchSize NormGradScratch(RowShape shape) {
  return RowByRow(shape.rows, 4 * shape.FloatRowBytes());
}
constexpr ScratchSize NormGradBetaScratch(RowShape shape) {
  return RowByRow(shape.rows, shape.FloatRowBytes());
}
constexpr ScratchSize BatchNormScratch(RowShape shape) {
  return {shape.rows * kBlockBytes, shape.rows * shape.FloatRowBytes()};
}
constexpr ScratchSize WelfordScratch(uint64_t count) {
  return {kBlockBytes, WholeBlocks(count * sizeof(float))};
}
constexpr uint32_t kMaxDeepNormColumns = 2040;

// One partial sum for each repeat, after the row is widened if need be.
constexpr ScratchSize SumScratch(uint64_t count, uint32_t type_size, uint32_t accumulator_size) {
  const uint64_t row = count * accumulator_size;
  const uint64_t partial_sums = row > kRepeatBytes ? (row + kRepeatBytes - 1) / kRepeatBytes : 0;
  const uint64_t bytes =
      WholeBlocks(partial_sums * accumulator_size) + (accumulator_size > type_size ? WholeBlocks(row) : 0);
  return {bytes, bytes};
}
constexpr ScratchSize XorSumScratch(uint64_t count, bool reuse_source) {
  const uint64_t bytes = reuse_source ? kBlockBytes : WholeBlocks(count * sizeof(int16_t));
  return {bytes, bytes};
}
// The data is folded in half again and again, in the source if that may be spoiled.
constexpr ScratchSize ReduceScratch(RowShape shape, uint32_t type_size, bool along_rows, bool reuse_source) {
  const uint64_t row = WholeBlocks(shape.columns * type_size);
  if (reuse_source) return {};
  if (along_rows) return row > kRepeatBytes ? ScratchSize{kRepeatBytes, kRepeatBytes} : ScratchSize{};
  return shape.rows >= 4 ? RowByRow(shape.rows / 4, row) : ScratchSize{};
}

// A score and its index: a pair on dav-2201, and a region proposal before that.
constexpr uint32_t SortRecordBytes(uint32_t architecture, uint32_t type_size) {
  return architecture == 2201 ? 8 : 8 * type_size;
}
constexpr ScratchSize TopKScratch(RowShape shape, uint32_t record_bytes, bool small) {
  const uint64_t bytes = (small ? shape.rows : 1) * shape.columns * record_bytes;
  return {bytes, bytes};
}
constexpr int32_t kMaxTopKColumns = 4096;

// Broadcasting a column spreads its elements over a block each, eight at a time.
constexpr ScratchSize BroadcastScratch(RowShape from, RowShape to, uint32_t type_size) {
  if (from.rows == 1 || from.columns == to.columns || to.columns * type_size == kBlockBytes) return {};
  return {kRepeatBytes, kRepeatBytes};
}
// Rows that do not start on a block are moved by transposing them twice.
constexpr uint32_t kFractalSide = 16;
constexpr ScratchSize kFractalScratch{kFractalSide * kBlockBytes, kFractalSide* kBlockBytes};
constexpr ScratchSize PadScratch(uint64_t row_bytes) {
  return row_bytes % kBlockBytes != 0 ? kFractalScratch : ScratchSize{};
}
constexpr ScratchSize UnPadScratch(uint32_t architecture) {
  return architecture == 2201 ? ScratchSize{} : kFractalScratch;
}

// What GetTransposeTilingInfo puts in a ConfusionTransposeTiling, whose fields have no published meaning:
// param0 to param3 are the shape, param4 the scene, and param17 this mark.
constexpr uint32_t kTransposeTilingMark = 0x54524E53;
constexpr uint32_t kPlainTransposeScene = 7;
constexpr ScratchSize TransposeScratch(uint32_t scene, uint64_t sequence, uint32_t type_size) {
  const uint64_t bytes = scene == kPlainTransposeScene ? 0 : sequence * kFractalSide * type_size;
  return {bytes, bytes};
}

// A mask of whole elements is cast to half before it is used.
constexpr ScratchSize ByteMaskScratch(uint64_t count) { return PiecewiseScratch(1, count * 2); }

}  // namespace toprope
