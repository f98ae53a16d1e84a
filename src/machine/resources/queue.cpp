// Queue calls. EnQue sets an event that DeQue waits for; FreeTensor sets the reverse one for AllocTensor.
#include <fmt/core.h>

#include "machine/sync/flags.h"
#include "toprope/abi/buffers.h"

namespace toprope {
namespace {

using State = Buffer::State;

Finding Misuse(const Call& call, std::string_view problem, std::string help, std::vector<Note> notes = {}) {
  return {.kind = Kind::kQueueMisuse,
          .site = call.site,
          .message = fmt::format("{} {}", call.api, problem),
          .notes = std::move(notes),
          .help = std::move(help)};
}

bool Owns(const Queue& queue, uint16_t buffer) {
  return static_cast<uint16_t>(buffer - queue.first_buffer) < queue.buffer_count;
}

bool IsHeld(State state) { return state == State::kAllocated || state == State::kDequeued; }

[[gnu::always_inline]] inline void Signal(Core& core, uint16_t index, State state, Pipe from, Pipe to,
                                          Site site) {
  const Event event = ReserveEvent(core, from, to, site);
  core.buffer_table.link(index).event = event;
  Buffer& buffer = core.buffer_table.buffer(index);
  if (buffer.state != State::kStatic) buffer.state = state;
  buffer.changed = site;
  SetFlag(core, event, site);
}

// Waits for the buffer's event, if it has one, and hands it to the program.
[[gnu::always_inline]] inline void Take(Core& core, uint16_t index, State state, View& tensor, Site site) {
  BufferTable::Link& link = core.buffer_table.link(index);
  Buffer& buffer = core.buffer_table.buffer(index);
  tensor = {.address = buffer.address,
            .bytes = buffer.bytes,
            .origin = site,
            .buffer = index,
            .space = buffer.space,
            .position = link.position};
  if (buffer.state != State::kStatic) buffer.state = state;
  buffer.changed = site;
  if (!link.event) return;
  const Event event = *link.event;
  link.event.reset();
  ReleaseEvent(core, event);
  WaitFlag(core, event, site);
}

[[noreturn, gnu::cold]] void RejectAllocation(Core& core, const Queue& queue, Site site) {
  const Call call{"AllocTensor", site};
  if (queue.buffer_count == 0)
    core.Fault(Misuse(call, "on a queue that has no buffers", "call InitBuffer on it first"));
  const std::span buffers = core.buffers().subspan(queue.first_buffer, queue.buffer_count);
  if (buffers[0].state == State::kReleased) {
    core.Fault(Misuse(call, "on a queue whose buffers were released", "call InitBuffer on it again",
                      {{buffers[0].changed, "released here"}}));
  }
  std::vector<Note> notes = {
      {buffers[0].site,
       fmt::format("the queue was given {} here",
                   queue.buffer_count == 1 ? "1 buffer" : fmt::format("{} buffers", queue.buffer_count))}};
  for (const Buffer& buffer : buffers) {
    if (buffer.changed == notes.back().site) continue;
    notes.push_back({buffer.changed, buffer.state == State::kEnqueued ? "one is still in the queue since this"
                                                                      : "one is in use since this"});
  }
  core.Hang(Misuse(call, "finds no free buffer",
                   "call FreeTensor on an earlier tensor first, or give the queue more buffers",
                   std::move(notes)));
}

// For a tensor that is not one of the queue's own, in the program's hands. Returns whether the call can go
// on.
[[gnu::cold]] bool CheckOddTensor(Core& core, const Queue& queue, const View& tensor, const Call& call) {
  if (tensor.buffer == 0) {
    core.Fault(
        Misuse(call, "is given a tensor that came from no queue", "pass what AllocTensor or DeQue returned"));
  }
  const Buffer& buffer = core.buffer_table.buffer(tensor.buffer);
  const auto refuse = [&](const char* problem, const char* since, const char* help) {
    core.Note(Misuse(call, problem, help, {{buffer.changed, since}}));
    return false;
  };
  if (buffer.state == State::kFree) {
    return refuse("is given a tensor that was already freed", "freed here",
                  "each AllocTensor has exactly one FreeTensor, after the tensor's last use");
  }
  if (buffer.state == State::kEnqueued) {
    return refuse("is given a tensor that is still in a queue", "enqueued here",
                  "take it out with DeQue first");
  }
  if (buffer.state == State::kReleased) {
    return refuse("is given a tensor whose buffer was released", "released here",
                  "call InitBuffer and AllocTensor again");
  }
  Finding finding = Misuse(call, "is given a tensor that is not from this queue",
                           "use the queue that it came from", {{buffer.site, "its buffer was set up here"}});
  // The call still orders this queue's pipes; whether those are the right ones shows as a race or not at all.
  if (queue.space == buffer.space) finding.severity = Severity::kWarning;
  core.Note(std::move(finding));
  return true;
}

[[gnu::always_inline]] inline bool MayHandOver(Core& core, const Queue& queue, const View& tensor,
                                               const Call& call) {
  if (Owns(queue, tensor.buffer) && IsHeld(core.buffer_table.buffer(tensor.buffer).state)) [[likely]]
    return true;
  return CheckOddTensor(core, queue, tensor, call);
}

[[gnu::cold]] void NoteFull(Core& core, const Queue& queue, Site site) {
  core.Note(Misuse({"EnQue", site}, fmt::format("on a full queue of depth {}", queue.depth),
                   "DeQue first, or raise the queue's depth, its second template argument",
                   {{core.buffer_table.buffer(queue.head).changed, "this tensor is still in it"}}));
}

}  // namespace

void AllocFromQueue(Queue& queue, View& tensor, Site site) {
  Core& core = CurrentCore({"AllocTensor", site});
  for (uint32_t tried = 0; tried < queue.buffer_count; ++tried) {
    const uint16_t index = queue.first_buffer + queue.cursor;
    queue.cursor = queue.cursor + 1 == queue.buffer_count ? 0 : queue.cursor + 1;
    if (core.buffer_table.buffer(index).state == State::kFree)
      return Take(core, index, State::kAllocated, tensor, site);
  }
  RejectAllocation(core, queue, site);
}

void FreeToQueue(Queue& queue, const View& tensor, Site site) {
  Core& core = CurrentCore({"FreeTensor", site});
  if (!MayHandOver(core, queue, tensor, {"FreeTensor", site})) return;
  if (core.buffer_table.buffer(tensor.buffer).state == State::kStatic) return;
  Signal(core, tensor.buffer, State::kFree, queue.consumer, queue.producer, site);
}

bool Enqueue(Queue& queue, const View& tensor, Pipe from, Pipe to, Site site) {
  Core& core = CurrentCore({"EnQue", site});
  if (!MayHandOver(core, queue, tensor, {"EnQue", site})) return false;
  const bool full = queue.depth != 0 && queue.enqueued >= queue.depth;
  if (full) [[unlikely]]
    NoteFull(core, queue, site);
  (queue.enqueued++ == 0 ? queue.head : core.buffer_table.link(queue.tail).next) = tensor.buffer;
  queue.tail = tensor.buffer;
  Signal(core, tensor.buffer, State::kEnqueued, from, to, site);
  return !full;
}

void Dequeue(Queue& queue, View& tensor, Site site) {
  Core& core = CurrentCore({"DeQue", site});
  if (queue.enqueued == 0) [[unlikely]]
    core.Hang(Misuse({"DeQue", site}, "on an empty queue", "EnQue a tensor first"));
  const uint16_t index = queue.head;
  queue.head = core.buffer_table.link(index).next;
  --queue.enqueued;
  Take(core, index, State::kDequeued, tensor, site);
}

bool HasFreeBuffer(const Queue& queue, Site site) {
  for (const Buffer& buffer :
       CurrentCore({"HasIdleBuffer", site}).buffers().subspan(queue.first_buffer, queue.buffer_count)) {
    if (buffer.state == State::kFree) return true;
  }
  return false;
}

void DrainQueueEvents(const Queue& queue, Site site) {
  DrainFreeEvents(CurrentCore({"FreeAllEvent", site}), queue.first_buffer, queue.buffer_count, site);
}

}  // namespace toprope
