// MrgSort and MrgSort4.
#include <fmt/core.h>

#include <array>

#include "machine/reorder/lane_orders.h"
#include "machine/reorder/merge_order.h"
#include "machine/reorder/operands.h"

namespace toprope {
namespace {

// The first two are in the order of SortRecord.
constexpr ApiSupport kApis[] = {
    {"MrgSort", kScoreTypes, {}, {}},
    {"MrgSort4", {}, kScoreTypes, {DataType::kHalf}},
    {"GetMrgSortResult", TypeSet::Any(), TypeSet::Any(), {}},
};
const ApiFamily kFamily("Sorting", kApis);

struct MergeState {
  std::vector<MergeKey> keys;
  Call producer{nullptr, Site()};
  bool stopped_when_exhausted = false;
  std::array<uint16_t, kMergeLists> taken{};
};

uint32_t EffectiveRepeats(Core& core, const Merge& merge, uint32_t record_bytes, const Call& call) {
  bool can_repeat = merge.valid_bits == 15 && !merge.stop_when_exhausted;
  for (int list = 1; can_repeat && list < kMergeLists; ++list) {
    can_repeat =
        merge.lengths[list] == merge.lengths[0] &&
        merge.lists[list]->address == merge.lists[list - 1]->address + merge.lengths[0] * record_bytes;
  }
  if (merge.repeats <= 1 || can_repeat) return merge.repeats;
  core.Note({.kind = Kind::kBadParameter,
             .severity = Severity::kWarning,
             .site = call.site,
             .message = fmt::format("{} has repeatTimes = {}, but merges only once", call.api, merge.repeats),
             .help = "repeats need four adjacent lists of one length, and ifExhaustedSuspension = false"});
  return 1;
}

}  // namespace

void MergeLists(const View& dst, const Merge& merge, DataType type, SortRecord record, const Call& call) {
  Core* core = VectorCore(kApis[static_cast<int>(record)], type, {&dst}, call);
  if (core == nullptr) return;
  core->RequireRange(merge.repeats, record == SortRecord::kProposal ? 1 : 0, kMaxRepeats, "repeatTimes",
                     call);
  if (merge.valid_bits != 3 && merge.valid_bits != 7 && merge.valid_bits != 15) {
    core->BadParameter(call, fmt::format("has validBit = {}, but takes only 3, 7 or 15", merge.valid_bits),
                       "copy a single list with DataCopy");
  }
  const RecordFormat format = FormatOf(record, type);
  const uint32_t list_count = std::popcount(merge.valid_bits);
  std::array<uint32_t, kMergeLists> lengths{};
  for (uint32_t list = 0; list < list_count; ++list) {
    core->RequireSpace(*merge.lists[list], Space::kUb, "each valid list", call);
    core->RequireRange(lengths[list] = merge.lengths[list], 0, kMaxMergedLength, "elementLengths", call);
  }
  const uint32_t repeats = EffectiveRepeats(*core, merge, format.bytes, call);
  if (repeats == 0) return;

  auto& state = core->State<MergeState>();
  const MergeOrder order(state.keys, lengths, type, format);
  const uint64_t repeat_bytes = uint64_t{order.total()} * format.bytes;
  Access accesses[1 + kMergeLists] = {{&dst, Mode::kWrite, Layout::Contiguous(repeats * repeat_bytes),
                                       record == SortRecord::kProposal ? format.bytes : kBlockBytes}};
  Access* const lists = accesses + 1;
  for (uint32_t list = 0; list < list_count; ++list) {
    lists[list] = {merge.lists[list], Mode::kRead,
                   Layout::Strided(lengths[list] * format.bytes, repeats, repeat_bytes), format.bytes};
    core->Resolve(call, lists[list]);
  }
  // How much a merge that stops writes depends on the scores.
  std::span<const MergeKey> keys;
  if (merge.stop_when_exhausted) {
    if (std::count(lengths.begin(), lengths.begin() + list_count, 0) == 0) keys = order.Of(lists, 0, true);
    accesses[0].layout = Layout::Contiguous(keys.size() * format.bytes);
  }
  const auto for_each_repeat = [&](auto visit) {
    for (uint64_t start = 0; start < repeats * repeat_bytes; start += repeat_bytes) {
      if (!merge.stop_when_exhausted) keys = order.Of(lists, start, false);
      visit(start);
    }
  };
  // An undefined score puts in doubt all the records of its repeat.
  const auto trace = [&](Dataflow& flow) {
    for_each_repeat([&](uint64_t start) {
      for (size_t index = 0; index < keys.size(); ++index) {
        const View& list = *merge.lists[ListOf(keys[index])];
        const uint64_t from = start + PlaceOf(keys[index]) * format.bytes;
        flow.Derive(At(dst, start), keys.size() * format.bytes, At(list, from + format.score_offset),
                    format.score_bytes, 1);
        flow.Copy(At(dst, start + index * format.bytes), At(list, from), format.bytes);
      }
    });
  };
  const uint64_t records = accesses[0].layout.bytes / format.bytes;
  core->Issue({call,
               Pipe::kV,
               Opcode::kSort,
               type,
               static_cast<uint32_t>((records + simd::kRankedScores - 1) / simd::kRankedScores),
               {accesses, 1 + list_count},
               trace});
  for (uint32_t list = 0; list < list_count; ++list) NoteIfOverlapping(*core, lists[list], accesses[0], call);

  for_each_repeat([&](uint64_t start) { order.Write(accesses[0].data, lists, start, keys); });
  state.producer = call;
  state.stopped_when_exhausted = merge.stop_when_exhausted;
  state.taken = {};
  if (!merge.stop_when_exhausted) {
    std::ranges::copy(lengths, state.taken.begin());
    return;
  }
  for (const MergeKey key : keys) state.taken[ListOf(key)] = PlaceOf(key) + 1;
}

void ReadMergeRegister(uint16_t (&taken)[kMergeLists], const Call& call) {
  std::ranges::fill(taken, 0);
  Core* core = VectorCore(kApis[2], DataType::kUint16, {}, call);
  if (core == nullptr) return;
  AwaitVectorResult(*core, call.site);
  const auto& state = core->State<MergeState>();
  std::ranges::copy(state.taken, taken);
  if (state.producer.api == nullptr) return NoteUnsetRegister(*core, "MrgSort", call);
  if (state.stopped_when_exhausted) return;
  core->Note({.kind = Kind::kBadParameter,
              .severity = Severity::kWarning,
              .site = call.site,
              .message = fmt::format("{} is documented only after a merge with ifExhaustedSuspension = true",
                                     call.api),
              .notes = {{state.producer.site, "the last merge was here"}}});
}

}  // namespace toprope
