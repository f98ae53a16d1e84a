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
  void OnScalarAccess(const ScalarAccess& scalar) override {
    if (scalar.bytes == 0) return;
    scalar.view->space == Space::kGm ? OnScalarAccessToGm(scalar) : OnScalarAccessOnChip(scalar);
  }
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
  void OnScalarAccessOnChip(const ScalarAccess& scalar);
  void OnScalarAccessToGm(const ScalarAccess& scalar);
  bool ExamineScalar(const ScalarAccess& scalar, bool holds, bool may_race, bool undefined);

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

// Its checks have slow paths that take an instruction.
class ScalarInstruction {
 public:
  explicit ScalarInstruction(const ScalarAccess& scalar)
      : access_{.view = scalar.view,
                .mode = ModeOf(scalar),
                .layout = Layout::Contiguous(scalar.bytes),
                .allocation = scalar.allocation},
        instruction_{.call = CopyOf(scalar.call),
                     .pipe = Pipe::kS,
                     .opcode = Opcode::kArithmetic,
                     .accesses = {&access_, 1}} {}
  ScalarInstruction(const ScalarInstruction&) = delete;

  static Mode ModeOf(const ScalarAccess& scalar) { return scalar.is_store ? Mode::kWrite : Mode::kRead; }
  const Access& access() const { return access_; }
  const Instruction& instruction() const { return instruction_; }

 private:
  Access access_;
  Instruction instruction_;
};

[[gnu::always_inline]] inline void CoreChecker::ScreenUncached(const Instruction& instruction,
                                                               const Access& access, Interval hull,
                                                               Screening& screening) {
  const Call& call = instruction.call;
  const Allocation& allocation = *access.allocation;
  if (!Bounds::Holds(*access.view, hull, allocation))
    screening.in_bounds &= bounds_.Explain(call, access, {});
  const Mode mode = access.mode == Mode::kRead || access.mode == Mode::kAtomic ? access.mode : Mode::kWrite;
  GlobalLog& log = Log();
  GlobalLog::Stream& stream = log.StreamOf(call.site, allocation, mode, instruction.pipe, false);
  GlobalLog::Usage& usage = *stream.usage;

  if (usage.cached.Meets(hull)) {
    // A dirty line is the finding; the missing flag that goes with it would only distract.
    screening.may_race |= cache_.CheckUncached(usage, call, access);
  } else {
    screening.may_race |= usage.MayMeetCopy(hull, access.writes());
  }
  (access.writes() ? usage.dma_written : usage.dma_read).Include(hull);
  screening.changes_definedness |= usage.MayBeUndefined(hull);

  const std::optional<PlainCopy> copy =
      mode == Mode::kWrite ? PlainCopy::Of(instruction, access) : std::nullopt;
  if (copy) {
    const Layout pieces{.bytes = copy->bytes, .count = copy->count, .stride = copy->to_stride};
    if (log.Append(stream, call.api, hull.begin, pieces, order_.now()) == nullptr) return;
    stream.checksum.Add(copy->from, copy->bytes, copy->count, copy->from_stride);
  } else {
    log.Append(stream, call.api, hull.begin, access.layout, order_.now());
    stream.has_checksum = false;
  }
}

void CoreChecker::OnInstruction(const Instruction& instruction) {
  const Pipe pipe = instruction.pipe;
  if (pipe == Pipe::kV) {
    bool raw = false;
    for (const Access& access : instruction.accesses) raw |= access.view->raw;
    races_.StartVectorInstruction(raw);
  }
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

  // The races and the garbage that come of an overrun would only bury it.
  if (screening.changes_definedness) definedness_.Follow(instruction, screening.in_bounds);
  if (!screening.in_bounds) return;
  if (screening.may_race) races_.Examine(instruction);
  for (const Access& access : instruction.accesses) {
    const Interval hull = HullOf(access);
    if (hull.bytes() == 0) continue;
    races_.Record(instruction.call, History::Use::Of(*access.view, access.mode), hull,
                  access.layout.contiguous() ? nullptr : &access.layout, pipe, screening.may_race);
  }
}

[[gnu::noinline]] void CoreChecker::OnScalarAccessOnChip(const ScalarAccess& scalar) {
  const View& view = *scalar.view;
  const Interval hull{view.address, view.address + scalar.bytes};
  const bool holds =
      Bounds::Holds(view, hull, view.buffer != 0 ? core_->buffers() : std::span<const Buffer>());
  const bool may_race = races_.Suspects(view.space, hull, scalar.is_store, Pipe::kS);
  LocalShadow& shadow = definedness_.LocalOf(view.space);
  bool undefined = shadow.MayBeUndefined(hull);
  if (undefined && scalar.is_store) shadow.Define(hull);
  undefined &= !scalar.is_store;
  if ((!holds || may_race || undefined) && !ExamineScalar(scalar, holds, may_race, undefined)) return;
  races_.Record(scalar.call, History::Use::Of(view, ScalarInstruction::ModeOf(scalar)), hull, nullptr,
                Pipe::kS, true);
  if (!scalar.is_store && log_ != nullptr) log_->NoteScalarLoadOnChip(order_.now());
}

[[gnu::noinline]] void CoreChecker::OnScalarAccessToGm(const ScalarAccess& scalar) {
  const View& view = *scalar.view;
  const Interval hull{view.address, view.address + scalar.bytes};
  bool holds = true, may_race = false, undefined = false;
  if (scalar.bypasses_cache) {
    const ScalarInstruction whole(scalar);
    Screening screening;
    ScreenUncached(whole.instruction(), whole.access(), hull, screening);
    may_race = screening.may_race;
    undefined = screening.changes_definedness && (screening.in_bounds || scalar.is_store);
  } else {
    const GlobalLog::Usage& usage = cache_.LoadOrStore(Log(), scalar, order_.now());
    holds = Bounds::Holds(view, hull, *scalar.allocation);
    may_race = usage.MayMeetCopy(hull, scalar.is_store);
    undefined = usage.MayBeUndefined(hull);
  }
  if ((!holds || may_race || undefined) && !ExamineScalar(scalar, holds, may_race, undefined)) return;
  // A load is done before anything can follow it, as the scalar unit waits for the line.
  if (scalar.is_store)
    races_.Record(scalar.call, History::Use::Of(view, Mode::kWrite), hull, nullptr, Pipe::kS, true);
}

// Returns false after an overrun.
[[gnu::noinline]] bool CoreChecker::ExamineScalar(const ScalarAccess& scalar, bool holds, bool may_race,
                                                  bool undefined) {
  const ScalarInstruction whole(scalar);
  if (undefined && scalar.is_store) definedness_.Define(whole.access());
  if (!holds && !bounds_.Explain(scalar.call, whole.access(), core_->buffers())) return false;
  if (may_race) races_.Examine(whole.instruction());
  if (undefined && !scalar.is_store) definedness_.CheckScalarLoad(whole.instruction());
  return true;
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
