#include "check/core_races.h"

#include <tuple>

#include "check/checksum.h"

namespace toprope {
namespace {

bool MemoryHolds(const GlobalRecord& write) {
  const Layout& layout = write.footprint.layout;
  Checksum checksum;
  for (uint32_t row = 0; row < layout.outer_count; ++row) {
    checksum.Add(reinterpret_cast<const std::byte*>(write.footprint.Row(row).address), layout.bytes,
                 layout.count, layout.stride);
  }
  return write.digest == checksum.Digest();
}

bool Knows(const KnowledgeRef& known, const GlobalRecord& other, Time time) {
  return Knowledge::Of(known.get(), other.core.index)[other.pipe] >= time;
}

bool Before(const Piece& a, const Piece& b) { return Knows(b.record->known, *a.record, a.time); }

// Whether the core of `b` had a signal that the core of `a` issued after `a`.
bool SignalledAfter(const Piece& a, const Piece& b) {
  return Knowledge::Of(b.record->known.get(), a.record->core.index)[Pipe::kS] >= a.time;
}

// Whether a write had reached GM when the other access, or the filling of its cache line, began.
bool Landed(const Piece& write, const Piece& other) {
  return Knows(other.record->known_at_fill, *write.record, std::max(write.time, write.record->flush_time));
}

auto Rank(const Conflict& c) {
  return std::tuple(c.first.core.index, c.second.core.index, c.offset, c.first.call.site.line(),
                    c.second.call.site.line(), c.clash);
}

}  // namespace

// Which of two rivals came last depends on the host, but if they differ, memory agrees with only one.
void CompareRivalWrites(std::span<GlobalRecord> round) {
  std::vector<bool> has_rival;
  std::map<const UsedAllocation*, bool> differs;
  ForEachMeeting(round, Scope::kWrites, [&](const Piece& a, const Piece& b, Interval) {
    has_rival.resize(round.size());
    has_rival[a.record - round.data()] = has_rival[b.record - round.data()] = true;
    const GlobalRecord &x = *a.record, &y = *b.record;
    const bool alike = x.digest && x.digest == y.digest && x.call.site == y.call.site &&
                       x.footprint.address == y.footprint.address;
    if ((x.converts || y.converts) && !alike) differs[x.allocation] = true;
  });
  for (size_t i = 0; i < has_rival.size(); ++i) {
    if (has_rival[i] && !round[i].converts && !differs[round[i].allocation])
      differs[round[i].allocation] = !MemoryHolds(round[i]);
  }
  for (size_t i = 0; i < has_rival.size(); ++i)
    round[i].same_as_rivals = has_rival[i] && !differs[round[i].allocation];
}

void CoreRaces::Judge(std::span<const GlobalRecord> records) {
  same_valued_writes_.clear();
  for (const GlobalRecord& record : records) {
    if (record.same_as_rivals) same_valued_writes_[record.core.index].push_back(&record);
  }
  const std::vector<Conflict> earlier = conflicts_;
  do {
    conflicts_ = earlier;
    learnt_of_flags_ = false;
    ForEachMeeting(records, Scope::kBytes, [&](auto&&... meeting) { JudgeBytes(meeting...); });
  } while (learnt_of_flags_);
  ForEachMeeting(records, Scope::kDirtyLines, [&](auto&&... meeting) { JudgeLine(meeting...); });
}

void CoreRaces::JudgeBytes(const Piece& a, const Piece& b, Interval shared) {
  if (Before(a, b)) return JudgeOrdered(a, b, shared);
  if (Before(b, a)) return JudgeOrdered(b, a, shared);

  const auto precedence = [](const GlobalRecord* r) { return std::pair(!r->writes(), r->core.index); };
  const GlobalRecord *first = a.record, *second = b.record;
  if (precedence(first) < precedence(second)) std::swap(first, second);
  const Polling polling = first->writes() ? Polling::kNo : PollingOf(*first);
  if (polling != Polling::kNo) {
    Time& first_poll = flag_uses_[first->core.index].first_poll;
    Time& last_write = flag_uses_[second->core.index].last_write;
    learnt_of_flags_ |= first->first_time < first_poll || second->last_time > last_write;
    first_poll = std::min(first_poll, first->first_time);
    last_write = std::max(last_write, second->last_time);
    if (polling == Polling::kPerhaps) Add(Clash::kPerhapsPoll, *first, *second, shared);
  } else if (!OrderedByFlags(*first, *second)) {
    const bool same =
        second->same_as_rivals && (first->writes() ? first->same_as_rivals && first->round == second->round
                                                   : WroteTheSameBefore(*first, *second, shared));
    if (same) {
      if (first->writes()) Add(Clash::kSameValues, *first, *second, shared);
    } else if (SignalledAfter(a, b)) {
      Add(Clash::kEarlySignal, *b.record, *a.record, shared);
    } else if (SignalledAfter(b, a)) {
      Add(Clash::kEarlySignal, *a.record, *b.record, shared);
    } else {
      Add(Clash::kRace, *first, *second, shared);
    }
  }
}

void CoreRaces::JudgeOrdered(const Piece& earlier, const Piece& later, Interval shared) {
  const GlobalRecord &write = *earlier.record, &next = *later.record;
  if (!write.writes() || OrderedByFlags(write, next)) return;
  if (write.cached && !Knows(next.known, write, write.flush_time)) {
    Add(Clash::kUnflushed, next, write, shared);
  } else if (!next.writes() && !Landed(earlier, later) && PollingOf(next) != Polling::kYes) {
    Add(Clash::kStale, next, write, shared);
  }
}

void CoreRaces::JudgeLine(const Piece& a, const Piece& b, Interval shared) {
  const GlobalRecord *first = a.record, *second = b.record;
  if ((!first->cached && !second->cached) || Landed(a, b) || Landed(b, a) || OrderedByFlags(*first, *second))
    return;
  if (Overlap(first->footprint, second->footprint)) return;  // Judged already, by their bytes.
  if (std::pair(first->cached, first->core.index) < std::pair(second->cached, second->core.index)) {
    std::swap(first, second);
  }
  const bool same = first->same_as_rivals && second->same_as_rivals &&
                    WroteTheSameBefore(*first, *second, second->footprint.Hull());
  if (!same) Add(Clash::kSharedLine, *first, *second, shared);
}

Polling CoreRaces::PollingOf(const GlobalRecord& read) {
  if (!read.reaches_scalar) return Polling::kNo;
  const auto known = std::ranges::find(polls_, read.call.site, &std::pair<Site, Polling>::first);
  return known != polls_.end() ? known->second
                               : polls_.emplace_back(read.call.site, JudgePolling(read)).second;
}

bool CoreRaces::OrderedByFlags(const GlobalRecord& a, const GlobalRecord& b) const {
  const auto of_a = flag_uses_.find(a.core.index), of_b = flag_uses_.find(b.core.index);
  if (of_a == flag_uses_.end() || of_b == flag_uses_.end()) return false;
  return (a.first_time <= of_a->second.last_write && b.last_time >= of_b->second.first_poll) ||
         (b.first_time <= of_b->second.last_write && a.last_time >= of_a->second.first_poll);
}

// Whether the core of `access` had itself stored what its rival stores there.
bool CoreRaces::WroteTheSameBefore(const GlobalRecord& access, const GlobalRecord& rival,
                                   Interval shared) const {
  const auto writes = same_valued_writes_.find(access.core.index);
  return writes != same_valued_writes_.end() &&
         std::ranges::any_of(writes->second, [&](const GlobalRecord* own) {
           return own->round == rival.round && (access.writes() || own->first_time <= access.last_time) &&
                  Overlap(own->footprint, Footprint::Of(shared));
         });
}

void CoreRaces::Add(Clash clash, const GlobalRecord& first, const GlobalRecord& second, Interval shared) {
  Conflict conflict{clash,
                    {first.call, first.core, first.mode, first.pipe},
                    {second.call, second.core, second.mode, second.pipe},
                    first.allocation,
                    shared.begin - std::min(shared.begin, first.allocation->address)};
  auto known = std::ranges::find_if(conflicts_, [&](const Conflict& other) {
    const Site a = other.first.call.site, b = other.second.call.site;
    return other.clash == clash && ((a == first.call.site && b == second.call.site) ||
                                    (a == second.call.site && b == first.call.site));
  });
  if (known == conflicts_.end()) {
    known = conflicts_.insert(known, std::move(conflict));
  } else if (Rank(conflict) < Rank(*known)) {
    conflict.cores = std::move(known->cores);
    *known = std::move(conflict);
  }
  const auto place = std::ranges::lower_bound(known->cores, first.core.index);
  if (place == known->cores.end() || *place != first.core.index) known->cores.insert(place, first.core.index);
}

std::vector<Conflict> CoreRaces::Conflicts() const {
  std::vector<Conflict> conflicts = conflicts_;
  std::ranges::sort(conflicts, {}, Rank);
  return conflicts;
}

}  // namespace toprope
