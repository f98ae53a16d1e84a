#include "machine/schedule/slot.h"

#include <fmt/core.h>

#include <memory>
#include <utility>

#include "base/settings.h"
#include "machine/schedule/scheduler.h"
#include "machine/transfer/streaming.h"
#include "toprope/abi/scalar_code.h"

namespace toprope {
namespace {

namespace context = boost::context;

// The largest print buffer that the chip's runtime can be given.
constexpr uint64_t kMaxPrintedBytes = uint64_t{64} << 20;

// Last in, first out: blocks that never wait all run in the same memory, which stays in the host's cache.
thread_local std::vector<std::unique_ptr<Core>> idle_cores;

std::unique_ptr<Core> TakeCore() {
  if (idle_cores.empty()) return std::make_unique<Core>();
  std::unique_ptr<Core> core = std::move(idle_cores.back());
  idle_cores.pop_back();
  return core;
}

// The stack belongs to the core and outlives any fibre on it.
struct BorrowedStack {
  context::stack_context allocate() const {
    context::stack_context stack;
    stack.size = bytes.size();
    stack.sp = bytes.data() + bytes.size();
    return stack;
  }
  void deallocate(context::stack_context&) const {}

  std::span<std::byte> bytes;
};

}  // namespace

void Slot::RunSegment() {
  if (core_ == nullptr) {
    core_ = TakeCore();
    id = scheduler->grid().IdOf(index, index / scheduler->grid().cores_per_block());
    // Stacks that all start at one offset in a page would fight for the same few lines of the host's cache.
    const std::span<std::byte> whole = core_->memory.stack();
    fibre_ = context::fiber(std::allocator_arg, BorrowedStack{whole.first(whole.size() - index % 16 * 256)},
                            [this](context::fiber&& worker) {
                              worker_ = std::move(worker);
                              RunBlocks();
                              return std::move(worker_);
                            });
  }
  const std::span<std::byte> stack = core_->memory.stack();
  core_registers = {reinterpret_cast<uintptr_t>(stack.data()), stack.size(), scalar_steps_, id.is_cube};
  block_idx = id.block;
  block_num = scheduler->grid().blocks;
  turns_seen_ = 0;
  fibre_ = std::move(fibre_).resume();
  running_core = nullptr;
  scalar_steps_ = std::exchange(core_registers, {}).scalar_steps;

  if (state != State::kDone) core_->deferred_loads.SettleAll();
  FinishStreaming();
  core_->atomics.Commit(*core_);
  if (core_->global().TakeProgress()) scheduler->NoteProgress();
  if (state == State::kDone) {
    // Destroying an abandoned fibre would unwind it, and kernel code need not allow for that.
    new (&fibre_) context::fiber();
    idle_cores.push_back(std::move(core_));
  }
  rounds_done.store(state == State::kDone ? UINT32_MAX : scheduler->round() + 1, std::memory_order_release);
}

void Slot::RunBlocks() {
  const Launch& launch = scheduler->launch();
  const Grid& grid = scheduler->grid();
  const KernelEntry entry = id.is_cube ? launch.kernel.cube_entry : launch.kernel.vector_entry;
  for (uint32_t block = id.block; block < grid.blocks && !scheduler->stopping(); block += grid.groups) {
    id = grid.IdOf(index, block);
    block_idx = block;
    core_registers.scalar_steps = 0;
    printed_bytes_ = 0;
    core_->BeginBlock(launch, *this, id, grid.IdentityOf(id));
    running_core = core_.get();
    entry(launch.arguments);
    core_->EndBlock(true);
  }
  state = State::kDone;
}

void Slot::Suspend() {
  worker_ = std::move(worker_).resume();
  running_core = core_.get();
}

void Slot::Yield(Site site) {
  Suspend();
  StopIfAsked(site);
}

Signals Slot::Wait(uint64_t mailbox, Site site) {
  wait = {.mailbox = mailbox, .site = site};
  state = State::kWaiting;
  Suspend();
  if (scheduler->stopping() && scheduler->stop_reason() != Scheduler::Stop::kDeadlock)
    Abandon(Ending::kCompleted);
  return std::move(wait.signals);
}

void Slot::Abandon(Ending how) {
  core_->EndBlock(false);
  ending = how;
  state = State::kDone;
  Suspend();
  __builtin_unreachable();
}

void Slot::StopIfAsked(Site site) {
  if (scheduler->stop_reason() == Scheduler::Stop::kTimeout) {
    core_->Hang(
        {.kind = Kind::kTimeout,
         .site = site,
         .message = fmt::format("the kernel is still here after {} s of processor time without progress",
                                GetSettings().timeout_s),
         .help = "look for a loop that never ends, or a poll that nothing answers; TOPROPE_TIMEOUT sets the "
                 "limit"});
  }
  if (scheduler->stopping()) Abandon(Ending::kCompleted);
}

bool Slot::HasTurn() {
  const std::span<Slot> slots = scheduler->slots();
  while (turns_seen_ < index &&
         slots[turns_seen_].rounds_done.load(std::memory_order_acquire) > scheduler->round()) {
    ++turns_seen_;
  }
  return turns_seen_ == index;
}

void Slot::WaitForTurn() {
  for (Backoff backoff; !HasTurn();) backoff.Pause();
}

const Allocation* Slot::Pin(uint64_t address) { return scheduler->Pin(address); }

uint64_t Slot::launch_number() const { return scheduler->number(); }

void Slot::Print(const std::string& text) {
  if (printed_bytes_ > kMaxPrintedBytes) return;
  printed_bytes_ += text.size();
  if (output.empty() || output.back().core != id.index) output.push_back({id.index, {}});
  output.back().text +=
      printed_bytes_ > kMaxPrintedBytes ? "toprope: this core's output is cut at 64 MiB\n" : text;
}

}  // namespace toprope
