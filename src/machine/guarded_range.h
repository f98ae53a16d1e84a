// Host address space for one allocation, with a wide unused gap on each side.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace toprope {

constexpr uint64_t kHugePageBytes = uint64_t{2} << 20;

// Each gap is at least as long as the range, so that an index that is off by a whole buffer still reaches no
// neighbour. Pages are committed only as they are touched.
class GuardedRange {
 public:
  // Null if the host has no address space left.
  static std::shared_ptr<GuardedRange> Reserve(uint64_t bytes);

  GuardedRange(std::byte* outer, uint64_t outer_bytes, std::byte* data, uint64_t bytes)
      : outer_(outer), outer_bytes_(outer_bytes), data_(data), bytes_(bytes) {}
  GuardedRange(const GuardedRange&) = delete;
  GuardedRange& operator=(const GuardedRange&) = delete;
  ~GuardedRange();

  std::byte* data() const { return data_; }
  uint64_t bytes_with_gaps() const { return outer_bytes_; }
  bool HoldsWithGaps(uint64_t address) const {
    return address - reinterpret_cast<uint64_t>(outer_) < outer_bytes_;
  }

  // Gives the memory back to the host, but keeps the addresses from being used again.
  void DropPages();

 private:
  std::byte* outer_;
  uint64_t outer_bytes_;
  std::byte* data_;
  uint64_t bytes_;
};

}  // namespace toprope
