#include "timing/core_model.h"

#include <utility>

namespace toprope::timing {
namespace {

using enum Step::Kind;

constexpr int kIssueBatch = 256;  // Keeps the queues short where a program only sets and waits.
constexpr uint32_t kScalarPipe = static_cast<uint32_t>(Pipe::kS);

}  // namespace

CoreModel::CoreModel(Shared& shared, uint32_t number, const CoreTrace& trace, CoreTimes& times, double start)
    : shared_(shared), number_(number), trace_(trace), times_(times), now_(start), flags_(trace.event_count) {
  times.steps.resize(trace.steps.size());
}

void CoreModel::Advance() {
  for (bool moved = true; moved;) {
    moved = false;
    for (int i = 0; i < kIssueBatch && position_ < trace_.history.size() && IssueNext(); ++i) moved = true;
    for (uint32_t pipe = 0; pipe < kPipeCount; ++pipe) {
      while (!pipes_[pipe].queue.empty() && !pipes_[pipe].transferring && RunHead(pipe)) moved = true;
    }
  }
}

bool CoreModel::IssueNext() {
  size_t position = position_;
  const uint32_t index = trace_.Take(position);
  const Step& step = trace_.steps[index];
  const bool is_instruction = step.kind == kCompute || step.kind == kTransfer;
  if (!is_instruction && (step.pipe == Pipe::kS || step.pipe == Pipe::kAll || step.kind == kDrain)) {
    if (!RunOnScalarUnit(step, index, position)) return false;
  } else {
    PipeState& pipe = pipes_[static_cast<int>(step.pipe)];
    if (is_instruction) {
      if (pipe.issued - pipe.started == kQueueDepth) return false;
      now_ = std::max(now_, pipe.starts[pipe.issued++ % kQueueDepth]);
    }
    // A wait is for the latest set before it in the program.
    const uint64_t operand = step.kind == kTransfer || step.kind == kSignal
                                 ? trace_.Take(position)
                                 : flags_[trace_.events[index]].issued;
    pipe.queue.push_back({index, now_ + step.issue_cycles, operand});
  }
  if (step.kind == kSet) ++flags_[trace_.events[index]].issued;
  now_ += step.issue_cycles;
  times_.busy[kScalarPipe] += step.issue_cycles;
  position_ = position;
  ++shared_.events;
  return true;
}

bool CoreModel::RunOnScalarUnit(const Step& step, uint32_t index, size_t& position) {
  const bool left_out = shared_.without != Cause::kNone && shared_.without == CauseOf(step);
  const double before = now_;
  switch (step.kind) {
    case kScalar: {
      const uint64_t accesses = trace_.Take(position);
      const double cycles = trace_.Take(position);
      if (!left_out) now_ += cycles;
      Account(kScalarPipe, index, before, now_, accesses);
      break;
    }
    case kSet: Notify({index}, now_); break;
    case kSignal: Notify({index, now_, trace_.Take(position)}, now_); break;
    case kWait: return Wait({index, now_, flags_[trace_.events[index]].issued}, now_, now_);
    case kAwait: {
      Shared::Signal& signal = shared_.signals[trace_.Take(position)];
      if (signal.time < 0 && !awaiting_) signal.waiters.push_back(number_);
      awaiting_ = signal.time < 0;
      now_ = std::max(now_, signal.time);
      return !awaiting_;
    }
    case kBlockEnd:
      if (!Drain(Pipe::kAll)) return false;
      times_.end = now_;
      now_ += kBlockStartUs * shared_.chip.clock_mhz;
      return true;
    default:
      if (!left_out && !Drain(step.pipe)) return false;
  }
  times_.steps[index].lost += now_ - before;
  return true;
}

bool CoreModel::Drain(Pipe which) {
  double time = now_;
  for (uint32_t i = 0; i < kPipeCount; ++i) {
    if (which != Pipe::kAll && i != static_cast<uint32_t>(which)) continue;
    if (!pipes_[i].queue.empty()) return false;
    time = std::max({time, pipes_[i].free, pipes_[i].done});
  }
  now_ = time;
  return true;
}

bool CoreModel::RunHead(uint32_t number) {
  PipeState& pipe = pipes_[number];
  const Issued head = pipe.queue.front();
  const Step& step = trace_.steps[head.step];
  double time = std::max(pipe.free, head.time);
  switch (step.kind) {
    case kTransfer:
      pipe.start = std::max(time, std::exchange(pipe.handed_over, 0));
      pipe.starts[pipe.started++ % kQueueDepth] = pipe.start;
      pipe.transferring = true;
      pipe.progress = {head.operand};
      shared_.turns.push({pipe.start, number_, number});
      return true;
    case kCompute: {
      const double cycles =
          step.cycles - (shared_.without == Cause::kBankConflict ? step.conflict_cycles : 0);
      time = std::max({time, step.dependent ? pipe.done : 0, std::exchange(pipe.handed_over, 0) - cycles});
      pipe.starts[pipe.started++ % kQueueDepth] = time;
      times_.steps[head.step].lost += step.conflict_cycles;
      Account(number, head.step, time, time + cycles + step.latency);
      time += cycles;
      break;
    }
    case kWait:
      if (!Wait(head, time, pipe.handed_over)) return false;
      break;
    case kBarrier: time = std::max(time, pipe.done); break;
    default: Notify(head, std::max(time, pipe.done));
  }
  pipe.free = time;
  pipe.queue.pop_front();
  return true;
}

void CoreModel::TakeTurn(uint32_t number, double now) {
  PipeState& pipe = pipes_[number];
  const uint32_t index = pipe.queue.front().step;
  const Bursts& bursts = trace_.steps[index].bursts;
  const MemorySystem::Service service = shared_.memory.Serve(bursts, pipe.progress, trace_.id, now);
  pipe.arrival = std::max(pipe.arrival, service.arrival);
  times_.steps[index].lost += service.waste;
  if (pipe.progress.row < bursts.outer_count) return shared_.turns.push({service.next, number_, number});

  const double setup = shared_.without == Cause::kShortBursts ? 0 : kTransferSetupCycles;
  pipe.free = std::max(service.next, pipe.start + setup);
  times_.steps[index].lost += pipe.free - service.next;
  Account(number, index, pipe.start, pipe.arrival);
  pipe.transferring = false;
  pipe.queue.pop_front();
  Advance();
}

bool CoreModel::Wait(const Issued& wait, double& time, double& handed_over) {
  const Step& step = trace_.steps[wait.step];
  if (shared_.without == Cause::kBufferReuse && CauseOf(step) == Cause::kBufferReuse) return true;
  Flag& flag = flags_[trace_.events[wait.step]];
  if (flag.dropped + flag.times.size() < wait.operand) return false;
  for (; flag.dropped + 1 < wait.operand; ++flag.dropped) flag.times.pop_front();
  if (wait.operand == 0) return true;
  if (step.event_id >= kUnitFlagEventId) {
    handed_over = std::max(handed_over, flag.times.front());
  } else {
    times_.steps[wait.step].lost += std::max(flag.times.front() - time, 0.0);
    time = std::max(time, flag.times.front());
  }
  return true;
}

void CoreModel::Notify(const Issued& issued, double time) {
  if (trace_.steps[issued.step].kind == kSet) return flags_[trace_.events[issued.step]].times.push_back(time);
  // No figure is published for a signal, so it takes as long as a word does through L2.
  Shared::Signal& signal = shared_.signals[issued.operand];
  signal.time = time + kL2LatencyUs * shared_.chip.clock_mhz;
  for (const uint32_t waiter : std::exchange(signal.waiters, {})) shared_.woken.push_back(waiter);
}

// Instructions overlap, so each is charged with the time that it adds.
void CoreModel::Account(uint32_t pipe, uint32_t step, double start, double end, uint64_t calls) {
  double& done = pipes_[pipe].done;
  start = std::max(start, done);
  done = std::max(start, end);
  times_.busy[pipe] += done - start;
  times_.steps[step].calls += calls;
  times_.steps[step].busy += done - start;
  times_.lanes[pipe].Add({start, done, done - start, calls, step});
}

}  // namespace toprope::timing
