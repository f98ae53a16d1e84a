#include <fmt/core.h>

#include "runtime/graph.h"
#include "runtime/request.h"

using namespace toprope;
using namespace toprope::runtime;

namespace {

constexpr uint32_t kEventsPerDevice = 65536;

// How it was created.
enum class Style : uint8_t { kPlain, kWithFlag, kExtended };

struct Event {
  int32_t device;
  uint32_t flags;
  Style style;
  uint32_t id;
  Call created;
  std::shared_ptr<Marker> recorded;  // The latest record.
  std::shared_ptr<Marker> awaited;   // What waits that came before any record are waiting for.
  // Where a wait's stream will be once it is over.
  std::vector<std::pair<std::weak_ptr<Stream>, uint64_t>> waits;
  std::weak_ptr<Graph> graph;  // If the latest record was captured.
  VectorClock graph_clock;
};

Handles<Event>& Events() {
  static auto& events = *new Handles<Event>;
  return events;
}

uint32_t wait_timeout_s = 0;

std::shared_ptr<Event> FindEvent(Request& r, aclrtEvent event) { return r.Find(Events(), event, "event"); }

void Create(Request& r, aclrtEvent* event, uint32_t flags, Style style) {
  static uint32_t next_id = 0;
  constexpr uint32_t kKnown = ACL_EVENT_SYNC | ACL_EVENT_CAPTURE_STREAM_PROGRESS | ACL_EVENT_TIME_LINE |
                              ACL_EVENT_DEVICE_USE_ONLY | ACL_EVENT_EXTERNAL;
  aclrtEvent& result = r.Deref(event, "event");
  if ((flags & ACL_EVENT_IPC) != 0) r.Unsupported("with ACL_EVENT_IPC");
  if (flags == 0 || (flags & ~kKnown) != 0) r.Refuse(ACL_ERROR_RT_PARAM_INVALID, "was given an unknown flag");
  result =
      AddHandle(Events(), std::make_shared<Event>(Event{r.CurrentDevice(), flags, style, next_id++, r.call}));
}

[[noreturn]] void RefuseUse(Request& r, const Event& event, aclError code, std::string message) {
  r.Refuse(code, {.kind = Kind::kBadParameter,
                  .severity = Severity::kWarning,
                  .message = std::move(message),
                  .notes = {{event.created.site, "the event was created here"}}});
}

std::shared_ptr<Stream> StreamFor(Request& r, const Event& event, aclrtStream handle) {
  std::shared_ptr<Stream> stream = r.OwnStream(handle);
  if (stream->context().device != event.device) {
    RefuseUse(r, event, ACL_ERROR_RT_PARAM_INVALID,
              fmt::format("fails, as its event belongs to device {} and its stream to device {}",
                          event.device, stream->context().device));
  }
  return stream;
}

void RequireSyncFlag(Request& r, const Event& event) {
  if ((event.flags & (ACL_EVENT_SYNC | ACL_EVENT_EXTERNAL)) != 0) return;
  RefuseUse(r, event, ACL_ERROR_RT_PARAM_INVALID, "fails, as its event was created without ACL_EVENT_SYNC");
}

void Record(Request& r, aclrtEvent handle, aclrtStream stream_handle) {
  const std::shared_ptr<Event> event = FindEvent(r, handle);
  const std::shared_ptr<Stream> stream = StreamFor(r, *event, stream_handle);
  event->graph = stream->capture;
  if (stream->capture) {
    if ((event->flags & ACL_EVENT_EXTERNAL) != 0) r.Unsupported("with an external event in a capture");
    event->graph_clock = stream->capture->clocks[stream->id()];
    return;
  }
  const auto marker = event->awaited ? event->awaited : std::make_shared<Marker>();
  r.Submit(*stream, {.type = Task::Type::kMarker, .run = [marker](const Task&, Stream& on, Lock&) {
                       on.Reach(*marker);
                       return ACL_SUCCESS;
                     }});
  marker->stream = stream;
  marker->position = stream->submitted();
  event->recorded = marker;
  event->awaited.reset();
}

void Wait(Request& r, aclrtStream stream_handle, aclrtEvent handle, uint32_t timeout_s) {
  const std::shared_ptr<Event> event = FindEvent(r, handle);
  const std::shared_ptr<Stream> stream = StreamFor(r, *event, stream_handle);
  RequireSyncFlag(r, *event);
  if (const std::shared_ptr<Graph> graph = event->graph.lock(); graph && graph->origin != nullptr) {
    if (stream->capture && stream->capture != graph)
      r.Refuse(ACL_ERROR_STREAM_CAPTURE_CONFLICT, "would join two captures");
    stream->capture = graph;
    return graph->clocks[stream->id()].Join(event->graph_clock);
  }
  if (stream->capture)
    r.Refuse(ACL_ERROR_RT_CAPTURE_DEPENDENCY, "cannot wait for an event from outside the capture");
  // Only these events own their hardware flag from the start. The others have nothing to wait for yet.
  if (!event->recorded && !event->awaited && event->style == Style::kWithFlag)
    event->awaited = std::make_shared<Marker>();
  const std::shared_ptr<Marker> marker = event->recorded ? event->recorded : event->awaited;
  if (!marker) return;
  r.Submit(*stream,
           {.type = Task::Type::kWait, .run = [marker, timeout_s](const Task&, Stream& on, Lock& lock) {
              const aclError error =
                  on.Block([&] { return marker->reached; }, InSeconds(timeout_s), false, lock);
              on.Acquire(marker->clock);
              return error;
            }});
  std::erase_if(event->waits,
                [&](const auto& wait) { return wait.first.expired() || wait.first.lock() == stream; });
  event->waits.emplace_back(stream, stream->submitted());
}

// Whether all that the event captured is done. If so, the host now knows it.
bool Query(Request& r, const Event& event) {
  if (const std::shared_ptr<Graph> graph = event.graph.lock(); graph && graph->origin != nullptr) {
    r.Refuse(ACL_ERROR_RT_EVENT_CAPTURED, "was given an event that is part of a capture");
  }
  if (!event.recorded) return true;
  if (event.recorded->reached) r.runtime.Acquire(event.recorded->clock);
  return event.recorded->reached;
}

void Synchronize(Request& r, aclrtEvent handle, Deadline deadline) {
  const Event event = *FindEvent(r, handle);  // A copy, which later records leave alone.
  if (!Query(r, event)) {
    r.RequireOutsideTask();
    event.recorded->stream.lock()->Await(event.recorded->position, deadline, r.lock);
    if (!Query(r, event)) r.PassOn(ACL_ERROR_RT_EVENT_SYNC_TIMEOUT);
  }
  if (event.recorded) r.PassOn(event.recorded->error);
}

Clock::time_point TimeOf(Request& r, aclrtEvent handle) {
  const std::shared_ptr<Event> event = FindEvent(r, handle);
  if ((event->flags & ACL_EVENT_TIME_LINE) == 0 || !event->recorded) {
    r.Refuse(ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID, "needs an event that keeps time and was recorded");
  }
  if (!Query(r, *event))
    r.Refuse(ACL_ERROR_RT_EVENT_NOT_COMPLETE, "was called before the stream reached the event");
  return event->recorded->time;
}

std::shared_ptr<Event> FindOldStyleEvent(Request& r, aclrtEvent handle) {
  std::shared_ptr<Event> event = FindEvent(r, handle);
  if (event->style != Style::kExtended) return event;
  RefuseUse(r, *event, ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "fails on an event from aclrtCreateEventExWithFlag");
}

}  // namespace

