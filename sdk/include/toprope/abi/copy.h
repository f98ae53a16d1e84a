// Plain and padded copies.
#pragma once

#include <cstdint>

#include "toprope/abi/view.h"

namespace toprope {

// Gaps run from the end of one burst to the start of the next.
struct Bursts {
  uint32_t count;
  uint32_t length;
  uint32_t source_gap;
  uint32_t destination_gap;
};

struct Padding {
  bool use_value;
  uint32_t left;  // In elements.
  uint32_t right;
  uint64_t value;
};

// The byte length is rounded down to whole blocks.
void CopyElements(const View& dst, const View& src, DataType type, uint64_t bytes, Site site);

// Length and gaps are in blocks.
void CopyBursts(const View& dst, const View& src, DataType type, const Bursts& bursts, const Call& call);

// Length and the gap in GM are in bytes; the gap on the chip is in blocks. `padding` is for loads only.
void CopyPadded(const View& dst, const View& src, DataType type, const Bursts& bursts, const Padding& padding,
                const Call& call);

// A copy between UB and GM that is ordered against the vector work around it.
void Spill(const View& dst, const View& src, const Bursts& bursts, const Call& call);

void SetPaddingRegister(uint64_t value, const Call& call);

}  // namespace toprope
