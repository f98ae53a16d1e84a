// Judges what the cores of one launch did to GM: races, and what their private caches lose or hide.
//
// Two accesses are ordered if the later core had learnt, through signals, that the earlier one was complete.
// A flag that one core writes and another polls also orders, loosely: all that the writer did before its last
// write of a flag counts as done for all that the poller does after its first poll.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "check/meetings.h"
#include "check/polling.h"

namespace toprope {

// Sets same_as_rivals in the records of the round that just ended, while GM still holds what they wrote.
void CompareRivalWrites(std::span<GlobalRecord> round);

// How two accesses clash. The first is the one that a finding points at.
enum class Clash : uint8_t {
  kRace,
  kEarlySignal,  // A race because the other core signalled on a pipe that had not waited for its access.
  kSameValues,   // A race that cannot change the result.
  kPerhapsPoll,  // A race, unless the read is a poll.
  kUnflushed,    // The other core's store may still be in its cache.
  kStale,        // This core's cache line is older than the other core's write.
  kSharedLine,   // Different bytes of one line, which is written back whole.
};

struct Conflict {
  struct Side {
    Call call;
    CoreId core;
    Mode mode;
    Pipe pipe;
  };

  Clash clash;
  Side first;
  Side second;
  const UsedAllocation* allocation;
  uint64_t offset;
  std::vector<uint32_t> cores;  // All that clash so between these lines, sorted.
};

class CoreRaces {
 public:
  // May be given records again that it has seen.
  void Judge(std::span<const GlobalRecord> records);

  // One for each clash and pair of lines, in an order that does not depend on the host.
  std::vector<Conflict> Conflicts() const;

 private:
  struct FlagUse {
    Time first_poll = kEndOfTime;
    Time last_write = 0;
  };

  void JudgeBytes(const Piece& a, const Piece& b, Interval shared);
  void JudgeOrdered(const Piece& earlier, const Piece& later, Interval shared);
  void JudgeLine(const Piece& a, const Piece& b, Interval shared);
  Polling PollingOf(const GlobalRecord& read);
  bool OrderedByFlags(const GlobalRecord& a, const GlobalRecord& b) const;
  bool WroteTheSameBefore(const GlobalRecord& access, const GlobalRecord& rival, Interval shared) const;
  void Add(Clash clash, const GlobalRecord& first, const GlobalRecord& second, Interval shared);

  std::map<uint32_t, std::vector<const GlobalRecord*>> same_valued_writes_;  // By core.
  std::vector<std::pair<Site, Polling>> polls_;
  std::map<uint32_t, FlagUse> flag_uses_;  // By core.
  bool learnt_of_flags_ = false;
  std::vector<Conflict> conflicts_;
};

}  // namespace toprope
