// Sending and receiving the signals that every form of cross-core synchronisation is made of.
#pragma once

#include <fmt/core.h>

#include "machine/schedule/scheduler.h"

namespace toprope {

// Keys of channels and mailboxes. A GM address, which is a key by itself, has none of the top bits.
enum class Purpose : uint64_t {
  kFlag = 1,
  kAllOfKind,
  kSiblings,
  kToVectors,
  kToCube,
  kEveryone,
  kSoftware,
  kBlockOrder,
  kMatmul
};
constexpr uint64_t KeyOf(Purpose purpose, uint64_t number, uint32_t place) {
  return static_cast<uint64_t>(purpose) << 56 | number << 32 | place;
}
constexpr Purpose PurposeOf(uint64_t key) { return static_cast<Purpose>(key >> 56); }

// The cross-core flags below `count`, which Matmul uses on the chip.
struct ReservedFlags {
  uint32_t count = 0;
  Site site{};
};

struct SignalCount {
  uint32_t sent = 0;
};

inline void Send(Core& core, const Channel& channel, uint32_t sender, Pipe pipe, Site site) {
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

}  // namespace toprope
