#include "machine/cube/cube_core.h"

#include <fmt/core.h>

namespace toprope::cube {

Core* CubeCore(const Call& call) {
  Core& core = CurrentCore(call);
  if (!core.arch().split_cores)
    core.Unsupported(fmt::format("the cube unit of {}", core.launch().chip.name), call.site);
  if (core.Has(Pipe::kM)) return &core;
  if (core.launch().kernel.type == KernelType::kUndeclared) {
    core.Unsupported("working out that this kernel needs a cube core; declare it __cube__ or __mix__",
                     call.site);
  }
  return nullptr;
}

void IssueLoad(Core& core, const Instruction& load) {
  core.Issue(load);
  const Access& dst = load.accesses[0];
  if (dst.view->space != Space::kL0A && dst.view->space != Space::kL0B) return;
  CubeState::Fractals& multiplied = core.State<CubeState>().multiplied[dst.view->space == Space::kL0B];
  dst.layout.ForEachRun([&](uint64_t offset, uint64_t bytes) {
    const uint64_t first = (dst.view->address + offset) / kFractalBytes;
    multiplied &= ~(~CubeState::Fractals() >> (multiplied.size() - bytes / kFractalBytes) << first);
  });
}

std::byte* Scratch(int slot, size_t bytes) {
  struct alignas(64) Line {
    std::byte bytes[64];
  };
  thread_local std::array<std::vector<Line>, 3> slots;
  std::vector<Line>& lines = slots[slot];
  if (lines.size() * sizeof(Line) <= bytes) lines.resize(bytes / sizeof(Line) + 1);
  return lines.front().bytes;
}

}  // namespace toprope::cube
