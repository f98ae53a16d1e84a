// A core's view of global memory: the allocations that it used last, and whether it is polling.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "isa/instruction.h"

namespace toprope {

class Core;

class GlobalWindow {
 public:
  void BeginBlock(uint64_t launch_number);

  void Resolve(Core& core, const Call& call, Access& access, uint64_t extent) {
    const uint64_t address = access.view->address;
    access.data = reinterpret_cast<std::byte*>(address);
    if (extent == 0) return;
    Entry* entry = Find(address, extent);
    if (entry == nullptr || !entry->prepared) [[unlikely]]
      entry = &Admit(core, call, access, extent);
    access.allocation = entry->allocation;
    if (address > entry->furthest) {
      entry->furthest = address;
      progressed_ = true;
    } else if (access.mode == Mode::kRead && LooksLikePolling(address)) [[unlikely]] {
      LetOthersRun(core, call.site);
    }
  }

  bool Knows(uint64_t address) { return Find(address, 1) != nullptr; }

  // Whether the core has reached further into some allocation since the last call. An endless loop cannot
  // keep that up.
  bool TakeProgress() { return std::exchange(progressed_, false); }

 private:
  struct Entry {
    uint64_t address = 0;
    uint64_t bytes = 0;
    uint64_t furthest = 0;
    const Allocation* allocation = nullptr;
    bool prepared = false;
  };

  Entry* Find(uint64_t address, uint64_t extent) {
    for (Entry& entry : entries_) {
      const uint64_t offset = address - entry.address;
      if (offset < entry.bytes) return extent <= entry.bytes - offset ? &entry : nullptr;
    }
    return nullptr;
  }

  // A core that waits for another through GM reads the same few addresses again and again. The verdict
  // depends on this core's reads alone, so it is the same on every run.
  bool LooksLikePolling(uint64_t address) {
    uint64_t& recent = recent_reads_[address * 0x9E3779B97F4A7C15 >> 59];
    suspicion_ += std::exchange(recent, address) == address ? kRepeatWeight : 1;
    return suspicion_ >= kPollingThreshold;
  }

  Entry& Admit(Core& core, const Call& call, const Access& access, uint64_t extent);
  void LetOthersRun(Core& core, Site site);

  static constexpr uint32_t kRepeatWeight = 32;
  static constexpr uint32_t kPollingThreshold = 1 << 17;

  std::array<Entry, 16> entries_;
  uint32_t next_entry_ = 0;
  uint32_t suspicion_ = 0;
  bool progressed_ = false;
  uint64_t launch_number_ = 0;
  std::array<uint64_t, 32> recent_reads_{};
};

}  // namespace toprope
