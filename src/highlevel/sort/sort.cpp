// Concat, Sort, Extract and the high-level MrgSort.
#include <cstring>

#include "highlevel/matrix/matrix_operation.h"
#include "highlevel/sort/score_order.h"
#include "machine/reorder/element_bits.h"
#include "machine/reorder/lane_moves.h"
#include "machine/reorder/operands.h"
#include "machine/reorder/sort_records.h"
#include "toprope/abi/row_sort.h"

namespace toprope {
namespace {

constexpr ApiSupport kApis[] = {
    {"Sort, Concat, Extract, GetSortLen, GetSortOffset", kHalfOrFloat, kHalfOrFloat, {}},
    {"MrgSort", kHalfOrFloat, kHalfOrFloat, {}, "with elementCountList"},
};
const ApiFamily kFamily("Sorting", kApis);

constexpr uint32_t kIndexBytes = sizeof(uint32_t);

// The records that this core sorts. In a proposal the index takes the place of the first coordinates.
struct Records : RecordFormat {
  Records(Core& core, DataType type, int32_t repeats, const Call& call)
      : RecordFormat(FormatOf(KindOn(core), type)),
        are_pairs(KindOn(core) == SortRecord::kScoreAndIndex),
        index_offset(are_pairs ? 4 : 0),
        group(are_pairs ? 32 : 16),
        count(repeats * group) {
    core.Require(kApis[0], type, call);
    core.RequireRange(repeats, 0, kMaxRepeats, "repeatTime", call);
  }
  static SortRecord KindOn(const Core& core) {
    return core.arch().number == 2201 ? SortRecord::kScoreAndIndex : SortRecord::kProposal;
  }

  bool are_pairs;
  uint32_t index_offset;
  uint32_t group;  // What one repeat covers.
  uint32_t count;
};

}  // namespace

uint32_t SortRecordElements(DataType type, const Call& call) {
  const Records records(CurrentCore(call), type, 0, call);
  return records.bytes / records.score_bytes;
}

View PrepareScores(TypedView src, const View& scratch, int32_t repeats, const Call& call) {
  // Pairs are made straight from the scores, however many there are.
  if (Records(CurrentCore(call), src.type, 0, call).are_pairs) return *src.view;
  InsertProposalField(scratch, *src.view, src.type, repeats, kProposalScoreField, call);
  return scratch;
}

void SortScores(TypedView dst, const View& scores, const View& indices, const View& scratch, int32_t repeats,
                bool full, const Call& call) {
  MatrixOperation op(call);
  if (!op.runs()) return;
  const Records records(op.core(), dst.type, repeats, call);
  const bool merges = full && repeats > 1;
  if (records.are_pairs && !merges) return SortGroups(*dst.view, scores, indices, dst.type, repeats, call);
  if (repeats == 0) return;
  const uint64_t bytes = records.count * records.bytes;
  const uint32_t stride = records.are_pairs ? records.score_bytes : records.bytes;
  // The sources have been read by the time that merging starts, so they may share the temporary space.
  const Operand& out = op.Write(*dst.view, bytes, "dst");
  if (merges) op.TakeScratch(&scratch, {bytes, bytes});
  const Operand& in = op.Read(scores, records.count * stride, "concat");
  const Operand& labels = op.Read(indices, records.count * kIndexBytes, "index");

  const uint32_t run = merges ? records.count : records.group;
  const auto for_each_record = [&](const auto& visit) {
    for (uint32_t first = 0; first < records.count; first += run) {
      uint64_t to = first * records.bytes;
      for (const uint32_t position :
           OrderOf({in.data + first * stride + records.score_offset, stride, run, dst.type}, run)) {
        visit(to, uint64_t{first + position});
        to += records.bytes;
      }
    }
  };
  // Any score can move every record of its run, but an index only travels with its own.
  const auto trace = [&](Dataflow& flow) {
    for_each_record([&](uint64_t to, uint64_t from) {
      flow.Derive(At(*dst.view, from / run * run * records.bytes), run * records.bytes,
                  At(scores, from * stride + records.score_offset), records.score_bytes, 1);
      flow.Copy(At(*dst.view, to + records.index_offset), At(indices, from * kIndexBytes), kIndexBytes);
    });
  };
  uint32_t passes = 1;
  for (uint32_t sorted = records.group; sorted < run; sorted *= kMergeLists) ++passes;
  op.Operation::Run(Opcode::kSort, dst.type, passes * repeats, trace, [&] {
    auto* sorted = reinterpret_cast<std::byte*>(op.Temporary(bytes / sizeof(float)));
    std::memset(sorted, 0, bytes);
    for_each_record([sorted, records, stride, values = in.data + records.score_offset, tags = labels.data](
                        uint64_t to, uint64_t from) {
      StoreBits(sorted + to + records.score_offset, LoadBits(values + from * stride, records.score_bytes),
                records.score_bytes);
      std::memcpy(sorted + to + records.index_offset, tags + from * kIndexBytes, kIndexBytes);
    });
    std::memcpy(out.data, sorted, bytes);
  });
}

void SplitRecords(TypedView scores, const View& indices, const View& sorted, int32_t repeats,
                  const Call& call) {
  Operation op(call);
  if (!op.runs()) return;
  const Records records(op.core(), scores.type, repeats, call);
  if (repeats == 0) return;
  const uint32_t element = records.score_bytes;
  const Operand& in = op.Read(sorted, records.count * records.bytes, "sorted");
  const Operand& values = op.Write(*scores.view, records.count * element, "dstValue");
  const Operand& labels = op.Write(indices, records.count * kIndexBytes, "dstIndex");
  const auto trace = [&](Dataflow& flow) {
    for (uint64_t index = 0; index < records.count; ++index) {
      flow.Copy(At(*scores.view, index * element), At(sorted, index * records.bytes + records.score_offset),
                element);
      flow.Copy(At(indices, index * kIndexBytes), At(sorted, index * records.bytes + records.index_offset),
                kIndexBytes);
    }
  };
  op.Run(Opcode::kHalfRate, DataType::kUint32, 2 * repeats, trace, [&] {
    if (records.are_pairs) {
      simd::KeepEveryNth(values.data, in.data, element, records.bytes / element, 0, repeats);
      return simd::KeepEveryNth(labels.data, in.data, kIndexBytes, 2, 1, repeats);
    }
    for (size_t index = 0; index < records.count; ++index) {
      const std::byte* record = in.data + index * records.bytes;
      std::memmove(labels.data + index * kIndexBytes, record + records.index_offset, kIndexBytes);
      std::memmove(values.data + index * element, record + records.score_offset, element);
    }
  });
}

void MergeSorted(TypedView dst, const Merge& merge, uint32_t* taken, const Call& call) {
  Core& core = CurrentCore(call);
  if (!core.Has(Pipe::kV)) return;
  core.Require(kApis[1], dst.type, call);
  core.RequireRange(merge.repeats, 1, kMaxRepeats, "repeatTime", call);
  MergeLists(*dst.view, merge, dst.type, Records::KindOn(core), call);
  if (!merge.stop_when_exhausted) return;
  uint16_t counts[kMergeLists];
  ReadMergeRegister(counts, call);
  std::ranges::copy(counts, taken);
}

}  // namespace toprope
