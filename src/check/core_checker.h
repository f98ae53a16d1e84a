// Every check that one core's work gets while it runs.
#pragma once

#include "check/bounds.h"
#include "check/definedness.h"
#include "check/global_log.h"
#include "check/pipe_races.h"
#include "check/scalar_cache.h"

namespace toprope {

class CoreChecker final : public CoreObserver {
 public:
  // The observer of a block that is about to run on this thread. It serves another block after its OnEnd.
  static CoreChecker& Start(LaunchContext& launch, ObservedCore& core);

  void OnInstruction(const Instruction& instruction) override;
  void OnScalarAccess(const ScalarAccess& scalar) override {
    if (scalar.bytes == 0) return;
    scalar.view->space == Space::kGm ? OnScalarAccessToGm(scalar) : OnScalarAccessOnChip(scalar);
  }
  void OnSetFlag(Event event, Site) override { order_.SetFlag(event); }
  void OnWaitFlag(Event event, Site) override { order_.WaitFlag(event); }
  void OnBarrier(Pipe pipe, Site site) override { races_.OnBarrier(pipe, site); }

  void OnCacheClean(uint64_t address, Site) override;
  void OnSignal(uint64_t signal, Pipe pipe, Site) override;
  void OnAwait(std::span<const uint64_t> signals, Site) override;
  void OnEnd(bool) override;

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
  template <size_t kOperands>
  bool TryPlain(const Instruction& instruction);
  static void DigestSources(const Instruction& instruction, GlobalLog::Stream& stream, GlobalRecord& record);
  void CheckFully(const Instruction& instruction);
  void Conclude(const Instruction& instruction, const Screening& screening);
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
    GlobalRecord* record = log.Append(stream, call.api, hull.begin, access.layout, order_.now());
    if (record != nullptr && mode == Mode::kWrite) DigestSources(instruction, stream, *record);
  }
}

}  // namespace toprope
