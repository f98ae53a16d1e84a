// Gathers one block's accesses to GM into few records.
#pragma once

#include <array>
#include <forward_list>
#include <vector>

#include "check/checksum.h"
#include "check/global_record.h"

namespace toprope {

class GlobalLog;

// What a launch offers to the blocks that run in it. Safe on any thread.
class LaunchContext {
 public:
  virtual const UsedAllocation& Use(const Allocation& allocation) = 0;
  // The launch drains the log after each round, and takes it back once it is closed.
  virtual GlobalLog& OpenLog(CoreId core) = 0;

  const Kernel& kernel;
  const Architecture& arch;
  const uint32_t cores;
  SignalBoard signals;

 protected:
  LaunchContext(const Kernel& kernel, const Architecture& arch, uint32_t cores)
      : kernel(kernel), arch(arch), cores(cores) {}
  ~LaunchContext() = default;
};

class GlobalLog {
 public:
  // The block's dealings with one allocation. The hulls tell quickly that an access meets no earlier one.
  struct Usage {
    bool MayMeetCopy(Interval hull, bool writes) const {
      return dma_written.Meets(hull) || (writes && dma_read.Meets(hull));
    }
    bool MayBeUndefined(Interval hull) const {
      return shadow != nullptr &&
             shadow->MayBeUndefined({hull.begin - allocation->address, hull.end - allocation->address});
    }

    const Allocation* allocation;
    const UsedAllocation* used;
    GlobalShadow* shadow;
    uint32_t ordinal;
    std::array<uint64_t, 2> records_left;  // In this round, for other accesses and for cached loads.
    Interval dma_read;
    Interval dma_written;
    Interval cached;
  };

  // One line's accesses of one kind to one allocation.
  struct Stream {
    bool Is(Site at, const Allocation& in, Mode as, Pipe on, bool through_cache) const {
      return site == at && allocation == &in && mode == as && pipe == on && cached == through_cache;
    }

    uint64_t& records_left() const { return usage->records_left[cached && mode == Mode::kRead]; }

    Site site{};
    const Allocation* allocation;
    Mode mode;
    Pipe pipe;
    bool cached;
    bool is_open = false;  // Its last record may still grow.
    bool has_checksum = false;
    Stream* next = nullptr;  // The one that followed it last time.
    Usage* usage;
    size_t record = 0;
    Checksum checksum;
  };

  GlobalLog(LaunchContext& launch, CoreId core) : launch_(launch), core_(core) {}

  [[gnu::always_inline]] Stream& StreamOf(Site site, const Allocation& allocation, Mode mode, Pipe pipe,
                                          bool cached) {
    if (last_ != nullptr && last_->next->Is(site, allocation, mode, pipe, cached))
      return *(last_ = last_->next);
    Stream& stream = FindStream(site, allocation, mode, pipe, cached);
    if (last_ != nullptr) last_->next = &stream;
    return *(last_ = &stream);
  }

  // Returns null if the access is not kept. `known_at_fill` is given for cached accesses.
  [[gnu::always_inline]] GlobalRecord* Append(Stream& stream, const char* api, uint64_t address,
                                              const Layout& layout, Time time,
                                              const KnowledgeRef* known_at_fill = nullptr) {
    if (stream.is_open) {
      GlobalRecord& record = records_[stream.record];
      if ((known_at_fill == nullptr || *known_at_fill == record.known_at_fill) &&
          ExtendRows(record.footprint.layout, record.footprint.address, layout, address)) {
        record.last_time = std::max(record.last_time, time);
        return &record;
      }
    }
    if (!stream.is_open && stream.records_left() == 0) return nullptr;
    return StartRecord(stream, api, {address, layout}, time, known_at_fill);
  }

  // For a stream whose accesses do not follow each other as a loop's do.
  Stream& FindStream(Site site, const Allocation& allocation, Mode mode, Pipe pipe, bool cached);

  void Close(Stream& stream);
  Usage* UsageAt(uint64_t address);

  const KnowledgeRef& known() const { return known_; }
  // Counts this block's signals and waits.
  uint32_t epoch() const { return epoch_; }

  void NoteScalarLoadOnChip(Time time) { last_scalar_load_ = time; }
  void Send(uint64_t id, const PipeClock& done);
  void Await(std::span<const uint64_t> ids);
  void End();

  // For the launch, between rounds.
  CoreId core() const { return core_; }
  bool ended() const { return ended_; }
  size_t pending() const { return records_.size(); }
  void Drain(std::vector<GlobalRecord>& records);

 private:
  GlobalRecord* StartRecord(Stream& stream, const char* api, const Footprint& footprint, Time time,
                            const KnowledgeRef* known_at_fill);
  Usage& UsageOf(const Allocation& allocation);
  std::array<uint64_t, 2> RecordBudget(const UsedAllocation& allocation) const;
  void CloseAll();

  LaunchContext& launch_;
  const CoreId core_;
  bool ended_ = false;
  uint32_t epoch_ = 0;
  Time last_scalar_load_ = 0;
  KnowledgeRef known_;
  Stream* last_ = nullptr;
  std::forward_list<Stream> streams_;
  std::forward_list<Usage> usages_;
  std::vector<GlobalRecord> records_;
  std::vector<Signal> signals_;
};

}  // namespace toprope
