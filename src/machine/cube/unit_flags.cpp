#include "machine/cube/unit_flags.h"

#include <fmt/core.h>

#include <array>
#include <bit>

#include "machine/cube/cube_core.h"

namespace toprope::cube {
namespace {

constexpr uint32_t kKeepMode = 2;
constexpr uint32_t kFlipMode = 3;
constexpr uint8_t kIdCount = 8;

struct UnitFlags {
  struct Fractal {
    bool full = false;
    uint8_t id = 0;  // Of the event that flipped it last; 0 if nothing has.
    Site flipped{};
  };
  std::array<Fractal, 128> fractals;
  std::array<uint8_t, 2> flips{};
};

}  // namespace

void IssueWithUnitFlag(Core& core, const Instruction& instruction, const Access& l0c, uint32_t mode) {
  const Call& call = instruction.call;
  if (mode == 0) return core.Issue(instruction);
  if (mode != kKeepMode && mode != kFlipMode)
    core.BadParameter(call, fmt::format("has unitFlag = {}, but takes 0, 2 or 3", mode));
  Access checked = l0c;
  core.Resolve(call, checked);

  UnitFlags& flags = core.State<UnitFlags>();
  const auto for_each_fractal = [&](auto visit) {
    l0c.layout.ForEachRun([&](uint64_t offset, uint64_t bytes) {
      const uint64_t start = l0c.view->address + offset;
      for (uint64_t index = start / kResultFractalBytes; index * kResultFractalBytes < start + bytes; ++index)
        visit(flags.fractals[index]);
    });
  };
  const bool reads = instruction.pipe == Pipe::kFix;
  const Pipe other = reads ? Pipe::kM : Pipe::kFix;
  uint32_t awaited_ids = 0;
  for_each_fractal([&](const UnitFlags::Fractal& fractal) {
    if (fractal.id != 0) awaited_ids |= 1U << fractal.id;
    if (fractal.full == reads) return;
    Finding finding{.kind = Kind::kDeadlock,
                    .site = call.site,
                    .message = fmt::format("{} waits for L0C to be marked {}, which nothing before it does",
                                           call.api, reads ? "full" : "empty"),
                    .help =
                        "give unitFlag = 3 to the last Mmad into a result and to the last Fixpipe of each "
                        "part of it, and 2 to those before"};
    if (fractal.id != 0)
      finding.notes.push_back({fractal.flipped, reads ? "marked empty here" : "marked full here"});
    core.Hang(std::move(finding));
  });
  for (; awaited_ids != 0 && core.observer() != nullptr; awaited_ids &= awaited_ids - 1) {
    core.observer()->OnWaitFlag(
        {other, instruction.pipe, static_cast<uint8_t>(std::countr_zero(awaited_ids))}, call.site);
  }
  core.Issue(instruction);
  if (mode != kFlipMode) return;
  const auto id = static_cast<uint8_t>(kUnitFlagEventId + flags.flips[reads]++ % kIdCount);
  for_each_fractal([&](UnitFlags::Fractal& fractal) { fractal = {!reads, id, call.site}; });
  if (core.observer() != nullptr) core.observer()->OnSetFlag({instruction.pipe, other, id}, call.site);
}

void ClearUnitFlags(const Call& call) {
  if (Core* core = CubeCore(call)) core->State<UnitFlags>().fractals = {};
}

}  // namespace toprope::cube
