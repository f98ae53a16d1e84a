// AdjustSoftMaxRes.
#include <cstring>

#include "highlevel/matrix/moves.h"
#include "highlevel/softmax/softmax_operation.h"

namespace toprope {

bool AdjustSoftmax(TypedView result, TypedView max, uint32_t from, uint32_t to, const SoftmaxOptions& options,
                   const Call& call) {
  Operation op(call);
  if (!op.runs()) return false;
  const PaddedRows shape = CheckedSoftmaxShape(op, kSoftmaxApis[0], result, options);
  op.core().Require(kSoftmaxApis[0], max.type, call);
  if (shape.rows == 0) return false;
  const uint32_t element = BytesOf(result.type);
  const uint32_t max_element = BytesOf(max.type);
  const uint64_t spacing = options.compact ? max_element : kBlockBytes;
  const uint64_t bytes = uint64_t{shape.rows} * shape.width * element;
  const Operand& maxima = op.Read(*max.view, shape.rows * spacing, "maxTensor");
  const Operand& rows = op.Add(*result.view, Mode::kUpdate, Layout::Contiguous(bytes), "softMaxRes");

  const auto matches = [&](uint64_t row) {
    const std::byte* value = maxima.data + row * spacing;
    return max_element == 2 ? *reinterpret_cast<const uint16_t*>(value) == static_cast<uint16_t>(from)
                            : *reinterpret_cast<const uint32_t*>(value) == from;
  };
  const uint64_t strip = (options.nz ? 16 : shape.width) * element;
  const auto for_each_strip = [&](uint64_t row, const auto& visit) {
    for (uint64_t offset = row * strip; offset < bytes; offset += shape.rows * strip) visit(offset);
  };
  const auto trace = [&](Dataflow& flow) {
    for (uint64_t row = 0; row < shape.rows; ++row) {
      for_each_strip(row, [&](uint64_t offset) {
        flow.Derive(At(*result.view, offset), strip, At(*max.view, row * spacing), max_element, 1);
        if (!matches(row)) flow.Copy(At(*result.view, offset), At(*result.view, offset), strip);
      });
    }
  };
  bool found = false;
  op.Run(Opcode::kArithmetic, max.type, 3 * RepeatsOf(maxima.layout.bytes), trace, [&] {
    for (uint64_t row = 0; row < shape.rows; ++row) {
      if (!matches(row)) continue;
      found = true;
      for_each_strip(row,
                     [&](uint64_t offset) { matrix::FillRows(rows.data + offset, strip, 1, &to, element); });
    }
  });
  return found;
}

}  // namespace toprope
