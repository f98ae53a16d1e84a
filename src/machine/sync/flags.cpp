#include "machine/sync/flags.h"

#include <fmt/core.h>

#include "isa/names.h"
#include "toprope/abi/sync.h"

namespace toprope {
namespace {

Event CheckedEvent(Core& core, Pipe from, Pipe to, int32_t id, const Call& call) {
  core.RequireRange(id, 0, core.arch().event_ids - 1, "eventID", call);
  if (from == Pipe::kAll || to == Pipe::kAll) core.BadParameter(call, "does not take PIPE_ALL");
  return {from, to, static_cast<uint8_t>(id)};
}

}  // namespace

void RejectExhaustedIds(Core& core, Pipe from, Pipe to, Site site) {
  Finding finding{
      .kind = Kind::kCapacity,
      .site = site,
      .message =
          fmt::format("all {} ids of event {} are in use", core.arch().event_ids, NameOf(Event{from, to, 0})),
      .help =
          "each queue buffer holds an id: merge queues, use a TBuf, or call FreeAllEvent on idle queues; "
          "release ids from AllocEventID"};
  for (const Site holder : core.buffer_table.QueuesHolding(from, to)) {
    finding.notes.push_back({holder, "this queue's buffers hold some"});
  }
  core.Hang(std::move(finding));
}

void OrderPipes(Core& core, Pipe from, Pipe to, Site site) {
  // The last id belongs to the compiler's automatic synchronisation, unless queues have taken it.
  Event event{from, to, static_cast<uint8_t>(core.arch().event_ids - 1)};
  while (event.id > 0 && core.events.IsSet(event)) --event.id;
  SetFlag(core, event, site);
  WaitFlag(core, event, site);
}

void SetEventFlag(Pipe from, Pipe to, int32_t id, Site site) {
  Core& core = CurrentCore({"SetFlag", site});
  SetFlag(core, CheckedEvent(core, from, to, id, {"SetFlag", site}), site);
}

void WaitEventFlag(Pipe from, Pipe to, int32_t id, Site site) {
  Core& core = CurrentCore({"WaitFlag", site});
  WaitFlag(core, CheckedEvent(core, from, to, id, {"WaitFlag", site}), site);
}

void Barrier(Pipe pipe, Site site) {
  Core& core = CurrentCore({"PipeBarrier", site});
  if (pipe == Pipe::kS) {
    core.BadParameter({"PipeBarrier", site}, "does not take PIPE_S",
                      "the chip keeps scalar code in order by itself");
  }
  PipeBarrier(core, pipe, site);
}

int8_t PickEventId(Pipe from, Pipe to, bool reserve, Site site) {
  Core& core = CurrentCore({reserve ? "AllocEventID" : "FetchEventID", site});
  return static_cast<int8_t>(
      (reserve ? ReserveEvent(core, from, to, site) : UnreservedEvent(core, from, to, site)).id);
}

void ReleaseEventId(Pipe from, Pipe to, int32_t id, Site site) {
  Core& core = CurrentCore({"ReleaseEventID", site});
  ReleaseEvent(core, CheckedEvent(core, from, to, id, {"ReleaseEventID", site}));
}

void CleanDataCache(uint64_t address, Site site) {
  Core& core = CurrentCore({"DataCacheCleanAndInvalid", site});
  if (CoreObserver* observer = core.observer()) observer->OnCacheClean(address, site);
}

}  // namespace toprope
