// A cheap digest of what a core stored, to tell later whether two cores stored the same bytes.
#pragma once

#include <cstddef>
#include <cstdint>

namespace toprope {

// Fletcher's sums over four lanes. Digests compare only if their bytes came in the same pieces.
class Checksum {
 public:
  void Add(const std::byte* data, uint64_t piece_bytes, uint64_t pieces = 1, uint64_t stride = 0);
  uint64_t Digest() const;

 private:
  uint64_t sums_[4] = {};
  uint64_t sums_of_sums_[4] = {};
};

}  // namespace toprope
