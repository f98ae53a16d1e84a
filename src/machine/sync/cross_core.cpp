// Cross-core flags, SyncAll, and the forms of synchronisation that go through a workspace in GM.
#include <fmt/core.h>

#include <cstring>

#include "machine/schedule/scheduler.h"
#include "machine/sync/flags.h"
#include "toprope/abi/sync.h"

namespace toprope {
namespace {

constexpr uint32_t kFlagCount = 16;
constexpr uint32_t kVectorSyncAllFlag = 14;
constexpr uint32_t kMixedSyncAllFlag = 13;

constexpr ApiSupport kApis[] = {
    {"CrossCoreSetFlag, CrossCoreWaitFlag, SyncAll()", TypeSet::Any(), {}, {}},
    {"SyncAll(workspace), IBSet, IBWait", TypeSet::Any(), TypeSet::Any(), TypeSet::Any()},
    {"InitDetermineComputeWorkspace, WaitPreBlock, NotifyNextBlock", TypeSet::Any(), TypeSet::Any(), {}},
};
const ApiFamily kFamily("Synchronisation", kApis);

// Keys of channels and mailboxes. A GM address, which is a key by itself, has none of the top bits.
enum class Purpose : uint64_t {
  kFlag = 1,
  kAllOfKind,
  kSiblings,
  kToVectors,
  kToCube,
  kEveryone,
  kSoftware,
  kBlockOrder
};
constexpr uint64_t KeyOf(Purpose purpose, uint64_t number, uint32_t place) {
  return static_cast<uint64_t>(purpose) << 56 | number << 32 | place;
}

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

struct SignalCount {
  uint32_t sent = 0;
};

void Send(Core& core, const Channel& channel, uint32_t sender, Pipe pipe, Site site) {
  const uint64_t signal = SignalOf(core.id(), core.State<SignalCount>().sent++);
  core.events.OnWork(core, pipe);
  if (CoreObserver* observer = core.observer()) observer->OnSignal(signal, pipe, site);
  core.slot().posts.push_back({channel, sender, signal, site});
}

template <typename DescribeWait>
void Receive(Core& core, uint64_t mailbox, const Call& call, DescribeWait describe) {
  const Signals signals = core.slot().Wait(mailbox, call.site);
  if (signals == nullptr) {
    core.Hang(core.slot().scheduler->ExplainDeadlock(core.slot(),
                                                     fmt::format("{} waits for {}", call.api, describe())));
  }
  if (CoreObserver* observer = core.observer()) observer->OnAwait(*signals, call.site);
}

void RequireFlagHardware(Core& core, const Call& call) {
  core.Require(kApis[0], DataType::kOther, call);
  const KernelType type = core.launch().kernel.type;
  if (type != KernelType::kVector && type != KernelType::kCube) return;
  core.Hang({.kind = Kind::kDeadlock,
             .site = call.site,
             .message = fmt::format("{} needs the cross-core flags, which are off in a {}-only kernel",
                                    call.api, type == KernelType::kCube ? "cube" : "vector"),
             .notes = {{core.launch().kernel.site, "the kernel is declared here"}},
             .help = type == KernelType::kCube ? "declare it __mix__(1, 0), or KERNEL_TYPE_MIX_AIC_1_0"
                                               : "declare it __mix__(0, 1), or KERNEL_TYPE_MIX_AIV_1_0"});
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

uint32_t VectorCoreCount(const Core& core) { return core.launch().blocks * core.identity().sub_block_count; }

// The chip's protocol keeps its state in the workspace and goes through the scratch tensor with every pipe
// drained. Its state lives in the exchange here, but the memory that it needs must be there.
void UseWorkspace(Core& core, const View& workspace, uint64_t workspace_bytes, const View& scratch,
                  uint64_t scratch_bytes, const Call& call) {
  core.RequireSpace(workspace, Space::kGm, "gmWorkspace", call);
  core.RequireSpace(scratch, Space::kUb, "ubWorkspace", call);
  Access whole{&workspace, Mode::kWrite, Layout::Contiguous(workspace_bytes), sizeof(int32_t)};
  core.Resolve(call, whole);
  PipeBarrier(core, Pipe::kAll, call.site);
  Access clobber{&scratch, Mode::kClobber, Layout::Contiguous(scratch_bytes)};
  core.Issue({call, Pipe::kMte2, Opcode::kTransfer, DataType::kInt32, 1, {&clobber, 1}});
  std::memset(clobber.data, static_cast<int>(kPoison), scratch_bytes);
  PipeBarrier(core, Pipe::kAll, call.site);
}

void RequireZeroed(Core& core, uint64_t address, const Call& call) {
  int32_t word = 0;
  std::memcpy(&word, reinterpret_cast<const void*>(address), sizeof(word));
  if (word == 0) return;
  core.Note({.kind = Kind::kBadParameter,
             .site = call.site,
             .message = fmt::format("{} needs gmWorkspace to hold zeros, but finds {:#x}", call.api,
                                    static_cast<uint32_t>(word)),
             .help = "clear it with aclrtMemset before the launch"});
}

// The GM address that stands for one of IBSet's flags; 0 on a cube core, which skips the call.
uint64_t BlockFlagAddress(Core& core, const View& workspace, const View& scratch, int32_t block,
                          int32_t event, const Call& call) {
  if (!core.Has(Pipe::kV)) return 0;
  core.RequireRange(block, 0, VectorCoreCount(core) - 1, "blockIdx", call);
  core.RequireRange(event, 0, INT32_MAX, "eventID", call);
  const uint64_t offset = (uint64_t{VectorCoreCount(core)} * event + block) * kBlockBytes;
  UseWorkspace(core, workspace, offset + kBlockBytes, scratch, kBlockBytes, call);
  return workspace.address + offset;
}

struct BlockOrder {
  bool started = false;
  bool waited = false;
};

// False on a cube core, which skips the call.
bool UseBlockOrder(Core& core, const View& workspace, const View& scratch, const Call& call) {
  if (!core.Has(Pipe::kV)) return false;
  core.Require(kApis[2], DataType::kOther, call);
  if (!core.State<BlockOrder>().started)
    core.BadParameter(call, "comes before InitDetermineComputeWorkspace");
  const uint64_t bytes = uint64_t{VectorCoreCount(core)} * kBlockBytes;
  UseWorkspace(core, workspace, bytes, scratch, bytes, call);
  return true;
}

}  // namespace

void SetCrossCoreFlag(uint32_t mode, Pipe pipe, uint32_t flag, const Call& call) {
  Core& core = CurrentCore(call);
  RequireFlagHardware(core, call);
  core.RequireRange(mode, 0, 2, "modeId", call);
  if (pipe == Pipe::kS || pipe == Pipe::kAll) {
    core.BadParameter(call, "does not take PIPE_S or PIPE_ALL", "name the pipe that wrote the data");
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
  RequireFlagHardware(core, call);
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

void SoftwareSyncAll(const View& workspace, const View& scratch, int32_t cores, Site site) {
  const Call call{"SyncAll", site};
  Core& core = CurrentCore(call);
  if (!core.Has(Pipe::kV)) return;
  core.RequireRange(cores, 0, VectorCoreCount(core), "usedCores", call);
  const uint32_t count = cores == 0 ? VectorCoreCount(core) : cores;
  const auto index = static_cast<uint32_t>(core.identity().index);
  if (index >= count) {
    core.BadParameter(call, fmt::format("joins the first {} cores, but is called on core {}", count, index),
                      "call it only on the cores that take part");
  }
  UseWorkspace(core, workspace, uint64_t{count} * kBlockBytes, scratch, uint64_t{count} * kBlockBytes, call);
  Send(core, {KeyOf(Purpose::kSoftware, count, 0), count, KeyOf(Purpose::kSoftware, count, 0), count, false},
       index, Pipe::kMte3, site);
  Receive(core, KeyOf(Purpose::kSoftware, count, index), call,
          [&] { return fmt::format("{} vector cores", count); });
  RequireZeroed(core, workspace.address + uint64_t{index} * kBlockBytes, call);
}

void SetBlockFlag(const View& workspace, const View& scratch, int32_t block, int32_t event, Site site) {
  const Call call{"IBSet", site};
  Core& core = CurrentCore(call);
  const uint64_t address = BlockFlagAddress(core, workspace, scratch, block, event, call);
  if (address == 0) return;
  RequireZeroed(core, address, call);
  Send(core, {address, 1, address, 1, false}, 0, Pipe::kMte3, site);
}

void WaitBlockFlag(const View& workspace, const View& scratch, int32_t block, int32_t event, Site site) {
  const Call call{"IBWait", site};
  Core& core = CurrentCore(call);
  const uint64_t address = BlockFlagAddress(core, workspace, scratch, block, event, call);
  if (address == 0) return;
  Receive(core, address, call,
          [&] { return fmt::format("IBSet with blockIdx {} and eventID {}", block, event); });
}

void StartBlockOrder(const View& workspace, const View& scratch, Site site) {
  const Call call{"InitDetermineComputeWorkspace", site};
  Core& core = CurrentCore(call);
  core.State<BlockOrder>().started = true;
  UseBlockOrder(core, workspace, scratch, call);
}

void WaitForPreviousBlock(const View& workspace, const View& scratch, Site site) {
  const Call call{"WaitPreBlock", site};
  Core& core = CurrentCore(call);
  const auto index = static_cast<uint32_t>(core.identity().index);
  if (!UseBlockOrder(core, workspace, scratch, call)) return;
  // Block 0 starts the first pass at once, and each later one when the last block has finished the one
  // before.
  if (index == 0 && !std::exchange(core.State<BlockOrder>().waited, true)) return;
  Receive(core, KeyOf(Purpose::kBlockOrder, 0, index), call,
          [] { return "NotifyNextBlock on the block before it"; });
}

void ReleaseNextBlock(const View& workspace, const View& scratch, Site site) {
  const Call call{"NotifyNextBlock", site};
  Core& core = CurrentCore(call);
  if (!UseBlockOrder(core, workspace, scratch, call)) return;
  const uint64_t next = KeyOf(Purpose::kBlockOrder, 0, (core.identity().index + 1) % VectorCoreCount(core));
  Send(core, {next, 1, next, 1, false}, 0, Pipe::kMte3, site);
}

}  // namespace toprope
