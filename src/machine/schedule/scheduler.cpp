#include "machine/schedule/scheduler.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <chrono>

#include "base/settings.h"
#include "isa/names.h"
#include "machine/schedule/watchdog.h"

namespace toprope {
namespace {

using Clock = std::chrono::steady_clock;

// A launch this short is over before a sleeping helper could join it.
constexpr auto kShortLaunch = std::chrono::microseconds(25);

// Kernels whose last launch on this thread was short. They start alone, and call for help if they last.
thread_local std::array<const Kernel*, 16> short_kernels;

const Kernel*& ShortKernelEntry(const Kernel& kernel) {
  return short_kernels[reinterpret_cast<uintptr_t>(&kernel) / sizeof(Kernel) % short_kernels.size()];
}

std::atomic<uint64_t> launch_count = 0;

std::string AndOthers(size_t others) {
  return others == 0 ? "" : fmt::format(" (and {} other core{})", others, others == 1 ? "" : "s");
}

}  // namespace

LaunchResult Run(const Launch& launch) { return Scheduler(launch).Run(); }

Scheduler::Scheduler(const Launch& launch)
    : launch_(launch),
      grid_(launch),
      number_(++launch_count),
      slots_(grid_.slots()),
      share_(grid_.slots()),
      crew_([this] { Help(); }) {
  for (uint32_t index = 0; Slot & slot : slots_) {
    slot.scheduler = this;
    slot.index = index++;
  }
}

LaunchResult Scheduler::Run() {
  WatchThisThread();
  const Clock::time_point start = Clock::now();
  const Kernel*& short_kernel = ShortKernelEntry(launch_.kernel);
  if (short_kernel != &launch_.kernel) InviteHelpers();
  Lead();
  short_kernel = Clock::now() - start < kShortLaunch ? &launch_.kernel : nullptr;
  return Collect();
}

void Scheduler::InviteHelpers() {
  if (std::exchange(invited_, true) || slots_.empty()) return;
  const uint32_t threads = 1 + crew_.Invite(slots_.size() - 1);
  share_ = (slots_.size() + threads - 1) / threads;
}

void Scheduler::ClaimSlots(OwnSlots& suspended, bool leads) {
  const Clock::time_point start = Clock::now();
  while (suspended.size() < share_) {
    const uint32_t index = next_slot_++;
    if (index >= slots_.size()) return;
    Slot& slot = slots_[index];
    slot.RunSegment();
    if (slot.state != Slot::State::kDone) suspended.push_back(&slot);
    if (!leads || invited_) continue;
    if (!suspended.empty() || (std::has_single_bit(index + 1) && Clock::now() - start > kShortLaunch))
      InviteHelpers();
  }
}

void Scheduler::RunRound(OwnSlots& suspended) {
  // Waiting slots are marked first, so that no thread waits for their turn behind a long segment.
  for (Slot* slot : suspended) {
    if (slot->state == Slot::State::kWaiting) slot->rounds_done.store(round() + 1, std::memory_order_release);
  }
  for (Slot* slot : suspended) {
    if (slot->state == Slot::State::kRunnable) slot->RunSegment();
  }
  std::erase_if(suspended, [](const Slot* slot) { return slot->state == Slot::State::kDone; });
}

void Scheduler::Lead() {
  OwnSlots suspended;
  ClaimSlots(suspended, true);
  // With its share taken, this thread leaves the remaining slots to helpers that are on their way.
  for (Backoff backoff; next_slot_ < slots_.size();) backoff.Pause();
  for (uint32_t helpers = crew_.Close();; RunRound(suspended)) {
    for (uint32_t arrived = 0; (arrived = arrivals_.load(std::memory_order_acquire)) != helpers;) {
      WaitWhileEqual(arrivals_, arrived);
    }
    if (!EndRound()) return;
    arrivals_.store(0, std::memory_order_relaxed);
    helpers -= departures_.exchange(0, std::memory_order_relaxed);
    ++round_;
    round_.notify_all();
  }
}

void Scheduler::Help() {
  WatchThisThread();
  OwnSlots suspended;
  for (ClaimSlots(suspended, false);; RunRound(suspended)) {
    const uint32_t finished = round();
    if (suspended.empty()) ++departures_;
    ++arrivals_;
    arrivals_.notify_one();
    if (suspended.empty()) return;
    WaitWhileEqual(round_, finished);
  }
}

bool Scheduler::EndRound() {
  if (launch_.observer != nullptr) launch_.observer->OnRoundEnd();
  const auto any = [&](auto condition) { return std::ranges::any_of(slots_, condition); };
  if (!stopping()) {
    exchange_.Deliver(slots_);
    if (any([](const Slot& slot) { return slot.ending != Ending::kCompleted; })) stop_ = Stop::kFault;
    if (launch_.cancelled != nullptr && *launch_.cancelled) stop_ = Stop::kCancelled;
  }
  if (!any([](const Slot& slot) { return slot.state != Slot::State::kDone; })) return false;
  if (!stopping() && !any([](const Slot& slot) { return slot.state == Slot::State::kRunnable; })) {
    stop_ = Stop::kDeadlock;
    for (const Slot& slot : slots_)
      at_deadlock_.push_back({slot.id, slot.state == Slot::State::kWaiting ? slot.wait.site : Site()});
  }
  // One more round lets every suspended core stop itself, on its own thread and stack.
  for (Slot& slot : slots_) {
    if (stopping() && slot.state == Slot::State::kWaiting) slot.state = Slot::State::kRunnable;
  }
  return true;
}

Finding Scheduler::ExplainDeadlock(const Slot& waiter, const std::string& waiting) const {
  Finding finding{
      .kind = Kind::kDeadlock, .site = waiter.wait.site, .message = waiting + ", but no core can go on"};
  std::vector<Site> explained = {waiter.wait.site};
  for (const auto& [id, site] : at_deadlock_) {
    if (std::ranges::find(explained, site) != explained.end()) continue;
    explained.push_back(site);
    const std::string cores =
        NameOf(id) + AndOthers(std::ranges::count(at_deadlock_, site, &Position::site) - 1);
    finding.notes.push_back(site.known()
                                ? Note{site, cores + " waits here"}
                                : Note{launch_.kernel.site, cores + " has returned from the kernel"});
  }
  if (grid_.blocks > grid_.groups) {
    finding.notes.push_back({launch_.site, fmt::format("launched with {} blocks, but only {} run at once",
                                                       grid_.blocks, grid_.groups)});
    finding.help = "a kernel whose cores wait for each other cannot have more blocks than the chip has cores";
  } else {
    finding.help = "every core that takes part must reach its side of the synchronisation, equally often";
  }
  return finding;
}

const Allocation* Scheduler::Pin(uint64_t address) {
  AllocationRef allocation = FindGlobal(address);
  const Allocation* const found = allocation.get();
  const std::lock_guard lock(pin_mutex_);
  if (found != nullptr) pinned_.try_emplace(found, std::move(allocation));
  return found;
}

void Scheduler::NoteProgress() {
  if (idle_milliseconds_.load(std::memory_order_relaxed) != 0) idle_milliseconds_ = 0;
}

void Scheduler::NoteProcessorTime(double seconds) {
  const double limit = GetSettings().timeout_s;
  const uint32_t idle = idle_milliseconds_ += static_cast<uint32_t>(seconds * 1000);
  Stop running = Stop::kNone;
  if (launch_.cancelled != nullptr && *launch_.cancelled)
    stop_.compare_exchange_strong(running, Stop::kCancelled);
  if (limit != 0 && idle > limit * 1000) stop_.compare_exchange_strong(running, Stop::kTimeout);
}

LaunchResult Scheduler::Collect() {
  LaunchResult result;
  if (!stopping()) exchange_.NoteUnconsumed(slots_);
  FindingLog findings;
  std::vector<Slot::Output> output;
  for (Slot& slot : slots_) {
    if (result.ending == Ending::kCompleted) result.ending = slot.ending;
    findings.Merge(slot.findings);
    std::ranges::move(slot.output, std::back_inserter(output));
  }
  if (stop_reason() == Stop::kCancelled) result.ending = Ending::kCancelled;
  // The thread that found the kernel stuck may have been between two blocks.
  if (stop_reason() == Stop::kTimeout && result.ending == Ending::kCompleted)
    result.ending = Ending::kVectorHang;

  for (FindingLog::Entry& entry : findings.Sorted()) {
    const uint32_t cores = grid_.blocks * (entry.first.is_cube ? grid_.cubes : grid_.vectors);
    entry.finding.context = fmt::format("{}, {} of {}{}", launch_.kernel.name, NameOf(entry.first), cores,
                                        AndOthers(entry.cores - 1));
    result.findings.push_back(std::move(entry.finding));
  }
  std::ranges::sort(output, {}, &Slot::Output::core);
  for (const Slot::Output& part : output) result.output += part.text;
  for (auto& [key, allocation] : pinned_) result.touched.push_back(std::move(allocation));
  return result;
}

}  // namespace toprope
