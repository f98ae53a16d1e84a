#include "machine/vector/job.h"

#include <fmt/core.h>

#include "machine/vector/access_list.h"

namespace toprope {
namespace {

[[gnu::cold]] void NoteZeroBlockStride(Core& core, const Call& call) {
  core.Note(
      {.kind = Kind::kBadParameter,
       .site = call.site,
       .message = fmt::format("{} has a dst block stride of 0, for which the result is undefined", call.api),
       .help = "a stride of 1 puts the blocks of a repeat one after another"});
}

// The vendor's code fills its scratch space and waits for that before it goes on.
void UseReservedEnd(Core& core, uint32_t bytes, const View& scratch, AccessList& list, const Call& call) {
  if (!core.launch().kernel.reserves_ub) {
    core.BadParameter(
        call, "works in the last 8 KiB of UB, which --cce-disable-asc-reserved-ubuf gives to the kernel");
  }
  if (core.observer() == nullptr) return;
  core.observer()->OnBarrier(Pipe::kV, call.site);
  list.Add({&scratch, Mode::kClobber, Layout::Contiguous(bytes)});
}

}  // namespace

Job::Job(const Plan& plan, const Sweep& sweep, const Operands& operands, const Repeats& repeats)
    : plan(plan), sweep(sweep), scalar(operands.scalar) {
  const auto map = [&](uint32_t bits, Strides strides) {
    return bits == 1 || repeats.mask.form == Mask::Form::kCount ? LaneMap::Packed(bits, sweep.lanes)
                                                                : LaneMap::Strided(bits, strides);
  };
  dst = {map(plan.dst_bits, repeats.dst), operands.dst};
  if (plan.sources > 0) src[0] = {map(plan.src_bits, repeats.src0), operands.src0};
  if (plan.sources > 1) src[1] = {map(plan.src_bits, repeats.src1), operands.src1};
  if (plan.reads_dst) src[2] = dst;
}

void IssueJob(Core& core, Job& job, const Call& call) {
  const Sweep& sweep = job.sweep;
  if (sweep.empty()) {
    // The chip still issues it, and faults if its address is outside UB.
    if (job.dst.view == nullptr || job.dst.view->space != Space::kUb) return;
    Access nothing{job.dst.view, Mode::kWrite, Layout::Contiguous(0), 1};
    return core.Resolve(call, nothing);
  }
  AccessList list;
  const auto add = [&](const LaneOperand& operand, Mode mode, const char* name) -> const Access* {
    if (operand.view == nullptr) return nullptr;
    core.RequireSpace(*operand.view, Space::kUb, name, call);
    return &list.Add(*operand.view, mode, operand.map, sweep);
  };
  const Access* dst = add(job.dst, job.plan.reads_dst ? Mode::kUpdate : Mode::kWrite, "dst");
  const Access* src[] = {add(job.src[0], Mode::kRead, job.plan.sources > 1 ? "src0" : "src"),
                         add(job.src[1], Mode::kRead, "src1"),
                         job.plan.reads_dst ? dst : add(job.src[2], Mode::kRead, "selMask")};
  if (job.table != nullptr) list.Add({job.table, Mode::kRead, Layout::Contiguous(job.table->bytes)});
  const View scratch{.address = core.memory.size(Space::kUb) - kReservedBytes, .space = Space::kUb};
  if (job.reserved_bytes != 0) UseReservedEnd(core, job.reserved_bytes, scratch, list, call);

  const auto trace = [&](Dataflow& flow) { TraceJob(job, flow); };
  core.Issue(
      {call, Pipe::kV, job.plan.opcode, job.plan.widest, sweep.total_repeats(), list.accesses(), trace});
  if (dst != nullptr) job.dst.data = dst->data;
  for (int index = 0; index < 3; ++index) {
    if (src[index] != nullptr) job.src[index].data = src[index]->data;
  }

  const Freedom freedom = FreedomOf(job);
  if (core.observer() != nullptr) {
    if (job.dst.map.block_stride == 0 && sweep.ActiveIn(0).end() > job.dst.map.block_lanes) {
      NoteZeroBlockStride(core, call);
    } else if (freedom != Freedom::kAnyOrder) {
      CheckOverlap(core, job, call);
    }
  }
  ExecuteJob(job, freedom, OverflowOf(core.registers));
}

}  // namespace toprope
