// Where undefined bytes came from.
#pragma once

#include <string>

#include "base/finding.h"
#include "toprope/abi/hardware.h"

namespace toprope {

constexpr Call kNoCall{nullptr, Site()};

struct Origin {
  enum class Cause : uint8_t {
    kUnwritten,
    kPastAllocation,  // The padding after an allocation.
    kClobbered,       // Scratch space, or a copy's filler.
    kReserved,        // The user's data in the end of UB that an API took as scratch space.
  };

  Cause cause = Cause::kUnwritten;
  Space space = Space::kNone;
  bool computed = false;  // They went through more than copies.
  bool is_tail = false;   // They were stored only to fill up a block of good data.
  Site memory{};          // The tensor or allocation.
  Call clobber = kNoCall;
  Call first_read = kNoCall;
  Call store = kNoCall;  // To GM.

  bool operator==(const Origin& other) const;

  // The one lasting copy. There are as many as the program has lines to combine, however long it runs.
  const Origin* Interned() const;

  // A finding that the bytes reached `use`, with notes that lead back to their source.
  Finding Explain(Site site, std::string message) const;
};

// Some order that does not depend on the host's threads.
bool Precedes(const Origin& a, const Origin& b);

}  // namespace toprope
