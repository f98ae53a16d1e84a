#include "machine/registers.h"

#include <fmt/core.h>

#include "chip/api_support.h"
#include "isa/names.h"
#include "machine/core.h"

namespace toprope {
namespace {

using enum DataType;
constexpr ApiSupport kAtomicApis[] = {
    {"SetAtomicAdd, SetAtomicType",
     {kInt8, kInt16, kHalf, kBfloat16, kInt32, kFloat},
     {kInt16, kHalf, kFloat},
     {kFloat}},
    {"SetAtomicMax, SetAtomicMin", {kInt8, kInt16, kHalf, kBfloat16, kInt32, kFloat}, {}, {}},
};
const ApiFamily kAtomicFamily("Atomic copies", kAtomicApis);

}  // namespace

Identity GetIdentity(const Call& call) { return CurrentCore(call).identity(); }

int64_t ReadSystemCycles(const Call& call) { return static_cast<int64_t>(CurrentCore(call).CountActivity()); }

void SetMaskRegister(uint64_t high, uint64_t low, const Call& call) {
  MaskRegister& mask = CurrentCore(call).registers.mask;
  mask.high = high;
  mask.low = low;
  mask.value_site = call.site;
}

void SetMaskMode(bool counter, const Call& call) {
  MaskRegister& mask = CurrentCore(call).registers.mask;
  mask.counter_mode = counter;
  mask.mode_site = call.site;
}

void SetAtomicOp(AtomicOp op, const Call& call) {
  AtomicRegister& atomic = CurrentCore(call).registers.atomic;
  atomic.op = op;
  atomic.site = call.site;
}

void SetAtomicDataType(DataType type, const Call& call) {
  Core& core = CurrentCore(call);
  core.Require(kAtomicApis[core.registers.atomic.op > AtomicOp::kAdd ? 1 : 0], type, call);
  core.registers.atomic.type = type;
}

void ResetModeRegisters(const Call& call) {
  Registers& registers = CurrentCore(call).registers;
  registers.mask = {};
  registers.atomic = {};
}

uint8_t*& SystemWorkspace(const Call& call) { return CurrentCore(call).registers.system_workspace; }

void SetWatchpoint(uint32_t number, const Watchpoint& watchpoint) {
  constexpr uint32_t kWatchpoints = 4;
  const Call call{"CheckLocalMemoryIA", watchpoint.site};
  Core& core = CurrentCore(call);
  core.RequireRange(number, 0, kWatchpoints - 1, "enableBit", call);
  core.registers.watchpoints.resize(kWatchpoints);
  core.registers.watchpoints[number] = watchpoint;
  core.RequestAttention();
}

void CheckWatchpoints(Core& core, const Call& call, Pipe pipe, std::span<const Access> accesses) {
  const int unit = pipe == Pipe::kS ? 0 : pipe == Pipe::kV ? 1 : 2;
  for (const Watchpoint& watch : core.registers.watchpoints) {
    for (const Access& access : accesses) {
      if (access.view->space != Space::kUb) continue;
      if (!(access.reads() && watch.on_read[unit]) && !(access.writes() && watch.on_write[unit])) continue;
      access.layout.ForEachRun([&](uint64_t offset, uint64_t bytes) {
        const uint64_t start = access.view->address + offset;
        if (std::max<uint64_t>(start / kBlockBytes, watch.after + 1) >
            std::min<uint64_t>((start + bytes - 1) / kBlockBytes, watch.last))
          return;
        core.Fault({.kind = Kind::kAssertion,
                    .site = call.site,
                    .message = Describe(call, access) + " in a range that CheckLocalMemoryIA watches",
                    .notes = {{watch.site, "the watch was set here"}}});
      });
    }
  }
}

void IssueHint(const Call& call) { CurrentCore(call).CountActivity(); }

void CheckRegistersAtExit(Core& core) {
  const auto leftover = [&](Severity severity, Site site, const char* what, const char* mend) {
    core.Note({.kind = Kind::kLeftoverState,
               .severity = severity,
               .site = site,
               .message = fmt::format("{} when the kernel ends, and the next kernel inherits it", what),
               .help = fmt::format("call {} before returning", mend)});
  };
  const Registers& registers = core.registers;
  if (registers.atomic.op != AtomicOp::kNone) {
    leftover(Severity::kError, registers.atomic.site, "the atomic mode set here is still on",
             "DisableDmaAtomic()");
  }
  const MaskRegister& mask = registers.mask;
  if (mask.counter_mode) {
    leftover(Severity::kWarning, mask.mode_site, "the mask's counter mode set here is still on",
             "SetMaskNorm() and ResetMask()");
  } else if (mask.value_site.known() && (mask.low & mask.high) != UINT64_MAX) {
    leftover(Severity::kWarning, mask.value_site, "the mask set here is still in force", "ResetMask()");
  }
}

}  // namespace toprope
