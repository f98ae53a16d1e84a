#include "runtime/transfer.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <cwchar>

#include "base/report.h"
#include "base/settings.h"
#include "check/checker.h"
#include "runtime/deferred_free.h"
#include "runtime/graph.h"

namespace toprope::runtime {
namespace {

using namespace std::chrono_literals;
using End = Transfer::End;

// On the chip a short kernel ends before the host's next copy gets going. Here it is given this long, so
// that a program which relies on that gets the same numbers on every run, along with its finding.
constexpr auto kHeadStart = 500ms;

void Resolve(Request& r, End& end, uint64_t bytes, const char* verb) {
  const auto action = [&] { return fmt::format("{} {} {} bytes", r.call.api, verb, bytes); };
  end.allocation = FindMemory(end.address);
  if (!end.allocation) {
    if (!IsNearGlobal(end.address) && IsHostMemory(end.address, bytes)) return;
    const aclError code = end.address == 0 ? ACL_ERROR_INVALID_PARAM : ACL_ERROR_RT_PARAM_INVALID;
    if (!IsNearGlobal(end.address) && IsHostMemory(end.address, 1)) {
      r.Refuse(code, {.kind = Kind::kOutOfBounds,
                      .message = action() + ", which runs off the end of the host's memory"});
    }
    r.Refuse(code, ExplainAddress(end.address, action(), r.call.site));
  }
  const Allocation& allocation = *end.allocation;
  const uint64_t offset = end.address - allocation.address;
  if (offset <= allocation.bytes && bytes <= allocation.bytes - offset) return;
  Finding finding{
      .kind = Kind::kOutOfBounds,
      .site = r.call.site,
      .message = fmt::format("{} at offset {} of a {}-byte allocation", action(), offset, allocation.bytes),
      .notes = {{allocation.site, "allocated here"}}};
  if (bytes > allocation.padded_bytes - offset) r.Refuse(ACL_ERROR_RT_PARAM_INVALID, std::move(finding));
  finding.severity = Severity::kWarning;
  finding.message += ", reaching into its padding";
  if (GetSettings().check) r.Tell(std::move(finding));
}

void CheckKind(Request& r, const Transfer& t, bool on_stream) {
  static constexpr const char* kNames[] = {"HOST_TO_HOST", "HOST_TO_DEVICE", "DEVICE_TO_HOST",
                                           "DEVICE_TO_DEVICE"};
  r.Require(t.kind >= ACL_MEMCPY_HOST_TO_HOST && t.kind <= ACL_MEMCPY_INTER_DEVICE_TO_DEVICE,
            "was given an unknown kind of copy");
  if (on_stream && t.kind == ACL_MEMCPY_HOST_TO_HOST) {
    r.Refuse(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "cannot copy from host to host");
  }
  // An embedding program's arrays count as either.
  const auto borrowed = [](const End& end) {
    return end.allocation && end.allocation->owner == Allocation::Owner::kBorrowed;
  };
  if (t.kind == ACL_MEMCPY_DEFAULT || borrowed(t.from) || borrowed(t.to)) return;
  const int actual = 2 * t.from.on_device() + t.to.on_device();
  const int stated = t.kind == ACL_MEMCPY_HOST_TO_BUF_TO_DEVICE
                         ? ACL_MEMCPY_HOST_TO_DEVICE
                         : std::min<int>(t.kind, ACL_MEMCPY_DEVICE_TO_DEVICE);
  if (actual == stated) return;
  Finding finding{
      .kind = Kind::kBadPointer,
      .site = r.call.site,
      .message = fmt::format("{} was given ACL_MEMCPY_{}, but copies from {} to {} memory", r.call.api,
                             kNames[stated], t.from.on_device() ? "device" : "host",
                             t.to.on_device() ? "device" : "host"),
      .help = fmt::format("the destination comes first; if the pointers are right, use ACL_MEMCPY_{}",
                          kNames[actual])};
  if (on_stream) r.Refuse(ACL_ERROR_RT_PARAM_INVALID, std::move(finding));
  // A synchronous copy goes by its pointers alone.
  finding.severity = Severity::kWarning;
  if (GetSettings().check) r.Tell(std::move(finding));
}

void CheckPeers(Request& r, const Transfer& t) {
  if (!t.from.on_device() || !t.to.on_device()) return;
  const int32_t from = t.from.allocation->device;
  const int32_t to = t.to.allocation->device;
  if (from == to || r.runtime.devices[from].peers[to] || r.runtime.devices[to].peers[from]) return;
  r.Refuse(ACL_ERROR_RT_PARAM_INVALID,
           {.kind = Kind::kBadPointer,
            .message = fmt::format("copies from device {} to device {}, which have no access to each other",
                                   from, to),
            .help = "call aclrtDeviceEnablePeerAccess first"});
}

void Check(Request& r, Transfer& t, bool on_stream) {
  const auto span = [&](const End& end) {
    uint64_t bytes = 0;
    r.Require(!__builtin_mul_overflow(t.rows - 1, end.pitch, &bytes) && bytes + t.width >= bytes,
              "was given a pitch that overflows");
    return bytes + t.width;
  };
  Resolve(r, t.to, span(t.to), "writes");
  if (t.pattern) {
    if (!t.to.allocation && GetSettings().check) {
      r.Tell({.kind = Kind::kBadPointer,
              .severity = Severity::kWarning,
              .site = r.call.site,
              .message = fmt::format(
                  "{} fills host memory that AscendCL did not allocate, which is undefined", r.call.api),
              .help = "use memset, or allocate it with aclrtMallocHost"});
    }
    return;
  }
  Resolve(r, t.from, span(t.from), "reads");
  CheckKind(r, t, on_stream);
  CheckPeers(r, t);
}

std::vector<Touch> Touches(const Transfer& t, Call call) {
  std::vector<Touch> touches;
  for (const End* end : {&t.from, &t.to}) {
    if (!end->allocation) continue;
    Touch& touch =
        touches.emplace_back(Touch{end->allocation.get(), end == &t.to ? Use::kWrite : Use::kRead, call});
    for (uint64_t row = 0; row < t.rows; ++row) touch.ranges.Append(end->address + row * end->pitch, t.width);
  }
  return touches;
}

void Fill(std::byte* to, uint64_t bytes, uint32_t pattern) {
  if (pattern == (pattern & 0xFF) * 0x01010101U) {
    std::memset(to, static_cast<int>(pattern & 0xFF), bytes);
  } else {
    std::wmemset(reinterpret_cast<wchar_t*>(to), static_cast<wchar_t>(pattern), bytes / sizeof(wchar_t));
  }
}

// Needs no lock. Returns what the checker says of the bytes that reach the host.
std::vector<Finding> Move(const Transfer& t, Call call) {
  std::vector<Finding> findings;
  for (uint64_t row = 0; row < t.rows; ++row) {
    const uint64_t to = t.to.address + row * t.to.pitch;
    const uint64_t from = t.from.address + row * t.from.pitch;
    if (t.from.on_device()) PrepareGlobal(*t.from.allocation, from, t.width);
    if (t.to.on_device()) PrepareGlobalForOverwrite(*t.to.allocation, to, t.width);
    if (t.pattern) {
      Fill(reinterpret_cast<std::byte*>(to), t.width, *t.pattern);
    } else {
      std::memmove(reinterpret_cast<void*>(to), reinterpret_cast<const void*>(from), t.width);
    }
    if (!GetSettings().check) continue;
    if (t.from.on_device() && t.to.on_device()) {
      NoteDeviceCopy(*t.to.allocation, to, *t.from.allocation, from, t.width);
    } else if (t.to.on_device()) {
      NoteHostWrite(*t.to.allocation, to, t.width);
    } else if (t.from.on_device() && findings.empty()) {
      findings = CheckHostRead(*t.from.allocation, from, t.width, call);
    }
  }
  return findings;
}

void RefuseDuringCapture(Request& r) {
  if (r.thread.capture_mode == ACL_MODEL_RI_CAPTURE_MODE_RELAXED) return;
  for (const Graph* graph : r.runtime.captures) {
    const bool global =
        graph->mode == ACL_MODEL_RI_CAPTURE_MODE_GLOBAL && r.thread.capture_mode == graph->mode;
    if (global || (graph->mode != ACL_MODEL_RI_CAPTURE_MODE_RELAXED && graph->thread == r.thread.id)) {
      r.Refuse(ACL_ERROR_RT_CAPTURE_MODE_NOT_SUPPORT,
               "would wait for its transfer, which the mode of a capture forbids");
    }
  }
}

// Returns whether a task may still be using the memory.
bool GiveHeadStart(Request& r, const Transfer& t) {
  const auto named = [&] {
    return std::any_of(r.runtime.busy_streams.begin(), r.runtime.busy_streams.end(),
                       [&](const Stream* stream) {
                         return (t.to.allocation && stream->Names(*t.to.allocation)) ||
                                (t.from.allocation && stream->Names(*t.from.allocation));
                       });
  };
  if (!InTask())
    r.runtime.progress.wait_for(r.lock, kHeadStart, [&] { return !r.runtime.AnyStreamActive() || !named(); });
  return named();
}

}  // namespace

void TransferNow(Request& r, Transfer transfer) {
  if (transfer.width == 0 || transfer.rows == 0) return;
  r.CurrentContext();
  RefuseDuringCapture(r);
  Check(r, transfer, false);
  if (GetSettings().check) r.runtime.ShowHostOperation(r.call, Touches(transfer, r.call));
  const bool early = GiveHeadStart(r, transfer);
  {
    const Unlocked unlocked(r.lock);
    // What a queued task has yet to write is a race, and is reported as one.
    for (Finding& finding : Move(transfer, r.call)) {
      if (!early) r.Tell(std::move(finding));
    }
  }
  r.runtime.progress.notify_all();
}

void TransferOnStream(Request& r, Transfer transfer, aclrtStream handle) {
  const std::shared_ptr<Stream> stream = r.OwnStream(handle);
  if (transfer.width == 0 || transfer.rows == 0) return;
  Check(r, transfer, true);
  const bool pageable = !transfer.to.allocation || (!transfer.pattern && !transfer.from.allocation);
  if (pageable && stream->capture) {
    r.Refuse(ACL_ERROR_RT_CAPTURE_MODE_NOT_SUPPORT,
             "cannot be captured with pageable memory; use aclrtMallocHost");
  }
  if (pageable) r.RequireOutsideTask();
  std::vector<uint64_t> words = {transfer.to.address, transfer.from.address};
  r.Submit(*stream, {.words = std::move(words),
                     .run = [t = std::move(transfer)](const Task& task, Stream& on, Lock& lock) {
                       {
                         const Unlocked unlocked(lock);
                         for (const Finding& finding : Move(t, task.operation.call)) Report(finding);
                       }
                       if (GetSettings().check) on.Show(task, Touches(t, task.operation.call));
                       return ACL_SUCCESS;
                     }});
  // With pageable memory the call returns only when the copy is done.
  if (pageable) {
    stream->Await(stream->submitted(), std::nullopt, r.lock);
    r.runtime.Acquire(stream->Release());
  }
}

AllocationRef RequireDeviceRange(Request& r, const void* pointer, uint64_t bytes, const char* verb) {
  End end{reinterpret_cast<uint64_t>(pointer)};
  Resolve(r, end, bytes, verb);
  if (!end.allocation || !FindGlobal(end.address)) {
    r.Refuse(
        ACL_ERROR_RT_PARAM_INVALID,
        ExplainAddress(end.address, fmt::format("{} {} {} bytes", r.call.api, verb, bytes), r.call.site));
  }
  PrepareGlobal(*end.allocation, end.address, bytes);
  return end.allocation;
}

}  // namespace toprope::runtime
