// Finds accesses of one core that nothing orders: between two pipes, or within a pipe that overlaps its work.
//
// Two accesses race if they share a byte, one writes, and the first is not complete for the second's pipe by
// PipeOrder. A filter clears nearly every access; the rest are compared exactly with each pipe's History.
// Where the compiler would insert a flag or barrier, the same order is added instead of a finding.
#pragma once

#include <array>

#include "check/hazard_filter.h"
#include "check/history.h"
#include "check/pipe_order.h"
#include "check/reporter.h"

namespace toprope {

class PipeRaces {
 public:
  PipeRaces(PipeOrder& order, Reporter& reporter) : order_(order), reporter_(reporter) {}

  void Reset(const Kernel& kernel, const Architecture& arch, bool is_cube);

  // Precedes each vector instruction.
  void StartVectorInstruction(bool raw) {
    const bool automatic = auto_sync_ && !raw;
    if (hardware_orders_vector_ || (automatic && last_vector_was_automatic_)) order_.Barrier(Pipe::kV);
    last_vector_was_automatic_ = automatic;
  }

  // False if the on-chip access surely races with nothing.
  [[gnu::always_inline]] bool Suspects(Space space, Interval hull, bool writes, Pipe pipe) {
    return StartedFilterOf(space).Suspects(hull, writes, order_.DoneFor(pipe));
  }

  [[gnu::always_inline]] HazardFilter& StartedFilterOf(Space space) {
    if ((filters_in_use_ >> static_cast<int>(space) & 1) == 0) [[unlikely]]
      StartFilter(space);
    return FilterOf(space);
  }

  [[gnu::always_inline]] History& HistoryOf(Pipe pipe) {
    pipes_in_use_ |= 1U << static_cast<int>(pipe);
    return histories_[static_cast<int>(pipe)];
  }

  // Reports the races of a suspect instruction, before its accesses are recorded.
  void Examine(const Instruction& instruction);

  // `layout` is as in History::Add. `merge` costs a little and pays in long loops with no synchronisation.
  [[gnu::always_inline]] void Record(const Call& call, History::Use use, Interval hull, const Layout* layout,
                                     Pipe pipe, bool merge) {
    History& history = HistoryOf(pipe);
    const Time now = order_.now();
    if (merge) {
      history.Merge(call, use, hull, layout, now);
    } else {
      history.Add(call, use, hull, layout, now);
    }
    if (use.space != Space::kGm) FilterOf(use.space).Stamp(hull, use.mode != Mode::kRead, pipe, now);
  }

  void OnBarrier(Pipe pipe, Site site) {
    last_barrier_ = {pipe, site, order_.now()};
    order_.Barrier(pipe);
  }

 private:
  struct Barrier {
    Pipe pipe;
    Site site{};
    Time time;
  };
  struct Hazard {
    const Access* access;
    Pipe earlier_pipe;
    const History::Entry* earlier;
  };

  HazardFilter& FilterOf(Space space) { return filters_[static_cast<int>(space)]; }
  void StartFilter(Space space);
  void FindHazards(const Instruction& instruction, const Access& access);
  bool CompilerOrders(const Instruction& instruction, const Hazard& hazard) const;
  bool WritesSameBytes(const Instruction& instruction, const Hazard& hazard) const;
  void Report(const Instruction& instruction, const Hazard& hazard);
  std::string Mend(Pipe from, Pipe to, Space space) const;

  PipeOrder& order_;
  Reporter& reporter_;
  const Architecture* arch_ = nullptr;
  bool is_cube_ = false;
  bool auto_sync_ = false;
  bool hardware_orders_vector_ = false;
  bool last_vector_was_automatic_ = false;
  uint32_t filters_in_use_ = 0;
  uint32_t pipes_in_use_ = 0;
  Barrier last_barrier_{};
  std::array<HazardFilter, kSpaceCount> filters_;
  std::array<History, kPipeCount> histories_;
  // What Examine has found: the hazards left to the program, and the pipes that the compiler waits for.
  std::vector<Hazard> hazards_;
  uint32_t automatic_ = 0;
};

}  // namespace toprope
