// Holds an access against its tensor, its buffer and its allocation. The machine has seen to physical memory.
#pragma once

#include "check/footprint.h"
#include "check/reporter.h"

namespace toprope {

class Bounds {
 public:
  explicit Bounds(Reporter& reporter) : reporter_(reporter) {}

  // Both return false after an overrun that is an error.
  bool CheckGlobal(const Call& call, const Access& access, Interval hull) {
    const Allocation& allocation = *access.allocation;
    return (hull.bytes() <= access.view->bytes && hull.end <= allocation.address + allocation.bytes) ||
           ExplainGlobal(call, access, hull);
  }

  bool CheckLocal(const Call& call, const Access& access, Interval hull, std::span<const Buffer> buffers) {
    const View& view = *access.view;
    if (view.buffer == 0) return hull.bytes() <= view.bytes || ExplainLocal(call, access, hull, nullptr);
    const Buffer& buffer = buffers[view.buffer];
    if (!IsUsable(buffer.state)) ExplainState(call, access, buffer);
    return (hull.bytes() <= view.bytes && hull.begin >= buffer.address &&
            hull.end <= buffer.address + buffer.bytes) ||
           ExplainLocal(call, access, hull, &buffer);
  }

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
