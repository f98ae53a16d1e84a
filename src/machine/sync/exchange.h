// Signals between the cores of a launch. Cores post during a round; delivery happens between rounds.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

#include "toprope/abi/site.h"

namespace toprope {

struct Slot;

using Signals = std::shared_ptr<const std::vector<uint64_t>>;

// Once each of a channel's senders has posted, their signals go together to every one of its mailboxes.
struct Channel {
  uint64_t key;
  uint32_t senders;
  uint64_t first_mailbox;
  uint32_t mailboxes;
  bool is_hardware_flag;  // Its mailboxes are counters that hold at most 15.
};

struct Post {
  Channel channel;
  uint32_t sender;
  uint64_t signal;
  Site site;
};

struct PendingWait {
  uint64_t mailbox = 0;
  Site site{};
  Signals signals;  // Set when the wait is over.
};

class Exchange {
 public:
  // Takes the slots' posts, and makes runnable those whose wait is satisfied.
  void Deliver(std::span<Slot> slots);
  // Reports flags that would leak into the next kernel.
  void NoteUnconsumed(std::span<Slot> slots);

 private:
  struct Gathering {
    std::vector<std::vector<uint64_t>> by_sender;
    uint32_t senders_heard = 0;
  };
  struct Mailbox {
    std::vector<Signals> deliveries;
    size_t taken = 0;
    // Of the latest delivery.
    Site site{};
    uint32_t slot = 0;
    bool is_hardware_flag = false;
  };

  void Accept(const Post& post, Slot& sender);

  std::unordered_map<uint64_t, Gathering> gatherings_;
  std::unordered_map<uint64_t, Mailbox> mailboxes_;
};

}  // namespace toprope
