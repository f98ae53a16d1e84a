// The pool of threads that help whichever threads run launches.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

namespace toprope {

struct Helper;

// Helpers borrowed for one launch. A sleeping one takes tens of microseconds to arrive, so the launch never
// depends on one that has not.
class HelperCrew {
 public:
  explicit HelperCrew(std::function<void()> work) : work_(std::move(work)) {}
  HelperCrew(const HelperCrew&) = delete;
  HelperCrew& operator=(const HelperCrew&) = delete;
  // Waits for the helpers to return from `work`.
  ~HelperCrew();

  // Asks up to `count` idle helpers to run `work`, and returns how many were asked.
  uint32_t Invite(uint32_t count);
  // Withdraws the invitations that were not taken up yet, and returns how many were.
  uint32_t Close();

 private:
  std::function<void()> work_;
  std::vector<Helper*> helpers_;
};

}  // namespace toprope
