#include "runtime/order/race_detector.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "machine/global_memory.h"

namespace toprope::runtime {
namespace {

constexpr size_t kEpochsPerLine = 32;
constexpr size_t kUnprunedRecords = 16;

bool Conflict(Use a, Use b) { return a != b || a == Use::kWrite; }

bool SameLine(const Party& a, const Party& b) {
  return a.epoch.actor == b.epoch.actor && a.use == b.use && a.call.site == b.call.site &&
         a.operation.call.site == b.operation.call.site;
}

struct Race {
  // Of several races between two operations, the one told is the same whichever ran first.
  auto Rank() const {
    return std::tuple(first.use, second.use, first.call.site.line(), second.call.site.line(),
                      first.call.site.code(), second.call.site.code(), allocation->site.code());
  }

  Party first;
  Party second;
  const Allocation* allocation;
};

void AddRace(std::vector<Race>& races, const Party& a, const Party& b, const Allocation* allocation) {
  const Race race = a.operation.number < b.operation.number ? Race{a, b, allocation} : Race{b, a, allocation};
  for (Race& known : races) {
    if (known.first.operation.call.site == race.first.operation.call.site &&
        known.second.operation.call.site == race.second.operation.call.site) {
      if (race.Rank() < known.Rank()) known = race;
      return;
    }
  }
  races.push_back(race);
}

}  // namespace

std::vector<Finding> RaceDetector::Show(const Operation& operation, uint32_t actor, const VectorClock& clock,
                                        std::vector<Touch> touches) {
  std::vector<Finding> findings;
  std::vector<Race> races;
  for (Touch& touch : touches) {
    const Party party{operation, clock.EpochOf(actor), touch.use, touch.call};
    History& history = histories_[touch.allocation->address];
    // What was queued before the free races with it, even if a wait then held it back.
    if (history.free && history.free->operation.number < operation.number) {
      findings.push_back(ExplainFreed(fmt::format("{} uses global memory", touch.call.api), touch.call.site,
                                      touch.allocation->bytes, touch.allocation->site,
                                      history.free->call.site));
      findings.back().notes.push_back({operation.call.site, "launched here"});
    } else if (history.free) {
      AddRace(races, *history.free, party, touch.allocation);
    }
    for (const Record& record : history.records) {
      if (!clock.Covers(record.party.epoch) && Conflict(record.party.use, touch.use) &&
          record.ranges.Overlaps(touch.ranges)) {
        AddRace(races, record.party, party, touch.allocation);
      }
    }
    records_ -= history.records.size();
    if (touch.use == Use::kFree) {
      history.free = party;
    } else {
      Remember(history.records, {party, std::move(touch.ranges)});
    }
    records_ += history.records.size();
  }
  for (const Race& race : races) findings.push_back(ExplainRace(race.first, race.second, *race.allocation));
  return findings;
}

void RaceDetector::Remember(std::vector<Record>& records, Record record) {
  std::vector<size_t> earlier;
  for (size_t i = 0; i < records.size(); ++i) {
    if (!SameLine(records[i].party, record.party)) continue;
    if (records[i].party.epoch.tick == record.party.epoch.tick) {
      records[i].ranges.Add(record.ranges);
      return;
    }
    // Whatever races with the older access from now on also races with the newer.
    if (record.ranges.Contains(records[i].ranges)) {
      records.erase(records.begin() + i--);
    } else {
      earlier.push_back(i);
    }
  }
  if (earlier.size() >= kEpochsPerLine) {
    records[earlier[0]].ranges.Add(records[earlier[1]].ranges);
    records.erase(records.begin() + earlier[1]);
  }
  records.push_back(std::move(record));
}

void RaceDetector::Forget(const Allocation& allocation) {
  if (const auto history = histories_.extract(allocation.address))
    records_ -= history.mapped().records.size();
}

void RaceDetector::Prune(const VectorClock& horizon) {
  for (auto it = histories_.begin(); it != histories_.end();) {
    History& history = it->second;
    records_ -= std::erase_if(history.records,
                              [&](const Record& record) { return horizon.Covers(record.party.epoch); });
    it = history.records.empty() && !history.free ? histories_.erase(it) : std::next(it);
  }
  prune_at_ = 2 * records_ + kUnprunedRecords;
}

}  // namespace toprope::runtime
