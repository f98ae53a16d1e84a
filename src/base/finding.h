// A fault in the user's program, as data.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "toprope/abi/site.h"

namespace toprope {

enum class Kind : uint8_t {
  kOutOfBounds,
  kMisaligned,
  kCapacity,
  kBadParameter,
  kTruncatedCopy,
  kUninitialized,
  kPipeRace,
  kCoreRace,
  kStreamRace,
  kCacheLine,
  kDeadlock,
  kEventMisuse,
  kQueueMisuse,
  kLeftoverState,
  kBadPointer,
  kLeak,
  kUnsupported,
  kUnused,     // Looked for only on request.
  kAssertion,  // The kernel's own assert or Trap.
  kCrash,      // A signal in kernel code.
  kTimeout,    // A kernel that never ends.
};

// An error can fault, hang or change a result on the chip. Anything merely suspect is a warning.
enum class Severity : uint8_t { kError, kWarning };

struct Note {
  Site site{};
  std::string message;
};

struct Finding {
  Kind kind;
  Severity severity = Severity::kError;
  Site site{};
  std::string message;
  std::vector<Note> notes;
  std::string help;
  std::string context;             // "add_custom, vector core 3 of 8 (and 7 other cores)"; empty on the host.
  std::vector<const void*> stack;  // Return addresses, innermost first.
};

// The name in brackets: "out-of-bounds".
std::string_view NameOf(Kind kind);

}  // namespace toprope
