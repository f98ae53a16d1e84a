#include "check/core_checker.h"

#include "check/bounds.h"
#include "check/definedness.h"
#include "check/pipe_races.h"
#include "check/scalar_cache.h"

namespace toprope {
namespace {

class CoreChecker;

// Making one costs far more than an empty block does.
thread_local std::vector<std::unique_ptr<CoreChecker>> idle_checkers;

class CoreChecker final : public CoreObserver {
 public:
  void Start(LaunchContext& launch, ObservedCore& core) {
    launch_ = &launch;
    core_ = &core;
    log_ = nullptr;
    reporter_.Reset(core);
    order_.Reset();
    races_.Reset(launch.kernel, launch.arch, core.id().is_cube);
    definedness_.Reset(launch.kernel, launch.arch);
  }

  void OnInstruction(const Instruction& instruction) override;
  void OnScalarAccess(const ScalarAccess& scalar) override;
  void OnSetFlag(Event event, Site) override { order_.SetFlag(event); }
  void OnWaitFlag(Event event, Site) override { order_.WaitFlag(event); }
  void OnBarrier(Pipe pipe, Site site) override { races_.OnBarrier(pipe, site); }

  void OnCacheClean(uint64_t address, Site) override {
    if (log_ != nullptr) cache_.Clean(*log_, address, order_.now());
  }

  void OnSignal(uint64_t signal, Pipe pipe, Site) override {
    cache_.Settle();
    // The scalar unit issues the signal, after its own accesses.
    const Time now = order_.now();
    Log().Send(signal, order_.Drain(pipe).With(Pipe::kS, now));
  }

  void OnAwait(std::span<const uint64_t> signals, Site) override {
    Log().Await(signals);
    // The answer to a signal of its own tells the core that the work behind that signal is done.
    order_.Wait(Pipe::kS, Knowledge::Of(log_->known().get(), core_->id().index));
  }

  void OnEnd(bool) override {
    if (log_ != nullptr) {
      cache_.Clean(*log_, 0, kEndOfTime);
      log_->End();
    }
    idle_checkers.emplace_back(this);
  }

 private:
  // What the quick look at an instruction's operands found.
  struct Screening {
    bool may_race = false;
    bool changes_definedness = false;
    bool in_bounds = true;
  };

  GlobalLog& Log() { return log_ != nullptr ? *log_ : *(log_ = &launch_->OpenLog(core_->id())); }
  void ScreenUncached(const Instruction& instruction, const Access& access, Interval hull,
                      Screening& screening);

