// What follows from a destination that shares bytes with a source, or with its own earlier repeats.
#include <fmt/core.h>

#include <vector>

#include "machine/vector/job.h"

namespace toprope {
namespace {

bool RepeatsAreApart(const LaneOperand& operand, const Sweep& sweep) {
  const LaneMap& map = operand.map;
  const uint64_t later_repeats = sweep.total_repeats() - 1;
  if (later_repeats == 0 || map.repeat_stride >= operand.span) return true;
  return map.repeat_stride != 0 && later_repeats * map.repeat_stride < map.block_stride;
}

inline Freedom FreedomBetween(const LaneOperand& dst, const LaneOperand& src, const Sweep& sweep) {
  const uint64_t to = dst.view->address;
  const uint64_t from = src.view->address;
  if (to + dst.extent <= from || from + src.extent <= to) return Freedom::kAnyOrder;
  if (to == from && dst.map == src.map)
    return RepeatsAreApart(dst, sweep) ? Freedom::kAnyOrder : Freedom::kLaneOrder;
  const uint32_t pitch = dst.map.repeat_stride;
  if (pitch != 0 && pitch == src.map.repeat_stride) {
    // Different columns of one matrix.
    const uint64_t shift = (from % pitch + pitch - to % pitch) % pitch;
    if (shift >= dst.span && shift + src.span <= pitch) return Freedom::kAnyOrder;
  }
  const bool never_overtakes =
      to <= from && to + dst.extent <= from + src.extent && dst.map.packed(sweep) && src.map.packed(sweep);
  return never_overtakes ? Freedom::kLaneOrder : Freedom::kRepeatOrder;
}

// The one dependence between repeats that the chip honours.
bool Accumulates(const Job& job) {
  using enum VectorOp;
  const VectorOperation operation = job.plan.operation();
  const bool listed =
      (operation.op <= kMin && operation.op != kDiv) || operation.op == kAddRelu || operation.op == kSubRelu;
  return listed && operation.src != DataType::kInt16 &&
         (job.dst.map.repeat_stride == 0 || job.src[1].map.repeat_stride == 0);
}

// The bytes of dst that have been written so far.
class WrittenBytes {
 public:
  explicit WrittenBytes(const Job& job) : job_(job), blocks_(WholeBlocks(job.dst.extent) / kBlockBytes) {}

  void Write(uint32_t repeat) {
    ForEachBlock(job_.dst, repeat, [](uint32_t& written, uint32_t bytes) { written |= bytes; });
  }
  bool Meets(const LaneOperand& src, uint32_t repeat) {
    uint32_t shared = 0;
    ForEachBlock(src, repeat, [&](uint32_t written, uint32_t bytes) { shared |= written & bytes; });
    return shared != 0;
  }

 private:
  template <typename Visit>
  void ForEachBlock(const LaneOperand& operand, uint32_t repeat, Visit visit) {
    job_.sweep.ActiveIn(repeat).ForEachRun(operand.map.block_lanes, [&](uint32_t lane, uint32_t count) {
      const uint64_t offset =
          operand.view->address + operand.map.Offset(repeat, lane) - job_.dst.view->address;
      if (offset / kBlockBytes >= blocks_.size()) return;
      visit(blocks_[offset / kBlockBytes],
            LaneSet::Leading(operand.map.Bytes(count)).low << offset % kBlockBytes);
    });
  }

  const Job& job_;
  std::vector<uint32_t> blocks_;
};

void CheckSource(Core& core, const Job& job, const LaneOperand& src, const char* name, bool may_accumulate,
                 const Call& call) {
  const LaneOperand& dst = job.dst;
  const bool same_width = dst.map.bits == src.map.bits;
  const Freedom freedom = FreedomBetween(dst, src, job.sweep);
  if (freedom == Freedom::kAnyOrder || (freedom == Freedom::kLaneOrder && (!same_width || may_accumulate)))
    return;
  WrittenBytes written(job);
  bool partial = false;
  for (uint32_t repeat = 0; repeat < job.sweep.total_repeats(); ++repeat) {
    const bool reads_earlier = written.Meets(src, repeat);
    if (reads_earlier && !may_accumulate) {
      return core.Note(
          {.kind = Kind::kBadParameter,
           .site = call.site,
           .message = fmt::format("{} reads {} in repeat {} from bytes that an earlier repeat writes",
                                  call.api, name, repeat),
           .help = same_width
                       ? "the chip overlaps repeats; only Add, Sub, Mul, Max, Min, AddRelu and SubRelu "
                         "can accumulate, with dst on src1 and a repeat stride of 0"
                       : "give dst a buffer of its own"});
    }
    written.Write(repeat);
    const uint32_t last = job.sweep.ActiveIn(repeat).end() - 1;
    const auto coincide_at = [&](uint32_t lane) {
      return dst.view->address + dst.map.Offset(repeat, lane) ==
             src.view->address + src.map.Offset(repeat, lane);
    };
    partial |=
        same_width && !reads_earlier && !(coincide_at(0) && coincide_at(last)) && written.Meets(src, repeat);
  }
  if (!partial) return;
  core.Note({.kind = Kind::kBadParameter,
             .severity = Severity::kWarning,
             .site = call.site,
             .message = fmt::format("{} has dst and {} partly overlapping within a repeat", call.api, name),
             .help = "the chip supports only operands that coincide or are apart"});
}

}  // namespace

Freedom FreedomOf(const Job& job) {
  if (job.dst.view == nullptr) return Freedom::kAnyOrder;
  Freedom freedom = RepeatsAreApart(job.dst, job.sweep) ? Freedom::kAnyOrder : Freedom::kLaneOrder;
  for (const LaneOperand& src : job.src) {
    if (src.view != nullptr) freedom = std::max(freedom, FreedomBetween(job.dst, src, job.sweep));
  }
  return freedom;
}

void CheckOverlap(Core& core, const Job& job, const Call& call) {
  if (job.plan.sources > 0)
    CheckSource(core, job, job.src[0], job.plan.sources > 1 ? "src0" : "src", false, call);
  if (job.plan.sources > 1) CheckSource(core, job, job.src[1], "src1", Accumulates(job), call);
}

}  // namespace toprope
