// Gathers one block's accesses to GM into few records.
#pragma once

#include <deque>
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
    const Allocation* allocation;
    const UsedAllocation* used;
    GlobalShadow* shadow;
    uint32_t ordinal;
    uint64_t records_left;  // In this round.
    Interval dma_read;
    Interval dma_written;
    Interval cached;
  };

  // One line's accesses of one kind to one allocation.
  struct Stream {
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

  Stream& StreamOf(Site site, const Allocation& allocation, Mode mode, Pipe pipe, bool cached) {
    const auto matches = [&](const Stream& stream) {
      return stream.site == site && stream.allocation == &allocation && stream.mode == mode &&
             stream.pipe == pipe && stream.cached == cached;
    };
    if (last_ != nullptr && matches(*last_->next)) return *(last_ = last_->next);
    const auto found = std::ranges::find_if(streams_, matches);
    Stream& stream = found != streams_.end() ? *found : AddStream(site, allocation, mode, pipe, cached);
    if (last_ != nullptr) last_->next = &stream;
    return *(last_ = &stream);
  }

  // Null if the record is not kept. `known_at_fill` is given for cached accesses.
  GlobalRecord* Append(Stream& stream, const char* api, const Footprint& footprint, Time time,
                       const KnowledgeRef* known_at_fill = nullptr) {
    if (stream.is_open) {
      GlobalRecord& record = records_[stream.record];
      if ((known_at_fill == nullptr || *known_at_fill == record.known_at_fill) &&
          record.footprint.Extend(footprint.address, footprint.layout)) {
        record.last_time = std::max(record.last_time, time);
        return &record;
      }
    }
    return StartRecord(stream, api, footprint, time, known_at_fill);
  }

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
  Stream& AddStream(Site site, const Allocation& allocation, Mode mode, Pipe pipe, bool cached);
  GlobalRecord* StartRecord(Stream& stream, const char* api, const Footprint& footprint, Time time,
                            const KnowledgeRef* known_at_fill);
  uint64_t RecordBudget(const UsedAllocation& allocation) const;
  void CloseAll();

  LaunchContext& launch_;
  const CoreId core_;
  bool ended_ = false;
  uint32_t epoch_ = 0;
  Time last_scalar_load_ = 0;
  KnowledgeRef known_;
  Stream* last_ = nullptr;
  std::deque<Stream> streams_;
  std::deque<Usage> usages_;
  std::vector<GlobalRecord> records_;
  std::vector<Signal> signals_;
};

}  // namespace toprope
