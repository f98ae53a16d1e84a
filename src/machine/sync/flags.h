// Flags and barriers, for the library's own use. A core skips those that name a pipe it does not have.
#pragma once

#include <bit>

#include "machine/core.h"

namespace toprope {

inline void SetFlag(Core& core, Event event, Site site) {
  if (!core.Has(event.from) || !core.Has(event.to)) return;
  if (!core.events.TrySet(event, site)) [[unlikely]]
    return core.events.SetSlowly(core, event, site);
  if (CoreObserver* observer = core.observer()) observer->OnSetFlag(event, site);
}

inline void WaitFlag(Core& core, Event event, Site site) {
  if (!core.Has(event.from) || !core.Has(event.to)) return;
  if (!core.events.TryWait(event)) [[unlikely]]
    return core.events.WaitSlowly(core, event, site);
  if (CoreObserver* observer = core.observer()) observer->OnWaitFlag(event, site);
}

inline void PipeBarrier(Core& core, Pipe pipe, Site site) {
  if (pipe == Pipe::kAll && core.events.stalled()) [[unlikely]] {
    core.events.RequireNoStall(core, {site, "so this, which waits for every pipe, never returns"});
  }
  if (CoreObserver* observer = core.observer(); observer != nullptr && core.Has(pipe)) {
    observer->OnBarrier(pipe, site);
  }
}

[[noreturn]] void RejectExhaustedIds(Core& core, Pipe from, Pipe to, Site site);

// The lowest id that TPipe has not handed out.
inline Event UnreservedEvent(Core& core, Pipe from, Pipe to, Site site) {
  const unsigned unreserved = core.events.all_ids() & ~core.events.reserved_ids(from, to);
  if (unreserved == 0) [[unlikely]]
    RejectExhaustedIds(core, from, to, site);
  return {from, to, static_cast<uint8_t>(std::countr_zero(unreserved))};
}

inline Event ReserveEvent(Core& core, Pipe from, Pipe to, Site site) {
  const Event event = UnreservedEvent(core, from, to, site);
  core.events.reserved_ids(from, to) |= 1U << event.id;
  return event;
}

inline void ReleaseEvent(Core& core, Event event) {
  core.events.reserved_ids(event.from, event.to) &= ~(1U << event.id);
}

// Makes later work on `to` wait for earlier work on `from`, without taking one of the program's event ids.
void OrderPipes(Core& core, Pipe from, Pipe to, Site site);

}  // namespace toprope
