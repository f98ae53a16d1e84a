// CoreChecker's part for the scalar unit's loads and stores.
#include "check/core_checker.h"

namespace toprope {
namespace {

// A scalar access as an instruction, which is what the checks' slow paths take.
class ScalarInstruction {
 public:
  explicit ScalarInstruction(const ScalarAccess& scalar)
      : accesses_{{.view = scalar.view,
                   .mode = ModeOf(scalar),
                   .layout = Layout::Contiguous(scalar.bytes),
                   .allocation = scalar.allocation},
                  {.view = scalar.view,
                   .mode = Mode::kRead,
                   .layout = Layout::Contiguous(scalar.bytes),
                   .data = static_cast<std::byte*>(const_cast<void*>(scalar.stored))}},
        instruction_{.call = CopyOf(scalar.call),
                     .pipe = Pipe::kS,
                     .opcode = Opcode::kArithmetic,
                     .accesses = {accesses_, 1}} {}
  ScalarInstruction(const ScalarInstruction&) = delete;

  static Mode ModeOf(const ScalarAccess& scalar) { return scalar.is_store ? Mode::kWrite : Mode::kRead; }
  const Access& access() const { return accesses_[0]; }
  const Instruction& instruction() const { return instruction_; }
  // A store as a copy of its value.
  Instruction AsCopy() {
    return {.call = instruction_.call, .pipe = Pipe::kS, .opcode = Opcode::kTransfer, .accesses = accesses_};
  }

 private:
  Access accesses_[2];
  Instruction instruction_;
};

}  // namespace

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
    ScalarInstruction whole(scalar);
    Screening screening;
    ScreenUncached(whole.AsCopy(), whole.access(), hull, screening);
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

}  // namespace toprope
