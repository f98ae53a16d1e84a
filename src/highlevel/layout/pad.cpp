// Pad and UnPad.
#include <cstring>

#include "highlevel/matrix/matrix_operation.h"
#include "highlevel/matrix/moves.h"

namespace toprope {
namespace {

using enum DataType;

constexpr TypeSet kTypes = {kInt16, kUint16, kInt32, kUint32, kHalf, kFloat};
constexpr ApiSupport kApis[] = {{"Pad, UnPad", kTypes, kTypes, {}}};
const ApiFamily kFamily("Shapes and layouts", kApis);

// Two transpositions, each a pass.
constexpr uint32_t kShiftPasses = 2;

template <typename T>
void FillColumns(std::byte* first, uint32_t columns, uint32_t rows, uint32_t width, T value) {
  for (uint32_t column = 0; column < columns; ++column) {
    for (size_t row = 0; row < rows; ++row) reinterpret_cast<T*>(first)[row * width + column] = value;
  }
}

void RequireTiling(const Operation& op, uint32_t width) {
  if (width == 0)
    op.core().BadParameter(op.call(), "is given rows of no length",
                           "fill in the tiling with the API's tiling function on the host");
}

}  // namespace

void PadRows(TypedView dst, const View& src, PaddedRows shape, uint32_t left, uint32_t right, uint32_t value,
             const View* scratch, const Call& call) {
  Operation op(call);
  if (!op.runs()) return;
  Core& core = op.core();
  core.Require(kApis[0], dst.type, call);
  RequireTiling(op, shape.width);
  const uint64_t element = BytesOf(dst.type);
  const uint32_t width = RoundUp(shape.width, kBlockBytes / element);
  // Rows that are whole blocks already stay where they are, and have their unused columns filled.
  const bool aligned = width == shape.width;
  const uint32_t columns = aligned ? shape.columns : shape.width;
  if (aligned && columns >= width)
    core.BadParameter(call, "is given rows that are whole blocks of data, and so have no room for padding");
  core.RequireRange(left, 0, aligned ? 0 : width - columns, "leftPad", call);
  core.RequireRange(right, 0, width - columns - left, "rightPad", call);
  RequireWholeBlocks(op, uint64_t{shape.rows} * shape.width, dst.type, "height * width");
  const uint64_t src_pitch = shape.width * element;
  const uint64_t dst_pitch = width * element;
  const uint64_t written = aligned ? dst_pitch : (left + columns + right) * element;
  const Operand& in = op.Read(src, shape.rows * src_pitch, "srcTensor");
  const Operand& out =
      op.Add(*dst.view, Mode::kWrite, Layout::Strided(written, shape.rows, dst_pitch), "dstTensor");
  aligned ? op.RequireSameOrApart(out, in) : op.RequireApart(out, in);
  op.TakeScratch(scratch, PadScratch(src_pitch));
  const View rest = dst.view->Advanced(written);
  if (written < dst_pitch) op.Clobber(rest, Layout::Strided(dst_pitch - written, shape.rows, dst_pitch));

  const auto trace = [&](Dataflow& flow) {
    const uint64_t kept = (columns + right) * element;
    for (uint64_t row = 0; row < shape.rows; ++row) {
      flow.Copy(At(*dst.view, row * dst_pitch + left * element), At(src, row * src_pitch), columns * element);
      if (aligned)
        flow.Copy(At(*dst.view, row * dst_pitch + kept), At(src, row * src_pitch + kept), dst_pitch - kept);
    }
  };
  const auto fill = [&](uint32_t first, uint32_t count) {
    std::byte* start = out.data + first * element;
    element == 2 ? FillColumns<uint16_t>(start, count, shape.rows, width, value)
                 : FillColumns(start, count, shape.rows, width, value);
  };
  op.Run(Opcode::kArithmetic, dst.type, (aligned ? 1 : kShiftPasses) * RepeatsOf(in.layout.bytes), trace,
         [&] {
           for (uint64_t row = 0; row < shape.rows; ++row)
             std::memmove(out.data + row * dst_pitch + left * element, in.data + row * src_pitch, src_pitch);
           fill(0, left);
           fill(left + columns, right);
         });
}

void UnpadRows(TypedView dst, const View& src, uint32_t rows, uint32_t width, uint32_t right,
               const View* scratch, const Call& call) {
  Operation op(call);
  if (!op.runs()) return;
  Core& core = op.core();
  core.Require(kApis[0], dst.type, call);
  RequireTiling(op, width);
  RequireWholeBlocks(op, width, dst.type, "width");
  const uint64_t element = BytesOf(dst.type);
  core.RequireRange(right, 1, kBlockBytes / element - 1, "rightPad", call);
  const uint64_t src_pitch = width * element;
  const uint64_t kept = (width - right) * element;
  const Operand& in = op.Read(src, rows * src_pitch, "srcTensor");
  const Operand& out = op.Write(*dst.view, rows * kept, "dstTensor");
  op.RequireSameOrApart(out, in);
  op.TakeScratch(scratch, UnPadScratch(core.arch().number));
  const auto trace = [&](Dataflow& flow) {
    for (uint64_t row = 0; row < rows; ++row)
      flow.Copy(At(*dst.view, row * kept), At(src, row * src_pitch), kept);
  };
  op.Run(Opcode::kHalfRate, dst.type, RepeatsOf(in.layout.bytes), trace, [&] {
    for (uint64_t row = 0; row < rows; ++row)
      std::memmove(out.data + row * kept, in.data + row * src_pitch, kept);
  });
}

}  // namespace toprope
