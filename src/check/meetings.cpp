#include "check/meetings.h"

#include <array>
#include <unordered_map>
#include <utility>

namespace toprope {
namespace {

// Any two accesses make a record of two rows, however far apart; so few rows are better taken one by one.
constexpr uint32_t kFewRows = 3;
// Where more than this many unordered accesses overlap, each is compared with its nearest neighbours only.
constexpr size_t kMostRivals = 256;

bool Clashes(Mode a, Mode b) { return a != b || a == Mode::kWrite; }

void AddPiece(std::vector<Piece>& pieces, const GlobalRecord& record, const Footprint& footprint, Time time) {
  pieces.push_back({&record, footprint, footprint.Hull(), time});
}

// A flushed store lies within one line, so its rows are a whole number of lines apart or close together.
void AddLines(std::vector<Piece>& pieces, const GlobalRecord& record) {
  Footprint lines = record.footprint;
  if (lines.layout.outer_stride % kCacheLineBytes == 0) {
    lines.address -= lines.address % kCacheLineBytes;
    lines.layout.bytes = kCacheLineBytes;
    return AddPiece(pieces, record, lines, record.first_time);
  }
  uint64_t last = 0;
  for (uint32_t row = 0; row < lines.layout.outer_count; ++row) {
    const uint64_t line = lines.Row(row).address / kCacheLineBytes * kCacheLineBytes;
    if (std::exchange(last, line) == line) continue;
    AddPiece(pieces, record, Footprint::Of({line, line + kCacheLineBytes}), record.first_time);
  }
}

std::vector<Piece> PiecesOf(std::span<const GlobalRecord> records, Scope scope) {
  // Most allocations are only read.
  std::vector<const UsedAllocation*> written;
  const auto is_written = [&](const GlobalRecord& record) {
    return std::ranges::find(written, record.allocation) != written.end();
  };
  for (const GlobalRecord& record : records) {
    const bool counts = record.writes() && (scope != Scope::kDirtyLines || record.cached);
    if (counts && !is_written(record)) written.push_back(record.allocation);
  }

  std::vector<Piece> pieces;
  for (const GlobalRecord& record : records) {
    const bool in_scope =
        scope == Scope::kWrites ? record.mode == Mode::kWrite : scope == Scope::kBytes || record.writes();
    if (!in_scope || !is_written(record)) continue;
    if (pieces.empty()) pieces.reserve(std::min<size_t>(records.size(), 1024));
    const uint32_t rows = record.footprint.layout.outer_count;
    if (scope == Scope::kDirtyLines && record.cached) {
      AddLines(pieces, record);
    } else if (rows <= kFewRows) {
      for (uint32_t row = 0; row < rows; ++row) {
        AddPiece(pieces, record, record.footprint.Row(row),
                 row + 1 == rows ? record.last_time : record.first_time);
      }
    } else {
      Footprint earlier = record.footprint;
      // Only a signal can tell the last row from the others.
      if (scope == Scope::kBytes && records.back().round != records.front().round) {
        --earlier.layout.outer_count;
        AddPiece(pieces, record, record.footprint.Row(rows - 1), record.last_time);
      }
      AddPiece(pieces, record, earlier, record.first_time);
    }
  }
  return pieces;
}

// Cuts the pieces apart where their addresses leave a gap, then where all before is known to all after, and
// so on in turn. What cannot be cut is swept by address.
class Search {
 public:
  explicit Search(const MeetingVisitor& visit) : visit_(visit) {}

  void CutByAddress(std::span<const Piece*> pieces) {
    SortByAddress(pieces);
    for (size_t first = 0, next = 0; first < pieces.size(); first = next) {
      for (uint64_t end = pieces[first]->hull.end; next < pieces.size() && pieces[next]->hull.begin < end;
           ++next) {
        end = std::max(end, pieces[next]->hull.end);
      }
      CutByTime(pieces.subspan(first, next - first));
    }
  }

 private:
  static void SortByAddress(std::span<const Piece*> pieces) {
    std::ranges::sort(pieces, {}, [](const Piece* piece) { return std::pair(piece->hull.begin, piece); });
  }

