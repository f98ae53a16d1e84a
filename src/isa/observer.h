// The one interface through which analyses watch a launch.
//
// A launch runs in rounds. In a round every core that can run does so, in parallel, until it ends or waits
// for another core; waits are resolved only between rounds. So what happens in which round does not depend
// on the host's threads.
#pragma once

#include <cstdint>
#include <span>

#include "base/finding.h"
#include "chip/chip.h"
#include "isa/instruction.h"
#include "toprope/abi/kernel.h"

namespace toprope {

struct CoreId {
  uint32_t index;     // Dense and unique in the launch; findings are ordered by it.
  uint32_t block;     // block_idx
  uint8_t sub_block;  // Which vector core of a 1:2 block.
  bool is_cube;
  uint16_t slot;    // The physical core, which runs its blocks one after another.
  uint32_t number;  // GetBlockIdx, by which messages name it.
};

// Ids from here up stand for the hand-overs of unitFlag, which happen a fractal at a time. One set may be
// waited for any number of times.
constexpr uint8_t kUnitFlagEventId = 8;

// Aligned so that compilers build it in a register: built in memory byte by byte, it stalls the host.
struct alignas(4) Event {
  Pipe from;
  Pipe to;
  uint8_t id;
};

// A piece of on-chip memory handed out by TPipe, TBufPool, LocalMemAllocator or a declaration.
// View::buffer is an index into the core's list of them.
struct Buffer {
  enum class State : uint8_t { kStatic, kFree, kAllocated, kEnqueued, kDequeued, kReleased };

  Space space;
  State state;  // kStatic unless a queue owns it; kReleased after its TPipe or pool was reset.
  uint32_t address;
  uint32_t bytes;
  Site site;     // Where it was set up.
  Site changed;  // Where it came into this state.
  int32_t tag;
};

// The number of the signal that a core sends after `earlier` others.
constexpr uint64_t SignalOf(CoreId sender, uint32_t earlier) {
  return uint64_t{sender.index} << 32 | earlier;
}
constexpr uint32_t SenderOf(uint64_t signal) { return signal >> 32; }

// What a core offers its observer.
class ObservedCore {
 public:
  virtual CoreId id() const = 0;
  virtual std::span<const Buffer> buffers() const = 0;
  // Records a finding against this core, with the present call stack. The run goes on.
  virtual void Note(Finding finding) = 0;

 protected:
  ~ObservedCore() = default;
};

// Sees one core's work on one block, in program order, always on one thread, before it takes effect.
class CoreObserver {
 public:
  virtual void OnInstruction(const Instruction& instruction) = 0;
  virtual void OnScalarAccess(const ScalarAccess& access) = 0;
  // A wait is shown after the set that satisfies it.
  virtual void OnSetFlag(Event event, Site site) = 0;
  virtual void OnWaitFlag(Event event, Site site) = 0;
  virtual void OnBarrier(Pipe pipe, Site site) = 0;
  // DataCacheCleanAndInvalid of the line that holds `address`, or of the whole cache if it is 0.
  virtual void OnCacheClean(uint64_t address, Site site) = 0;
  // Between cores: `pipe` sends `signal` once its earlier work is done...
  virtual void OnSignal(uint64_t signal, Pipe pipe, Site site) = 0;
  // ...and nothing further is issued here before all of `signals` were sent. That was in an earlier round.
  virtual void OnAwait(std::span<const uint64_t> signals, Site site) = 0;
  // The block returned, or with `completed` false was stopped. The observer is not used again.
  virtual void OnEnd(bool completed) = 0;

 protected:
  ~CoreObserver() = default;
};

class LaunchObserver {
 public:
  virtual ~LaunchObserver() = default;
  // Called on the thread that will run the core, and so concurrently.
  virtual CoreObserver& OnBlockStart(ObservedCore& core) = 0;
  // Called while no core runs.
  virtual void OnRoundEnd() = 0;
};

}  // namespace toprope
