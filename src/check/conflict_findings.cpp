#include "check/conflict_findings.h"

#include <fmt/core.h>

#include "isa/names.h"

namespace toprope {
namespace {

std::string Context(const Conflict& conflict, const CoreCensus& census) {
  const CoreId first = conflict.first.core;
  const size_t others = conflict.cores.size() - 1;
  return fmt::format(
      "{}, {} of {}{}", census.kernel_name, NameOf(first),
      census.blocks * (first.is_cube ? census.cubes : census.vectors),
      others == 0 ? "" : fmt::format(" (and {} other core{})", others, others == 1 ? "" : "s"));
}

const char* RaceMend(const Conflict& conflict) {
  if (conflict.first.core.is_cube != conflict.second.core.is_cube) {
    return "add CrossCoreSetFlag, on the pipe of the earlier access, and CrossCoreWaitFlag between them";
  }
  if (conflict.first.mode == Mode::kWrite && conflict.second.mode == Mode::kWrite) {
    return "give each core its own range (DataCopyPad stores exact lengths), or order them with SyncAll";
  }
  return "add SyncAll, or a cross-core flag, between them";
}

}  // namespace

CoreCensus::CoreCensus(const Kernel& kernel, const Architecture& arch, uint32_t blocks)
    : kernel_name(kernel.name), blocks(blocks) {
  if (!arch.split_cores) return;
  using enum KernelType;
  const bool cube_only = kernel.type == kCube || kernel.type == kMixCubeOnly;
  cubes = cube_only || kernel.type == kMix1To1 || kernel.type == kMix1To2 ? 1 : 0;
  vectors = cube_only ? 0 : kernel.type == kMix1To2 ? 2 : 1;
}

Finding Explain(const Conflict& conflict, const CoreCensus& census) {
  const auto& [clash, first, second, allocation, offset, cores] = conflict;
  const std::string other = NameOf(second.core);
  const char* verb = first.mode == Mode::kRead     ? "reads"
                     : first.mode == Mode::kAtomic ? "atomically updates"
                                                   : "writes";
  Finding finding{.kind = Kind::kCacheLine, .site = first.call.site, .context = Context(conflict, census)};
  std::string problem;
  switch (clash) {
    case Clash::kRace:
      finding.kind = Kind::kCoreRace;
      problem = fmt::format("that {} writes, with nothing to order the two", other);
      finding.help = RaceMend(conflict);
      break;
    case Clash::kEarlySignal:
      finding.kind = Kind::kCoreRace;
      problem = fmt::format("that {} may still be {}: its signal does not wait for {}", other,
                            second.mode == Mode::kRead ? "reading" : "writing", NameOf(second.pipe));
      finding.help = fmt::format("send the signal on PIPE_{}", NameOf(second.pipe));
      break;
    case Clash::kSameValues:
      finding.kind = Kind::kCoreRace;
      finding.severity = Severity::kWarning;
      problem = fmt::format("that {} writes too, with the same values", other);
      finding.help = "let one core write it";
      break;
    case Clash::kPerhapsPoll:
      finding.kind = Kind::kCoreRace;
      finding.severity = Severity::kWarning;
      problem = fmt::format("that {} writes, which is a race unless it polls a flag", other);
      finding.help = RaceMend(conflict);
      break;
    case Clash::kUnflushed:
      problem = fmt::format("whose new value may still be in the scalar cache of {}", other);
      finding.help =
          "call DataCacheCleanAndInvalid after the store and before the signal, or store with DataCopyPad";
      break;
    case Clash::kStale:
      problem = fmt::format("from a line that it cached before {} wrote it", other);
      finding.help = "call DataCacheCleanAndInvalid on the line after the wait and before the read";
      break;
    case Clash::kSharedLine:
      problem =
          fmt::format("in a 64-byte cache line that {} writes too; a line is written back whole", other);
      finding.help = "place the cores' elements 64 bytes apart, or store them with DataCopyPad";
      break;
  }
  finding.message = fmt::format("{} {} GM {}", first.call.api, verb, problem);
  finding.notes = {
      {second.call.site,
       fmt::format("{} here, by {}", second.mode == Mode::kRead ? "read" : "written", other)},
      {allocation->site, fmt::format("{} at byte {} of this {}-byte allocation",
                                     clash == Clash::kSharedLine ? "the line starts" : "they meet", offset,
                                     allocation->bytes)}};
  return finding;
}

}  // namespace toprope
