// MrgSort and MrgSort4.
#include <fmt/core.h>

#include <array>

#include "machine/reorder/element_bits.h"
#include "machine/reorder/lane_orders.h"
#include "machine/reorder/operands.h"
#include "machine/reorder/sort_records.h"

namespace toprope {
namespace {

// The first two are in the order of SortRecord.
constexpr ApiSupport kApis[] = {
    {"MrgSort", kScoreTypes, {}, {}},
    {"MrgSort4", {}, kScoreTypes, {DataType::kHalf}},
    {"GetMrgSortResult", TypeSet::Any(), TypeSet::Any(), {}},
};
const ApiFamily kFamily("Sorting", kApis);

constexpr uint32_t kPlaceBits = 12;
constexpr uint32_t kMaxLength = (1 << kPlaceBits) - 1;

// A record's score above the inverse of its list and place, so that the greater key always goes first.
// Zero ends a list.
using Key = uint64_t;
constexpr uint32_t ListOf(Key key) { return ~key >> kPlaceBits & (kMergeLists - 1); }
constexpr uint32_t PlaceOf(Key key) { return ~key & kMaxLength; }

struct MergeState {
  std::vector<Key> keys;
  Call producer{nullptr, Site()};
  bool stopped_when_exhausted = false;
  std::array<uint16_t, kMergeLists> taken{};
};

// Has no branch on the data to mispredict.
struct TwoWayMerge {
  Key Next() {
    const Key a = *first, b = *second;
    const bool takes_first = a > b;
    first += takes_first;
    second += !takes_first;
    return std::max(a, b);
  }

  const Key* first;
  const Key* second;
};

// The order in which one repeat takes its records.
class MergeOrder {
 public:
  MergeOrder(std::vector<Key>& space, const std::array<uint32_t, kMergeLists>& lengths, DataType type,
             RecordFormat format)
      : lengths_(lengths),
        type_(type),
        format_(format),
        total_(lengths[0] + lengths[1] + lengths[2] + lengths[3]) {
    space.resize(std::max<size_t>(space.size(), 2 * total_ + kMergeLists + 2));
    keys_ = space.data();
  }

  uint32_t total() const { return total_; }

  std::span<const Key> Of(const Access* lists, uint64_t offset, bool stop_when_exhausted) const {
    const Key* starts[kMergeLists];
    Key* next = keys_;
    for (uint32_t list = 0; list < kMergeLists; ++list) {
      starts[list] = next;
      for (uint32_t place = 0; place < lengths_[list]; ++place) {
        const uint32_t score = LoadBits(
            lists[list].data + offset + place * format_.bytes + format_.score_offset, format_.score_bytes);
        *next++ = Key{static_cast<uint32_t>(ScoreKey(score, type_)) ^ 0x80000000} << 32 |
                  ~(list << kPlaceBits | place);
      }
      *next++ = 0;
    }
    // The two halves are merged in one loop, so that each hides the other's latency.
    const uint32_t counts[] = {lengths_[0] + lengths_[1], lengths_[2] + lengths_[3]};
    Key* const halves[] = {next, next + counts[0] + 1};
    TwoWayMerge low{starts[0], starts[1]}, high{starts[2], starts[3]};
    const uint32_t both = std::min(counts[0], counts[1]);
    for (uint32_t place = 0; place < both; ++place) {
      halves[0][place] = low.Next();
      halves[1][place] = high.Next();
    }
    for (uint32_t place = both; place < counts[0]; ++place) halves[0][place] = low.Next();
    for (uint32_t place = both; place < counts[1]; ++place) halves[1][place] = high.Next();
    halves[0][counts[0]] = halves[1][counts[1]] = 0;

    TwoWayMerge all{halves[0], halves[1]};
    for (uint32_t place = 0; place < total_; ++place) {
      const Key key = keys_[place] = all.Next();
      if (stop_when_exhausted && PlaceOf(key) + 1 == lengths_[ListOf(key)]) return {keys_, place + 1};
    }
    return {keys_, total_};
  }

 private:
  std::array<uint32_t, kMergeLists> lengths_;
  DataType type_;
  RecordFormat format_;
  uint32_t total_;
  Key* keys_;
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
    core->RequireRange(lengths[list] = merge.lengths[list], 0, kMaxLength, "elementLengths", call);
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
  std::span<const Key> keys;
  if (merge.stop_when_exhausted) {
    if (std::count(lengths.begin(), lengths.begin() + list_count, 0) == 0) keys = order.Of(lists, 0, true);
    accesses[0].layout = Layout::Contiguous(keys.size() * format.bytes);
  }
  const auto for_each_record = [&](auto visit) {
    for (uint64_t start = 0; start < repeats * repeat_bytes; start += repeat_bytes) {
      if (!merge.stop_when_exhausted) keys = order.Of(lists, start, false);
      uint64_t to = start;
      for (const Key key : keys) {
        visit(start, to, lists[ListOf(key)], start + PlaceOf(key) * format.bytes);
        to += format.bytes;
      }
    }
  };
  // An undefined score puts in doubt all the records of its repeat.
  const auto trace = [&](Dataflow& flow) {
    for_each_record([&](uint64_t start, uint64_t to, const Access& list, uint64_t from) {
      flow.Derive(At(dst, start), keys.size() * format.bytes, At(*list.view, from + format.score_offset),
                  format.score_bytes, 1);
      flow.Copy(At(dst, to), At(*list.view, from), format.bytes);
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

  for_each_record([out = accesses[0].data, bytes = format.bytes](uint64_t, uint64_t to, const Access& list,
                                                                 uint64_t from) {
    for (uint32_t word = 0; word < bytes; word += sizeof(uint64_t))
      std::memmove(out + to + word, list.data + from + word, sizeof(uint64_t));
  });
  state.producer = call;
  state.stopped_when_exhausted = merge.stop_when_exhausted;
  state.taken = {};
  if (!merge.stop_when_exhausted) {
    std::ranges::copy(lengths, state.taken.begin());
    return;
  }
  for (const Key key : keys) state.taken[ListOf(key)] = PlaceOf(key) + 1;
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
