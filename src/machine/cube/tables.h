// Copies from L1 into the bias table and the fixpipe buffer.
#pragma once

#include "machine/core.h"
#include "toprope/abi/copy.h"

namespace toprope::cube {

inline bool IsTable(Space space) { return space == Space::kBias || space == Space::kFixpipe; }

// The unit of a table's addresses, and of the length and destination gap of a copy into it.
inline uint32_t TableUnit(Space space) { return space == Space::kBias ? 64 : 128; }

// `burst_bytes` is in the source. A bias of halves is widened to floats on the way.
void LoadTable(const View& dst, DataType dst_type, const View& src, DataType src_type, const Bursts& bursts,
               uint64_t burst_bytes, const Call& call);

}  // namespace toprope::cube
