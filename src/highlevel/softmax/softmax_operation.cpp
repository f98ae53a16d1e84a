#include "highlevel/softmax/softmax_operation.h"

#include <fmt/core.h>

#include "toprope/abi/buffers.h"

namespace toprope {
namespace {

const ApiFamily kFamily("SoftMax", kSoftmaxApis);

RowShape AsMatrix(const uint32_t* lengths, int rank) {
  if (rank == 0) return {};
  RowShape shape{1, lengths[rank - 1]};
  for (int axis = 0; axis + 1 < rank; ++axis) shape.rows *= lengths[axis];
  return shape;
}

}  // namespace

PaddedRows CheckedSoftmaxShape(const Operation& op, const ApiSupport& api, TypedView src,
                               const SoftmaxOptions& options) {
  Core& core = op.core();
  const Call& call = op.call();
  core.Require(api, src.type, call);
  PaddedRows shape = options.shape;
  uint32_t original_rows = options.original_rows;
  if (shape.rows == 0 || shape.width == 0) {
    const ShapeRecord& record = RecordedShape(src.view->shape, call.site);
    if (record.rank == 0 && shape.width == 0)
      core.BadParameter(call, "is given no shape",
                        "pass a SoftMaxShapeInfo, or call SetShapeInfo on the source");
    const RowShape stored = AsMatrix(record.shape, record.rank);
    const RowShape original =
        record.original_rank == 0 ? stored : AsMatrix(record.original_shape, record.original_rank);
    if (stored.rows == 0) return {};
    shape = {static_cast<uint32_t>(stored.rows), static_cast<uint32_t>(stored.columns),
             static_cast<uint32_t>(original.columns)};
    original_rows = original.rows;
  }
  RequireWholeBlocks(op, shape.width, src.type, "srcK");
  core.RequireRange(shape.columns, 1, shape.width, "oriSrcK", call);
  core.RequireRange(original_rows, 0, shape.rows, "oriSrcM", call);
  if (options.nz && shape.width % 16 != 0)
    core.BadParameter(call,
                      fmt::format("has srcK = {}, but the NZ format needs a multiple of 16", shape.width));
  if (options.nz && options.compact)
    core.BadParameter(call, "takes one statistic for each row only in the ND format");
  if (options.basic_block && !options.nz &&
      !IsSoftmaxBasicBlock({shape.rows, shape.width}, BytesOf(src.type))) {
    core.BadParameter(
        call, fmt::format("has isBasicBlock set, but {} x {} is not a basic block", shape.rows, shape.width),
        "the rows must be a multiple of 8, and the columns a multiple of 64, at least 256 bytes and below "
        "2048");
  }
  return shape;
}

}  // namespace toprope
