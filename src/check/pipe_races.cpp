#include "check/pipe_races.h"

#include <fmt/core.h>

#include <cstring>

#include "isa/names.h"

namespace toprope {
namespace {

constexpr uint32_t kFirstArchWithOrderedVectors = 3510;
// An Mmad over this much of L0C, ten fractals, is done with its first before the next Mmad needs it.
constexpr uint64_t kSelfOrderingMmadBytes = 10 * 16 * 16 * sizeof(float);

bool Clashes(Mode a, Mode b) { return a != b || a == Mode::kWrite || a == Mode::kUpdate; }

// The compiler's list of scalar calls has every tensor accessor but GlobalTensor::SetValue.
bool CompilerSees(Pipe pipe, const Call& call, Space space, bool raw) {
  return !raw &&
         !(pipe == Pipe::kS && space == Space::kGm && std::string_view(call.api).ends_with("SetValue"));
}

bool CompilerCovers(Pipe from, Pipe to) {
  return from == Pipe::kS || to == Pipe::kS || (from == Pipe::kV && to == Pipe::kV);
}

}  // namespace

void PipeRaces::Reset(const Kernel& kernel, const Architecture& arch, bool is_cube) {
  arch_ = &arch;
  is_cube_ = is_cube;
  auto_sync_ = kernel.auto_sync && !is_cube;
  hardware_orders_vector_ = arch.number >= kFirstArchWithOrderedVectors;
  last_vector_was_automatic_ = false;
  filters_in_use_ = pipes_in_use_ = 0;
  last_barrier_ = {};
  for (History& history : histories_) history.Reset();
}

void PipeRaces::StartFilter(Space space) {
  filters_in_use_ |= 1U << static_cast<int>(space);
  FilterOf(space).Reset(arch_->BytesOf(space));
}

void PipeRaces::Examine(const Instruction& instruction) {
  hazards_.clear();
  automatic_ = 0;
  // Reads first: for an operation in place, they tell the story better.
  for (const bool writes : {false, true}) {
    for (const Access& access : instruction.accesses) {
      if (access.writes() == writes && !access.layout.empty()) FindHazards(instruction, access);
    }
  }
  const auto is_open = [&](const Hazard& hazard) {
    return hazard.earlier->time > order_.DoneFor(instruction.pipe)[hazard.earlier_pipe];
  };
  // What the compiler inserts for one operand may order the others too.
  for (; automatic_ != 0; automatic_ &= automatic_ - 1) {
    order_.Order(static_cast<Pipe>(std::countr_zero(automatic_)), instruction.pipe);
  }
  for (const Hazard& hazard : hazards_) {
    // The flag that mends one race often mends older ones too.
    const auto mends_it = [&](const Hazard& other) {
      return other.earlier_pipe != hazard.earlier_pipe && other.earlier_pipe != Pipe::kS &&
             other.earlier_pipe != instruction.pipe && is_open(other) &&
             order_.DoneFor(other.earlier_pipe)[hazard.earlier_pipe] >= hazard.earlier->time;
    };
    if (is_open(hazard) && std::ranges::none_of(hazards_, mends_it)) Report(instruction, hazard);
  }
}

void PipeRaces::FindHazards(const Instruction& instruction, const Access& access) {
  const Space space = access.view->space;
  const Interval hull = HullOf(access);
  const PipeClock done = order_.DoneFor(instruction.pipe);
  if (space != Space::kGm && !FilterOf(space).Suspects(hull, access.writes(), done)) return;

  Interval gap{0, UINT64_MAX};  // Around the access, free of unfinished work.
  bool has_gap = space != Space::kGm;
  bool only_own_steps = true;
  for (uint32_t pipes = pipes_in_use_; pipes != 0; pipes &= pipes - 1) {
    const int index = std::countr_zero(pipes);
    const auto pipe = static_cast<Pipe>(index);
    const History& history = histories_[index];
    if (!history.HasAfter(done[pipe])) continue;
    history.ForEachAfter(done[pipe], [&](const History::Entry& earlier) {
      if (earlier.use.space != space || (earlier.use.mode == Mode::kRead && !access.writes())) return true;
      if (!earlier.hull.Meets(hull)) {
        if (earlier.hull.end <= hull.begin) gap.begin = std::max(gap.begin, earlier.hull.end);
        if (earlier.hull.begin >= hull.end) gap.end = std::min(gap.end, earlier.hull.begin);
        only_own_steps &= pipe == instruction.pipe && earlier.call.site == instruction.call.site;
        return true;
      }
      has_gap = false;
      if (!Clashes(earlier.use.mode, access.mode) &&
          (access.mode != Mode::kClobber || pipe == instruction.pipe)) {
        return true;
      }
      if (pipe == Pipe::kM && instruction.pipe == pipe && earlier.hull.bytes() >= kSelfOrderingMmadBytes) {
        return true;
      }
      const bool both_solid = earlier.fills_hull && access.layout.contiguous();
      if (!both_solid && !Overlap(Footprint::Of(access), history.FootprintOf(earlier))) return true;
      const Hazard hazard{&access, pipe, &earlier};
      if (!CompilerOrders(instruction, hazard)) {
        hazards_.push_back(hazard);
        return true;
      }
      automatic_ |= 1U << index;
      return false;
    });
  }
  // A loop that walks through a buffer would have it cut at every step.
  const bool walking = only_own_steps && (gap.begin != 0 || gap.end != UINT64_MAX);
  if (has_gap && !walking) FilterOf(space).Clear(gap, access.writes(), done);
}

inline bool PipeRaces::CompilerOrders(const Instruction& instruction, const Hazard& hazard) const {
  const History::Entry& earlier = *hazard.earlier;
  return auto_sync_ && CompilerCovers(hazard.earlier_pipe, instruction.pipe) &&
         CompilerSees(hazard.earlier_pipe, earlier.call, earlier.use.space, earlier.use.raw) &&
         CompilerSees(instruction.pipe, instruction.call, earlier.use.space, hazard.access->view->raw);
}

bool PipeRaces::WritesSameBytes(const Instruction& instruction, const Hazard& hazard) const {
  const Access& write = *hazard.access;
  const std::optional<PlainCopy> copy = PlainCopy::Of(instruction, write);
  if (!copy || hazard.earlier->use.mode != Mode::kWrite || write.data == nullptr) return false;
  const Footprint earlier = histories_[static_cast<int>(hazard.earlier_pipe)].FootprintOf(*hazard.earlier);
  for (uint32_t piece = 0; piece < copy->count; ++piece) {
    const uint64_t start = write.view->address + piece * copy->to_stride;
    const bool same = earlier.ForEachIn({start, start + copy->bytes}, [&](Interval shared) {
      return std::memcmp(copy->from + piece * copy->from_stride + (shared.begin - start),
                         write.data + (shared.begin - write.view->address), shared.bytes()) == 0;
    });
    if (!same) return false;
  }
  return true;
}

void PipeRaces::Report(const Instruction& instruction, const Hazard& hazard) {
  const History::Entry& earlier = *hazard.earlier;
  const Pipe from = hazard.earlier_pipe, to = instruction.pipe;
  const bool was_read = earlier.use.mode == Mode::kRead;
  // The documentation asks for synchronisation here too, but a pipe that has issued a later instruction has
  // as good as finished its earlier reads.
  const bool read_is_ahead = was_read && (from == Pipe::kS || from == to);
  const bool same_bytes = WritesSameBytes(instruction, hazard);
  // The reference's samples have a barrier after loading the scales, but it states no such rule.
  const bool own_scales = earlier.use.space == Space::kFixpipe && from == to;
  const Severity severity = read_is_ahead || same_bytes || own_scales ? Severity::kWarning : Severity::kError;

  reporter_.Once(Kind::kPipeRace, severity, instruction.call.site, earlier.call.site, [&](Finding& finding) {
    finding.message = fmt::format("{} that {} may still be {}{}", Describe(instruction.call, *hazard.access),
                                  earlier.call.api, was_read ? "reading" : "writing",
                                  same_bytes ? ", with the same values" : "");
    finding.notes.push_back(
        {earlier.call.site, fmt::format("{} here, on {}", was_read ? "read" : "written", NameOf(from))});
    if (last_barrier_.time >= earlier.time) {
      finding.notes.push_back({last_barrier_.site, fmt::format("this barrier orders only {0} against {0}",
                                                               NameOf(last_barrier_.pipe))});
    }
    if (CompilerCovers(from, to) && !is_cube_) {
      const char* reason = !auto_sync_ ? "is off (--cce-auto-sync=off)"
                           : earlier.use.raw || hazard.access->view->raw
                               ? "does not see raw pointers"
                               : "does not cover GlobalTensor::SetValue";
      finding.notes.push_back({Site(), fmt::format("automatic synchronisation {}", reason)});
    }
    finding.help = Mend(from, to, earlier.use.space);
  });
}

std::string PipeRaces::Mend(Pipe from, Pipe to, Space space) const {
  if (from == to) return fmt::format("add PipeBarrier<PIPE_{}>() between them", NameOf(to));
  const auto joins = [&](Pipe a, Pipe b) { return (from == a && to == b) || (from == b && to == a); };
  if ((is_cube_ && (from == Pipe::kS || to == Pipe::kS)) || joins(Pipe::kM, Pipe::kMte3)) {
    return "add PipeBarrier<PIPE_ALL>() between them";
  }
  std::string mend = fmt::format("add SetFlag/WaitFlag<HardEvent::{}> between them", NameOf(Event{from, to}));
  if (space == Space::kUb && joins(Pipe::kMte2, Pipe::kV))
    mend += ", or pass the tensor through a VECIN queue";
  if (space == Space::kUb && joins(Pipe::kV, Pipe::kMte3))
    mend += ", or pass the tensor through a VECOUT queue";
  return mend;
}

}  // namespace toprope
