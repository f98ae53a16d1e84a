// The footprint of a vector instruction, from its sweep and its operands' lane maps.
#pragma once

#include <span>

#include "isa/instruction.h"
#include "machine/vector/sweep.h"

namespace toprope {

// Bit b is set if byte b of the given block of a repeat belongs to one of `lanes`.
uint32_t ByteMaskOf(const LaneMap& map, const LaneSet& lanes, uint32_t block);

// Holds accesses, and the views and byte masks that they point to. It has room for five operands.
class AccessList {
 public:
  AccessList() {}
  AccessList(const AccessList&) = delete;
  AccessList& operator=(const AccessList&) = delete;

  // After Issue, the result's `data` is the address of `view`. The sweep must not be empty.
  const Access& Add(const View& view, Mode mode, const LaneMap& map, const Sweep& sweep);
  const Access& Add(const Access& access) { return accesses_[size_++] = access; }

  std::span<Access> accesses() { return {accesses_, size_}; }

 private:
  // A strided operand takes a second access for its tail.
  static constexpr size_t kCapacity = 10;

  const Access& AddRepeats(const View& view, Mode mode, const LaneMap& map, const LaneSet& lanes,
                           uint32_t repeats);

  size_t size_ = 0;
  // In unions, since initialising them would cost more than a short instruction does.
  union {
    Access accesses_[kCapacity];
  };
  union {
    View tails_[kCapacity];
  };
  uint32_t byte_masks_[kCapacity][kRepeatBlocks];
};

}  // namespace toprope
