// On-chip memory management: TPipe, pools and queues.
#pragma once

#include <cstdint>

#include "toprope/abi/view.h"

namespace toprope {

// Queue state lives in the user's object, so copying one behaves as it does on the chip.
struct Queue {
  Space space;
  uint8_t position;
  Pipe producer;
  Pipe consumer;
  uint8_t depth;
  uint8_t buffer_count = 0;
  uint8_t cursor = 0;  // Where the search for a free buffer starts.
  uint8_t enqueued = 0;
  uint16_t first_buffer = 0;
  uint16_t head = 0;
  uint16_t tail = 0;
};

// A TBufPool. Its buffer records are set aside once and used again after each reset.
struct Pool {
  Space space;
  uint16_t buffer_limit;
  uint16_t first_buffer = 0;
  uint16_t buffers_used = 0;
  uint32_t address = 0;
  uint32_t bytes = 0;
  uint32_t used = 0;
};

// Outside a kernel these two do nothing, so that host code may hold kernel objects.
void OpenPipe(void* pipe, Site site);
void ClosePipe(void* pipe, bool drain, Site site);
void ResetPipe(Site site);
void* CurrentPipe(Site site);

// Each takes memory from `pool`, or from the TPipe if that is null.
void InitQueue(Pool* pool, Queue& queue, uint32_t count, uint32_t bytes, Site site);
View InitPlainBuffer(Pool* pool, Space space, uint8_t position, uint32_t bytes, Site site);
void InitPool(Pool* parent, Pool& pool, uint32_t bytes, const Pool* shared, Site site);
void ResetPool(Pool& pool, Site site);

// InitBuffer with (address, bytes) pairs.
void InitQueueAt(Queue& queue, const uint32_t* addresses_and_bytes, uint32_t count, Site site);

// For a program's own kind of pool: gives one of its records this memory, and returns the whole of it.
View PlaceBuffer(const Pool& pool, uint32_t record, uint8_t position, bool queued, uint32_t address,
                 uint32_t bytes, Site site);

// What the TPipe has not handed out.
View RemainingMemory(Space space, uint8_t position, Site site);

// Reports a static tensor, or a cut of a TBuf, that does not fit.
void CheckStaticTensor(const View& view, const char* api);
void NoteBadCut(const View& buffer, uint64_t offset, uint64_t bytes, const Call& call);

void AllocFromQueue(Queue& queue, View& tensor, Site site);
void FreeToQueue(Queue& queue, const View& tensor, Site site);
bool Enqueue(Queue& queue, const View& tensor, Pipe from, Pipe to, Site site);
void Dequeue(Queue& queue, View& tensor, Site site);
bool HasFreeBuffer(const Queue& queue, Site site);
void DrainQueueEvents(const Queue& queue, Site site);

int32_t& BufferTag(const View& tensor, const Call& call);

constexpr int kMaxShapeRank = 8;
struct ShapeRecord {
  uint8_t rank;
  uint8_t original_rank;
  uint8_t format;
  uint32_t shape[kMaxShapeRank];
  uint32_t original_shape[kMaxShapeRank];
};
// Tensors carry only the number of their shape, which keeps them cheap to copy.
uint16_t RecordShape(const ShapeRecord& shape, Site site);
const ShapeRecord& RecordedShape(uint16_t number, Site site);

}  // namespace toprope
