// One core's on-chip memories, and the host stack that its code runs on.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "chip/chip.h"

namespace toprope {

class LocalMemory {
 public:
  // SIMD code may read, but not rely on, this much past the end of any memory.
  static constexpr uint32_t kSlackBytes = 4096;

  LocalMemory();
  LocalMemory(const LocalMemory&) = delete;
  LocalMemory& operator=(const LocalMemory&) = delete;
  ~LocalMemory();

  // Forgets the contents, so that no result depends on which block ran here before.
  void Reset(const Architecture& arch);

  // UB starts at a multiple of 4 GiB: the low half of a pointer into it is the chip's address.
  std::byte* base(Space space) const { return areas_[Index(space)].base; }
  uint32_t size(Space space) const { return areas_[Index(space)].size; }
  std::span<std::byte> stack() const { return stack_; }

  // Must precede any use of the bytes below `end`: memory is poisoned only as far as a block reaches.
  void Prepare(Space space, uint32_t end) {
    if (end > areas_[Index(space)].prepared) [[unlikely]]
      Poison(areas_[Index(space)], end);
  }

  // Whether a pointer was meant for UB, though it may lie outside.
  bool IsNearUb(uint64_t address) const;

 private:
  struct Area {
    std::byte* base = nullptr;
    uint32_t size = 0;
    uint32_t prepared = 0;
  };
  static void Poison(Area& area, uint32_t end);
  static size_t Index(Space space) { return static_cast<size_t>(space); }

  std::array<Area, kSpaceCount + 1> areas_;  // The last one, for Space::kNone, stays empty.
  std::span<std::byte> mapping_;
  std::span<std::byte> stack_;
};

}  // namespace toprope
