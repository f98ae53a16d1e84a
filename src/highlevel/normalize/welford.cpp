// WelfordUpdate and WelfordFinalize.
#include <algorithm>
#include <cstring>

#include "highlevel/matrix/fold.h"
#include "highlevel/matrix/map.h"
#include "highlevel/matrix/moves.h"
#include "highlevel/normalize/norm_operation.h"

namespace toprope {

void UpdateMoments(const Moments& out, const Moments& in, TypedView src, float reciprocal, bool keep_padding,
                   const NormOptions& options, const Call& call) {
  MatrixOperation op(call);
  NormOptions checked = options;
  checked.reuse_source = false;
  if (!op.runs()) return;
  op.core().RequireRange(options.shape.rows, 1, 1, "rnLength", call);
  BeginNorm(op, kNormApis[0], src.type, checked, Mixing::kNone);
  const uint32_t columns = options.shape.columns;
  const uint64_t bytes = (keep_padding ? options.shape.width : columns) * sizeof(float);
  const float* x = op.In(src, Role::kColumns, "inputX");
  const Operand* old[] = {&op.Read(*in.mean.view, bytes, "inputMean"),
                          &op.Read(*in.squares.view, bytes, "inputVariance")};
  const Operand* next[] = {&op.Write(*out.mean.view, bytes, "outputMean"),
                           &op.Write(*out.squares.view, bytes, "outputVariance")};
  op.TakeScratch(options.scratch, WelfordScratch(columns));
  if (options.reuse_source && src.view->address != out.mean.view->address &&
      src.view->address != out.squares.view->address)
    op.Spoil(src);

  const auto trace = [&](Dataflow& flow) {
    for (const int moment : {0, 1}) {
      const Place to = At(*next[moment]->view);
      flow.Derive(to, 4, At(*old[moment]->view), 4, bytes / 4);
      flow.Derive(to, 4, At(*in.mean.view), 4, columns);
      flow.Derive(to, 4, At(*src.view), BytesOf(src.type), columns);
    }
  };
  const auto floats = [](const Operand* operand) { return reinterpret_cast<float*>(operand->data); };
  const auto compute = [&] {
    const uint32_t whole = columns / 8 * 8;
    matrix::UpdateMoments(floats(next[0]), floats(next[1]), floats(old[0]), floats(old[1]), x, reciprocal,
                          whole);
    float tail[2][8] = {};
    if (whole < columns)
      matrix::UpdateMoments(tail[0], tail[1], floats(old[0]) + whole, floats(old[1]) + whole, x + whole,
                            reciprocal, 8);
    for (const int moment : {0, 1}) {
      std::copy_n(tail[moment], columns - whole, floats(next[moment]) + whole);
      std::memmove(floats(next[moment]) + columns, floats(old[moment]) + columns,
                   bytes - columns * sizeof(float));
    }
  };
  op.Run(6, compute, trace);
}

void CombineMoments(const Moments& out, const Moments& in, const MomentCounts& counts, const View* scratch,
                    const Call& call) {
  MatrixOperation op(call);
  const PaddedRows shape{1, counts.columns, counts.columns};
  if (!BeginNorm(op, kNormApis[2], DataType::kFloat, {.shape = shape}, Mixing::kAlongRows)) return;
  if (counts.each == nullptr && uint64_t{counts.head_columns} + counts.tail_columns != counts.columns) {
    op.core().BadParameter(call, "needs headCountLength and tailCountLength to add up to abLength");
  }
  if (counts.tail == 0 && counts.tail_columns != 0)
    op.core().BadParameter(call, "has a tailCountLength, but its tailCount is 0");
  const float* means = op.In(in.mean, Role::kMatrix, "inputMean");
  const float* squares = op.In(in.squares, Role::kMatrix, "inputVariance");
  const Operand* given =
      counts.each != nullptr ? &op.Read(*counts.each, counts.columns * sizeof(int32_t), "counts") : nullptr;
  float* mean = op.Out(out.mean, Role::kRows, "outputMean");
  float* variance = op.Out(out.squares, Role::kRows, "outputVariance");
  for (const TypedView result : {out.mean, out.squares}) {
    op.RequireApart(result, in.mean);
    op.RequireApart(result, in.squares);
  }
  op.TakeScratch(scratch, WelfordScratch(counts.columns));

  const auto trace = [&](Dataflow& flow) {
    if (given == nullptr) return;
    for (const TypedView result : {out.mean, out.squares})
      flow.Derive(At(*result.view), 4, At(*counts.each), given->layout.bytes, 1);
  };
  const auto compute = [&] {
    float between = 0;
    if (given == nullptr && counts.tail_columns == 0) {
      matrix::FoldRows(matrix::Fold::kSum, means, shape, mean);
      *mean *= counts.columns_reciprocal;
      matrix::SpreadOfRows(means, mean, shape, &between);
      between *= counts.steps;
    } else {
      auto* weights = given != nullptr ? reinterpret_cast<int32_t*>(given->data)
                                       : reinterpret_cast<int32_t*>(op.Temporary(counts.columns));
      if (given == nullptr) {
        matrix::FillRows(weights, counts.head_columns * sizeof(int32_t), 1, &counts.head, sizeof(int32_t));
        matrix::FillRows(weights + counts.head_columns, counts.tail_columns * sizeof(int32_t), 1,
                         &counts.tail, sizeof(int32_t));
      }
      *mean = matrix::WeightedDeviations(means, weights, 0, false, counts.columns) * counts.total_reciprocal;
      between = matrix::WeightedDeviations(means, weights, *mean, true, counts.columns);
    }
    matrix::FoldRows(matrix::Fold::kSum, squares, shape, variance);
    *variance = (*variance + between) * counts.total_reciprocal;
  };
  op.Run(8, compute, trace);
}

}  // namespace toprope
