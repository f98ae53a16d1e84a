#include "check/bounds.h"

#include <fmt/core.h>

#include "isa/names.h"

namespace toprope {
namespace {

std::string Bytes(uint64_t count) { return fmt::format("{} byte{}", count, count == 1 ? "" : "s"); }

void AddOrigin(Finding& finding, const View& view, Site already_named = Site()) {
  if (view.origin.known() && view.origin != finding.site && view.origin != already_named) {
    finding.notes.push_back({view.origin, "the tensor was made here"});
  }
}

}  // namespace

bool Bounds::Explain(const Call& call, const Access& access, std::span<const Buffer> buffers) {
  const View& view = *access.view;
  if (view.space == Space::kGm) return ExplainGlobal(call, access, HullOf(access));
  const Buffer* buffer = view.buffer != 0 ? &buffers[view.buffer] : nullptr;
  if (buffer != nullptr && !IsUsable(buffer->state)) ExplainState(call, access, *buffer);
  // A released buffer's record may describe another by now.
  if (buffer != nullptr && buffer->state == Buffer::State::kReleased) return true;
  return ExplainLocal(call, access, HullOf(access), buffer);
}

bool Bounds::ExplainGlobal(const Call& call, const Access& access, Interval hull) {
  const Allocation& allocation = *access.allocation;
  const uint64_t end = allocation.address + allocation.bytes;
  if (hull.end <= end) {
    // The chip never sees a GlobalTensor's size, and the memory is the program's own.
    ExplainPastTensor(call, access, hull, Severity::kWarning);
    return true;
  }
  const Severity severity = access.writes() ? Severity::kError : Severity::kWarning;
  reporter_.Once(Kind::kOutOfBounds, severity, call.site, allocation.site, [&](Finding& finding) {
    finding.message = fmt::format("{}, ending {} past an allocation of {}", Describe(call, access),
                                  Bytes(hull.end - end), Bytes(allocation.bytes));
    if (allocation.site.known()) finding.notes.push_back({allocation.site, "allocated here"});
    AddOrigin(finding, *access.view);
    if (!access.writes()) finding.notes.push_back({Site(), "these bytes are padding, and hold no data"});
    if (hull.bytes() >= kBlockBytes) {
      finding.help =
          fmt::format("move the tail with DataCopyPad, or allocate {}", Bytes(hull.end - allocation.address));
    }
  });
  return !access.writes();
}

bool Bounds::ExplainLocal(const Call& call, const Access& access, Interval hull, const Buffer* buffer) {
  if (buffer == nullptr) {
    // The cube works in whole fractals, and programs that run well often leave those of padding out of a
    // size.
    const Space space = access.view->space;
    const bool in_l0 = space == Space::kL0A || space == Space::kL0B || space == Space::kL0C;
    ExplainPastTensor(call, access, hull, in_l0 ? Severity::kWarning : Severity::kError);
    return in_l0;
  }
  const uint64_t end = buffer->address + buffer->bytes;
  if (hull.begin >= buffer->address && hull.end <= end) {
    if (hull.bytes() > access.view->bytes) ExplainPastTensor(call, access, hull, Severity::kWarning);
    return true;
  }
  reporter_.Once(Kind::kOutOfBounds, Severity::kError, call.site, buffer->site, [&](Finding& finding) {
    const bool before = hull.begin < buffer->address;
    finding.message =
        fmt::format("{}, {} {} {} a buffer of {}", Describe(call, access), before ? "starting" : "ending",
                    Bytes(before ? buffer->address - hull.begin : hull.end - end), before ? "before" : "past",
                    Bytes(buffer->bytes));
    finding.notes.push_back({buffer->site, "the buffer was set up here"});
    AddOrigin(finding, *access.view, buffer->site);
    if (!before) {
      finding.help = fmt::format("the buffer needs {} for this", Bytes(hull.end - buffer->address));
    }
  });
  return false;
}

void Bounds::ExplainPastTensor(const Call& call, const Access& access, Interval hull, Severity severity) {
  const View& view = *access.view;
  reporter_.Once(Kind::kOutOfBounds, severity, call.site, view.origin, [&](Finding& finding) {
    finding.message = view.bytes == 0 ? fmt::format("{} past the end of its tensor", Describe(call, access))
                                      : fmt::format("{}, ending {} past its tensor", Describe(call, access),
                                                    Bytes(hull.bytes() - view.bytes));
    AddOrigin(finding, view);
    if (view.space != Space::kGm && view.buffer == 0) {
      if (severity == Severity::kWarning)
        finding.help = "size it in whole fractals, or what follows it is at risk";
    } else {
      finding.notes.push_back({Site(), fmt::format("the access stays inside the tensor's {}",
                                                   view.space == Space::kGm ? "allocation" : "buffer")});
    }
  });
}

void Bounds::ExplainState(const Call& call, const Access& access, const Buffer& buffer) {
  struct Wording {
    Severity severity;
    const char* state;
    const char* note;
    const char* help;
  };
  static constexpr Wording kFree = {Severity::kError, "was given back to its queue", "freed here",
                                    "call FreeTensor after the tensor's last use"};
  static constexpr Wording kEnqueued = {Severity::kWarning, "is still in its queue", "enqueued here",
                                        "use the tensor before EnQue or after DeQue"};
  static constexpr Wording kReleased = {Severity::kWarning, "was released with its TPipe or pool",
                                        "released here", "call InitBuffer again and take a new tensor"};
  const Wording& wording = buffer.state == Buffer::State::kFree       ? kFree
                           : buffer.state == Buffer::State::kEnqueued ? kEnqueued
                                                                      : kReleased;
  reporter_.Once(Kind::kQueueMisuse, wording.severity, call.site, buffer.changed, [&](Finding& finding) {
    finding.message = fmt::format("{} in a buffer that {}", Describe(call, access), wording.state);
    finding.notes.push_back({buffer.changed, wording.note});
    AddOrigin(finding, *access.view);
    finding.help = wording.help;
  });
}

}  // namespace toprope
