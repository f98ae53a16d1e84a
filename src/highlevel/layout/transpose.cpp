// The high-level Transpose, whose first six scenes rearrange attention heads.
#include <fmt/core.h>

#include <cstring>

#include "highlevel/matrix/matrix_operation.h"
#include "machine/reorder/lane_orders.h"
#include "toprope/abi/rearrange.h"

namespace toprope {
namespace {

using enum DataType;
using Tiling = AscendC::tiling::ConfusionTransposeTiling;

constexpr TypeSet kTypes = {kInt16, kUint16, kInt32, kUint32, kHalf, kFloat};
constexpr ApiSupport kApis[] = {
    {"Transpose, ConfusionTranspose", kTypes, kTypes, {}, "with a ConfusionTransposeTiling"}};
const ApiFamily kFamily("Shapes and layouts", kApis);

// Where a layout keeps element [batch, head, token, column], in elements. Columns are adjacent within a strip
// of 16.
struct HeadLayout {
  uint64_t batch;
  uint64_t head;  // 0 if the heads lie side by side in one long row.
  uint64_t token;
  uint64_t strip;

  uint64_t ColumnOf(uint64_t head_index, uint64_t depth, uint64_t column) const {
    return head == 0 ? head_index * depth + column : column;
  }
  uint64_t Offset(uint64_t batch_index, uint64_t head_index, uint64_t column) const {
    return batch_index * batch + head_index * head + column / kFractalSide * strip + column % kFractalSide;
  }
};

// The source's layout and the destination's.
std::pair<HeadLayout, HeadLayout> LayoutsOf(uint32_t scene, uint64_t heads, uint64_t tokens, uint64_t depth) {
  const uint64_t padded = RoundUp(depth, kFractalSide);
  const uint64_t joined = RoundUp(heads * depth, kFractalSide);
  const HeadLayout nz_by_head{heads * tokens * padded, tokens * padded, kFractalSide, tokens * kFractalSide};
  const HeadLayout nz_joined{tokens * joined, 0, kFractalSide, tokens * kFractalSide};
  switch (scene) {
    case 1: return {nz_by_head, {nz_by_head.batch, padded, heads * padded, kFractalSide}};
    case 2: return {nz_by_head, {nz_by_head.batch, kFractalSide, heads * padded, heads * kFractalSide}};
    case 3: return {nz_joined, nz_by_head};
    case 4: return {nz_joined, {nz_by_head.batch, nz_by_head.head, padded, kFractalSide}};
    case 5: return {nz_by_head, {nz_joined.batch, 0, joined, kFractalSide}};
    default: return {nz_by_head, nz_joined};
  }
}

template <size_t kBytes>
void CopyRuns(std::byte* dst, size_t dst_stride, const std::byte* src, size_t src_stride, size_t runs,
              size_t bytes = kBytes) {
  for (size_t run = 0; run < runs; ++run)
    std::memcpy(dst + run * dst_stride, src + run * src_stride, kBytes != 0 ? kBytes : bytes);
}

void MoveHeads(Operation& op, TypedView dst, const View& src, const Tiling& tiling, const View* scratch) {
  const uint32_t scene = tiling.param4;
  const uint64_t batches = tiling.param0, heads = tiling.param1, tokens = tiling.param2,
                 depth = tiling.param3;
  // The reference does not say how these would be padded.
  if (tokens % kFractalSide != 0 || (scene <= 2 && depth % kFractalSide != 0) ||
      (scene == 2 && heads % kFractalSide != 0)) {
    op.core().Unsupported(
        fmt::format("scene {} of {} on N = {}, S = {}, H/N = {}, which leave partial fractals", scene,
                    op.call().api, heads, tokens, depth),
        op.call().site);
  }
  if (batches * heads * tokens * depth == 0) return;
  const auto layouts = LayoutsOf(scene, heads, tokens, depth);
  const HeadLayout& from = layouts.first;
  const HeadLayout& to = layouts.second;
  const uint64_t element = BytesOf(dst.type);
  const Operand& in = op.Read(src, batches * from.batch * element, "src");
  const Operand& out = op.Write(*dst.view, batches * to.batch * element, "dst");
  op.RequireApart(out, in);
  op.TakeScratch(scratch, TransposeScratch(scene, tokens, element));

  // Visits the first token's part of each stretch of columns that is unbroken on both sides.
  const auto for_each_stretch = [&](const auto& visit) {
    for (uint64_t index = 0; index < batches * heads; ++index) {
      const uint64_t batch = index / heads, head = index % heads;
      for (uint64_t column = 0, length = 0; column < depth; column += length) {
        const uint64_t target = to.ColumnOf(head, depth, column), source = from.ColumnOf(head, depth, column);
        length =
            std::min(depth - column, kFractalSide - std::max(target % kFractalSide, source % kFractalSide));
        visit(to.Offset(batch, head, target) * element, from.Offset(batch, head, source) * element,
              length * element);
      }
    }
  };
  const auto trace = [&](Dataflow& flow) {
    for_each_stretch([&](uint64_t target, uint64_t source, uint64_t bytes) {
      for (uint64_t token = 0; token < tokens; ++token)
        flow.Copy(At(*dst.view, target + token * to.token * element),
                  At(src, source + token * from.token * element), bytes);
    });
  };
  op.Run(Opcode::kArithmetic, dst.type, (scene <= 2 ? 2 : 3) * RepeatsOf(in.layout.bytes), trace, [&] {
    // Padding gets no particular value on the chip.
    if (to.batch != heads * tokens * depth) std::memset(out.data, 0xFF, out.layout.bytes);
    for_each_stretch([&](uint64_t target, uint64_t source, uint64_t bytes) {
      (bytes == 32   ? CopyRuns<32>
       : bytes == 64 ? CopyRuns<64>
                     : CopyRuns<0>)(out.data + target, to.token * element, in.data + source,
                                    from.token * element, tokens, bytes);
    });
  });
}

void FlipMatrix(Operation& op, TypedView dst, const View& src, uint64_t rows, uint64_t columns) {
  if (rows % kFractalSide != 0 || columns % kFractalSide != 0) {
    op.core().BadParameter(op.call(),
                           fmt::format("is given {} x {}, but both must be multiples of 16", rows, columns));
  }
  const uint32_t element = BytesOf(dst.type);
  const Operand& in = op.Read(src, rows * columns * element, "src");
  const Operand& out = op.Write(*dst.view, in.layout.bytes, "dst");
  op.RequireApart(out, in);
  const auto trace = [&](Dataflow& flow) {
    for (uint64_t index = 0; index < rows * columns; ++index)
      flow.Copy(At(*dst.view, (index % columns * rows + index / columns) * element), At(src, index * element),
                element);
  };
  op.Run(Opcode::kArithmetic, dst.type, RepeatsOf(in.layout.bytes), trace, [&] {
    simd::TransposeMatrix(out.data, rows * element, in.data, columns * element, element, rows, columns);
  });
}

}  // namespace

void TransposeScene(TypedView dst, const View& src, uint32_t scene, const Tiling& tiling, const View* scratch,
                    const Call& call) {
  Operation op(call);
  if (!op.runs()) return;
  Core& core = op.core();
  core.Require(kApis[0], dst.type, call);
  core.RequireRange(scene, 1, kPlainTransposeScene, "transposeType", call);
  if (tiling.param17 != kTransposeTilingMark)
    core.Unsupported("a ConfusionTransposeTiling that GetTransposeTilingInfo did not fill in", call.site);
  if (tiling.param4 != scene)
    core.BadParameter(call, fmt::format("is asked for scene {}, but its tiling was made for scene {}", scene,
                                        tiling.param4));
  scene == kPlainTransposeScene ? FlipMatrix(op, dst, src, tiling.param0, tiling.param1)
                                : MoveHeads(op, dst, src, tiling, scratch);
}

}  // namespace toprope
