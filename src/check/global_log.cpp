#include "check/global_log.h"

namespace toprope {
namespace {

// Irregular accesses do not merge. So that memory stays bounded, a round keeps this many records of an
// allocation plus an eighth of its size, shared out among the cores; later ones are not compared.
constexpr uint64_t kRecordsPerAllocation = 1 << 16;
constexpr uint64_t kScalarLoadRecords = 1 << 13;  // Fewer, as a record costs far more than such a load.
constexpr uint64_t kLeastRecordsPerCore = 16;

}  // namespace

std::array<uint64_t, 2> GlobalLog::RecordBudget(const UsedAllocation& allocation) const {
  const uint64_t records = kRecordsPerAllocation + allocation.bytes / 8 / (2 * sizeof(GlobalRecord));
  return {std::max(records / launch_.cores, kLeastRecordsPerCore),
          std::max(kScalarLoadRecords / launch_.cores, kLeastRecordsPerCore)};
}

GlobalLog::Usage& GlobalLog::UsageOf(const Allocation& allocation) {
  uint32_t ordinal = 0;
  for (Usage& usage : usages_) {
    if (usage.allocation == &allocation) return usage;
    ++ordinal;
  }
  const UsedAllocation& used = launch_.Use(allocation);
  return usages_.emplace_front(Usage{&allocation, &used, used.shadow.get(), ordinal, RecordBudget(used)});
}

GlobalLog::Stream& GlobalLog::FindStream(Site site, const Allocation& allocation, Mode mode, Pipe pipe,
                                         bool cached) {
  for (Stream& stream : streams_) {
    if (stream.Is(site, allocation, mode, pipe, cached)) return stream;
  }
  Stream& stream = streams_.emplace_front(Stream{.site = site,
                                                 .allocation = &allocation,
                                                 .mode = mode,
                                                 .pipe = pipe,
                                                 .cached = cached,
                                                 .usage = &UsageOf(allocation)});
  return *(stream.next = &stream);
}

GlobalLog::Usage* GlobalLog::UsageAt(uint64_t address) {
  const auto usage = std::ranges::find_if(usages_, [&](const Usage& candidate) {
    return candidate.cached.Meets({address, address + 1});
  });
  return usage == usages_.end() ? nullptr : &*usage;
}

GlobalRecord* GlobalLog::StartRecord(Stream& stream, const char* api, const Footprint& footprint, Time time,
                                     const KnowledgeRef* known_at_fill) {
  Close(stream);
  if (stream.records_left() == 0) return nullptr;
  --stream.records_left();
  if (records_.empty()) records_.reserve(4);
  stream.is_open = true;
  stream.has_checksum = stream.mode == Mode::kWrite;
  stream.checksum = {};
  stream.record = records_.size();
  return &records_.emplace_back(
      GlobalRecord{.footprint = footprint,
                   .call = {api, stream.site},
                   .allocation = stream.usage->used,
                   .core = core_,
                   .mode = stream.mode,
                   .pipe = stream.pipe,
                   .cached = stream.cached,
                   .round = launch_.signals.round(),
                   .first_time = time,
                   .last_time = time,
                   .known = known_,
                   .known_at_fill = known_at_fill != nullptr ? *known_at_fill : known_});
}

void GlobalLog::Close(Stream& stream) {
  if (stream.is_open && stream.has_checksum) records_[stream.record].digest = stream.checksum.Digest();
  stream.is_open = false;
}

void GlobalLog::CloseAll() {
  for (Stream& stream : streams_) Close(stream);
}

void GlobalLog::Send(uint64_t id, const PipeClock& done) {
  CloseAll();
  ++epoch_;
  signals_.push_back({id, done, known_});
}

void GlobalLog::Await(std::span<const uint64_t> ids) {
  CloseAll();
  ++epoch_;
  known_ = launch_.signals.Await(known_, ids);
}

void GlobalLog::End() {
  CloseAll();
  ended_ = true;
}

void GlobalLog::Drain(std::vector<GlobalRecord>& records) {
  for (Signal& signal : signals_) launch_.signals.Post(std::move(signal));
  signals_.clear();
  if (records_.empty()) return;
  CloseAll();
  for (GlobalRecord& record : records_) {
    record.reaches_scalar = record.pipe == Pipe::kS || last_scalar_load_ >= record.first_time;
    records.push_back(std::move(record));
  }
  records_.clear();
  if (records_.capacity() > kLeastRecordsPerCore) records_.shrink_to_fit();
  for (Usage& usage : usages_) usage.records_left = RecordBudget(*usage.used);
}

}  // namespace toprope
