// Holds an access against its tensor, its buffer and its allocation. The machine has seen to physical memory.
#pragma once

#include "check/footprint.h"
#include "check/reporter.h"

namespace toprope {

class Bounds {
 public:
  explicit Bounds(Reporter& reporter) : reporter_(reporter) {}

  // Whether there is nothing to explain.
  static bool Holds(const View& view, Interval hull, const Allocation& allocation) {
    return hull.bytes() <= view.bytes && hull.end <= allocation.address + allocation.bytes;
  }
  [[gnu::always_inline]] static bool Holds(const View& view, Interval hull, std::span<const Buffer> buffers) {
    if (hull.bytes() > view.bytes) return false;
    if (view.buffer == 0) return true;
    const Buffer& buffer = buffers[view.buffer];
    return IsUsable(buffer.state) && hull.begin >= buffer.address &&
           hull.end <= buffer.address + buffer.bytes;
  }

  // Reports what is wrong with an access that does not hold. Returns false after an overrun that is an error.
  bool Explain(const Call& call, const Access& access, std::span<const Buffer> buffers);

 private:
  static bool IsUsable(Buffer::State state) {
    using enum Buffer::State;
    return state == kStatic || state == kAllocated || state == kDequeued;
  }

  bool ExplainGlobal(const Call& call, const Access& access, Interval hull);
  bool ExplainLocal(const Call& call, const Access& access, Interval hull, const Buffer* buffer);
  void ExplainPastTensor(const Call& call, const Access& access, Interval hull, Severity severity);
  void ExplainState(const Call& call, const Access& access, const Buffer& buffer);

  Reporter& reporter_;
};

}  // namespace toprope
