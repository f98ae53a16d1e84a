#include "check/scalar_cache.h"

#include <fmt/core.h>

#include <cstring>
#include <utility>

#include "isa/names.h"

namespace toprope {
namespace {

uint64_t LineOf(uint64_t address) { return address / kCacheLineBytes * kCacheLineBytes; }

uint64_t MaskOf(Interval bytes, uint64_t line) { return BitsInWord(bytes, line / kCacheLineBytes); }

// A memcpy of variable size would cost more than the rest of the access.
void CopySmall(void* to, const void* from, uint64_t bytes) {
  if (bytes == 4) {
    std::memcpy(to, from, 4);
  } else if (bytes == 2) {
    std::memcpy(to, from, 2);
  } else {
    std::memcpy(to, from, bytes);
  }
}

}  // namespace

const GlobalLog::Usage& ScalarCache::LoadOrStore(GlobalLog& log, const ScalarAccess& access, Time time) {
  Settle();
  if (!lines_) lines_ = std::make_unique<Line[]>(kLines);
  const Mode mode = access.is_store ? Mode::kWrite : Mode::kRead;
  GlobalLog::Stream& stream = log.StreamOf(access.call.site, *access.allocation, mode, Pipe::kS, true);
  const Interval bytes{access.view->address, access.view->address + access.bytes};
  for (uint64_t address = LineOf(bytes.begin); address < bytes.end; address += kCacheLineBytes) {
    Line& line = SlotOf(*stream.usage, address);
    if (line.address != address) {
      Fill(log, line, address, access, time);
      stream.usage->cached.Include({address, address + kCacheLineBytes});
    }
    const uint64_t mask = MaskOf(bytes, address);
    const Interval part = bytes.Within({address, address + kCacheLineBytes});
    if (access.is_store) {
      if ((line.stale &= ~mask) != 0) ReportStale(line, access);
      if (line.dirty == 0) {
        line.store_time = time;
        line.store_epoch = log.epoch();
        line.store = CopyOf(access.call);
      }
      line.dirty |= mask;
      if (access.stored != nullptr) {
        CopySmall(line.values + (part.begin - address),
                  static_cast<const std::byte*>(access.stored) + (part.begin - bytes.begin), part.bytes());
      }
      continue;
    }
    if ((line.stale & mask) != 0) ReportStale(line, access);
    if (std::exchange(line.epoch, log.epoch()) != log.epoch()) line.logged = 0;
    if ((mask & ~(line.logged | line.dirty)) == 0) continue;
    line.logged |= mask;
    log.Append(stream, access.call.api, part.begin, Layout::Contiguous(part.bytes()), time,
               &line.known_at_fill);
  }
  if (access.is_store && access.stored == nullptr) unsettled_ = {stream.usage, bytes};
  return *stream.usage;
}

void ScalarCache::CopyStoredValue() {
  const auto [usage, bytes] = std::exchange(unsettled_, {});
  for (uint64_t address = LineOf(bytes.begin); address < bytes.end; address += kCacheLineBytes) {
    Line& line = SlotOf(*usage, address);
    if (line.address != address) continue;
    const Interval part = bytes.Within({address, address + kCacheLineBytes});
    CopySmall(line.values + (part.begin - address), reinterpret_cast<const void*>(part.begin), part.bytes());
  }
}

void ScalarCache::Fill(GlobalLog& log, Line& line, uint64_t address, const ScalarAccess& access, Time time) {
  if (line.dirty != 0) Flush(log, line, time);
  if (!std::exchange(line.listed, true)) in_use_.push_back(&line);
  line.address = address;
  line.logged = line.stale = 0;
  line.allocation = access.allocation;
  line.filled = CopyOf(access.call).site;
  if (line.known_at_fill != log.known()) line.known_at_fill = log.known();
}

void ScalarCache::Flush(GlobalLog& log, Line& line, Time time) {
  GlobalLog::Stream& stream = log.FindStream(line.store.site, *line.allocation, Mode::kWrite, Pipe::kS, true);
  // A record stands for stores on one side of each signal.
  const bool is_older = line.store_epoch != log.epoch();
  ForEachStretch(std::exchange(line.dirty, 0), line.address, [&](Interval bytes) {
    if (is_older) log.Close(stream);
    GlobalRecord* record = log.Append(stream, line.store.api, bytes.begin, Layout::Contiguous(bytes.bytes()),
                                      line.store_time, &line.known_at_fill);
    if (record == nullptr) return;
    record->flush_time = time;
    stream.checksum.Add(line.values + (bytes.begin - line.address), bytes.bytes());
    if (is_older) log.Close(stream);
  });
}

void ScalarCache::Clean(GlobalLog& log, uint64_t address, Time time) {
  Settle();
  const auto drop = [&](Line& line) {
    if (line.dirty != 0) Flush(log, line, time);
    line.address = 0;
    line.known_at_fill.reset();
  };
  if (address != 0) {
    const GlobalLog::Usage* usage = log.UsageAt(address);
    if (usage == nullptr) return;
    if (Line& line = SlotOf(*usage, LineOf(address)); line.address == LineOf(address)) drop(line);
    return;
  }
  // In the order of their addresses, neighbouring lines make one record.
  const auto dirty =
      std::partition(in_use_.begin(), in_use_.end(), [](const Line* line) { return line->dirty == 0; });
  std::ranges::sort(dirty, in_use_.end(), {}, &Line::address);
  for (Line* line : in_use_) {
    drop(*line);
    line->listed = false;
  }
  in_use_.clear();
}

bool ScalarCache::CheckUncached(const GlobalLog::Usage& usage, const Call& call, const Access& access) {
  Settle();
  bool clean = true;
  Footprint::Of(access).ForEachIn(usage.cached, [&](Interval bytes) {
    for (uint64_t address = LineOf(bytes.begin); address < bytes.end; address += kCacheLineBytes) {
      Line& line = SlotOf(usage, address);
      if (line.address != address) continue;
      if ((line.dirty & (access.writes() ? ~uint64_t{0} : MaskOf(bytes, address))) != 0) {
        ReportDirty(line, call, access);
        clean = false;
      } else if (access.writes()) {
        line.stale |= MaskOf(bytes, address);
        line.overwrite = call;
      }
    }
    return true;
  });
  return clean;
}

void ScalarCache::ReportStale(Line& line, const ScalarAccess& access) {
  line.stale = 0;
  reporter_.Once(Kind::kCacheLine, Severity::kError, access.call.site, line.overwrite.site,
                 [&](Finding& finding) {
                   finding.message =
                       fmt::format("{} {} what {} wrote", access.call.api,
                                   access.is_store ? "dirties a stale cache line, whose write-back can undo"
                                                   : "reads a stale cache line, which may hide",
                                   line.overwrite.api);
                   finding.notes = {{line.overwrite.site, "written here, past the scalar cache"},
                                    {line.filled, "the line was cached here"}};
                   finding.help = "call DataCacheCleanAndInvalid on the line after the write";
                 });
}

void ScalarCache::ReportDirty(const Line& line, const Call& call, const Access& access) {
  reporter_.Once(Kind::kCacheLine, Severity::kError, call.site, line.store.site, [&](Finding& finding) {
    finding.message = fmt::format("{} {}", Describe(call, access),
                                  access.writes() ? "that the write-back of a dirty cache line can undo"
                                                  : "whose new value is still in the scalar cache");
    finding.notes = {{line.store.site, fmt::format("{} stored to the line here", line.store.api)}};
    finding.help =
        "call DataCacheCleanAndInvalid on the line after the store, or store through UB with DataCopyPad";
  });
}

}  // namespace toprope
