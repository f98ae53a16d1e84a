// The part of UB that a tensor of byte offsets reaches.
#pragma once

#include <vector>

#include "machine/reorder/lane_moves.h"
#include "machine/reorder/operands.h"

namespace toprope {

// Its footprint runs from the lowest item to the highest, whether or not each one between is named.
class OffsetReach {
 public:
  // for_each(visit) must call visit(first, count) for each stretch of the offsets in use.
  template <typename ForEach>
  OffsetReach(Core& core, const View& tensor, uint32_t base, const Access& offsets, uint32_t item_bytes,
              const Call& call, ForEach for_each)
      : offsets_(offsets), base_(static_cast<uint32_t>(tensor.address) + base), item_bytes_(item_bytes) {
    Access start{&tensor, Mode::kRead, {}};
    core.Resolve(call, start);
    core.Resolve(call, offsets_);
    simd::AddressRange range;
    for_each([&](uint64_t first, uint64_t count) {
      simd::IncludeAddresses(range, base_, this->offsets() + first, count);
    });
    if (!Allows(core, range.most) || (range.any_bits & (item_bytes - 1)) != 0) [[unlikely]] {
      for_each([&](uint64_t first, uint64_t count) {
        for (uint64_t index = first; index < first + count; ++index) {
          if (!Allows(core, AddressOf(index))) Reject(core, index, call);
        }
      });
    }
    view_ = tensor;
    view_.address = range.least;
    if (tensor.bytes != kUnknownSize)
      view_.bytes = std::max<uint64_t>(tensor.address + tensor.bytes, range.least) - range.least;
    bytes_ = range.most - range.least + item_bytes;
  }

  Access Items(Mode mode) const { return {&view_, mode, Layout::Contiguous(bytes_), item_bytes_}; }
  const uint32_t* offsets() const { return reinterpret_cast<const uint32_t*>(offsets_.data); }
  // What the offsets are added to, from the start of UB.
  uint32_t base() const { return base_; }
  uint32_t AddressOf(uint64_t index) const { return base_ + offsets()[index]; }
  Place PlaceOf(uint64_t index) const { return {Space::kUb, AddressOf(index)}; }

  // Keeps the checked offsets safe from an instruction that writes over them.
  void ProtectFrom(std::span<const Access> accesses);

 private:
  bool Allows(const Core& core, uint64_t address) const {
    return (address & (item_bytes_ - 1)) == 0 && address + item_bytes_ <= core.memory.size(Space::kUb);
  }
  [[noreturn]] void Reject(Core& core, uint64_t index, const Call& call) const;

  Access offsets_;
  uint32_t base_;
  uint32_t item_bytes_;
  View view_;
  uint64_t bytes_ = 0;
  std::vector<std::byte> saved_;
};

}  // namespace toprope