  static bool CanConflict(std::span<const Piece*> pieces) {
    const GlobalRecord& first = *pieces.front()->record;
    return std::ranges::any_of(pieces, [&](auto* p) { return p->record->core.index != first.core.index; }) &&
           std::ranges::any_of(pieces, [&](auto* p) { return Clashes(p->record->mode, first.mode); });
  }

  void CutByTime(std::span<const Piece*> pieces) {
    if (!CanConflict(pieces)) return;
    if (std::ranges::none_of(pieces, [](auto* p) { return p->record->known != nullptr; }))
      return Sweep(pieces);
    std::ranges::sort(pieces);
    const std::vector<size_t> cuts = SafeCuts(pieces);
    if (cuts.size() == 1) {
      SortByAddress(pieces);
      return Sweep(pieces);
    }
    size_t first = 0;
    for (const size_t cut : cuts) {
      CutByAddress(pieces.subspan(first, cut - first));
      first = cut;
    }
  }

  // The ends of the stretches that every later piece of another core knows to be complete.
  static std::vector<size_t> SafeCuts(std::span<const Piece*> pieces) {
    // For each core, its pieces with the least that it knows from each one on.
    struct Step {
      size_t index;
      const Knowledge* least;
    };
    std::unordered_map<uint32_t, std::vector<Step>> by_core;  // Latest first.
    for (size_t index = pieces.size(); index-- > 0;) {
      std::vector<Step>& steps = by_core[pieces[index]->record->core.index];
      const Knowledge* least = pieces[index]->record->known_at_fill.get();
      if (!steps.empty() && least != nullptr &&
          (!steps.back().least || steps.back().least->serial < least->serial)) {
        least = steps.back().least;
      }
      steps.push_back({index, least});
    }

    std::vector<size_t> cuts;
    size_t reach = 0;
    for (size_t index = 0; index < pieces.size(); ++index) {
      const GlobalRecord& record = *pieces[index]->record;
      const Time time = std::max(pieces[index]->time, record.flush_time);
      reach = std::max(reach, index);
      if (reach + 1 == pieces.size()) break;
      for (auto& [core, steps] : by_core) {
        while (core != record.core.index && !steps.empty() &&
               (steps.back().index <= reach ||
                Knowledge::Of(steps.back().least, record.core.index)[record.pipe] < time)) {
          reach = std::max(reach, steps.back().index);
          steps.pop_back();
        }
      }
      if (reach == index) cuts.push_back(index + 1);
    }
    cuts.push_back(pieces.size());
    return cuts;
  }

  void Sweep(std::span<const Piece*> pieces) {
    constexpr std::array kModes = {Mode::kRead, Mode::kWrite, Mode::kAtomic};
    std::array<std::vector<const Piece*>, kModes.size()> open;
    for (const Piece* piece : pieces) {
      for (size_t kind = 0; kind < kModes.size(); ++kind) {
        std::vector<const Piece*>& rivals = open[kind];
        if (Clashes(kModes[kind], piece->record->mode)) {
          std::erase_if(rivals, [&](const Piece* rival) { return rival->hull.end <= piece->hull.begin; });
          if (rivals.size() > kMostRivals) rivals.erase(rivals.begin(), rivals.end() - kMostRivals);
          for (const Piece* rival : rivals) Compare(*rival, *piece);
        }
        if (kModes[kind] == piece->record->mode) rivals.push_back(piece);
      }
    }
  }

  void Compare(const Piece& a, const Piece& b) {
    if (a.record->core.index == b.record->core.index) return;
    if (const std::optional<Interval> shared = Overlap(a.footprint, b.footprint)) visit_(a, b, *shared);
  }

  const MeetingVisitor& visit_;
};

}  // namespace

void ForEachMeeting(std::span<const GlobalRecord> records, Scope scope, const MeetingVisitor& visit) {
  const std::vector<Piece> pieces = PiecesOf(records, scope);
  std::vector<const Piece*> order(pieces.size());
  std::ranges::transform(pieces, order.begin(), [](const Piece& piece) { return &piece; });
  Search(visit).CutByAddress(order);
}

}  // namespace toprope
