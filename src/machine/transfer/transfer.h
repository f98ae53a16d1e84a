// The DMA instruction that plain, padded and format-converting copies are made of.
#pragma once

#include <optional>

#include "machine/core.h"

namespace toprope {

// The pipe that copies between these two, or nothing if this kind of core skips such a copy. Stops the
// kernel if the chip has no such path.
std::optional<Pipe> TransferPipe(Core& core, const View& dst, const View& src, const Call& call);

// Runs correspond one to one, so the two layouts differ only in their strides. Neither has byte masks.
struct Transfer {
  Call call;
  Pipe pipe;
  DataType type;
  const View& dst;
  Layout dst_layout;
  const View& src;
  Layout src_layout;
  uint32_t gm_alignment = 1;
};

// Follows the core's atomic mode when the destination is GM.
void IssueTransfer(Core& core, const Transfer& transfer);

}  // namespace toprope
