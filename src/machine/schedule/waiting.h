// How the threads of a launch wait for each other.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <thread>

namespace toprope {

// Most waits last under a microsecond, far less than putting a thread to sleep takes. Yielding, rather than
// spinning alone, lets the thread that is waited for have the processor when threads outnumber processors.
class Backoff {
 public:
  // Returns false once the wait has lasted long enough that sleeping is better.
  bool Spin() {
    if (++spins_ > kBusySpins) std::this_thread::yield();
    return spins_ < kBusySpins + kYields;
  }

  void Pause() {
    if (!Spin()) std::this_thread::sleep_for(std::chrono::microseconds(50));
  }

 private:
  static constexpr uint64_t kBusySpins = 2000;
  static constexpr uint64_t kYields = 200;
  uint64_t spins_ = 0;
};

// Whoever changes `word` must notify it.
inline void WaitWhileEqual(const std::atomic<uint32_t>& word, uint32_t value) {
  for (Backoff backoff; word.load(std::memory_order_acquire) == value;) {
    if (!backoff.Spin()) word.wait(value, std::memory_order_acquire);
  }
}

}  // namespace toprope
