#include <fmt/core.h>

#include "machine/vector/job.h"
#include "machine/vector/scale.h"
#include "machine/vector/support.h"
#include "machine/vector/unwatched.h"

namespace toprope {
namespace {

// A comparison into UB takes no mask, and only whole repeats.
void KeepWholeRepeats(Core& core, Sweep& sweep, const Mask& mask, const Call& call) {
  if (sweep.tail != 0 && mask.form == Mask::Form::kCount) {
    core.Note(
        {.kind = Kind::kBadParameter,
         .site = call.site,
         .message = fmt::format("{} is asked for {} elements but compares {}: it works on whole repeats",
                                call.api, sweep.total_lanes(), sweep.total_lanes() - sweep.tail),
         .help = fmt::format("round the count up to a multiple of {}", sweep.lanes)});
    sweep.tail = 0;
  }
  sweep = Sweep::OfCount(uint64_t{sweep.total_repeats()} * sweep.lanes, sweep.lanes);
}

void RequireWholeBytes(Core& core, const Sweep& sweep, const Call& call) {
  const auto splits_a_pair = [](uint64_t lanes) { return ((lanes ^ lanes >> 1) & 0x5555555555555555) != 0; };
  if (sweep.tail % 2 != 0 || splits_a_pair(sweep.active.low) || splits_a_pair(sweep.active.high))
    core.BadParameter(call, "takes only one of the two int4b_t in a byte", "use an even count or mask");
}

void RequireShiftDistance(Core& core, DataType type, uint64_t bits, const Call& call) {
  int64_t distance = static_cast<int64_t>(bits & LaneSet::Leading(BitsOf(type)).low);
  if (type == DataType::kInt16) distance = static_cast<int16_t>(bits);
  if (type == DataType::kInt32) distance = static_cast<int32_t>(bits);
  core.RequireRange(distance, 0, BitsOf(type), "scalarValue", call);
}

void PrepareUnusual(Core& core, Job& job, const Mask& mask, const Call& call) {
  const VectorOperation operation = job.plan.operation();
  if (IsComparison(operation.op)) KeepWholeRepeats(core, job.sweep, mask, call);
  if (operation.dst == DataType::kInt4 || operation.src == DataType::kInt4)
    RequireWholeBytes(core, job.sweep, call);
  if (IsShift(operation.op)) RequireShiftDistance(core, operation.src, job.scalar, call);
  if (UsesHalfScale(operation) && !job.sweep.empty()) job.scalar = RequireScale(core, call);
  if (operation.op == VectorOp::kAddDeqRelu)
    job.reserved_bytes = std::min<uint64_t>(job.sweep.total_lanes() * sizeof(int32_t), kReservedBytes);
}

[[gnu::noinline]] void DescribeUnbroken(Core& core, const Plan& plan, const Operands& operands,
                                        simd::Work& work, const Call& call) {
  const uint32_t count = work.lanes;
  const Layout dst = Layout::Contiguous(uint64_t{count} * (plan.dst_bits / 8));
  const Layout src = Layout::Contiguous(uint64_t{count} * (plan.src_bits / 8));
  Access all[] = {{operands.dst, plan.reads_dst ? Mode::kUpdate : Mode::kWrite, dst},
                  {operands.src0, Mode::kRead, src, kBlockBytes, true},
                  {operands.src1, Mode::kRead, src, kBlockBytes, true}};
  const std::span accesses(all, plan.sources + 1);
  const auto trace = [&plan, accesses, count](Dataflow& flow) {
    for (const Access& access : accesses) {
      if (access.reads())
        flow.Derive(At(*accesses[0].view), plan.dst_bits / 8, At(*access.view), access.layout.bytes / count,
                    count);
    }
  };
  const auto repeats =
      static_cast<uint32_t>((std::max(dst.bytes, src.bytes) + kRepeatBytes - 1) / kRepeatBytes);
  core.Issue({call, Pipe::kV, plan.opcode, plan.widest, repeats, accesses, trace});
  // A source may be read from where it was loaded from.
  for (size_t index = 0; index < plan.sources; ++index) work.src[index] = all[index + 1].data;
}

// The commonest call has a path of its own, since small tiles leave only nanoseconds for it. It declines
// operands that need a closer look.
[[gnu::always_inline]] inline bool TryUnbroken(Core& core, const Plan& plan, const Operands& operands,
                                               uint32_t count, const Call& call) {
  const View& dst = *operands.dst;
  const View& src0 = plan.sources > 0 ? *operands.src0 : dst;
  const View& src1 = plan.sources > 1 ? *operands.src1 : src0;
  const uint64_t dst_bytes = uint64_t{count} * (plan.dst_bits / 8);
  const uint64_t src_bytes = uint64_t{count} * (plan.src_bits / 8);
  const auto is_simple = [&](const View& src) {
    const bool apart = src.address + src_bytes <= dst.address || dst.address + dst_bytes <= src.address;
    if (!(src.address == dst.address ? dst_bytes <= src_bytes : apart)) [[unlikely]]
      return false;
    return ReadyInUb(core, src, src_bytes);
  };
  if (!ReadyInUb(core, dst, dst_bytes) || !is_simple(src0) || !is_simple(src1)) [[unlikely]]
    return false;
  std::byte* ub = core.memory.base(Space::kUb);
  simd::Work work{.dst = ub + dst.address,
                  .src = {ub + src0.address, ub + src1.address, ub + dst.address},
                  .scalar = operands.scalar,
                  .lanes = count,
                  .overflow = OverflowOf(core.registers)};
  if (!IssueUnwatched(core, call)) DescribeUnbroken(core, plan, operands, work, call);
  ExecuteUnbroken(plan, work, plan.dst_bits);
  return true;
}

// How many lanes there are, if no mask or stride leaves a gap between them; or else 0.
uint32_t UnbrokenLanes(const Plan& plan, const Sweep& sweep, const Repeats& repeats) {
  const auto packed = [&](uint32_t bits, Strides strides) {
    return LaneMap::Strided(bits, strides).packed(sweep);
  };
  if (!packed(plan.dst_bits, repeats.dst) || (plan.sources > 0 && !packed(plan.src_bits, repeats.src0)) ||
      (plan.sources > 1 && !packed(plan.src_bits, repeats.src1))) {
    return 0;
  }
  if (sweep.unmasked()) return sweep.total_lanes();
  return sweep.repeats == 1 && sweep.active.is_leading() ? sweep.active.end() : 0;
}

}  // namespace

[[gnu::flatten, gnu::hot]] void Compute(VectorOperation operation, const Operands& operands, int64_t count,
                                        const Call& call) {
  Core& core = CurrentCore(call);
  const Plan& plan = kPlans.Find(operation);
  if (plan.plain && plan.oldest_chip <= core.arch().number && core.Has(Pipe::kV) && count > 0 &&
      count <= INT32_MAX) [[likely]] {
    core.registers.mask = {};
    if (TryUnbroken(core, plan, operands, count, call)) [[likely]]
      return;
  }
  Compute(operation, operands, {Mask::Count(count)}, call);
}

[[gnu::noinline]] void Compute(VectorOperation operation, const Operands& operands, const Repeats& repeats,
                               const Call& call) {
  Core& core = CurrentCore(call);
  if (!core.Has(Pipe::kV)) return;
  const Plan& plan = RequirePlan(core, operation, call);
  const Sweep sweep = SweepOf(core, repeats.mask, repeats.times, LanesPerRepeat(plan.widest), call);
  if (plan.plain && !sweep.empty()) {
    const uint32_t count = UnbrokenLanes(plan, sweep, repeats);
    if (count != 0 && TryUnbroken(core, plan, operands, count, call)) return;
  }
  Job job(plan, sweep, operands, repeats);
  if (!plan.plain) PrepareUnusual(core, job, repeats.mask, call);
  IssueJob(core, job, call);
}

}  // namespace toprope
