// Sum, Mean and ReduceXorSum.
#include <algorithm>
#include <bit>
#include <cstring>

#include "highlevel/matrix/fold.h"
#include "highlevel/matrix/map.h"
#include "highlevel/matrix/matrix_operation.h"
#include "highlevel/matrix/moves.h"
#include "machine/reduce/fold.h"
#include "toprope/abi/row_reduce.h"

namespace toprope {
namespace {

using enum DataType;

constexpr ApiSupport kApis[] = {
    {"Sum, Mean", kHalfOrFloat, kHalfOrFloat, {}},
    {"ReduceXorSum", {kInt16}, {kInt16}, {}},
};
const ApiFamily kFamily("High-level reductions", kApis);

// Each repeat of a row gives a partial sum, and those are summed in turn, so the whole is one binary tree.
// Returns where the sums are.
std::byte* SumByRepeats(MatrixOperation& op, const Folding& folding, const std::byte* src, PaddedRows shape) {
  const uint32_t lanes = LanesPerRepeat(folding.type);
  const uint32_t element = folding.element_bytes();
  const uint32_t repeats = (shape.columns + lanes - 1) / lanes;
  const uint32_t pitch = repeats == 1 ? 1 : RoundUp(repeats, kBlockBytes / element);
  // The basic reductions read a little past their source.
  auto* sums = reinterpret_cast<std::byte*>(op.Temporary(shape.rows * pitch + 3 * lanes));
  const LaneMap packed = LaneMap::Packed(8 * element, lanes);
  if (shape.columns == shape.width && shape.width < lanes && std::has_single_bit(shape.width) &&
      shape.width * element >= kBlockBytes && shape.rows * shape.width % lanes == 0) {
    // Several rows fill a repeat, and need no mask.
    const uint32_t chunk = simd::kChunkRepeats * lanes / shape.width;
    for (uint32_t row = 0; row < shape.rows; row += chunk) {
      simd::FoldGroups(folding, src + row * shape.width * element, shape.width,
                       std::min(chunk, shape.rows - row), sums + row * element);
    }
    return sums;
  }
  if (repeats == 1) {
    LaneMap by_row = packed;
    by_row.repeat_stride = shape.width * element;
    FoldRepeats(folding, sums, src, by_row, {lanes, shape.rows, 0, LaneSet::Leading(shape.columns)});
    return sums;
  }
  if (shape.width == repeats * lanes && shape.columns == shape.width) {
    FoldRepeats(folding, sums, src, packed, Sweep::OfCount(shape.rows * shape.width, lanes));
    return SumByRepeats(op, folding, sums, {shape.rows, repeats, repeats});
  }
  for (size_t row = 0; row < shape.rows; ++row) {
    FoldRepeats(folding, sums + row * pitch * element, src + row * shape.width * element, packed,
                Sweep::OfCount(shape.columns, lanes));
  }
  return SumByRepeats(op, folding, sums, {shape.rows, pitch, repeats});
}

}  // namespace

void SumEachRow(TypedView dst, const View& src, PaddedRows shape, DataType accumulator, bool mean,
                const View* scratch, const Call& call) {
  MatrixOperation op(call);
  if (!op.runs()) return;
  Core& core = op.core();
  core.Require(kApis[0], dst.type, call);
  RequireWholeBlocks(op, shape.width, dst.type, "inner");
  core.RequireRange(shape.columns, 1, shape.width, "n", call);
  if (shape.rows == 0) return;
  const uint64_t element = BytesOf(dst.type);
  const Operand& in = op.Read(src, element * shape.rows * shape.width, "srcTensor");
  const Operand& out = op.Write(*dst.view, element * shape.rows, "dstTensor");
  CheckReductionOverlap(op, out, in);
  op.TakeScratch(scratch, SumScratch(shape.columns, element, BytesOf(accumulator)));

  const auto trace = [&](Dataflow& flow) {
    for (uint64_t row = 0; row < shape.rows; ++row)
      flow.Derive(At(*dst.view, row * element), element, At(src, row * shape.width * element),
                  shape.columns * element, 1);
  };
  op.Operation::Run(
      Opcode::kReduceRepeat, accumulator, shape.rows * RepeatsOf(shape.columns * BytesOf(accumulator)), trace,
      [&] {
        const auto widened = [&](const std::byte* halves, size_t count) {
          float* floats = op.Temporary(count + 3 * kMaxLanes);
          matrix::WidenHalves(floats, reinterpret_cast<const Half*>(halves), count);
          return reinterpret_cast<std::byte*>(floats);
        };
        const Folding folding{Reduction::kSum, accumulator,
                              accumulator == kHalf && core.registers.saturates_floats()};
        std::byte* sums = SumByRepeats(
            op, folding, accumulator == dst.type ? in.data : widened(in.data, shape.rows * shape.width),
            shape);
        if (mean) {
          auto* means = reinterpret_cast<float*>(accumulator == kHalf ? widened(sums, shape.rows) : sums);
          const float share = accumulator == kHalf ? float{Half(1.0F / shape.columns)} : 1.0F / shape.columns;
          matrix::ScaleRows(means, means, &share, {1, RoundUp(shape.rows, 8), shape.rows});
          if (dst.type == kHalf)
            return matrix::NarrowToHalves(reinterpret_cast<Half*>(out.data), means, shape.rows);
        }
        std::memcpy(out.data, sums, out.layout.bytes);
      });
}

void SumOfXor(TypedView dst, const View& src0, const View& src1, uint32_t count, bool reuse_source,
              const View* scratch, const Call& call) {
  Operation op(call);
  if (!op.runs()) return;
  op.core().Require(kApis[1], dst.type, call);
  if (count == 0) return;
  const uint64_t bytes = uint64_t{count} * sizeof(int16_t);
  const Operand* sources[] = {&op.Read(src0, bytes, "src0Tensor"), &op.Read(src1, bytes, "src1Tensor")};
  const Operand& out = op.Write(*dst.view, sizeof(int16_t), "dstTensor");
  op.TakeScratch(scratch, XorSumScratch(count, reuse_source));
  for (const Operand* source : sources) {
    CheckReductionOverlap(op, out, *source);
    if (reuse_source) SpoilUnlessOverlapped(op, *source, out);
  }
  // Xor takes four passes; then the values are widened and added.
  op.Run(Opcode::kArithmetic, kInt16, 8 * RepeatsOf(bytes), {}, [&] {
    const int64_t sum = matrix::SumOfXor(reinterpret_cast<const int16_t*>(sources[0]->data),
                                         reinterpret_cast<const int16_t*>(sources[1]->data), count);
    *reinterpret_cast<int16_t*>(out.data) = std::clamp<int64_t>(sum, INT16_MIN, INT16_MAX);
  });
}

}  // namespace toprope
