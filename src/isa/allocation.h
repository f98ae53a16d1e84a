// A piece of global memory that kernels may touch.
#pragma once

#include <cstdint>
#include <memory>

#include "toprope/abi/site.h"

namespace toprope {

// What an analysis keeps for as long as an allocation lives.
class AllocationState {
 public:
  virtual ~AllocationState() = default;
};

struct Allocation {
  enum class Owner : uint8_t {
    kDevice,      // aclrtMalloc and its kin. Undefined until written.
    kPinnedHost,  // aclrtMallocHost, or registered host memory. The host writes it unseen.
    kBorrowed,    // An array of the embedding program. The host writes it unseen.
  };

  uint64_t address;
  uint64_t bytes;         // As requested.
  uint64_t padded_bytes;  // With the documented padding; past this the chip faults.
  Owner owner;
  int32_t device;
  Site site;
  // Set before the allocation is published, and only if checks are on.
  std::unique_ptr<AllocationState> state;
};

}  // namespace toprope
