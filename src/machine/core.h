// A running core, as the code of an instruction sees it.
//
// An API call finds its core, checks its parameters, describes itself to Issue and then does its work on the
// host memory that Issue resolved:
//
//   Core& core = CurrentCore(call);
//   if (!core.Has(Pipe::kV)) return;
//   Access accesses[] = {{&dst, Mode::kWrite, layout}, {&src, Mode::kRead, layout}};
//   core.Issue({call, Pipe::kV, Opcode::kArithmetic, type, repeats, accesses, trace});
//   Compute(accesses[0].data, accesses[1].data);
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "chip/api_support.h"
#include "isa/observer.h"
#include "machine/global_window.h"
#include "machine/launch.h"
#include "machine/local_memory.h"
#include "machine/registers.h"
#include "machine/resources/buffer_table.h"
#include "machine/sync/event_flags.h"
#include "machine/transfer/atomic_log.h"
#include "machine/transfer/deferred_loads.h"

namespace toprope {

struct Slot;

class Core final : public ObservedCore {
 public:
  CoreId id() const override { return id_; }
  std::span<const Buffer> buffers() const override { return buffer_table.buffers(); }
  const Identity& identity() const { return identity_; }
  const Launch& launch() const { return *launch_; }
  const Architecture& arch() const { return *arch_; }
  Slot& slot() const { return *slot_; }
  CoreObserver* observer() const { return observer_; }

  // Both kinds of core run a mixed kernel's code, and each skips the calls meant for the other's pipes.
  bool Has(Pipe pipe) const { return (pipes_ >> static_cast<int>(pipe) & 1) != 0; }

  // Stops the kernel unless every access is aligned and inside memory. Fills in their `data`.
  void Issue(const Instruction& instruction) {
    for (Access& access : instruction.accesses) Resolve(instruction.call, access);
    ++activity_;
    if (needs_attention_) [[unlikely]]
      Attend(instruction.call, instruction.pipe, instruction.accesses);
    if (observer_ != nullptr) observer_->OnInstruction(instruction);
  }

  // The same for one element that the scalar unit loads, or stores from `stored`.
  std::byte* IssueScalar(const Call& call, const View& view, uint32_t bytes, bool is_store,
                         const void* stored, bool bypasses_cache = false);

  // The first half of Issue, for an instruction that must look at its operands to know its footprint.
  [[gnu::always_inline]] void Resolve(const Call& call, Access& access) {
    const View& view = *access.view;
    const uint64_t extent = access.layout.Extent();
    if ((view.address & (access.alignment - 1)) != 0) [[unlikely]]
      RejectMisaligned(call, access);
    if (view.space == Space::kGm) {
      global_.Resolve(*this, call, access, extent);
    } else {
      // Even an empty operand must start inside the memory.
      const uint32_t size = memory.size(view.space);
      if (view.address >= size || extent > size - view.address) [[unlikely]]
        RejectOutside(call, access);
      memory.Prepare(view.space, view.address + extent);
      access.data = memory.base(view.space) + view.address;
    }
    if (!deferred_loads.empty()) deferred_loads.Settle(access, extent);
  }

  // Each of these stops the kernel with a bad-parameter finding if its condition does not hold.
  void Require(const ApiSupport& api, DataType type, const Call& call) {
    if (!api.On(*arch_).contains(type)) [[unlikely]]
      RejectType(api, type, call);
  }
  void RequireSpace(const View& view, Space space, const char* operand, const Call& call) {
    if (view.space != space) [[unlikely]]
      RejectSpace(view, space, operand, call);
  }
  void RequireRange(int64_t value, int64_t least, int64_t most, const char* parameter, const Call& call) {
    if (value < least || value > most) [[unlikely]]
      RejectRange(value, least, most, parameter, call);
  }

  void Note(Finding finding) override;
  // The chip would raise an exception, or hang. The kernel stops; no destructor on its stack runs.
  [[noreturn]] void Fault(Finding finding);
  [[noreturn]] void Hang(Finding finding);
  // "{api} {problem}"
  [[noreturn]] void BadParameter(const Call& call, std::string_view problem, std::string help = {});
  [[noreturn]] void Unsupported(std::string_view what, Site site);

  // State that only some instructions use. It is made afresh, by T{}, in each block that asks for it.
  template <typename T>
  T& State() {
    static constexpr char kKey = 0;
    for (const auto& [key, state] : states_) {
      if (key == &kKey) return *static_cast<T*>(state.get());
    }
    return *static_cast<T*>(states_.emplace_back(&kKey, std::make_shared<T>()).second.get());
  }

  // The rest is for the scheduler and the machine's own bookkeeping.
  void BeginBlock(const Launch& launch, Slot& slot, CoreId id, const Identity& identity);
  void EndBlock(bool completed);
  // The observer could no longer be shown a true order of events.
  void DetachObserver();
  void RequestAttention() { needs_attention_ = true; }
  uint64_t CountActivity() { return ++activity_; }
  uint64_t activity() const { return activity_; }
  GlobalWindow& global() { return global_; }

  LocalMemory memory;
  Registers registers;
  EventFlags events;
  BufferTable buffer_table;
  AtomicLog atomics;
  DeferredLoads deferred_loads;

 private:
  void Attend(const Call& call, Pipe pipe, std::span<const Access> accesses);
  [[noreturn]] void RejectMisaligned(const Call& call, const Access& access);
  [[noreturn]] void RejectOutside(const Call& call, const Access& access);
  [[noreturn]] void RejectUnbound(const Call& call);
  [[noreturn]] void RejectType(const ApiSupport& api, DataType type, const Call& call);
  [[noreturn]] void RejectSpace(const View& view, Space space, const char* operand, const Call& call);
  [[noreturn]] void RejectRange(int64_t value, int64_t least, int64_t most, const char* parameter,
                                const Call& call);

  CoreObserver* observer_ = nullptr;
  const Architecture* arch_ = nullptr;
  uint64_t activity_ = 0;
  uint8_t pipes_ = 0;
  volatile bool needs_attention_ = false;  // The watchdog's signal handler sets it too.
  GlobalWindow global_;
  CoreId id_{};
  Identity identity_{};
  const Launch* launch_ = nullptr;
  Slot* slot_ = nullptr;
  std::vector<std::pair<const void*, std::shared_ptr<void>>> states_;
};

// Null while a thread runs host code.
extern __thread Core* running_core __attribute__((tls_model("initial-exec")));

[[noreturn]] void RejectHostCall(const Call& call);

inline Core& CurrentCore(const Call& call) {
  if (running_core == nullptr) [[unlikely]]
    RejectHostCall(call);
  return *running_core;
}

}  // namespace toprope
