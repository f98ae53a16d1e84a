#include "machine/reorder/offsets.h"

#include <fmt/core.h>

namespace toprope {

void OffsetReach::ProtectFrom(std::span<const Access> accesses) {
  const uint64_t bytes = offsets_.layout.Extent();
  const auto covers_offsets = [&](const Access& access) {
    return access.writes() && access.data < offsets_.data + bytes &&
           offsets_.data < access.data + access.layout.Extent();
  };
  if (std::ranges::none_of(accesses, covers_offsets)) return;
  saved_.assign(offsets_.data, offsets_.data + bytes);
  offsets_.data = saved_.data();
}

void OffsetReach::Reject(Core& core, uint64_t index, const Call& call) const {
  // If the offset was never written, or has not arrived yet, the checker can say so.
  Access read = offsets_;
  const auto trace = [&](Dataflow& flow) {
    flow.UseAsAddress(At(*read.view, index * sizeof(uint32_t)), sizeof(uint32_t));
  };
  core.Issue({call, Pipe::kV, Opcode::kGather, DataType::kUint32, 1, {&read, 1}, trace});

  const uint32_t size = core.memory.size(Space::kUb);
  const bool outside = uint64_t{AddressOf(index)} + item_bytes_ > size;
  core.Fault({.kind = outside ? Kind::kOutOfBounds : Kind::kMisaligned,
              .site = call.site,
              .message = fmt::format("{} has offset[{}] = {}, which leads to byte {} of UB, {}", call.api,
                                     index, offsets()[index], AddressOf(index),
                                     outside ? fmt::format("but UB has {} bytes", size)
                                             : fmt::format("not a multiple of {}", item_bytes_)),
              .help = "offsets and the base address are in bytes, not elements"});
}

}  // namespace toprope
