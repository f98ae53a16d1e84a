// Long loads from GM to UB whose bytes have not been moved yet.
//
// A tile is typically read once and then replaced. An instruction that can do so reads it straight from GM,
// which overlaps the wait for memory with arithmetic as a native loop does; anything else that touches either
// end of the load makes it happen first. So does anything by which this core could tell another that the
// source is free: a wait, or a store short enough to be a flag.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "isa/instruction.h"

namespace toprope {

class DeferredLoads {
 public:
  static constexpr uint64_t kLeastBytes = 2048;

  bool empty() const { return count_ == 0; }
  void Clear() { count_ = 0; }

  // Before a load is issued: earlier ones that it overwrites whole need never happen.
  void Supersede(const std::byte* to, uint64_t bytes);
  void Add(std::byte* to, const std::byte* from, uint64_t bytes);

  // For each resolved access. It may point the access at GM.
  void Settle(Access& access, uint64_t extent);
  void SettleAll();

 private:
  struct Load {
    std::byte* to;
    const std::byte* from;
    uint64_t bytes;
  };
  void Perform(uint32_t index);

  uint32_t count_ = 0;
  std::array<Load, 8> loads_;
};

}  // namespace toprope
