// Each lane of a result depends on that lane of its sources alone, so garbage in unused lanes stays there.
#include "machine/vector/job.h"

namespace toprope {
namespace {

struct Run {
  uint32_t repeat;
  uint32_t lane;
  uint32_t count;
};

Place PlaceOf(const LaneOperand& operand, const Run& run) {
  return At(*operand.view, operand.map.Offset(run.repeat, run.lane));
}

void Derive(const LaneOperand& dst, const LaneOperand& src, const Run& run, Dataflow& flow) {
  const Place to = PlaceOf(dst, run);
  const Place from = PlaceOf(src, run);
  const uint32_t to_bits = dst.map.bits;
  const uint32_t from_bits = src.map.bits;
  if (to_bits == 1) return flow.DeriveBits(to, run.lane % 8, from, from_bits / 8, run.count);
  if (from_bits == 1) return flow.DeriveFromBits(to, to_bits / 8, from, run.lane % 8, run.count);
  // Lanes of 4 bits come in pairs.
  const uint32_t group = to_bits == 4 || from_bits == 4 ? 2 : 1;
  flow.Derive(to, to_bits * group / 8, from, from_bits * group / 8, run.count / group);
}

// The source that a lane passes over does not matter.
void DeriveSelected(const Job& job, const Run& run, Dataflow& flow) {
  const LaneOperand& bits = job.src[2];
  if (bits.view != nullptr) Derive(job.dst, bits, run, flow);
  const auto source_of = [&](uint32_t lane) {
    return (std::to_integer<int>(bits.data[bits.map.Offset(run.repeat, lane)]) >> lane % 8 & 1) != 0 ? 0 : 1;
  };
  const uint32_t end = run.lane + run.count;
  for (uint32_t first = run.lane, lane = first; first < end; first = lane) {
    while (lane < end && source_of(lane) == source_of(first)) ++lane;
    const LaneOperand& chosen = job.src[source_of(first)];
    if (chosen.view != nullptr) Derive(job.dst, chosen, {run.repeat, first, lane - first}, flow);
  }
}

}  // namespace

void TraceJob(const Job& job, Dataflow& flow) {
  if (job.dst.view == nullptr) return;
  if (job.table != nullptr) flow.UseAsAddress(At(*job.table), job.table->bytes);
  uint32_t cut = kMaxLanes;
  for (const LaneOperand* operand : {&job.dst, &job.src[0], &job.src[1], &job.src[2]}) {
    if (operand->used() && !operand->map.unbroken(job.sweep.lanes))
      cut = std::min(cut, operand->map.block_lanes);
  }
  job.sweep.ForEachRun(cut, [&](uint32_t repeat, uint32_t lane, uint32_t count) {
    if (job.src[2].map.bits == 1) return DeriveSelected(job, {repeat, lane, count}, flow);
    for (const LaneOperand& src : job.src) {
      if (src.view != nullptr) Derive(job.dst, src, {repeat, lane, count}, flow);
    }
  });
}

}  // namespace toprope
