// What a core knows about the pieces of its on-chip memory.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "isa/observer.h"
#include "toprope/abi/buffers.h"

namespace toprope {

class Core;

class BufferTable {
 public:
  // The part of a buffer's record that only queues need.
  struct Link {
    std::optional<Event> event;  // Set by EnQue or FreeTensor, and not yet waited for.
    uint16_t next = 0;           // In the queue that it is enqueued on.
    uint8_t position = 0;
  };

  struct PipeState {
    void* object = nullptr;  // The live TPipe.
    Site site{};
    uint32_t buffer_count = 0;
    std::array<uint32_t, kSpaceCount> used{};
  };

  void Reset();

  std::span<const Buffer> buffers() const { return buffers_; }
  Buffer& buffer(uint16_t index) { return buffers_[index]; }
  Link& link(uint16_t index) { return links_[index]; }

  // Adds `count` records, as released buffers, and returns the number of the first.
  uint16_t Extend(Core& core, uint32_t count, Site site);
  // Marks every buffer released. Their numbers are used again only in a kernel that does this very often.
  void ReleaseAll(Site site);

  // The InitBuffer lines of buffers that hold an id of this event.
  std::vector<Site> QueuesHolding(Pipe from, Pipe to) const;

  PipeState pipe;
  std::array<uint32_t, kSpaceCount> declared{};  // Bytes at the top of each memory that declared arrays take.

 private:
  std::vector<Buffer> buffers_;  // Number 0 stands for no buffer.
  std::vector<Link> links_;
  size_t next_ = 1;
};

// What the end of UB and of L1 keeps back for fused kernels.
constexpr uint32_t kFusionReserveBytes = 256;
// And UB, unless the kernel is built without it, for the API's own use.
constexpr uint32_t kApiReserveBytes = 8192;

// Where the memory that a program may use for declared arrays and stack buffers ends.
uint32_t UsableEnd(const Core& core, Space space);

// Waits for the events that FreeTensor left on these buffers.
void DrainFreeEvents(Core& core, uint16_t first, uint32_t count, Site site);

}  // namespace toprope
