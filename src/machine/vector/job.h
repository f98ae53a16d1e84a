// A lane-wise instruction in any of its forms, from its operands to its result.
#pragma once

#include "machine/vector/plan.h"
#include "machine/vector/sweep.h"

namespace toprope {

struct LaneOperand {
  bool used() const { return map.bits != 0; }

  LaneMap map{};
  const View* view = nullptr;  // Null for a register...
  std::byte* data = nullptr;   // ...whose bytes are here from the start. IssueJob fills in the others.
  // IssueJob measures these too: from the start to the end of the first repeat, and at least to that of the
  // last.
  uint32_t span = 0;
  uint64_t extent = 0;
};

struct Job {
  // Takes the maps from `repeats`, and so the sweep must come from them too.
  Job(const Plan& plan, const Sweep& sweep, const Operands& operands, const Repeats& repeats);

  const Plan& plan;
  Sweep sweep;
  LaneOperand dst;
  LaneOperand src[3];  // As in simd::Work.
  uint64_t scalar;
  const View* table = nullptr;  // Read whole by every lane.
  uint32_t reserved_bytes = 0;  // How much of the reserved end of UB the call works in.
};

constexpr uint32_t kReservedBytes = 8 * 1024;

// Checks the job, shows it to the observer, and does it.
void IssueJob(Core& core, Job& job, const Call& call);

// How freely the lanes of a job may be reordered.
enum class Freedom : uint8_t {
  kAnyOrder,
  kLaneOrder,    // A lane's sources must be read before any later lane is written, and after earlier repeats
                 // are.
  kRepeatOrder,  // Each repeat reads all its sources and then writes, as on the chip.
};
Freedom FreedomOf(const Job& job);

// Notes the overlaps that the chip does not support.
void CheckOverlap(Core& core, const Job& job, const Call& call);

void TraceJob(const Job& job, Dataflow& flow);

void ExecuteJob(const Job& job, Freedom freedom, simd::Overflow overflow);

// Does `work.lanes` unbroken lanes and writes no further. It may read up to a step past each source, and
// uses `work` up.
void ExecuteRagged(const Plan& plan, simd::Work& work, uint32_t third_bits);
inline void ExecuteUnbroken(const Plan& plan, simd::Work& work, uint32_t third_bits) {
  if ((work.lanes & (plan.step() - 1)) == 0) return plan.Run(work);
  ExecuteRagged(plan, work, third_bits);
}

}  // namespace toprope
