#include "machine/schedule/helpers.h"

#include <pthread.h>

#include <atomic>
#include <mutex>
#include <thread>

#include "base/settings.h"
#include "machine/schedule/waiting.h"

namespace toprope {

struct alignas(64) Helper {
  enum : uint32_t { kIdle, kInvited, kWorking };

  [[noreturn]] void Serve() {
    pthread_setname_np(pthread_self(), "toprope-core");
    for (;;) {
      WaitWhileEqual(state, kIdle);
      uint32_t invited = kInvited;
      if (!state.compare_exchange_strong(invited, kWorking)) continue;
      (*work)();
      state.store(kIdle, std::memory_order_release);
    }
  }

  std::atomic<uint32_t> state = kIdle;
  const std::function<void()>* work = nullptr;
};

namespace {

// Helpers live as long as the process, and are started as launches first need them.
struct Pool {
  std::mutex mutex;
  std::vector<Helper*> idle;
  uint32_t started = 0;
};

Pool*& ThePool() {
  static Pool* pool = [] {
    // A forked child has none of the threads.
    pthread_atfork(nullptr, nullptr, [] { ThePool() = new Pool; });
    return new Pool;
  }();
  return pool;
}

}  // namespace

uint32_t HelperCrew::Invite(uint32_t count) {
  Pool& pool = *ThePool();
  {
    const std::lock_guard lock(pool.mutex);
    for (; pool.idle.size() < count && pool.started + 1 < GetSettings().threads; ++pool.started) {
      std::thread(&Helper::Serve, pool.idle.emplace_back(new Helper)).detach();
    }
    for (; helpers_.size() < count && !pool.idle.empty(); pool.idle.pop_back())
      helpers_.push_back(pool.idle.back());
  }
  for (Helper* helper : helpers_) {
    helper->work = &work_;
    helper->state.store(Helper::kInvited);
    helper->state.notify_one();
  }
  return helpers_.size();
}

uint32_t HelperCrew::Close() {
  uint32_t arrived = 0;
  for (Helper* helper : helpers_) {
    uint32_t invited = Helper::kInvited;
    if (!helper->state.compare_exchange_strong(invited, Helper::kIdle)) ++arrived;
  }
  return arrived;
}

HelperCrew::~HelperCrew() {
  if (helpers_.empty()) return;
  for (const Helper* helper : helpers_) {
    for (Backoff backoff; helper->state.load(std::memory_order_acquire) != Helper::kIdle;) backoff.Pause();
  }
  Pool& pool = *ThePool();
  const std::lock_guard lock(pool.mutex);
  pool.idle.insert(pool.idle.end(), helpers_.begin(), helpers_.end());
}

}  // namespace toprope
