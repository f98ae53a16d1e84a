#include "base/finding.h"

#include <array>

namespace toprope {

std::string_view NameOf(Kind kind) {
  static constexpr std::array kNames = {
      "out-of-bounds", "misaligned",     "capacity",    "bad-parameter", "truncated-copy", "uninitialized",
      "pipe-race",     "core-race",      "stream-race", "cache-line",    "deadlock",       "event-misuse",
      "queue-misuse",  "leftover-state", "bad-pointer", "leak",          "unsupported",    "unused",
      "assertion",     "crash",          "timeout"};
  static_assert(kNames.size() == static_cast<size_t>(Kind::kTimeout) + 1);
  return kNames[static_cast<size_t>(kind)];
}

}  // namespace toprope
