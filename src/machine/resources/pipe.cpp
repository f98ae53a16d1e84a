// TPipe and TBufPool: carving on-chip memory into buffers.
#include <fmt/core.h>

#include "isa/names.h"
#include "machine/sync/flags.h"
#include "toprope/abi/buffers.h"

namespace toprope {
namespace {

constexpr uint32_t kMaxPipeBuffers = 64;

BufferTable::PipeState& LivePipe(Core& core, const Call& call) {
  BufferTable::PipeState& pipe = core.buffer_table.pipe;
  if (pipe.object == nullptr) {
    core.Fault(
        {.kind = Kind::kQueueMisuse,
         .site = call.site,
         .message = fmt::format("{} needs a TPipe, but none is live", call.api),
         .help = "construct a TPipe in the kernel, and after Destroy call Init before using it again"});
  }
  return pipe;
}

void NoteOverfull(Core& core, const Call& call, uint64_t needed, std::string_view what, uint64_t available) {
  core.Note({.kind = Kind::kCapacity,
             .site = call.site,
             .message = fmt::format("{} brings the total to {} bytes, but {} has {}", call.api, needed, what,
                                    available),
             .help = "use smaller tiles or fewer buffers"});
}

// Returns the address of the next `bytes` bytes of the pool, or of the TPipe.
uint32_t Carve(Core& core, Pool* pool, Space space, uint64_t bytes, const Call& call) {
  if (space == Space::kGm) core.BadParameter(call, "cannot place a buffer in GM");
  uint32_t* used = nullptr;
  uint32_t start = 0;
  uint64_t available = 0;
  if (pool == nullptr) {
    used = &LivePipe(core, call).used[static_cast<size_t>(space)];
    const bool has_arrays = core.buffer_table.declared[static_cast<size_t>(space)] != 0;
    available = has_arrays ? UsableEnd(core, space) : core.memory.size(space);
  } else {
    if (pool->first_buffer == 0) {
      core.Fault({.kind = Kind::kQueueMisuse,
                  .site = call.site,
                  .message = fmt::format("{} on a TBufPool that has no memory", call.api),
                  .help = "call InitBufPool on it first"});
    }
    if (pool->space != space) {
      core.BadParameter(
          call, fmt::format("asks a pool in {} for memory in {}", NameOf(pool->space), NameOf(space)));
    }
    used = &pool->used;
    start = pool->address;
    available = pool->bytes;
  }
  const uint64_t end = *used + bytes;
  if (end > available && *used <= available) {
    NoteOverfull(core, call, end, pool == nullptr ? NameOf(space) : "the pool", available);
  }
  return start + std::exchange(*used, std::min<uint64_t>(end, INT32_MAX));
}

// Returns the number of the first of `count` buffer records.
uint16_t TakeRecords(Core& core, Pool* pool, uint32_t count, const Call& call) {
  if (pool == nullptr) {
    uint32_t& total = LivePipe(core, call).buffer_count;
    total += count;
    if (total > kMaxPipeBuffers) {
      core.Note({.kind = Kind::kCapacity,
                 .site = call.site,
                 .message = fmt::format("a TPipe holds at most {} buffers, and this makes {}",
                                        kMaxPipeBuffers, total),
                 .help = "cut several tensors from one TBuf"});
    }
    return core.buffer_table.Extend(core, count, call.site);
  }
  if (pool->buffers_used + count > pool->buffer_limit) {
    core.Fault({.kind = Kind::kCapacity,
                .site = call.site,
                .message = fmt::format("this TBufPool holds at most {} buffers, and this makes {}",
                                       pool->buffer_limit, pool->buffers_used + count),
                .help = "raise its second template argument, to at most 16"});
  }
  pool->buffers_used += count;
  return pool->first_buffer + pool->buffers_used - count;
}

void Record(Core& core, uint16_t index, const Buffer& buffer, uint8_t position) {
  core.buffer_table.buffer(index) = buffer;
  core.buffer_table.link(index) = {.position = position};
}

void BindQueue(Core& core, Pool* pool, Queue& queue, uint32_t count, const Call& call) {
  core.RequireRange(count, 1, kMaxPipeBuffers, "num", call);
  queue.first_buffer = TakeRecords(core, pool, count, call);
  queue.buffer_count = count;
  queue.cursor = queue.enqueued = 0;
}

void RecordQueueBuffer(Core& core, const Queue& queue, uint32_t index, uint32_t address, uint32_t bytes,
                       Site site) {
  Record(core, queue.first_buffer + index, {queue.space, Buffer::State::kFree, address, bytes, site, site, 0},
         queue.position);
}

void ReleaseEverything(Core& core, Site site) {
  BufferTable& table = core.buffer_table;
  DrainFreeEvents(core, 1, table.buffers().size() - 1, site);
  for (const Buffer& buffer : table.buffers().subspan(1)) {
    if (buffer.state != Buffer::State::kAllocated && buffer.state != Buffer::State::kDequeued) continue;
    core.Note({.kind = Kind::kLeak,
               .severity = Severity::kWarning,
               .site = buffer.changed,
               .message = "this tensor is never given back to its queue",
               .help = "call FreeTensor once it has been used"});
  }
  table.ReleaseAll(site);
  table.pipe.used = {};
  table.pipe.buffer_count = 0;
  core.events.ReleaseAllIds();
}

}  // namespace

void OpenPipe(void* pipe, Site site) {
  if (running_core == nullptr) return;
  Core& core = *running_core;
  BufferTable::PipeState& state = core.buffer_table.pipe;
  if (state.object != nullptr && state.object != pipe) {
    core.Note(
        {.kind = Kind::kQueueMisuse,
         .site = site,
         .message =
             "a second TPipe is made while the first is live, so both hand out the same memory and events",
         .notes = {{state.site, "the first was made here"}},
         .help = "share one TPipe by pointer, or Destroy the first"});
  }
  state = {.object = pipe, .site = site};
  ResetModeRegisters({"TPipe", site});
}

void ClosePipe(void* pipe, bool drain, Site site) {
  if (running_core == nullptr || running_core->buffer_table.pipe.object != pipe) return;
  Core& core = *running_core;
  ReleaseEverything(core, site);
  core.buffer_table.pipe.object = nullptr;
  if (drain) PipeBarrier(core, Pipe::kAll, site);
}

void ResetPipe(Site site) {
  ReleaseEverything(CurrentCore({"Reset", site}), site);
  ResetModeRegisters({"Reset", site});
}

void* CurrentPipe(Site site) { return CurrentCore({"GetTPipePtr", site}).buffer_table.pipe.object; }

void InitQueue(Pool* pool, Queue& queue, uint32_t count, uint32_t bytes, Site site) {
  const Call call{"InitBuffer", site};
  Core& core = CurrentCore(call);
  const uint64_t stride = WholeBlocks(bytes);
  const uint32_t address = Carve(core, pool, queue.space, stride * count, call);
  BindQueue(core, pool, queue, count, call);
  for (uint32_t index = 0; index < count; ++index) {
    RecordQueueBuffer(core, queue, index, address + index * stride, stride, site);
  }
}

void InitQueueAt(Queue& queue, const uint32_t* addresses_and_bytes, uint32_t count, Site site) {
  const Call call{"InitBuffer", site};
  Core& core = CurrentCore(call);
  BindQueue(core, nullptr, queue, count, call);
  for (uint32_t index = 0; index < count; ++index, addresses_and_bytes += 2) {
    RecordQueueBuffer(core, queue, index, addresses_and_bytes[0], addresses_and_bytes[1], site);
  }
}

View InitPlainBuffer(Pool* pool, Space space, uint8_t position, uint32_t bytes, Site site) {
  const Call call{"InitBuffer", site};
  Core& core = CurrentCore(call);
  const uint64_t size = WholeBlocks(bytes);
  const uint32_t address = Carve(core, pool, space, size, call);
  const uint16_t index = TakeRecords(core, pool, 1, call);
  Record(core, index, {space, Buffer::State::kStatic, address, static_cast<uint32_t>(size), site, site, 0},
         position);
  return {.address = address,
          .bytes = size,
          .origin = site,
          .buffer = index,
          .space = space,
          .position = position};
}

void InitPool(Pool* parent, Pool& pool, uint32_t bytes, const Pool* shared, Site site) {
  const Call call{"InitBufPool", site};
  Core& core = CurrentCore(call);
  pool.bytes = WholeBlocks(bytes);
  if (shared == nullptr) {
    pool.address = Carve(core, parent, pool.space, pool.bytes, call);
  } else {
    if (shared->space != pool.space) core.BadParameter(call, "shares a pool that is in another memory");
    core.RequireRange(pool.bytes, 0, shared->bytes, "len", call);
    pool.address = shared->address;
  }
  pool.first_buffer = core.buffer_table.Extend(core, pool.buffer_limit, site);
  pool.buffers_used = 0;
  pool.used = 0;
}

// The buffers stay valid: a program may switch back to this pool without setting them up again.
void ResetPool(Pool& pool, Site site) {
  DrainFreeEvents(CurrentCore({"Reset", site}), pool.first_buffer,
                  pool.first_buffer == 0 ? 0 : pool.buffer_limit, site);
  pool.buffers_used = 0;
  pool.used = 0;
}

View PlaceBuffer(const Pool& pool, uint32_t record, uint8_t position, bool queued, uint32_t address,
                 uint32_t bytes, Site site) {
  const Call call{"InitBufHandle", site};
  Core& core = CurrentCore(call);
  if (pool.first_buffer == 0)
    core.BadParameter(call, "is given a pool that has no memory", "call InitBufPool on it first");
  core.RequireRange(int64_t{record} - pool.first_buffer, 0, pool.buffer_limit - 1, "a buffer number", call);
  const uint64_t end = uint64_t{address} + bytes - pool.address;
  if (end > pool.bytes) NoteOverfull(core, call, end, "the pool", pool.bytes);
  Record(core, record,
         {pool.space, queued ? Buffer::State::kFree : Buffer::State::kStatic, address, bytes, site, site, 0},
         position);
  return {.address = address,
          .bytes = bytes,
          .origin = site,
          .buffer = static_cast<uint16_t>(record),
          .space = pool.space,
          .position = position};
}

View RemainingMemory(Space space, uint8_t position, Site site) {
  Core& core = CurrentCore({"PopStackBuffer", site});
  const uint32_t start = core.buffer_table.pipe.used[static_cast<size_t>(space)];
  const uint32_t end = std::max(start, UsableEnd(core, space));
  return {.address = start, .bytes = end - start, .origin = site, .space = space, .position = position};
}

void CheckStaticTensor(const View& view, const char* api) {
  const Call call{api, view.origin};
  Core& core = CurrentCore(call);
  if (view.space == Space::kGm) core.BadParameter(call, "cannot be placed in GM");
  const uint32_t size = core.memory.size(view.space);
  if (view.address + view.bytes > size)
    NoteOverfull(core, call, view.address + view.bytes, NameOf(view.space), size);
}

void NoteBadCut(const View& buffer, uint64_t offset, uint64_t bytes, const Call& call) {
  Core& core = CurrentCore(call);
  if (buffer.buffer == 0) {
    return core.Note({.kind = Kind::kQueueMisuse,
                      .severity = Severity::kWarning,
                      .site = call.site,
                      .message = fmt::format("{} on a TBuf that has no memory", call.api),
                      .help = "call InitBuffer on it first; using this tensor is an error"});
  }
  core.Note({.kind = Kind::kOutOfBounds,
             .severity = Severity::kWarning,
             .site = call.site,
             .message = fmt::format("{} cuts [{}, {}) from a TBuf of {} bytes", call.api, offset,
                                    offset + bytes, buffer.bytes),
             .notes = {{buffer.origin, "the TBuf was set up here"}}});
}

}  // namespace toprope