aclError aclrtCreateEvent(aclrtEvent* event) {
  return Serve([&](Request& r) { Create(r, event, ACL_EVENT_SYNC | ACL_EVENT_TIME_LINE, Style::kPlain); });
}

aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t flag) {
  return Serve([&](Request& r) { Create(r, event, flag, Style::kWithFlag); });
}

aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t flag) {
  return Serve([&](Request& r) { Create(r, event, flag, Style::kExtended); });
}

aclError aclrtDestroyEvent(aclrtEvent event) {
  return Serve([&](Request& r) { r.Remove(Events(), event, "event"); });
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
  return Serve([&](Request& r) { Record(r, event, stream); });
}

aclError aclrtRecordEventWithFlag(aclrtEvent event, aclrtStream stream, uint32_t flag) {
  return Serve([&](Request& r) {
    if (flag != ACL_EVENT_RECORD_DEFAULT) r.Unsupported("with an external record");
    Record(r, event, stream);
  });
}

aclError aclrtStreamWaitEventWithFlag(aclrtStream stream, aclrtEvent event, uint32_t timeout, uint32_t flag) {
  return Serve([&](Request& r) {
    if (flag != ACL_EVENT_WAIT_DEFAULT) r.Unsupported("with an external wait");
    Wait(r, stream, event, timeout);
  });
}

aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream) {
  return Serve([&](Request& r) {
    const std::shared_ptr<Event> found = FindOldStyleEvent(r, event);
    StreamFor(r, *found, stream);
    RequireSyncFlag(r, *found);
    found->recorded.reset();
  });
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) {
  return Serve([&](Request& r) { Wait(r, stream, event, wait_timeout_s); });
}

aclError aclrtStreamWaitEventWithTimeout(aclrtStream stream, aclrtEvent event, int32_t timeout) {
  return Serve([&](Request& r) {
    r.Require(timeout >= 0, "was given a negative timeout");
    Wait(r, stream, event, timeout);
  });
}

aclError aclrtSetOpWaitTimeout(uint32_t timeout) {
  return Serve([&](Request&) { wait_timeout_s = timeout; });
}

aclError aclrtSynchronizeEvent(aclrtEvent event) {
  return Serve([&](Request& r) { Synchronize(r, event, std::nullopt); });
}

aclError aclrtSynchronizeEventWithTimeout(aclrtEvent event, int32_t timeout) {
  return Serve([&](Request& r) { Synchronize(r, event, r.InMilliseconds(timeout)); });
}

aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus* status) {
  return Serve([&](Request& r) {
    r.Deref(status, "status") = Query(r, *FindEvent(r, event)) ? ACL_EVENT_RECORDED_STATUS_COMPLETE
                                                               : ACL_EVENT_RECORDED_STATUS_NOT_READY;
  });
}

aclError aclrtQueryEvent(aclrtEvent event, aclrtEventStatus* status) {
  return Serve([&](Request& r) {
    r.Deref(status, "status") =
        Query(r, *FindOldStyleEvent(r, event)) ? ACL_EVENT_STATUS_COMPLETE : ACL_EVENT_STATUS_NOT_READY;
  });
}

aclError aclrtQueryEventWaitStatus(aclrtEvent event, aclrtEventWaitStatus* status) {
  return Serve([&](Request& r) {
    const std::shared_ptr<Event> found = FindOldStyleEvent(r, event);
    const bool over = std::ranges::all_of(found->waits, [](const auto& wait) {
      const std::shared_ptr<Stream> stream = wait.first.lock();
      return !stream || stream->finished() >= wait.second;
    });
    r.Deref(status, "status") = over ? ACL_EVENT_WAIT_STATUS_COMPLETE : ACL_EVENT_WAIT_STATUS_NOT_READY;
    if (over && !found->waits.empty()) Query(r, *found);
  });
}

aclError aclrtEventElapsedTime(float* ms, aclrtEvent startEvent, aclrtEvent endEvent) {
  return Serve([&](Request& r) {
    const Clock::time_point start = TimeOf(r, startEvent);
    r.Deref(ms, "ms") = std::chrono::duration<float, std::milli>(TimeOf(r, endEvent) - start).count();
  });
}

aclError aclrtEventGetTimestamp(aclrtEvent event, uint64_t* timestamp) {
  return Serve([&](Request& r) {
    r.Deref(timestamp, "timestamp") = TimeOf(r, event).time_since_epoch() / std::chrono::microseconds(1);
  });
}

aclError aclrtGetEventId(aclrtEvent event, uint32_t* eventId) {
  return Serve([&](Request& r) { r.Deref(eventId, "eventId") = FindEvent(r, event)->id % kEventsPerDevice; });
}
