#include "toprope/abi/quantize.h"

#include <fmt/core.h>

#include "highlevel/common/operation.h"
#include "highlevel/quantize/kernels.h"
#include "isa/names.h"
#include "tiling/math_scratch.h"

namespace toprope {
namespace {

using enum DataType;

constexpr TypeSet kReal = {kHalf, kFloat};
constexpr ApiSupport kApis[] = {
    {"AscendQuant", kReal, kReal, kReal, "of the source"},
    {"AscendQuant (per channel)", kReal, kReal, {}, "of the source"},
    {"AscendDequant", {kHalf, kBfloat16, kFloat}, kReal, {}, "of the destination"},
    {"AscendDequant (deqScale)", {kUint64, kBfloat16, kFloat}, {kUint64, kFloat}, {}},
    {"AscendAntiQuant", {kHalf, kBfloat16}, {kHalf}, {}, "of the destination"},
    {"AscendAntiQuant (src)", {kInt4, kInt8}, {kInt8}, {}},
};
const ApiFamily kFamily("Quantisation", kApis);

simd::Coefficients Read(Operation& op, const Coefficient& given, uint64_t bytes, const char* name) {
  if (given.tensor == nullptr) return {nullptr, given.value};
  return {op.Read(*given.tensor, bytes, name).data};
}

// `count` results from `to` on depend on as many coefficients, from the `first` on.
void Trace(Dataflow& flow, Place to, uint32_t to_bytes, const QuantOperands& operands, uint64_t first,
           uint32_t width, uint64_t count) {
  for (const View* tensor : {operands.scale.tensor, operands.offset.tensor}) {
    if (tensor != nullptr) flow.Derive(to, to_bytes, At(*tensor, first * width), width, count);
  }
}

uint32_t LengthOf(const View& tensor, DataType type) {
  return tensor.bytes == kUnknownSize ? 0 : tensor.bytes * 8 / BitsOf(type);
}

// Into how many groups the coefficients cut the K axis, of which `lines` lie side by side.
uint32_t GroupsOf(const Operation& op, const QuantOperands& operands, const AntiQuantShape& shape,
                  uint32_t lines) {
  if (shape.scale_groups != 0 && shape.offset_groups != 0 && shape.scale_groups != shape.offset_groups &&
      operands.offset.tensor != nullptr) {
    op.core().BadParameter(op.call(), "is given different shapes for scale and offset");
  }
  if (shape.scale_groups != 0) return shape.scale_groups;
  if (shape.offset_groups != 0) return shape.offset_groups;
  for (const View* tensor : {operands.scale.tensor, operands.offset.tensor}) {
    if (tensor == nullptr || tensor->shape == 0) continue;
    const ShapeRecord& record = RecordedShape(tensor->shape, op.call().site);
    return record.rank < 2 ? 1 : record.shape[shape.transposed ? 1 : 0];
  }
  if (LengthOf(*operands.scale.tensor, kHalf) < 2 * lines) return 1;
  op.core().BadParameter(op.call(), "is not told the shape of scale",
                         "pass an AntiQuantShapeInfo, or call SetShapeInfo on scale and offset");
}

}  // namespace

void RunQuant(const QuantOperands& operands, DataType type, const QuantCounts& counts, Site site) {
  const Call call{"AscendQuant", site};
  Operation op(call);
  if (!op.runs()) return;
  const bool per_channel = operands.scale.tensor != nullptr;
  op.core().Require(kApis[per_channel ? 1 : 0], type, call);
  if (counts.elements == 0) return;
  const uint32_t columns = per_channel ? counts.scales : counts.elements;
  if (per_channel) {
    op.core().RequireRange(columns, 1, counts.elements, "scaleCount", call);
    op.RequireMultiple(columns, 32, "scaleCount");
    op.RequireMultiple(counts.elements, columns, "calCount");
    if (operands.offset.tensor != nullptr && counts.offsets != columns)
      op.core().BadParameter(call, fmt::format("has {} offsets for {} scales", counts.offsets, columns));
  } else if (counts.elements % kBlockBytes != 0) {
    op.Warn("writes a length that is not a multiple of 32 bytes, which the reference does not allow",
            "round calCount up to a multiple of 32");
  }

  const uint32_t width = BitsOf(type) / 8;
  const uint64_t bytes = uint64_t{counts.elements} * width;
  const Operand& src = op.Read(*operands.src, bytes, "srcTensor");
  const Operand& dst = op.Write(*operands.dst, counts.elements, "dstTensor");
  op.RequireSameOrApart(dst, src);
  const simd::QuantJob job{dst.data,
                           src.data,
                           counts.elements / columns,
                           columns,
                           Read(op, operands.scale, uint64_t{columns} * width, "scaleTensor"),
                           Read(op, operands.offset, uint64_t{columns} * width, "offsetTensor")};
  op.TakeScratch(operands.scratch, kQuantScratch.For(bytes));
  const auto trace = [&](Dataflow& flow) {
    flow.Derive(At(*dst.view), 1, At(*src.view), width, counts.elements);
    for (uint64_t row = 0; row < job.rows; ++row)
      Trace(flow, At(*dst.view, row * columns), 1, operands, 0, width, columns);
  };
  const uint32_t repeats =
      3 * RepeatsOf(2 * uint64_t{counts.elements}) + (type == kFloat ? RepeatsOf(bytes) : 0);
  op.Run(Opcode::kArithmetic, type, repeats, trace, [&] { simd::ComputeQuant(job, type); });
}

void RunDequant(const QuantOperands& operands, DataType dst_type, DataType scale_type,
                const DequantShape& given, Site site) {
  const Call call{"AscendDequant", site};
  Operation op(call);
  if (!op.runs()) return;
  Core& core = op.core();
  core.Require(kApis[2], dst_type, call);
  core.Require(kApis[3], scale_type, call);
  if ((dst_type == kHalf) != (scale_type == kUint64) ||
      (dst_type == kHalf && operands.scale.tensor == nullptr)) {
    core.BadParameter(
        call, fmt::format("cannot make {} with this {} deqScale", NameOf(dst_type), NameOf(scale_type)),
        "half needs a tensor of uint64_t; float and bfloat16_t need float or bfloat16_t");
  }
  if (given.rows == 0) return;
  op.RequireMultiple(given.columns, kBlockBytes / sizeof(int32_t), "n");
  core.RequireRange(given.used_columns, 1, given.columns, "calCount", call);

  const uint32_t width = BitsOf(dst_type) / 8;
  const uint32_t used = given.used_columns;
  const bool folds = given.folds_single_row && given.rows == 1 && used * width % kBlockBytes == 0 &&
                     given.columns % used == 0;
  const uint32_t rows = folds ? given.columns / used : given.rows;
  const uint64_t columns = folds ? used : given.columns;
  const uint64_t src_stride = columns * sizeof(int32_t);
  const uint64_t dst_stride = WholeBlocks(columns * width);
  const uint64_t used_bytes = uint64_t{used} * width;
  const uint32_t scale_width = BitsOf(scale_type) / 8;

  const Operand& src = op.Add(*operands.src, Mode::kRead,
                              Layout::Strided(used * sizeof(int32_t), rows, src_stride), "srcTensor");
  const Operand& dst =
      op.Add(*operands.dst, Mode::kWrite, Layout::Strided(used_bytes, rows, dst_stride), "dstTensor");
  op.RequireSameOrApart(dst, src);
  if (dst.data == src.data) op.WarnInPlace();
  const simd::QuantJob job{dst.data, src.data, rows, used,
                           Read(op, operands.scale, uint64_t{used} * scale_width, "deqScale")};
  op.TakeScratch(operands.scratch, kDequantScratch.For(rows * src_stride));
  const View padding = operands.dst->Advanced(used_bytes);
  if (used_bytes < dst_stride)
    op.Clobber(padding, Layout::Strided(dst_stride - used_bytes, rows, dst_stride));

  const auto trace = [&](Dataflow& flow) {
    for (uint64_t row = 0; row < rows; ++row) {
      const Place to = At(*dst.view, row * dst_stride);
      flow.Derive(to, width, At(*src.view, row * src_stride), sizeof(int32_t), used);
      if (operands.scale.tensor != nullptr)
        flow.Derive(to, width, At(*operands.scale.tensor), scale_width, used);
    }
  };
  const uint32_t repeats = (dst_type == kFloat ? 2 : 3) * rows * RepeatsOf(used * sizeof(float));
  op.Run(Opcode::kArithmetic, kFloat, repeats, trace,
         [&] { simd::ComputeDequant(job, dst_type, scale_type, dst_stride, src_stride); });
}

void RunDequant(const QuantOperands& operands, DataType dst_type, DataType scale_type, uint32_t count,
                Site site) {
  const Operation op({"AscendDequant", site});
  if (!op.runs()) return;
  const uint32_t scales = LengthOf(*operands.scale.tensor, scale_type);
  op.core().RequireRange(scales, 1, UINT32_MAX, "a deqScale of length", op.call());
  op.RequireMultiple(count, scales, "calCount");
  RunDequant(operands, dst_type, scale_type, {count / scales, scales, scales, false}, site);
}

void RunAntiQuant(const QuantOperands& operands, DataType dst_type, DataType src_type,
                  const AntiQuantShape& shape, Site site) {
  const Call call{"AscendAntiQuant", site};
  Operation op(call);
  if (!op.runs()) return;
  Core& core = op.core();
  core.Require(kApis[4], dst_type, call);
  core.Require(kApis[5], src_type, call);
  const uint32_t count = LengthOf(*operands.src, src_type);
  if (count == 0) return;
  const uint32_t per_byte = 8 / BitsOf(src_type);
  const bool per_channel = operands.scale.tensor != nullptr;
  if (shape.transposed) op.RequireMultiple(shape.k, uint64_t{kBlockBytes} * per_byte, "k");

  uint32_t rows = 1;
  uint32_t group = 1;
  if (per_channel) {
    core.RequireRange(shape.k, 1, count, "k", call);
    op.RequireMultiple(count, shape.k, "a source of length");
    const uint32_t groups = GroupsOf(op, operands, shape, count / shape.k);
    core.RequireRange(groups, 1, shape.k, "a number of groups", call);
    op.RequireMultiple(shape.k, groups, "k");
    rows = shape.transposed ? count / shape.k : shape.k;
    group = shape.k / groups;
    op.RequireMultiple(shape.transposed ? group : count / rows, per_byte, "a run of int4b_t of length");
  }
  const uint32_t columns = count / rows;
  const uint64_t bytes = 2 * uint64_t{count};
  const Operand& src = op.Read(*operands.src, count / per_byte, "src");
  const Operand& dst = op.Write(*operands.dst, bytes, "dst");
  op.RequireApart(dst, src);
  const simd::QuantJob job{dst.data,
                           src.data,
                           rows,
                           columns,
                           Read(op, operands.scale, bytes / group, "scale"),
                           Read(op, operands.offset, bytes / group, "offset")};
  op.TakeScratch(operands.scratch,
                 AntiQuantScratch(dst_type == kBfloat16, shape.transposed, per_channel).For(bytes));

  const auto trace = [&](Dataflow& flow) {
    flow.Derive(At(*dst.view), 2 * per_byte, At(*src.view), 1, count / per_byte);
    if (shape.transposed) return Trace(flow, At(*dst.view), 2 * group, operands, 0, 2, count / group);
    for (uint64_t row = 0; row < rows; ++row)
      Trace(flow, At(*dst.view, 2 * row * columns), 2, operands, row / group * columns, 2, columns);
  };
  const uint32_t repeats = (dst_type == kBfloat16 ? 9 : 3) * RepeatsOf(bytes);
  op.Run(Opcode::kArithmetic, dst_type, repeats, trace,
         [&] { simd::ComputeAntiQuant(job, dst_type, src_type, group, shape.transposed && per_channel); });
}

}  // namespace toprope
