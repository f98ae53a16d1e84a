// A vector core has no L1. While a cube core serves it for Matmul, that core makes its copies into L1.
#pragma once

#include <functional>

#include "machine/core.h"

namespace toprope {

using L1Copy = std::function<void(const View& dst, const View& src)>;

struct L1Relay {
  // `src_bytes` is how far the copy reads.
  void (*forward)(Core& core, const View& dst, const View& src, uint64_t src_bytes, const L1Copy& copy,
                  const Call& call) = nullptr;
};

// The relay that takes a copy to `dst`, or null if the core deals with it itself.
inline auto RelayFor(Core& core, const View& dst) {
  return dst.space == Space::kL1 && !core.id().is_cube ? core.State<L1Relay>().forward : nullptr;
}

}  // namespace toprope
