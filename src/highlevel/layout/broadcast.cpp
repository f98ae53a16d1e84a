// Broadcast.
#include <fmt/core.h>

#include <cstring>

#include "highlevel/matrix/matrix_operation.h"
#include "highlevel/matrix/moves.h"

namespace toprope {
namespace {

using enum DataType;

// The reference lists int8_t, uint8_t, half and float, but its own examples use the others of these sizes.
constexpr TypeSet kTypes = {kInt8, kUint8, kInt16, kUint16, kInt32, kUint32, kHalf, kBfloat16, kFloat};
constexpr ApiSupport kApis[] = {
    {"Broadcast, BroadCast", kTypes, {kInt8, kUint8, kInt16, kUint16, kInt32, kUint32, kHalf, kFloat}, {}}};
const ApiFamily kFamily("Shapes and layouts", kApis);

// Doubles what is there until the pieces reach a size that is cheap to copy and stays in the cache.
void Repeat(std::byte* dst, uint64_t total, const std::byte* src, uint64_t bytes) {
  constexpr uint64_t kPiece = 2048;
  std::memmove(dst, src, bytes);
  for (uint64_t done = bytes; done < total; done += bytes) {
    if (bytes < kPiece) bytes = done;
    std::memcpy(dst + done, dst, std::min(bytes, total - done));
  }
}

}  // namespace

void BroadcastAxis(TypedView dst, const View& src, const uint32_t* dst_shape, const uint32_t* src_shape,
                   int32_t rank, int32_t axis, const View* scratch, const Call& call) {
  Operation op(call);
  if (!op.runs()) return;
  Core& core = op.core();
  core.Require(kApis[0], dst.type, call);
  core.RequireRange(rank, 1, 2, "dim", call);
  core.RequireRange(axis, 0, 1, "axis", call);
  const RowShape to{rank == 2 ? dst_shape[0] : 1, dst_shape[rank - 1]};
  const RowShape from{rank == 2 ? src_shape[0] : 1, src_shape[rank - 1]};
  if (to.rows == 0 || to.columns == 0) return;
  const uint32_t element = BytesOf(dst.type);
  const bool is_scalar = from.rows == 1 && from.columns == 1;
  const bool repeats_row =
      from.columns == to.columns && (from.rows == to.rows || (from.rows == 1 && axis == 0));
  if (!is_scalar && !repeats_row && !(axis == 1 && from.rows == to.rows && from.columns == 1)) {
    core.BadParameter(
        call,
        fmt::format("cannot make {} x {} from {} x {} along axis {}", to.rows, to.columns, from.rows,
                    from.columns, axis),
        "the source must have length 1 on that axis, and the destination's length on the other");
  }
  if (!is_scalar && from.rows != to.rows) RequireWholeBlocks(op, from.columns, dst.type, "srcShape[1]");
  if (!is_scalar && !repeats_row && core.arch().number == 2002)
    RequireWholeBlocks(op, from.rows, dst.type, "srcShape[0]");
  core.RequireRange(to.rows * to.columns, 1, core.memory.size(Space::kUb),
                    "the number of elements in dstShape", call);
  const Operand& in = op.Read(src, from.rows * from.columns * element, "srcLocal");
  const Operand& out = op.Write(*dst.view, to.rows * to.columns * element, "dstLocal");
  op.RequireApart(out, in);
  op.TakeScratch(scratch, BroadcastScratch(from, to, element));

  const bool spreads = is_scalar || !repeats_row;
  const uint64_t stretch = out.layout.bytes / from.rows;
  const auto trace = [&](Dataflow& flow) {
    if (spreads) return flow.Derive(At(*dst.view), stretch, At(src), element, from.rows);
    for (uint64_t offset = 0; offset < out.layout.bytes; offset += in.layout.bytes)
      flow.Copy(At(*dst.view, offset), At(src), in.layout.bytes);
  };
  op.Run(Opcode::kArithmetic, dst.type,
         RepeatsOf(out.layout.bytes) + (spreads ? RepeatsOf(from.rows * kBlockBytes) : 0), trace, [&] {
           spreads ? matrix::FillRows(out.data, stretch, from.rows, in.data, element)
                   : Repeat(out.data, out.layout.bytes, in.data, in.layout.bytes);
         });
}

}  // namespace toprope
