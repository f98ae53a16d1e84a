#include "timing/simulation.h"

#include "timing/core_model.h"

namespace toprope::timing {
namespace {

// How far data has come on its way through a core when this pipe handles it.
int StageOf(Pipe pipe) {
  switch (pipe) {
    case Pipe::kMte2: return 1;
    case Pipe::kMte1: return 2;
    case Pipe::kV:
    case Pipe::kM: return 3;
    case Pipe::kMte3:
    case Pipe::kFix: return 4;
    default: return 0;
  }
}

uint32_t AiCoresOf(const Chip& chip, std::span<const CoreTrace> traces) {
  const uint32_t cubes = std::ranges::count_if(traces, [](const CoreTrace& core) { return core.id.is_cube; });
  return cubes != 0 ? cubes : (traces.size() * chip.cube_cores + chip.vector_cores - 1) / chip.vector_cores;
}

}  // namespace

Cause CauseOf(const Step& step) {
  switch (step.kind) {
    case Step::Kind::kCompute: return Cause::kBankConflict;
    case Step::Kind::kTransfer: return Cause::kShortBursts;
    case Step::Kind::kScalar: return Cause::kScalarAccess;
    case Step::Kind::kBarrier: return step.pipe == Pipe::kAll ? Cause::kWideBarrier : Cause::kNone;
    case Step::Kind::kWait:
      // An earlier stage waits for a later one only to get its buffer back.
      return step.pipe != Pipe::kS && StageOf(step.pipe) < StageOf(step.other) ? Cause::kBufferReuse
                                                                               : Cause::kNone;
    default: return Cause::kNone;
  }
}

double StartCycles(const Chip& chip, uint32_t ai_cores) {
  return (kScheduleUs + kBlockStartUs + kStartPerAiCoreUs * (ai_cores - 1.0)) * chip.clock_mhz;
}

Outcome Simulate(const Chip& chip, std::span<const CoreTrace> traces, Cause without, size_t spans) {
  constexpr size_t kBusyPipes = 4;
  Outcome outcome{.start = StartCycles(chip, AiCoresOf(chip, traces))};
  outcome.cores.resize(traces.size());
  Shared shared{chip, without, MemorySystem(chip, without == Cause::kShortBursts)};
  std::deque<CoreModel> cores;
  for (uint32_t number = 0; number < traces.size(); ++number) {
    outcome.cores[number].lanes.fill(Lane(spans / traces.size() / kBusyPipes));
    cores.emplace_back(shared, number, traces[number], outcome.cores[number], outcome.start);
    shared.woken.push_back(number);
  }
  while (!shared.woken.empty() || !shared.turns.empty()) {
    if (!shared.woken.empty()) {
      const uint32_t number = shared.woken.back();
      shared.woken.pop_back();
      cores[number].Advance();
    } else {
      const Shared::Turn turn = shared.turns.top();
      shared.turns.pop();
      cores[turn.core].TakeTurn(turn.pipe, turn.time);
    }
  }
  outcome.finished = std::ranges::all_of(cores, &CoreModel::finished);
  for (const CoreTimes& core : outcome.cores) outcome.duration = std::max(outcome.duration, core.end);
  outcome.duration += kCompletionUs * chip.clock_mhz;
  outcome.traffic = shared.memory.traffic();
  outcome.events = shared.events + outcome.traffic.requests;
  return outcome;
}

}  // namespace toprope::timing
