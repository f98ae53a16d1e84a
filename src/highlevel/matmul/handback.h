// The events by which one pipe tells another that buffers it has read may be written again.
#pragma once

#include <array>

#include "machine/sync/flags.h"

namespace toprope::cube {

// Reads are numbered. A mark is a flag set behind all reads so far, so the writer waits only for the earliest
// mark that covers the buffer it wants, and runs ahead of the reader by as many buffers as there are.
class Handback {
 public:
  using Stamp = uint64_t;

  Handback(Pipe reader, Pipe writer) : reader_(reader), writer_(writer) {}

  Stamp NoteRead() { return ++reads_; }

  void Mark(Core& core, Site site) {
    if (marked_ == reads_) return;
    if (set_ - awaited_ == marks_.size()) AwaitOldest(core, site);
    // Programs number their own events from 0.
    Event event{reader_, writer_, static_cast<uint8_t>(core.arch().event_ids - 1)};
    while (core.events.IsSet(event) || (core.events.reserved_ids(reader_, writer_) >> event.id & 1) != 0) {
      if (event.id-- == 0) RejectExhaustedIds(core, reader_, writer_, site);
    }
    SetFlag(core, event, site);
    marked_ = reads_;
    marks_[set_++ % marks_.size()] = {event, reads_};
  }

  // Later work on the writer follows this read.
  void Await(Core& core, Stamp read, Site site) {
    if (read > marked_) Mark(core, site);
    while (safe_ < read) AwaitOldest(core, site);
  }

  // Leaves no flag set.
  void Drain(Core& core, Site site) { Await(core, reads_, site); }

 private:
  void AwaitOldest(Core& core, Site site) {
    const auto& [event, covered] = marks_[awaited_++ % marks_.size()];
    WaitFlag(core, event, site);
    safe_ = covered;
  }

  Pipe reader_;
  Pipe writer_;
  Stamp reads_ = 0;
  Stamp marked_ = 0;
  Stamp safe_ = 0;
  std::array<std::pair<Event, Stamp>, 4> marks_{};
  uint64_t set_ = 0;
  uint64_t awaited_ = 0;
};

}  // namespace toprope::cube
