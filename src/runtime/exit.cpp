#include "runtime/exit.h"

#include <unistd.h>

#include <cstdlib>

#include "runtime/memory.h"
#include "runtime/stream.h"

namespace toprope::runtime {
namespace {

using namespace std::chrono_literals;

// Work left in a queue still runs, so that what it prints and races with does not depend on timing.
constexpr auto kGrace = 5s;
constexpr auto kLastWait = 1s;

// A forked child has the queues but not their threads.
const pid_t process = getpid();

bool MayClean() { return getpid() == process && !InTask(); }

void SettleStreams() {
  if (!MayClean()) return;
  Runtime& runtime = TheRuntime();
  Lock lock(runtime.mutex);
  const Handles<Stream> streams = runtime.streams;
  const auto deadline = Clock::now() + kGrace;
  for (const auto& [handle, stream] : streams) stream->Settle(deadline - Clock::now(), lock);
  for (const auto& [handle, stream] : streams) {
    if (!stream->idle()) stream->Cancel(stream->submitted(), Clock::now() + kLastWait, lock);
  }
}

// Runs after the program's own destructors, which may free memory.
[[gnu::destructor]] void Finish() {
  if (!MayClean()) return;
  const Lock lock(TheRuntime().mutex);
  ReportLeaks();
}

}  // namespace

void SettleStreamsAtExit() { [[maybe_unused]] static const int registered = std::atexit(SettleStreams); }

}  // namespace toprope::runtime
