// The forms of cross-core synchronisation that go through a workspace in GM.
#include <fmt/core.h>

#include <cstring>

#include "machine/sync/flags.h"
#include "machine/sync/signals.h"
#include "toprope/abi/sync.h"

namespace toprope {
namespace {

constexpr ApiSupport kApis[] = {
    {"SyncAll(workspace), IBSet, IBWait", TypeSet::Any(), TypeSet::Any(), TypeSet::Any()},
    {"InitDetermineComputeWorkspace, WaitPreBlock, NotifyNextBlock", TypeSet::Any(), TypeSet::Any(), {}},
    {"GroupBarrier", TypeSet::Any(), {}, {}},
};
const ApiFamily kFamily("Synchronisation", kApis);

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
  core.Require(kApis[1], DataType::kOther, call);
  if (!core.State<BlockOrder>().started)
    core.BadParameter(call, "comes before InitDetermineComputeWorkspace");
  const uint64_t bytes = uint64_t{VectorCoreCount(core)} * kBlockBytes;
  UseWorkspace(core, workspace, bytes, scratch, bytes, call);
  return true;
}

// False on a cube core, which skips the call.
bool UseGroup(Core& core, const Group& group, uint32_t member, uint32_t members, const Call& call) {
  constexpr uint32_t kAlignment = 512;
  if (!core.Has(Pipe::kV)) return false;
  core.Require(kApis[2], DataType::kOther, call);
  core.RequireRange(member, 0, int64_t{members} - 1, "an index", call);
  const View workspace{.address = group.workspace, .space = Space::kGm};
  Access whole{&workspace, Mode::kWrite, Layout::Contiguous(group.workspace_bytes()), kAlignment};
  core.Resolve(call, whole);
  RequireZeroed(core, group.workspace, call);
  return true;
}

}  // namespace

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

void ArriveAtGroup(const Group& group, uint32_t arriver, Site site) {
  const Call call{"Arrive", site};
  Core& core = CurrentCore(call);
  if (!UseGroup(core, group, arriver, group.arrivers, call)) return;
  Send(core, {group.workspace, group.arrivers, group.workspace, group.waiters, false}, arriver, Pipe::kMte3,
       site);
}

void WaitForGroup(const Group& group, uint32_t waiter, Site site) {
  const Call call{"Wait", site};
  Core& core = CurrentCore(call);
  if (!UseGroup(core, group, waiter, group.waiters, call)) return;
  Receive(core, group.workspace + waiter, call,
          [&] { return fmt::format("Arrive on {} cores", group.arrivers); });
}

}  // namespace toprope
