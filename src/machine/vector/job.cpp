#include "machine/vector/job.h"

#include <fmt/core.h>

#include "machine/vector/access_list.h"
#include "machine/vector/unwatched.h"

namespace toprope {
namespace {

[[gnu::cold]] void NoteZeroBlockStride(Core& core, const Call& call) {
  core.Note(
      {.kind = Kind::kBadParameter,
       .site = call.site,
       .message = fmt::format("{} has a dst block stride of 0, for which the result is undefined", call.api),
       .help = "a stride of 1 puts the blocks of a repeat one after another"});
}

[[gnu::always_inline]] inline LaneOperand OperandOf(const View* view, uint32_t bits, Strides strides,
                                                    const Repeats& repeats, uint32_t lanes) {
  const bool packed = bits == 1 || repeats.mask.form == Mask::Form::kCount;
  return {packed ? LaneMap::Packed(bits, lanes) : LaneMap::Strided(bits, strides), view};
}

// Returns whether the operand is ready for an unwatched instruction.
[[gnu::always_inline]] inline bool Locate(Core& core, LaneOperand& operand, const Sweep& sweep,
                                          uint32_t lanes) {
  if (operand.view == nullptr) return true;
  const LaneMap& map = operand.map;
  operand.span = map.block_stride == 0 ? map.start + map.Bytes(std::min(lanes, map.block_lanes))
                                       : map.Offset(0, lanes - 1) + map.Bytes(1);
  operand.extent = sweep.tail != 0 && map.packed(sweep)
                       ? map.Bytes(sweep.total_lanes())
                       : uint64_t{sweep.total_repeats() - 1} * map.repeat_stride + operand.span;
  operand.data = core.memory.base(Space::kUb) + operand.view->address;
  return ReadyInUb(core, *operand.view, operand.extent);
}

[[gnu::noinline]] void Describe(Core& core, const Job& job, const Call& call) {
  AccessList list;
  const auto add = [&](const LaneOperand& operand, Mode mode, const char* name) {
    if (operand.view == nullptr) return;
    core.RequireSpace(*operand.view, Space::kUb, name, call);
    list.Add(*operand.view, mode, operand.map, job.sweep);
  };
  add(job.dst, job.plan.reads_dst ? Mode::kUpdate : Mode::kWrite, "dst");
  add(job.src[0], Mode::kRead, job.plan.sources > 1 ? "src0" : "src");
  add(job.src[1], Mode::kRead, "src1");
  if (!job.plan.reads_dst) add(job.src[2], Mode::kRead, "selMask");
  if (job.table != nullptr) list.Add({job.table, Mode::kRead, Layout::Contiguous(job.table->bytes)});
  const View scratch{.address = core.memory.size(Space::kUb) - kReservedBytes, .space = Space::kUb};
  if (job.reserved_bytes != 0 && core.observer() != nullptr) {
    // The vendor's code fills its scratch space, and waits for that before it goes on.
    core.observer()->OnBarrier(Pipe::kV, call.site);
    list.Add({&scratch, Mode::kClobber, Layout::Contiguous(job.reserved_bytes)});
  }
  const auto trace = [&](Dataflow& flow) { TraceJob(job, flow); };
  core.Issue(
      {call, Pipe::kV, job.plan.opcode, job.plan.widest, job.sweep.total_repeats(), list.accesses(), trace});
}

}  // namespace

Job::Job(const Plan& plan, const Sweep& sweep, const Operands& operands, const Repeats& repeats)
    : plan(plan),
      sweep(sweep),
      dst(OperandOf(operands.dst, plan.dst_bits, repeats.dst, repeats, sweep.lanes)),
      src{plan.sources > 0 ? OperandOf(operands.src0, plan.src_bits, repeats.src0, repeats, sweep.lanes)
                           : LaneOperand(),
          plan.sources > 1 ? OperandOf(operands.src1, plan.src_bits, repeats.src1, repeats, sweep.lanes)
                           : LaneOperand(),
          plan.reads_dst ? dst : LaneOperand()},
      scalar(operands.scalar) {}

void IssueJob(Core& core, Job& job, const Call& call) {
  const Sweep& sweep = job.sweep;
  if (sweep.empty()) {
    // The chip still issues it, and faults if its address is outside UB.
    if (job.dst.view == nullptr || job.dst.view->space != Space::kUb) return;
    Access nothing{job.dst.view, Mode::kWrite, Layout::Contiguous(0), 1};
    return core.Resolve(call, nothing);
  }
  if (job.reserved_bytes != 0 && !core.launch().kernel.reserves_ub) {
    core.BadParameter(
        call, "works in the last 8 KiB of UB, which --cce-disable-asc-reserved-ubuf gives to the kernel");
  }
  const uint32_t lanes = sweep.ActiveIn(0).end();
  bool ready = Locate(core, job.dst, sweep, lanes);
  for (LaneOperand& src : job.src) ready &= Locate(core, src, sweep, lanes);
  if (!ready || !IssueUnwatched(core, call)) Describe(core, job, call);

  const Freedom freedom = FreedomOf(job);
  if (core.observer() != nullptr) {
    if (job.dst.map.block_stride == 0 && lanes > job.dst.map.block_lanes) {
      NoteZeroBlockStride(core, call);
    } else if (freedom != Freedom::kAnyOrder) {
      CheckOverlap(core, job, call);
    }
  }
  ExecuteJob(job, freedom, OverflowOf(core.registers));
}

}  // namespace toprope
