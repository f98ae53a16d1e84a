#include "highlevel/matmul/link.h"

#include <map>
#include <tuple>

#include "machine/sync/signals.h"

namespace toprope::cube {
namespace {

constexpr uint32_t kMailboxes = 1 + kMaxClients * (kMaxObjects + 1);

uint32_t ReplyNumber(uint32_t client, uint32_t object) { return 1 + client * (kMaxObjects + 1) + object; }

void SendTo(Core& core, uint64_t mailbox, Pipe pipe, Site site) {
  Send(core, {mailbox, 1, mailbox, 1, false}, 0, pipe, site);
}

struct Joined {
  uint32_t times = 0;
};

}  // namespace

std::shared_ptr<Link> Link::Join(Core& core) {
  static std::mutex mutex;
  static std::map<std::tuple<uint64_t, uint32_t, uint32_t>, std::shared_ptr<Link>> forming;
  const uint32_t generation = core.State<Joined>().times++;
  const std::scoped_lock lock(mutex);
  const auto [entry, is_new] =
      forming.try_emplace({core.slot().launch_number(), core.id().block, generation});
  if (is_new) {
    entry->second = std::make_shared<Link>();
    entry->second->generation_ = generation;
  }
  std::shared_ptr<Link> link = entry->second;
  if (++link->members_ == core.slot().scheduler->grid().cores_per_block()) forming.erase(entry);
  return link;
}

uint64_t Link::MailboxOf(const Core& core, uint32_t number) const {
  return KeyOf(Purpose::kMatmul, generation_ * kMailboxes + number, core.id().block);
}

void Link::Post(Core& client, Request request) {
  SendTo(client, MailboxOf(client, 0), Pipe::kMte3, request.order.call.site);
  request.signal = client.slot().posts.back().signal;
  const std::scoped_lock lock(mutex_);
  posted_[client.id().sub_block].push_back(std::move(request));
}

std::pair<uint32_t, Request> Link::Collect(Core& cube, Site site) {
  const Signals signals = cube.slot().Wait(MailboxOf(cube, 0), site);
  if (signals == nullptr) {
    cube.Hang(cube.slot().scheduler->ExplainDeadlock(
        cube.slot(), "Matmul waits for its vector cores to call it, or to finish"));
  }
  const std::scoped_lock lock(mutex_);
  const uint32_t client = !posted_[0].empty() && posted_[0].front().signal == signals->front() ? 0 : 1;
  std::pair collected{client, std::move(posted_[client].front())};
  posted_[client].pop_front();
  return collected;
}

void Link::Reply(Core& cube, uint32_t client, uint32_t object, Site site) const {
  SendTo(cube, MailboxOf(cube, ReplyNumber(client, object)), Pipe::kFix, site);
}

void Link::AwaitReply(Core& client, uint32_t object, const Call& call) const {
  Receive(client, MailboxOf(client, ReplyNumber(client.id().sub_block, object)), call,
          [] { return "its cube core"; });
}

}  // namespace toprope::cube
