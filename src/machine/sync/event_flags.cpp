#include "machine/sync/event_flags.h"

#include <fmt/core.h>

#include <algorithm>

#include "isa/names.h"
#include "machine/core.h"

namespace toprope {

void EventFlags::Reset(const Architecture& arch) {
  if (outstanding_ != 0) pending_ = {};
  outstanding_ = 0;
  stalled_pipes_ = 0;
  ran_ahead_ = false;
  all_ids_ = (1U << arch.event_ids) - 1;
  stalls_.clear();
  blocked_sets_.clear();
  ReleaseAllIds();
}

void EventFlags::SetSlowly(Core& core, Event event, Site site) {
  const size_t index = IndexOf(event);
  const auto stall = std::find_if(stalls_.begin(), stalls_.end(),
                                  [&](const Stall& waiting) { return IndexOf(waiting.event) == index; });
  if (stall != stalls_.end()) {
    if (IsStalled(event.from))
      Deadlock(core, *stall, {site, "this would set it, but is itself held up by a wait"});
    if (ran_ahead_)
      core.Unsupported("work issued behind a WaitFlag whose SetFlag comes later in the program", stall->site);
    if (CoreObserver* observer = core.observer()) {
      observer->OnSetFlag(event, site);
      observer->OnWaitFlag(event, stall->site);
    }
    stalls_.erase(stall);
    stalled_pipes_ &= ~(1U << static_cast<int>(event.to));
    return;
  }
  if (IsStalled(event.from)) {
    OnWork(core, event.from);
    blocked_sets_.push_back(index);
  } else if (pending_[index] != 0) {
    core.Note({.kind = Kind::kEventMisuse,
               .site = site,
               .message = fmt::format("event {} id {} is set again before anything waited for it",
                                      NameOf(event), event.id),
               .notes = {{set_sites_[index], "first set here"}},
               .help = "a flag holds one bit: wait between the two, or take a second id from AllocEventID"});
  }
  if (pending_[index] < UINT8_MAX) {
    ++pending_[index];
    ++outstanding_;
  }
  set_sites_[index] = site;
  if (CoreObserver* observer = core.observer()) observer->OnSetFlag(event, site);
}

void EventFlags::WaitSlowly(Core& core, Event event, Site site) {
  const size_t index = IndexOf(event);
  OnWork(core, event.to);
  const bool unset = pending_[index] == 0;
  const bool held_up = unset || std::erase(blocked_sets_, index) != 0;
  if (unset) {
    stalls_.push_back({event, site});
  } else {
    --pending_[index];
    --outstanding_;
    if (CoreObserver* observer = core.observer()) observer->OnWaitFlag(event, site);
  }
  if (!held_up) return;
  if (event.to == Pipe::kS) {
    Deadlock(core, stalls_.front(),
             unset && stalls_.size() == 1 ? Note{} : Note{site, "the scalar unit then waits here"});
  }
  stalled_pipes_ |= 1U << static_cast<int>(event.to);
  core.RequestAttention();
}

void EventFlags::OnWork(Core& core, Pipe pipe) {
  if (!IsStalled(pipe)) return;
  ran_ahead_ = true;
  core.DetachObserver();
}

void EventFlags::RequireNoStall(Core& core, Note drain) {
  if (stalled()) Deadlock(core, stalls_.front(), std::move(drain));
}

void EventFlags::Deadlock(Core& core, const Stall& stall, Note why) {
  const std::string name = NameOf(stall.event);
  Finding finding{.kind = Kind::kDeadlock,
                  .site = stall.site,
                  .message = fmt::format("{} waits for event {} id {}, which nothing can set",
                                         NameOf(stall.event.to), name, stall.event.id),
                  .help = fmt::format("each wait needs a SetFlag<HardEvent::{}>({}) before it; a loop's "
                                      "first wait needs one ahead of the loop",
                                      name, stall.event.id)};
  if (why.site.known()) finding.notes.push_back(std::move(why));
  core.Hang(std::move(finding));
}

void EventFlags::CheckAtExit(Core& core) {
  RequireNoStall(core, {});
  if (outstanding_ == 0) return;
  for (size_t index = 0; index < kEventCount; ++index) {
    if (pending_[index] == 0) continue;
    const Event event{static_cast<Pipe>(index / kIdCount / kPipeCount),
                      static_cast<Pipe>(index / kIdCount % kPipeCount),
                      static_cast<uint8_t>(index % kIdCount)};
    core.Note({.kind = Kind::kLeftoverState,
               .site = set_sites_[index],
               .message = fmt::format(
                   "event {} id {} is still set when the kernel ends, and the next kernel inherits it",
                   NameOf(event), event.id),
               .help = "match every SetFlag with a WaitFlag, and every EnQue with a DeQue"});
  }
}

}  // namespace toprope
