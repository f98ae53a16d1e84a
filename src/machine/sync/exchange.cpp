#include "machine/sync/exchange.h"

#include <map>

#include "machine/schedule/slot.h"
#include "machine/sync/signals.h"

namespace toprope {
namespace {

constexpr size_t kMaxFlagCount = 15;

}  // namespace

void Exchange::Accept(const Post& post, Slot& sender) {
  const Channel& channel = post.channel;
  Gathering& gathering = gatherings_[channel.key];
  if (gathering.by_sender.size() <= post.sender) gathering.by_sender.resize(post.sender + 1);
  gathering.by_sender[post.sender].push_back(post.signal);
  if (gathering.by_sender[post.sender].size() == 1) ++gathering.senders_heard;
  if (gathering.senders_heard < channel.senders) return;

  auto signals = std::make_shared<std::vector<uint64_t>>();
  signals->reserve(channel.senders);
  for (std::vector<uint64_t>& sent : gathering.by_sender) {
    if (sent.empty()) continue;
    signals->push_back(sent.front());
    sent.erase(sent.begin());
    if (sent.empty()) --gathering.senders_heard;
  }
  for (uint32_t index = 0; index < channel.mailboxes; ++index) {
    Mailbox& mailbox = mailboxes_[channel.first_mailbox + index];
    mailbox.deliveries.push_back(signals);
    mailbox.site = post.site;
    mailbox.slot = sender.index;
    mailbox.is_hardware_flag = channel.is_hardware_flag;
    // No wait is served within a round. The chip may run a receiver just as late, so this can happen there.
    if (!channel.is_hardware_flag || mailbox.deliveries.size() - mailbox.taken <= kMaxFlagCount) continue;
    // Vector cores usually keep up with the products of their cube core, so that run goes on.
    const bool likely_drained = PurposeOf(channel.key) == Purpose::kToVectors;
    if (!likely_drained) sender.ending = sender.id.is_cube ? Ending::kCubeFault : Ending::kVectorFault;
    sender.findings.Add(
        {.kind = Kind::kEventMisuse,
         .site = post.site,
         .message =
             "this cross-core flag can be set 16 times before it is waited for, but its counter holds 15",
         .help =
             "make the sender wait for the receiver at least every 15 signals, or move to another flag id"},
        sender.id);
  }
}

void Exchange::Deliver(std::span<Slot> slots) {
  for (Slot& slot : slots) {
    for (const Post& post : slot.posts) Accept(post, slot);
    slot.posts.clear();
  }
  for (Slot& slot : slots) {
    if (slot.state != Slot::State::kWaiting) continue;
    Mailbox& mailbox = mailboxes_[slot.wait.mailbox];
    if (mailbox.deliveries.empty()) continue;
    slot.wait.signals = std::move(mailbox.deliveries[mailbox.taken++]);
    slot.state = Slot::State::kRunnable;
    if (mailbox.taken * 2 >= mailbox.deliveries.size()) {
      mailbox.deliveries.erase(mailbox.deliveries.begin(),
                               mailbox.deliveries.begin() + std::exchange(mailbox.taken, 0));
    }
  }
}

void Exchange::NoteUnconsumed(std::span<Slot> slots) {
  std::map<uint64_t, const Mailbox*> unconsumed;
  for (const auto& [key, mailbox] : mailboxes_) {
    if (mailbox.is_hardware_flag && !mailbox.deliveries.empty()) unconsumed[key] = &mailbox;
  }
  for (const auto& [key, mailbox] : unconsumed) {
    Slot& sender = slots[mailbox->slot];
    sender.findings.Add(
        {.kind = Kind::kLeftoverState,
         .severity = Severity::kWarning,
         .site = mailbox->site,
         .message = "a core that this cross-core flag reaches never waits for it",
         .help = "match every CrossCoreSetFlag with a CrossCoreWaitFlag on each receiving core"},
        sender.id);
  }
}

}  // namespace toprope
