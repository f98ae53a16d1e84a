#include "machine/reorder/operands.h"

#include <fmt/core.h>

#include "machine/sync/flags.h"

namespace toprope {

void NoteIfOverlapping(Core& core, const Access& operand, const Access& contiguous, const Call& call) {
  const auto meets = [&](uint64_t offset, uint64_t bytes) {
    const uint64_t begin = operand.view->address + offset;
    return begin < contiguous.view->address + contiguous.layout.bytes &&
           contiguous.view->address < begin + bytes;
  };
  if (contiguous.layout.empty() || operand.layout.empty() || !meets(0, operand.layout.Extent())) return;
  bool overlaps = false;
  operand.layout.ForEachRun([&](uint64_t offset, uint64_t bytes) { overlaps |= meets(offset, bytes); });
  if (!overlaps) return;
  core.Note(
      {.kind = Kind::kBadParameter,
       .site = call.site,
       .message = fmt::format("{} writes over its own source, which the chip does not support", call.api),
       .help = "give dst a buffer of its own"});
}

void AwaitVectorResult(Core& core, Site site) {
  if (core.launch().kernel.auto_sync) OrderPipes(core, Pipe::kV, Pipe::kS, site);
}

void NoteUnsetRegister(Core& core, const char* producer, const Call& call) {
  core.Note({.kind = Kind::kUninitialized,
             .site = call.site,
             .message = fmt::format("{} reads a result register that nothing has written", call.api),
             .help = fmt::format("call it after {}", producer)});
}

}  // namespace toprope