  LaunchContext* launch_ = nullptr;
  ObservedCore* core_ = nullptr;
  GlobalLog* log_ = nullptr;  // Opened at the first need.
  Reporter reporter_;
  Bounds bounds_{reporter_};
  ScalarCache cache_{reporter_};
  Definedness definedness_{reporter_};
  PipeOrder order_;
  PipeRaces races_{order_, reporter_};
};

Interval HullOf(const Access& access) {
  return {access.view->address, access.view->address + access.layout.Extent()};
}

inline void CoreChecker::ScreenUncached(const Instruction& instruction, const Access& access, Interval hull,
                                        Screening& screening) {
  const Call& call = instruction.call;
  screening.in_bounds &= bounds_.CheckGlobal(call, access, hull);
  const Mode mode = access.mode == Mode::kRead || access.mode == Mode::kAtomic ? access.mode : Mode::kWrite;
  GlobalLog& log = Log();
  GlobalLog::Stream& stream = log.StreamOf(call.site, *access.allocation, mode, instruction.pipe, false);
  GlobalLog::Usage& usage = *stream.usage;

  // A dirty line is the finding; the missing flag that goes with it would only distract.
  const bool coherent = !usage.cached.Meets(hull) || cache_.CheckUncached(usage, call, access);
  screening.may_race |= coherent && (usage.dma_written.Meets(hull) || usage.cached.Meets(hull) ||
                                     (access.writes() && usage.dma_read.Meets(hull)));
  (access.writes() ? usage.dma_written : usage.dma_read).Include(hull);

  const uint64_t base = access.allocation->address;
  screening.changes_definedness |=
      usage.shadow != nullptr && usage.shadow->MayBeUndefined({hull.begin - base, hull.end - base});

  const std::optional<PlainCopy> copy =
      mode == Mode::kWrite ? PlainCopy::Of(instruction, access) : std::nullopt;
  if (!log.Append(stream, call.api, {hull.begin, copy ? copy->to : access.layout}, order_.now())) return;
  if (copy) {
    stream.checksum.Add(copy->from, copy->to.bytes, copy->to.count, copy->from_stride);
  } else {
    stream.has_checksum = false;
  }
}

void CoreChecker::OnInstruction(const Instruction& instruction) {
  const Pipe pipe = instruction.pipe;
  if (pipe == Pipe::kV) {
    races_.StartVectorInstruction(
        std::ranges::any_of(instruction.accesses, [](auto& a) { return a.view->raw; }));
  }
  const std::span<const Buffer> buffers = core_->buffers();
  Screening screening;
  for (const Access& access : instruction.accesses) {
    if (access.layout.empty()) continue;
    const Interval hull = HullOf(access);
    screening.changes_definedness |= access.mode == Mode::kClobber;
    if (access.view->space == Space::kGm) {
      ScreenUncached(instruction, access, hull, screening);
      continue;
    }
    screening.in_bounds &= bounds_.CheckLocal(instruction.call, access, hull, buffers);
    screening.may_race |= races_.Suspects(access.view->space, hull, access.writes(), pipe);
    screening.changes_definedness |= definedness_.MayBeUndefined(access, hull);
  }

  // The races and the garbage that come of an overrun would only bury it.
  if (screening.may_race && screening.in_bounds) races_.Examine(instruction);
  if (screening.changes_definedness) definedness_.Follow(instruction, screening.in_bounds);
  if (!screening.in_bounds) return;
  for (const Access& access : instruction.accesses) {
    if (!access.layout.empty())
      races_.Record(instruction.call, access, HullOf(access), pipe, screening.may_race);
  }
}

void CoreChecker::OnScalarAccess(const ScalarAccess& scalar) {
  if (scalar.bytes == 0) return;
  Access access{.view = scalar.view,
                .mode = scalar.is_store ? Mode::kWrite : Mode::kRead,
                .layout = Layout::Contiguous(scalar.bytes),
                .allocation = scalar.allocation};
  const auto as_instruction = [&] {
    return Instruction{
        .call = scalar.call, .pipe = Pipe::kS, .opcode = Opcode::kArithmetic, .accesses = {&access, 1}};
  };
  const Interval hull = HullOf(access);
  const Space space = scalar.view->space;
  Screening screening;
  if (space != Space::kGm) {
    screening.in_bounds = bounds_.CheckLocal(scalar.call, access, hull, core_->buffers());
    screening.may_race = races_.Suspects(space, hull, scalar.is_store, Pipe::kS);
    screening.changes_definedness = definedness_.MayBeUndefined(access, hull);
  } else if (scalar.bypasses_cache) {
    ScreenUncached(as_instruction(), access, hull, screening);
  } else {
    screening.in_bounds = bounds_.CheckGlobal(scalar.call, access, hull);
    const GlobalLog::Usage& usage = cache_.LoadOrStore(Log(), scalar, order_.now());
    screening.may_race = usage.dma_written.Meets(hull) || (scalar.is_store && usage.dma_read.Meets(hull));
    const uint64_t base = scalar.allocation->address;
    screening.changes_definedness =
        usage.shadow != nullptr && usage.shadow->HasUndefined({hull.begin - base, hull.end - base});
  }

  if (screening.may_race && screening.in_bounds) races_.Examine(as_instruction());
  if (screening.changes_definedness) {
    if (scalar.is_store) {
      definedness_.Define(access);
    } else if (screening.in_bounds) {
      definedness_.CheckScalarLoad(scalar.call, access);
    }
  }
  // A load from GM is done before anything can follow it, as the scalar unit waits for the line.
  if (screening.in_bounds && (space != Space::kGm || scalar.is_store)) {
    races_.Record(scalar.call, access, hull, Pipe::kS, true);
  }
  if (space != Space::kGm && !scalar.is_store && log_ != nullptr) log_->NoteScalarLoadOnChip(order_.now());
}

}  // namespace

CoreObserver& StartCoreChecker(LaunchContext& launch, ObservedCore& core) {
  if (idle_checkers.empty()) idle_checkers.push_back(std::make_unique<CoreChecker>());
  CoreChecker* checker = idle_checkers.back().release();
  idle_checkers.pop_back();
  checker->Start(launch, core);
  return *checker;
}

}  // namespace toprope
