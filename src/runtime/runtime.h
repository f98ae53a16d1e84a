// The runtime's shared state. One lock guards all of it, and is let go only for waits and long work.
#pragma once

#include <array>
#include <bitset>
#include <chrono>
#include <condition_variable>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "acl/acl_rt.h"
#include "chip/devices.h"
#include "runtime/handles.h"
#include "runtime/order/race_detector.h"

namespace toprope::runtime {

class Stream;
struct Graph;

using Lock = std::unique_lock<std::mutex>;
using Clock = std::chrono::steady_clock;
using Deadline = std::optional<Clock::time_point>;

// 0 is no deadline.
inline Deadline InSeconds(uint32_t seconds) {
  return seconds == 0 ? Deadline() : Clock::now() + std::chrono::seconds(seconds);
}

// Lets the lock go for a scope.
class Unlocked {
 public:
  explicit Unlocked(Lock& lock) : lock_(lock) { lock_.unlock(); }
  Unlocked(const Unlocked&) = delete;
  ~Unlocked() { lock_.lock(); }

 private:
  Lock& lock_;
};

// By aclrtDevResLimitType. They advise tiling code, and do not bind a launch.
using CoreLimits = std::array<std::optional<uint32_t>, 2>;

struct Context {
  void* handle;
  int32_t device;
  Call created;
  void* default_stream = nullptr;
  bool stops_on_failure = false;
  aclError failure = ACL_SUCCESS;  // Once set, no task of the context runs.
  bool failure_seen = false;       // The host was told, so new tasks are refused.
  std::map<int, int64_t> options;
};

struct Device {
  enum class Reset : uint8_t { kNot, kPlain, kForced };

  void* default_context = nullptr;
  uint32_t references = 0;  // Calls of aclrtSetDevice not yet matched by a reset.
  Reset reset = Reset::kNot;
  uint32_t streams = 0;
  uint64_t used_bytes = 0;
  std::bitset<kDeviceCount> peers;
  CoreLimits limits;
};

struct Runtime {
  // The host's knowledge grows by what `clock` knows.
  void Acquire(const VectorClock& clock);
  // Shows the race detector an operation that the host does at once, and reports what it finds.
  void ShowHostOperation(Call call, std::vector<Touch> touches);
  // The same for a task that has just run.
  void ShowOperation(const Operation& operation, uint32_t actor, const VectorClock& clock,
                     std::vector<Touch> touches);
  // Sleeps until `progress` is notified or the deadline passes.
  void AwaitProgress(Deadline deadline, Lock& lock);
  // Whether some stream is getting on with its work, or is about to.
  bool AnyStreamActive() const;

  std::mutex mutex;
  std::condition_variable progress;  // Notified whenever something that a wait may depend on changes.
  std::array<Device, kDeviceCount> devices;
  Handles<Context> contexts;
  Handles<Stream> streams;
  std::vector<Stream*> busy_streams;   // Those with unfinished tasks.
  std::vector<const Graph*> captures;  // Those under way.
  // Replaced rather than changed, as queued tasks share it.
  std::shared_ptr<const VectorClock> host_clock = std::make_shared<VectorClock>();
  RaceDetector races;
  uint64_t operations = 0;  // Issued so far.
  uint64_t finished_tasks = 0;
  uint32_t running_callbacks = 0;  // On subscribed threads.
  uint32_t host_threads = 0;       // That have called the runtime.
  uint32_t waiting_threads = 0;    // Of those, the ones waiting for a stream with no time limit.
};

// Never destroyed: streams may outlive main.
Runtime& TheRuntime();

}  // namespace toprope::runtime
