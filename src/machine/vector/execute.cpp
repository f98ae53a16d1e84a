// Hands a job to its kernel in as few pieces as its masks and strides allow. Kernels know only unbroken rows,
// so an operand with gaps inside a repeat goes through a staging buffer.
#include <cstring>

#include "machine/simd/staging.h"
#include "machine/vector/access_list.h"
#include "machine/vector/job.h"

namespace toprope {
namespace {

constexpr uint32_t kStagedRepeats = 16;

struct Stage {
  // A result that goes to the upper half of each block is fetched from before its start.
  alignas(64) std::byte margin[64];
  std::byte rows[kStagedRepeats * kRepeatBytes];
  std::byte slack[64];
};

simd::BlockGrid GridOf(const LaneMap& map, uint32_t lanes, uint32_t rows) {
  return {rows, map.repeat_stride, (lanes + map.block_lanes - 1) >> std::countr_zero(map.block_lanes),
          map.block_stride};
}

// Repeats `first` to `end`, which have the same active lanes.
void ExecuteRepeats(const Job& job, uint32_t first, uint32_t end, Freedom freedom, simd::Work& work) {
  const LaneSet active = job.sweep.ActiveIn(first);
  const LaneMap& dst = job.dst.map;
  work.lanes = active.end();
  const bool stages_dst = freedom == Freedom::kRepeatOrder || active != LaneSet::Leading(work.lanes) ||
                          !dst.unbroken(work.lanes) || dst.start != 0 ||
                          (work.lanes & (job.plan.step() - 1)) != 0;
  bool stages = stages_dst;
  for (const LaneOperand& src : job.src) stages |= !src.map.unbroken(work.lanes);
  const uint32_t batch = !stages ? end - first : freedom == Freedom::kAnyOrder ? kStagedRepeats : 1;

  uint32_t byte_masks[kRepeatBlocks];
  for (uint32_t block = 0; stages_dst && block * dst.block_lanes < work.lanes; ++block)
    byte_masks[block] = ByteMaskOf(dst, active, block);
  Stage sources[3];
  Stage result;
  for (uint32_t repeat = first; repeat < end; repeat += batch) {
    work.rows = std::min(batch, end - repeat);
    work.first_index = repeat * job.sweep.lanes;
    for (int index = 0; index < 3; ++index) {
      const LaneMap& map = job.src[index].map;
      work.src[index] = job.src[index].data + uint64_t{repeat} * map.repeat_stride;
      work.src_stride[index] = map.repeat_stride;
      if (map.unbroken(work.lanes)) continue;
      simd::StageBlocks(sources[index].rows, work.src[index], GridOf(map, work.lanes, work.rows));
      work.src[index] = sources[index].rows;
      work.src_stride[index] = kRepeatBytes;
    }
    std::byte* to = job.dst.data + uint64_t{repeat} * dst.repeat_stride;
    work.dst = stages_dst ? result.rows : to;
    work.dst_stride = stages_dst ? kRepeatBytes : dst.repeat_stride;
    job.plan.Run(work);
    if (!stages_dst) continue;
    simd::UnstageBlocks(to, reinterpret_cast<std::byte*>(&result) + offsetof(Stage, rows) - dst.start,
                        GridOf(dst, work.lanes, work.rows), dst.Bytes(dst.block_lanes), byte_masks);
  }
}

}  // namespace

void ExecuteRagged(const Plan& plan, simd::Work& work, uint32_t third_bits) {
  const uint32_t rest = work.lanes & (plan.step() - 1);
  const uint64_t whole = work.lanes -= rest;
  if (whole != 0) plan.Run(work);
  std::byte* to = work.dst + whole * plan.dst_bits / 8;
  if (plan.sources > 0) work.src[0] += whole * plan.src_bits / 8;
  if (plan.sources > 1) work.src[1] += whole * plan.src_bits / 8;
  work.src[2] += whole * third_bits / 8;
  alignas(64) std::byte last_step[kRepeatBytes];
  work.dst = last_step;
  work.lanes = rest;
  work.first_index = whole;
  plan.Run(work);
  std::memcpy(to, last_step, rest * plan.dst_bits / 8);
}

void ExecuteJob(const Job& job, Freedom freedom, simd::Overflow overflow) {
  const Sweep& sweep = job.sweep;
  simd::Work work{.dst = job.dst.data,
                  .src = {job.src[0].data, job.src[1].data, job.src[2].data},
                  .scalar = job.scalar,
                  .overflow = overflow};
  bool unbroken = freedom != Freedom::kRepeatOrder && sweep.unmasked() && job.dst.map.packed(sweep);
  for (const LaneOperand& src : job.src) unbroken &= !src.used() || src.map.packed(sweep);
  if (unbroken) {
    work.lanes = sweep.total_lanes();
    return ExecuteUnbroken(job.plan, work, job.src[2].map.bits);
  }
  if (sweep.repeats != 0) ExecuteRepeats(job, 0, sweep.repeats, freedom, work);
  if (sweep.tail != 0) ExecuteRepeats(job, sweep.repeats, sweep.repeats + 1, freedom, work);
}

}  // namespace toprope
