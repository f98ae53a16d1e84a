// The chip's cross-core flags, and the SyncAll that is built on them.
#include <fmt/core.h>

#include "machine/sync/flags.h"
#include "machine/sync/signals.h"
#include "toprope/abi/sync.h"

namespace toprope {
namespace {

constexpr uint32_t kFlagCount = 16;
constexpr uint32_t kVectorSyncAllFlag = 14;
constexpr uint32_t kMixedSyncAllFlag = 13;

constexpr ApiSupport kApis[] = {{"CrossCoreSetFlag, CrossCoreWaitFlag, SyncAll()", TypeSet::Any(), {}, {}}};
const ApiFamily kFamily("Synchronisation", kApis);

// The running core's place among the physical cores: first all cube cores, then all vector cores.
struct Ranks {
  explicit Ranks(const Core& core)
      : grid(core.slot().scheduler->grid()), id(core.id()), group(id.block % grid.groups) {}

  uint32_t first_vector() const { return grid.groups * grid.cubes; }
  uint32_t first_sibling() const { return first_vector() + group * grid.vectors; }
  uint32_t own() const { return id.is_cube ? group : first_sibling() + id.sub_block; }

  const Grid& grid;
  CoreId id;
  uint32_t group;
};

// The reference says that such a kernel hangs. For SyncAll that is only a warning, since the vendor's own
// examples call it from __vector__ kernels.
void RequireFlagHardware(Core& core, const Call& call, Severity severity = Severity::kError) {
  core.Require(kApis[0], DataType::kOther, call);
  const KernelType type = core.launch().kernel.type;
  if (type != KernelType::kVector && type != KernelType::kCube) return;
  const bool cube = type == KernelType::kCube;
  Finding finding{
      .kind = Kind::kDeadlock,
      .severity = severity,
      .site = call.site,
      .message = fmt::format("{} needs the cross-core flags, which are documented as off in a {}-only kernel",
                             call.api, cube ? "cube" : "vector"),
      .notes = {{core.launch().kernel.site, "the kernel is declared here"}},
      .help = cube ? "declare it __mix__(1, 0), or KERNEL_TYPE_MIX_AIC_1_0"
                   : "declare it __mix__(0, 1), or KERNEL_TYPE_MIX_AIV_1_0"};
  if (severity == Severity::kError) core.Hang(std::move(finding));
  core.Note(std::move(finding));
}

void SetFlagInMode(Core& core, uint32_t mode, Pipe pipe, uint32_t flag, const Call& call) {
  const Ranks ranks(core);
  const Grid& grid = ranks.grid;
  const auto send = [&](Purpose purpose, uint32_t place, uint32_t sender, uint32_t senders, uint32_t first,
                        uint32_t receivers) {
    Send(core, {KeyOf(purpose, flag, place), senders, KeyOf(Purpose::kFlag, flag, first), receivers, true},
         sender, pipe, call.site);
  };
  if (mode == 0) {
    const uint32_t first = ranks.id.is_cube ? 0 : ranks.first_vector();
    const uint32_t per_block = ranks.id.is_cube ? 1 : grid.vectors;
    send(Purpose::kAllOfKind, ranks.id.is_cube, ranks.own() - first, grid.blocks * per_block, first,
         grid.groups * per_block);
  } else if (grid.cubes == 0 || grid.vectors == 0) {
    core.BadParameter(call, fmt::format("in mode {} needs a kernel with both cube and vector cores", mode),
                      "declare it __mix__(1, 1) or __mix__(1, 2)");
  } else if (mode == 1) {
    if (ranks.id.is_cube)
      core.BadParameter(call, "in mode 1 joins vector cores, but is called on a cube core");
    send(Purpose::kSiblings, ranks.group, ranks.id.sub_block, grid.vectors, ranks.first_sibling(),
         grid.vectors);
  } else if (ranks.id.is_cube) {
    send(Purpose::kToVectors, ranks.group, 0, 1, ranks.first_sibling(), grid.vectors);
  } else {
    send(Purpose::kToCube, ranks.group, ranks.id.sub_block, grid.vectors, ranks.group, 1);
  }
}

}  // namespace

void SetCrossCoreFlag(uint32_t mode, Pipe pipe, uint32_t flag, const Call& call) {
  Core& core = CurrentCore(call);
  RequireFlagHardware(core, call);
  core.RequireRange(mode, 0, 2, "modeId", call);
  if (pipe == Pipe::kS || pipe == Pipe::kAll) {
    core.BadParameter(call, "does not take PIPE_S or PIPE_ALL", "name the pipe that wrote the data");
  }
  if (const auto [count, site] = core.State<ReservedFlags>(); flag % kFlagCount < count) {
    core.Note(
        {.kind = Kind::kEventMisuse,
         .site = call.site,
         .message = fmt::format("{} uses flag {}, but Matmul uses flags 0 to {}", call.api, flag, count - 1),
         .notes = {{site, "each object registered here takes two"}},
         .help = "use a flag from 8 to 10"});
  }
  if (core.Has(pipe)) SetFlagInMode(core, mode, pipe, flag % kFlagCount, call);
}

void WaitCrossCoreFlag(uint32_t flag, const Call& call) {
  Core& core = CurrentCore(call);
  RequireFlagHardware(core, call);
  flag %= kFlagCount;
  Receive(core, KeyOf(Purpose::kFlag, flag, Ranks(core).own()), call,
          [&] { return fmt::format("flag {}", flag); });
}

void HardwareSyncAll(bool vector_only, Site site) {
  const Call call{"SyncAll", site};
  Core& core = CurrentCore(call);
  RequireFlagHardware(core, call, Severity::kWarning);
  const Ranks ranks(core);
  const Grid& grid = ranks.grid;
  if (vector_only && ranks.id.is_cube) return;
  PipeBarrier(core, Pipe::kAll, site);
  if (vector_only) {
    SetFlagInMode(core, 0, Pipe::kMte3, kVectorSyncAllFlag, call);
    return Receive(core, KeyOf(Purpose::kFlag, kVectorSyncAllFlag, ranks.own()), call,
                   [] { return "all vector cores"; });
  }
  if (grid.cubes == 0 && core.launch().kernel.type != KernelType::kUndeclared) {
    core.Hang({.kind = Kind::kDeadlock,
               .site = site,
               .message = "SyncAll<false> waits for cube cores, but this kernel has none",
               .help = "call SyncAll<true> in a vector kernel"});
  }
  Send(core,
       {KeyOf(Purpose::kEveryone, 0, 0), grid.blocks * grid.cores_per_block(),
        KeyOf(Purpose::kFlag, kMixedSyncAllFlag, 0), grid.slots(), true},
       ranks.own(), Pipe::kMte3, site);
  Receive(core, KeyOf(Purpose::kFlag, kMixedSyncAllFlag, ranks.own()), call,
          [] { return "all cube and vector cores"; });
}

}  // namespace toprope
