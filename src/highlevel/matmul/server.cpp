// What a cube core does inside REGIST_MATMUL_OBJ.
#include <optional>

#include "highlevel/matmul/link.h"
#include "machine/schedule/scheduler.h"

namespace toprope::cube {
namespace {

using enum MatmulCommand::Kind;

class Server {
 public:
  Server(Core& core, Link& link, std::span<MatmulObject* const> objects)
      : core_(core), link_(link), objects_(objects), engine_(core.State<Engine>()) {
    for (uint32_t client = 0; client < core.slot().scheduler->grid().vectors; ++client)
      present_[client] = true;
  }

  void Run(Site site) {
    while (present_[0] || present_[1]) {
      if (ServePair() || ServeAlone(0) || ServeAlone(1)) continue;
      auto [client, request] = link_.Collect(core_, site);
      waiting_[client].push_back(std::move(request));
    }
  }

 private:
  // The two halves of an IBShare product run together.
  bool WantsSibling(uint32_t client) const {
    if (waiting_[client].empty()) return false;
    const Order& order = waiting_[client].front().order;
    return order.command.kind == kIterateAll && (order.job.a.shared || order.job.b.shared);
  }

  bool ServePair() {
    if (!WantsSibling(0) || !WantsSibling(1)) return false;
    const Request& first = waiting_[0].front();
    Request& second = waiting_[1].front();
    Follow(core_, second);
    second.order.follows_sibling = !first.order.command.fake;
    // With both operands shared there is only one product.
    second.order.command.fake |= second.order.job.a.shared && second.order.job.b.shared &&
                                 second.order.target == Space::kGm && !first.order.command.fake;
    ServeNext(0);
    ServeNext(1);
    return true;
  }

  bool ServeAlone(uint32_t client) {
    if (waiting_[client].empty() || holder_.value_or(client) != client) return false;
    if (WantsSibling(client) && present_[1 - client] && !holder_) return false;
    ServeNext(client);
    return true;
  }

  void ServeNext(uint32_t client) {
    Request request = std::move(waiting_[client].front());
    waiting_[client].pop_front();
    Follow(core_, request);
    engine_.LimitL1(request.l1_end);
    Order& order = request.order;
    const Site site = order.call.site;
    if (request.kind == Request::Kind::kCopy) {
      PipeBarrier(core_, Pipe::kAll, site);
      request.copy();
      PipeBarrier(core_, Pipe::kAll, site);
      if (request.wants_reply) link_.Reply(core_, client, kMaxObjects, site);
      return;
    }
    holder_.reset();
    if (request.kind == Request::Kind::kLeave) {
      present_[client] = false;
      return;
    }
    // The client's callbacks may have been compiled for a vector core.
    order.job.callbacks = objects_[order.job.number]->callbacks;
    if (request.kind == Request::Kind::kStream) return Stream(client, order);
    engine_.Execute(core_, order);
    if (order.command.kind == kIterate || order.command.keeps_tile) holder_ = client;
    if (request.wants_reply) link_.Reply(core_, client, order.job.number, site);
  }

  void Stream(uint32_t client, Order& iterate) {
    Order store = iterate;
    store.command = {.kind = kGetTile, .dst = iterate.job.workspace, .sequential = true};
    while (engine_.Execute(core_, iterate)) {
      engine_.Execute(core_, store);
      link_.Reply(core_, client, iterate.job.number, iterate.call.site);
      const Region tile = TileAt(iterate.job, iterate.job.cursor);
      store.command.dst =
          store.command.dst.Advanced(PlaceOf(iterate.job, tile, Space::kUb, true).layout.Extent());
    }
  }

  Core& core_;
  Link& link_;
  std::span<MatmulObject* const> objects_;
  Engine& engine_;
  std::array<bool, kMaxClients> present_{};
  std::array<std::deque<Request>, kMaxClients> waiting_;
  std::optional<uint32_t> holder_;  // The client whose tile is in L0C, which the other must wait for.
};

}  // namespace

void Serve(Core& core, Link& link, std::span<MatmulObject* const> objects, Site site) {
  Server(core, link, objects).Run(site);
}

}  // namespace toprope::cube
