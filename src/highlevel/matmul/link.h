// The line between the vector cores of a block and their cube core. Requests travel in host memory; a
// cross-core signal goes with each request and each reply, and is what orders the cores.
#pragma once

#include <deque>
#include <functional>
#include <mutex>

#include "highlevel/matmul/engine.h"

namespace toprope::cube {

constexpr uint32_t kMaxClients = 2;
constexpr uint32_t kMaxObjects = 4;

struct Request {
  enum class Kind : uint8_t {
    kOrder,
    kStream,  // Every tile goes to the workspace, with a reply for each.
    kCopy,    // Into L1.
    kLeave
  };

  Kind kind;
  Order order;
  bool wants_reply = false;
  uint32_t l1_end = UINT32_MAX;  // Where the client's own buffers in L1 begin.
  std::function<void()> copy{};
  uint64_t signal = 0;
};

class Link {
 public:
  // The same object for all cores of the block that come here for the same time.
  static std::shared_ptr<Link> Join(Core& core);

  void Post(Core& client, Request request);
  // Waits for the next request to arrive, and says whose it is. The cube core is not yet ordered behind it.
  std::pair<uint32_t, Request> Collect(Core& cube, Site site);

  // Replies about each object are counted apart; those to copies go under kMaxObjects.
  void Reply(Core& cube, uint32_t client, uint32_t object, Site site) const;
  void AwaitReply(Core& client, uint32_t object, const Call& call) const;

 private:
  uint64_t MailboxOf(const Core& core, uint32_t number) const;

  uint32_t generation_ = 0;
  uint32_t members_ = 0;
  std::mutex mutex_;
  std::array<std::deque<Request>, kMaxClients> posted_;
};

// Orders the cube core behind a request that has arrived.
inline void Follow(Core& cube, const Request& request) {
  if (CoreObserver* observer = cube.observer())
    observer->OnAwait({&request.signal, 1}, request.order.call.site);
}

// Runs the clients' requests until they have all left. `objects` are the cube core's own.
void Serve(Core& core, Link& link, std::span<MatmulObject* const> objects, Site site);

}  // namespace toprope::cube
