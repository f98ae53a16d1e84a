// TopK.
#include <fmt/core.h>

#include <cstring>

#include "highlevel/matrix/matrix_operation.h"
#include "highlevel/sort/score_order.h"
#include "machine/reorder/element_bits.h"
#include "toprope/abi/row_sort.h"

namespace toprope {
namespace {

constexpr ApiSupport kApis[] = {{"TopK", kHalfOrFloat, kHalfOrFloat, {}}};
const ApiFamily kFamily("Sorting", kApis);

constexpr int32_t kGroup = 32;
constexpr uint32_t kIndexBytes = sizeof(int32_t);

void CheckOptions(Core& core, DataType type, const TopKOptions& options, const Call& call) {
  core.Require(kApis[0], type, call);
  // On dav-2002 an index travels as a half.
  const int32_t most = options.small ? kGroup
                       : core.arch().number == 2002 && type == DataType::kHalf && options.indices == nullptr
                           ? 2048
                           : kMaxTopKColumns;
  core.RequireRange(options.rows, 0, INT32_MAX, "outter", call);
  core.RequireRange(options.width, kGroup, most, "inner", call);
  if (options.width % kGroup != 0)
    core.BadParameter(call, fmt::format("has inner = {}, which is not a multiple of 32", options.width));
  core.RequireRange(options.columns, 1, options.width, "n", call);
  core.RequireRange(options.k, 1, options.columns, "k", call);
  if (options.small && options.finished != nullptr)
    core.BadParameter(call, "has no isHasfinish in TOPK_NSMALL mode");
}

}  // namespace

void SelectTopK(TypedView values, const View& indices, const View& src, const TopKOptions& options,
                const Call& call) {
  Operation op(call);
  if (!op.runs()) return;
  Core& core = op.core();
  CheckOptions(core, values.type, options, call);
  if (options.rows == 0) return;
  const uint32_t rows = options.rows;
  const uint32_t k = options.k;
  const uint32_t element = BytesOf(values.type);
  // Only dav-2201 keeps the padding out of the sort.
  const uint32_t columns = core.arch().number == 2201 ? options.columns : options.width;
  const uint64_t pitch = options.width * element;
  const auto result_pitch = [&](uint64_t bytes) {
    return options.small ? k * bytes : WholeBlocks(k * bytes);
  };
  const uint64_t value_pitch = result_pitch(element);
  const uint64_t index_pitch = result_pitch(kIndexBytes);
  const uint64_t label_pitch = options.small ? options.width * kIndexBytes : 0;

  const Operand& in = op.Read(src, rows * pitch, "srcLocal");
  const Operand& out =
      op.Add(*values.view, Mode::kWrite, Layout::Strided(k * element, rows, value_pitch), "dstValueLocal");
  const Operand& positions =
      op.Add(indices, Mode::kWrite, Layout::Strided(k * kIndexBytes, rows, index_pitch), "dstIndexLocal");
  const std::byte* labels =
      options.indices == nullptr
          ? nullptr
          : op.Read(*options.indices, (rows - 1) * label_pitch + columns * kIndexBytes, "srcIndexLocal").data;
  const std::byte* finished =
      options.finished == nullptr ? nullptr : op.Read(*options.finished, rows, "finishLocal").data;
  op.RequireApart(out, in);
  op.RequireApart(positions, in);
  op.TakeScratch(options.scratch, TopKScratch({rows, pitch / element},
                                              SortRecordBytes(core.arch().number, element), options.small));

  const auto order_of = [&](uint64_t row) {
    return OrderOf({in.data + row * pitch, element, columns, values.type}, k, options.largest);
  };
  const auto is_finished = [&](uint64_t row) { return finished != nullptr && finished[row] != std::byte{0}; };
  const auto trace = [&](Dataflow& flow) {
    for (uint64_t row = 0; row < rows; ++row) {
      const Place scores = At(src, row * pitch);
      flow.Derive(At(*values.view, row * value_pitch), k * element, scores, columns * element, 1);
      if (finished != nullptr)
        flow.Derive(At(indices, row * index_pitch), k * kIndexBytes, At(*options.finished, row), 1, 1);
      if (is_finished(row)) continue;
      flow.Derive(At(indices, row * index_pitch), k * kIndexBytes, scores, columns * element, 1);
      if (labels == nullptr) continue;
      const auto order = order_of(row);
      for (uint64_t rank = 0; rank < k; ++rank) {
        flow.Copy(At(indices, row * index_pitch + rank * kIndexBytes),
                  At(*options.indices, row * label_pitch + order[rank] * kIndexBytes), kIndexBytes);
      }
    }
  };
  uint32_t passes = 1;
  for (int32_t sorted = kGroup; sorted < options.width; sorted *= 4) ++passes;
  op.Run(Opcode::kSort, values.type, passes * rows * (options.width / kGroup), trace, [&] {
    for (uint64_t row = 0; row < rows; ++row) {
      const auto order = order_of(row);
      for (uint64_t rank = 0; rank < k; ++rank) {
        const uint32_t column = order[rank];
        const uint32_t label = labels == nullptr
                                   ? column
                                   : LoadBits(labels + row * label_pitch + column * kIndexBytes, kIndexBytes);
        StoreBits(out.data + row * value_pitch + rank * element,
                  LoadBits(in.data + row * pitch + column * element, element), element);
        StoreBits(positions.data + row * index_pitch + rank * kIndexBytes,
                  is_finished(row) ? options.columns : label, kIndexBytes);
      }
    }
  });
}

}  // namespace toprope
