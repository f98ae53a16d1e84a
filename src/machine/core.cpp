#include "machine/core.h"

#include <algorithm>
#include <initializer_list>

#include "machine/schedule/slot.h"
#include "toprope/abi/scalar_code.h"

__thread int64_t block_idx = 0;
__thread int64_t block_num = 0;

namespace toprope {
namespace {

constexpr uint8_t PipeBits(std::initializer_list<Pipe> pipes) {
  uint8_t bits = 0;
  for (const Pipe pipe : pipes) bits |= 1U << static_cast<int>(pipe);
  return bits;
}

constexpr uint8_t kVectorOnlyPipes = PipeBits({Pipe::kV});
constexpr uint8_t kCubeOnlyPipes = PipeBits({Pipe::kM, Pipe::kMte1, Pipe::kFix});

}  // namespace

__thread Core* running_core = nullptr;
__thread CoreRegisters core_registers{};

void Core::BeginBlock(const Launch& launch, Slot& slot, CoreId id, const Identity& identity) {
  launch_ = &launch;
  arch_ = &launch.chip.arch;
  slot_ = &slot;
  id_ = id;
  identity_ = identity;
  pipes_ = ~(!arch_->split_cores ? 0 : id.is_cube ? kVectorOnlyPipes : kCubeOnlyPipes);
  activity_ = 0;
  needs_attention_ = false;
  memory.Reset(*arch_);
  registers = {};
  events.Reset(*arch_);
  buffer_table.Reset();
  deferred_loads.Clear();
  global_.BeginBlock(slot.launch_number());
  states_.clear();
  observer_ = launch.observer != nullptr ? &launch.observer->OnBlockStart(*this) : nullptr;
}

void Core::EndBlock(bool completed) {
  if (completed) {
    events.CheckAtExit(*this);
    CheckRegistersAtExit(*this);
  }
  if (observer_ != nullptr) observer_->OnEnd(completed);
  observer_ = nullptr;
}

void Core::DetachObserver() { EndBlock(false); }

std::byte* Core::IssueScalar(const Call& call, const View& view, uint32_t bytes, bool is_store,
                             const void* stored, bool bypasses_cache) {
  const uint32_t alignment = view.space == Space::kGm ? 1 : std::min(bytes & -bytes, 4U);
  Access access{&view, is_store ? Mode::kWrite : Mode::kRead, Layout::Contiguous(bytes), alignment};
  Resolve(call, access);
  ++activity_;
  if (needs_attention_) [[unlikely]]
    Attend(call, Pipe::kS, {&access, 1});
  if (observer_ != nullptr) {
    observer_->OnScalarAccess(
        {call, &view, access.allocation, access.data, bytes, is_store, bypasses_cache, stored});
  }
  return access.data;
}

void Core::Attend(const Call& call, Pipe pipe, std::span<const Access> accesses) {
  needs_attention_ = false;
  slot_->StopIfAsked(call.site);
  events.OnWork(*this, pipe);
  atomics.CommitIfTouched(*this, accesses);
  CheckWatchpoints(*this, call, pipe, accesses);
  if (events.stalled() || !atomics.empty() || !registers.watchpoints.empty()) needs_attention_ = true;
}

void Core::Note(Finding finding) { slot_->findings.Add(std::move(finding), id_); }

void Core::Fault(Finding finding) {
  Note(std::move(finding));
  slot_->Abandon(id_.is_cube ? Ending::kCubeFault : Ending::kVectorFault);
}

void Core::Hang(Finding finding) {
  Note(std::move(finding));
  slot_->Abandon(id_.is_cube ? Ending::kCubeHang : Ending::kVectorHang);
}

}  // namespace toprope
