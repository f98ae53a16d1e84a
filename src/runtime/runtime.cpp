#include "runtime/runtime.h"

#include <algorithm>
#include <atomic>

#include "base/report.h"
#include "runtime/stream.h"

namespace toprope::runtime {

void* NewHandle() {
  // Far from anything mapped, and from the small numbers that a stray variable tends to hold.
  static std::atomic<uintptr_t> next = uintptr_t{0xAC1} << 48;
  return reinterpret_cast<void*>(next += 16);
}

Runtime& TheRuntime() {
  static Runtime& runtime = *new Runtime;
  return runtime;
}

void Runtime::Acquire(const VectorClock& clock) {
  auto joined = std::make_shared<VectorClock>(*host_clock);
  joined->Join(clock);
  host_clock = std::move(joined);
}

void Runtime::ShowHostOperation(Call call, std::vector<Touch> touches) {
  auto ticked = std::make_shared<VectorClock>(*host_clock);
  ticked->Tick(kHostActor);
  host_clock = std::move(ticked);
  ShowOperation({call, ++operations}, kHostActor, *host_clock, std::move(touches));
}

void Runtime::ShowOperation(const Operation& operation, uint32_t actor, const VectorClock& clock,
                            std::vector<Touch> touches) {
  // No stack goes with these: which side finds a race depends on timing, and the message must not.
  for (const Finding& finding : races.Show(operation, actor, clock, std::move(touches))) Report(finding);
  if (!races.crowded()) return;
  VectorClock horizon = *host_clock;
  for (const Stream* stream : busy_streams) horizon.Meet(stream->clock());
  races.Prune(horizon);
}

void Runtime::AwaitProgress(Deadline deadline, Lock& lock) {
  if (deadline) {
    progress.wait_until(lock, *deadline);
  } else {
    progress.wait(lock);
  }
}

bool Runtime::AnyStreamActive() const {
  return running_callbacks > 0 ||
         std::any_of(busy_streams.begin(), busy_streams.end(), [](const Stream* s) { return !s->blocked(); });
}

}  // namespace toprope::runtime
