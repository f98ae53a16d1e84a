// The pattern forms of ReduceSum, ReduceMax and their kin.
#include <cstring>

#include "highlevel/matrix/fold.h"
#include "highlevel/matrix/map.h"
#include "highlevel/matrix/matrix_operation.h"
#include "toprope/abi/row_reduce.h"

namespace toprope {
namespace {

using matrix::Fold;
using enum DataType;

constexpr ApiSupport kApis[] = {
    {"ReduceSum, ReduceMean, ReduceProd", {kFloat}, {}, {}, "with a pattern"},
    {"ReduceMax, ReduceMin", kHalfOrFloat, {}, {}, "with a pattern"},
    {"ReduceAny, ReduceAll", {kUint8, kFloat}, {}, {}},
};
const ApiFamily kFamily("High-level reductions", kApis);

// In the order of AxisReduction. Any and All take only 0 and 1.
constexpr struct {
  const ApiSupport& api;
  Fold fold;
} kReductions[] = {{kApis[0], Fold::kSum}, {kApis[0], Fold::kSum}, {kApis[0], Fold::kProduct},
                   {kApis[1], Fold::kMax}, {kApis[1], Fold::kMin}, {kApis[2], Fold::kMax},
                   {kApis[2], Fold::kMin}};

void ReduceFlags(MatrixOperation& op, bool all, const View& dst, const View& src, PaddedRows shape,
                 const AxisOptions& options) {
  const Operand& in = op.Read(src, uint64_t{shape.rows} * shape.width, "srcTensor");
  const Operand& out = op.Write(dst, options.along_rows ? shape.rows : shape.columns, "dstTensor");
  op.TakeScratch(options.scratch,
                 ReduceScratch({shape.rows, shape.columns}, 1, options.along_rows, options.reuse_source));
  options.reuse_source ? SpoilUnlessOverlapped(op, in, out) : CheckReductionOverlap(op, out, in);
  const auto trace = [&](Dataflow& flow) {
    for (uint64_t row = 0; row < shape.rows; ++row) {
      const Place from = At(src, row * shape.width);
      options.along_rows ? flow.Derive(At(dst, row), 1, from, shape.columns, 1)
                         : flow.Derive(At(dst), 1, from, 1, shape.columns);
    }
  };
  op.Operation::Run(Opcode::kArithmetic, kHalf, 2 * RepeatsOf(2 * in.layout.bytes), trace, [&] {
    auto* results = reinterpret_cast<uint8_t*>(op.Temporary(options.along_rows ? shape.rows : shape.width));
    (options.along_rows ? matrix::FoldFlagRows : matrix::FoldFlagColumns)(
        all, reinterpret_cast<const uint8_t*>(in.data), shape, results);
    std::memcpy(out.data, results, out.layout.bytes);
  });
}

}  // namespace

void ReduceAxis(AxisReduction reduction, TypedView dst, const View& src, const AxisOptions& options,
                const Call& call) {
  MatrixOperation op(call);
  if (!op.runs()) return;
  Core& core = op.core();
  const auto& [api, fold] = kReductions[static_cast<int>(reduction)];
  core.Require(api, dst.type, call);
  const uint32_t element = BytesOf(dst.type);
  // Rows that need no padding are the same either way.
  if (!options.padded && options.columns * element % kBlockBytes != 0) {
    core.BadParameter(call, "supports only srcInnerPad = true on this chip",
                      "pad each row to a multiple of 32 bytes");
  }
  if (options.rows == 0 || options.columns == 0) return;
  core.RequireRange(options.columns, 1, core.memory.size(Space::kUb), "srcShape[1]", call);
  const PaddedRows shape{options.rows, RoundUp(options.columns, kBlockBytes / element), options.columns};
  if (dst.type == kUint8)
    return ReduceFlags(op, reduction == AxisReduction::kAll, *dst.view, src, shape, options);

  const TypedView source{&src, dst.type};
  op.SetShape(shape, options.along_rows ? Mixing::kAlongRows : Mixing::kAlongColumns);
  const float* in = op.In(source, Role::kMatrix, "srcTensor");
  float* out = op.Out(dst, options.along_rows ? Role::kRows : Role::kColumns, "dstTensor");
  op.TakeScratch(options.scratch, ReduceScratch({shape.rows, shape.columns}, element, options.along_rows,
                                                options.reuse_source));
  options.reuse_source ? op.Spoil(source)
                       : CheckReductionOverlap(op, op.Find(dst, Mode::kWrite), op.Find(source, Mode::kRead));
  op.Run(options.along_rows ? 2 : 1, [&, fold = fold] {
    (options.along_rows ? matrix::FoldRows : matrix::FoldColumns)(fold, in, shape, out);
    if (reduction != AxisReduction::kMean) return;
    options.along_rows ? matrix::Average(out, shape.rows, shape.columns)
                       : matrix::Average(out, shape.columns, shape.rows);
  });
}

}  // namespace toprope
