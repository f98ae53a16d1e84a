// The order in which one repeat of a merge takes its records.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "isa/instruction.h"
#include "machine/reorder/sort_records.h"

namespace toprope {

constexpr uint32_t kMergePlaceBits = 12;
constexpr uint32_t kMaxMergedLength = (1 << kMergePlaceBits) - 1;

// A record's score above the inverse of its list and place, so that the greater key always goes first.
using MergeKey = uint64_t;
constexpr uint32_t ListOf(MergeKey key) { return ~key >> kMergePlaceBits & (kMergeLists - 1); }
constexpr uint32_t PlaceOf(MergeKey key) { return ~key & kMaxMergedLength; }

class MergeOrder {
 public:
  // Keys are kept in `space`, until the next call of Of.
  MergeOrder(std::vector<MergeKey>& space, const std::array<uint32_t, kMergeLists>& lengths, DataType type,
             RecordFormat format);

  uint32_t total() const { return lengths_[0] + lengths_[1] + lengths_[2] + lengths_[3]; }

  // In these two, the repeat's records start `offset` bytes into each operand.
  std::span<const MergeKey> Of(const Access* lists, uint64_t offset, bool stop_when_exhausted) const;
  void Write(std::byte* dst, const Access* lists, uint64_t offset, std::span<const MergeKey> keys) const;

 private:
  std::array<uint32_t, kMergeLists> lengths_;
  DataType type_;
  RecordFormat format_;
  MergeKey* keys_;
};

}  // namespace toprope
