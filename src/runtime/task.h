// One piece of work on a stream.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "runtime/runtime.h"

namespace toprope {
struct Kernel;
}

namespace toprope::runtime {

struct Task {
  enum class Type : uint8_t {
    kWork,      // A kernel, copy or fill.
    kMarker,    // Tells others how far the stream has come; runs even when the rest is discarded.
    kWait,      // May block until another stream or the host acts.
    kHostCall,  // Runs the program's own code, and so never on one of the program's threads.
  };

  Type type = Type::kWork;
  Operation operation;
  // A kernel's arguments or a copy's addresses: the memory that the task will probably touch.
  std::vector<uint64_t> words;
  const Kernel* kernel = nullptr;
  // Called with the lock held, which it lets go around long work.
  std::function<aclError(const Task&, Stream&, Lock&)> run;

  // Set on submission.
  std::shared_ptr<const VectorClock> host_clock;
  uint32_t thread = 0;
};

// A point in a stream that others can wait for.
struct Marker {
  bool reached = false;
  aclError error = ACL_SUCCESS;  // The stream's, when it got here.
  Clock::time_point time;
  VectorClock clock;
  std::weak_ptr<Stream> stream;
  uint64_t position = 0;
};

}  // namespace toprope::runtime
