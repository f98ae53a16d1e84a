// Sort32, RpSort16, and the moves in and out of region proposals.
#include "toprope/abi/sort.h"

#include "machine/reorder/element_bits.h"
#include "machine/reorder/lane_orders.h"
#include "machine/reorder/operands.h"
#include "machine/reorder/sort_records.h"

namespace toprope {
namespace {

constexpr ApiSupport kApis[] = {
    {"Sort32", kScoreTypes, {}, {}},
    {"RpSort16, ProposalConcat, ProposalExtract", {}, kScoreTypes, {DataType::kHalf}},
};
const ApiFamily kFamily("Sorting", kApis);

constexpr uint32_t kGroup = simd::kRankedScores;
constexpr uint32_t kProposalGroup = 16;
constexpr int32_t kLastField = 5;

void RankProposals(const std::byte* proposals, DataType type, int32_t* ranks) {
  const RecordFormat format = FormatOf(SortRecord::kProposal, type);
  const uint32_t lowest = type == DataType::kHalf ? 0xFC00 : 0xFF800000;
  std::byte scores[kGroup * sizeof(float)];
  for (uint32_t index = 0; index < kGroup; ++index) {
    const uint32_t score =
        index < kProposalGroup
            ? LoadBits(proposals + index * format.bytes + format.score_offset, format.score_bytes)
            : lowest;
    StoreBits(scores + index * format.score_bytes, score, format.score_bytes);
  }
  simd::RankScores(scores, type, ranks);
}

void MoveField(const View& dst, const View& src, DataType type, int32_t repeats, int32_t field, bool inserts,
               const Call& call) {
  Core* core = VectorCore(kApis[1], type, {&dst, &src}, call);
  if (core == nullptr) return;
  core->RequireRange(repeats, 0, kMaxRepeats, "repeatTime", call);
  core->RequireRange(field, 0, kLastField, "modeNumber", call);
  if (repeats == 0) return;
  const uint32_t element = BitsOf(type) / 8;
  const uint32_t count = repeats * kProposalGroup;
  Access start{inserts ? &dst : &src, inserts ? Mode::kWrite : Mode::kRead, {}};
  core->Resolve(call, start);
  const View to = dst.Advanced(inserts ? field * element : 0);
  const View from = src.Advanced(inserts ? 0 : field * element);
  const uint64_t to_step = inserts ? kProposalElements * element : element;
  const uint64_t from_step = inserts ? element : kProposalElements * element;
  Access accesses[] = {
      {&to, Mode::kWrite, Layout::Strided(element, count, to_step), inserts ? element : kBlockBytes},
      {&from, Mode::kRead, Layout::Strided(element, count, from_step), inserts ? kBlockBytes : element}};
  const auto trace = [&](Dataflow& flow) {
    for (uint32_t index = 0; index < count; ++index)
      flow.Copy(At(to, index * to_step), At(from, index * from_step), element);
  };
  core->Issue({call, Pipe::kV, Opcode::kArithmetic, type, static_cast<uint32_t>(repeats), accesses, trace});
  std::byte* const out = accesses[0].data;
  const std::byte* const in = accesses[1].data;
  for (uint32_t index = 0; index < count; ++index)
    StoreBits(out + index * to_step, LoadBits(in + index * from_step, element), element);
}

}  // namespace

void SortGroups(const View& dst, const View& scores, const View& indexes, DataType type, int32_t repeats,
                const Call& call) {
  Core* core = VectorCore(kApis[0], type, {&dst, &scores, &indexes}, call);
  if (core == nullptr) return;
  core->RequireRange(repeats, 0, kMaxRepeats, "repeatTime", call);
  if (repeats == 0) return;
  const uint32_t element = BitsOf(type) / 8;
  const uint64_t count = repeats * kGroup;
  Access accesses[] = {{&dst, Mode::kWrite, Layout::Contiguous(count * sizeof(uint64_t))},
                       {&scores, Mode::kRead, Layout::Contiguous(count * element)},
                       {&indexes, Mode::kRead, Layout::Contiguous(count * sizeof(uint32_t))}};
  int32_t ranks[kGroup];
  // Any score can move every record, but an index only travels with its own.
  const auto trace = [&](Dataflow& flow) {
    flow.Derive(At(dst), kGroup * sizeof(uint64_t), At(scores), kGroup * element, repeats);
    for (uint64_t first = 0; first < count; first += kGroup) {
      simd::RankScores(accesses[1].data + first * element, type, ranks);
      for (uint32_t lane = 0; lane < kGroup; ++lane) {
        flow.Copy(At(dst, (first + ranks[lane]) * sizeof(uint64_t) + sizeof(uint32_t)),
                  At(indexes, (first + lane) * sizeof(uint32_t)), sizeof(uint32_t));
      }
    }
  };
  core->Issue({call, Pipe::kV, Opcode::kSort, type, static_cast<uint32_t>(repeats), accesses, trace});
  for (uint64_t first = 0; first < count; first += kGroup) {
    const std::byte* group = accesses[1].data + first * element;
    const std::byte* labels = accesses[2].data + first * sizeof(uint32_t);
    simd::RankScores(group, type, ranks);
    uint64_t records[kGroup];
    for (uint32_t lane = 0; lane < kGroup; ++lane) {
      records[ranks[lane]] = LoadBits(group + lane * element, element) |
                             uint64_t{LoadBits(labels + lane * sizeof(uint32_t), sizeof(uint32_t))} << 32;
    }
    std::memcpy(accesses[0].data + first * sizeof(uint64_t), records, sizeof(records));
  }
}

void SortProposals(const View& dst, const View& src, DataType type, int32_t repeats, const Call& call) {
  Core* core = VectorCore(kApis[1], type, {&dst, &src}, call);
  if (core == nullptr) return;
  core->RequireRange(repeats, 0, kMaxRepeats, "repeatTime", call);
  if (repeats == 0) return;
  const RecordFormat format = FormatOf(SortRecord::kProposal, type);
  const uint32_t group_bytes = kProposalGroup * format.bytes;
  const Layout groups = Layout::Contiguous(repeats * group_bytes);
  Access accesses[] = {{&dst, Mode::kWrite, groups}, {&src, Mode::kRead, groups}};
  int32_t ranks[kGroup];
  const auto trace = [&](Dataflow& flow) {
    for (uint64_t at = 0; at < groups.bytes; at += group_bytes) {
      RankProposals(accesses[1].data + at, type, ranks);
      for (uint32_t index = 0; index < kProposalGroup; ++index) {
        flow.Derive(At(dst, at), group_bytes, At(src, at + index * format.bytes + format.score_offset),
                    format.score_bytes, 1);
        flow.Copy(At(dst, at + ranks[index] * format.bytes), At(src, at + index * format.bytes),
                  format.bytes);
      }
    }
  };
  core->Issue({call, Pipe::kV, Opcode::kSort, type, static_cast<uint32_t>(repeats), accesses, trace});
  for (uint64_t at = 0; at < groups.bytes; at += group_bytes) {
    std::byte group[kProposalGroup * kProposalElements * sizeof(float)];
    std::memcpy(group, accesses[1].data + at, group_bytes);
    RankProposals(group, type, ranks);
    for (uint32_t index = 0; index < kProposalGroup; ++index) {
      std::memcpy(accesses[0].data + at + ranks[index] * format.bytes, group + index * format.bytes,
                  format.bytes);
    }
  }
}

void InsertProposalField(const View& dst, const View& src, DataType type, int32_t repeats, int32_t field,
                         const Call& call) {
  MoveField(dst, src, type, repeats, field, true, call);
}

void ExtractProposalField(const View& dst, const View& src, DataType type, int32_t repeats, int32_t field,
                          const Call& call) {
  MoveField(dst, src, type, repeats, field, false, call);
}

}  // namespace toprope
