// Finds the places where the GM accesses of different cores meet, without comparing all pairs.
#pragma once

#include <functional>
#include <span>

#include "check/global_record.h"

namespace toprope {

// A record, or some rows of it.
struct Piece {
  const GlobalRecord* record;
  Footprint footprint;
  Interval hull;
  Time time;  // Rows other than the last are taken to be as early as the first.
};

using MeetingVisitor = std::function<void(const Piece& a, const Piece& b, Interval shared)>;

enum class Scope : uint8_t {
  kWrites,      // Plain writes with each other.
  kBytes,       // Any two accesses of which one writes, unless both are atomic.
  kDirtyLines,  // Writes, with a store through the scalar cache widened to its lines.
};

// Calls `visit` for pairs from different cores that share bytes. It skips most pairs that are safely
// ordered, not all. The records must be in the order of their rounds.
void ForEachMeeting(std::span<const GlobalRecord> records, Scope scope, const MeetingVisitor& visit);

}  // namespace toprope
