#include <cstring>

#include "highlevel/common/operation.h"
#include "highlevel/math/kernels.h"
#include "tiling/math_scratch.h"

namespace toprope {
namespace {

constexpr TypeSet kReal = {DataType::kHalf, DataType::kFloat};
constexpr ApiSupport kCumSumApi[] = {{"CumSum", kReal, kReal, {}}};
const ApiFamily kFamily("High-level mathematics", kCumSumApi);

// Naming every row above a sum would take time with the square of the rows, so in a tall tensor an undefined
// element is followed only this far down its column, and to the last row.
constexpr uint32_t kTracedRows = 64;

// Each sum depends on every element up to its own. `to` holds the rows from `first_row` on.
void TraceSums(Dataflow& flow, Place to, Place from, uint32_t width, const CumSumShape& shape,
               uint32_t first_row) {
  const auto at = [&](Place start, uint64_t row, uint64_t column) {
    return Place{start.space, start.address + (row * shape.columns + column) * width};
  };
  for (uint32_t row = first_row; row < shape.rows; ++row) {
    if (shape.along_rows) {
      for (uint32_t column = 0; column < shape.columns; ++column) {
        flow.Derive(at(to, row - first_row, column), (shape.columns - column) * width, at(from, row, column),
                    width, 1);
      }
    } else {
      const bool in_full = row < kTracedRows || row + 1 == shape.rows;
      for (uint32_t above = in_full ? 0 : row - kTracedRows; above <= row; ++above)
        flow.Derive(at(to, row - first_row, 0), width, at(from, above, 0), width, shape.columns);
    }
  }
}

}  // namespace

void RunCumSum(const View& dst, const View* last_row, const View& src, const View* scratch, DataType type,
               const CumSumShape& shape, Site site) {
  const Call call{"CumSum", site};
  Operation op(call);
  if (!op.runs()) return;
  Core& core = op.core();
  core.Require(kCumSumApi[0], type, call);
  if (shape.sklansky)
    core.BadParameter(call, "has no Sklansky algorithm on this chip", "use CUMSUM_ALGORITHM_LINEBYLINE");
  const uint32_t width = BitsOf(type) / 8;
  const uint32_t most = core.memory.size(Space::kUb) / width;
  core.RequireRange(shape.rows, 1, most, "outter", call);
  core.RequireRange(shape.columns, 1, most, "inner", call);
  op.RequireMultiple(shape.columns, kBlockBytes / width, "inner");

  const uint64_t row_bytes = uint64_t{shape.columns} * width;
  const uint64_t bytes = row_bytes * shape.rows;
  const Operand& in = op.Read(src, bytes, "srcTensor");
  const Operand& out = op.Write(dst, bytes, "dstTensor");
  op.RequireSameOrApart(out, in);
  const Operand* last = last_row != nullptr ? &op.Write(*last_row, row_bytes, "lastRowTensor") : nullptr;
  op.TakeScratch(scratch, CumSumScratch(width, shape.along_rows).For(bytes));

  const auto trace = [&](Dataflow& flow) {
    TraceSums(flow, At(dst), At(src), width, shape, 0);
    if (last != nullptr) TraceSums(flow, At(*last_row), At(src), width, shape, shape.rows - 1);
  };
  // One Add for each line, and a pass each way for a transpose and for a widening.
  const uint32_t lines = shape.along_rows ? shape.columns : shape.rows;
  const uint64_t float_bytes = bytes / width * sizeof(float);
  const uint32_t other_passes = (shape.along_rows ? 2 : 0) + (type == DataType::kHalf ? 2 : 0);
  const uint32_t repeats = lines * RepeatsOf(float_bytes / lines) + other_passes * RepeatsOf(float_bytes);
  op.Run(Opcode::kArithmetic, type, repeats, trace, [&] {
    simd::ComputeCumSum(out.data, in.data, type, shape);
    if (last != nullptr) std::memmove(last->data, out.data + bytes - row_bytes, row_bytes);
  });
}

}  // namespace toprope
