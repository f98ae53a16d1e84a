#include "check/core_checker.h"

#include <utility>

namespace toprope {
namespace {

// Making one costs far more than an empty block does.
thread_local std::vector<std::unique_ptr<CoreChecker>> idle_checkers;

}  // namespace

CoreChecker& CoreChecker::Start(LaunchContext& launch, ObservedCore& core) {
  if (idle_checkers.empty()) idle_checkers.push_back(std::make_unique<CoreChecker>());
  CoreChecker& checker = *idle_checkers.back().release();
  idle_checkers.pop_back();
  checker.launch_ = &launch;
  checker.core_ = &core;
  checker.log_ = nullptr;
  checker.reporter_.Reset(core);
  checker.order_.Reset();
  checker.races_.Reset(launch.kernel, launch.arch, core.id().is_cube);
  checker.definedness_.Reset(launch.kernel, launch.arch);
  return checker;
}

// The commonest instruction has a path of its own, since small tiles leave only nanoseconds for it: unbroken,
// defined operands in UB, in bounds and each within one unsuspected segment, and at most one in GM.
template <size_t kOperands>
[[gnu::noinline]] bool CoreChecker::TryPlain(const Instruction& instruction) {
  const Pipe pipe = instruction.pipe;
  const std::span<const Buffer> buffers = core_->buffers();
  HazardFilter& filter = races_.StartedFilterOf(Space::kUb);
  const LocalShadow& shadow = definedness_.LocalOf(Space::kUb);
  const PipeClock done = order_.DoneFor(pipe);
  const Access* const accesses = instruction.accesses.data();
  const Access* global = nullptr;
  HazardFilter::Segment* segments[kOperands] = {};
  Interval hulls[kOperands];
#pragma GCC unroll 3
  for (size_t i = 0; i < kOperands; ++i) {
    const Access& access = accesses[i];
    const View& view = *access.view;
    const Interval hull = hulls[i] = {view.address, view.address + access.layout.bytes};
    if (!access.layout.contiguous() || access.layout.bytes == 0 || access.mode > Mode::kUpdate) return false;
    if (view.space != Space::kUb) {
      if (kOperands != 2 || view.space != Space::kGm || std::exchange(global, &access) != nullptr)
        return false;
      continue;
    }
    segments[i] = &filter.At(hull.begin);
    if (hull.end > segments[i]->end || segments[i]->Suspects(access.writes(), done) ||
        !Bounds::Holds(view, hull, buffers) || shadow.MayBeUndefined(hull)) {
      return false;
    }
  }
  if (global != nullptr) {
    Screening screening;
    ScreenUncached(instruction, *global,
                   {global->view->address, global->view->address + global->layout.bytes}, screening);
    if (screening.may_race || screening.changes_definedness || !screening.in_bounds) {
      Conclude(instruction, screening);
      return true;
    }
  }
  History& history = races_.HistoryOf(pipe);
  const Time now = order_.now();
#pragma GCC unroll 3
  for (size_t i = 0; i < kOperands; ++i) {
    if (segments[i] != nullptr) segments[i]->Stamp(accesses[i].writes(), pipe, now);
    history.Add(instruction.call, History::Use::Of(*accesses[i].view, accesses[i].mode), hulls[i], nullptr,
                now);
  }
  return true;
}

void CoreChecker::OnInstruction(const Instruction& instruction) {
  if (instruction.pipe == Pipe::kV) {
    bool raw = false;
    for (const Access& access : instruction.accesses) raw |= access.view->raw;
    races_.StartVectorInstruction(raw);
  }
  const size_t operands = instruction.accesses.size();
  if (!(operands == 2 && TryPlain<2>(instruction)) && !(operands == 3 && TryPlain<3>(instruction)))
    CheckFully(instruction);
}

[[gnu::noinline]] void CoreChecker::CheckFully(const Instruction& instruction) {
  const Pipe pipe = instruction.pipe;
  const std::span<const Buffer> buffers = core_->buffers();
  Screening screening;
  for (const Access& access : instruction.accesses) {
    const Interval hull = HullOf(access);
    if (hull.bytes() == 0) continue;
    const View& view = *access.view;
    screening.changes_definedness |= access.mode == Mode::kClobber;
    if (view.space == Space::kGm) {
      ScreenUncached(instruction, access, hull, screening);
      continue;
    }
    if (!Bounds::Holds(view, hull, buffers))
      screening.in_bounds &= bounds_.Explain(instruction.call, access, buffers);
    screening.may_race |= races_.Suspects(view.space, hull, access.writes(), pipe);
    screening.changes_definedness |= definedness_.LocalOf(view.space).MayBeUndefined(hull);
  }
  Conclude(instruction, screening);
}

[[gnu::noinline]] void CoreChecker::Conclude(const Instruction& instruction, const Screening& screening) {
  // The races and the garbage that come of an overrun would only bury it.
  if (screening.changes_definedness) definedness_.Follow(instruction, screening.in_bounds);
  if (!screening.in_bounds) return;
  if (screening.may_race) races_.Examine(instruction);
  for (const Access& access : instruction.accesses) {
    const Interval hull = HullOf(access);
    if (hull.bytes() == 0) continue;
    races_.Record(instruction.call, History::Use::Of(*access.view, access.mode), hull,
                  access.layout.contiguous() ? nullptr : &access.layout, instruction.pipe,
                  screening.may_race);
  }
}

// Two cores that convert the same data in the same call store the same values.
void CoreChecker::DigestSources(const Instruction& instruction, GlobalLog::Stream& stream,
                                GlobalRecord& record) {
  record.converts = true;
  bool has_source = false;
  for (const Access& source : instruction.accesses) {
    if (source.mode != Mode::kRead || source.data == nullptr) continue;
    has_source = true;
    const Layout& layout = source.layout;
    for (uint32_t row = 0; row < layout.outer_count; ++row) {
      stream.checksum.Add(source.data + row * layout.outer_stride, layout.bytes, layout.count, layout.stride);
    }
  }
  stream.has_checksum &= has_source;
}

void CoreChecker::OnCacheClean(uint64_t address, Site) {
  if (log_ != nullptr) cache_.Clean(*log_, address, order_.now());
}

void CoreChecker::OnSignal(uint64_t signal, Pipe pipe, Site) {
  cache_.Settle();
  // The scalar unit issues the signal, after its own accesses.
  const Time now = order_.now();
  Log().Send(signal, order_.Drain(pipe).With(Pipe::kS, now));
}

void CoreChecker::OnAwait(std::span<const uint64_t> signals, Site) {
  Log().Await(signals);
  // The answer to a signal of its own tells the core that the work behind that signal is done.
  order_.Wait(Pipe::kS, Knowledge::Of(log_->known().get(), core_->id().index));
}

void CoreChecker::OnEnd(bool) {
  if (log_ != nullptr) {
    cache_.Clean(*log_, 0, kEndOfTime);
    log_->End();
  }
  idle_checkers.emplace_back(this);
}

}  // namespace toprope
