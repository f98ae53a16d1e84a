#include "highlevel/normalize/norm_operation.h"

#include <fmt/core.h>

namespace toprope {
namespace {

const ApiFamily kFamily("Normalisation", kNormApis);

}  // namespace

bool BeginNorm(MatrixOperation& op, const ApiSupport& api, DataType type, const NormOptions& options,
               Mixing mixing) {
  if (!op.runs()) return false;
  Core& core = op.core();
  const Call& call = op.call();
  const PaddedRows& shape = options.shape;
  core.Require(api, type, call);
  if (shape.width == 0)
    core.BadParameter(call, "is given rows of no length",
                      "fill in the tiling with the API's tiling function on the host, which must succeed");
  RequireWholeBlocks(op, shape.width, type, "the padded length of a row");
  core.RequireRange(shape.columns, 1, shape.width, "the length of a row", call);
  if (options.reuse_source && type == DataType::kHalf)
    core.BadParameter(call, "can reuse its source only if that is float");
  if (options.basic_block && !IsBasicBlock(StoredShape(options))) {
    core.BadParameter(
        call, fmt::format("has isBasicBlock set, but {} x {} is not a basic block", shape.rows, shape.width),
        "the rows must be a multiple of 8, and the columns a multiple of 64 below 2048");
  }
  op.SetShape(shape, mixing);
  return shape.rows != 0;
}

}  // namespace toprope
