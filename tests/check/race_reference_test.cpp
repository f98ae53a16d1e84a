// On random programs, the races found are those of a naive checker that keeps sets of instructions and bytes.
#include <gtest/gtest.h>

#include <algorithm>
#include <bitset>
#include <map>
#include <utility>

#include "check/rig.h"

namespace toprope::test {
namespace {

using enum Pipe;
using Instructions = std::bitset<256>;

class Reference {
 public:
  Reference(uint32_t cores, bool auto_sync) : cores_(cores), auto_sync_(auto_sync) {}

  // All that is complete once the pipe has drained.
  Instructions Drain(uint32_t core, Pipe pipe) { return cores_[core].done[pipe] | cores_[core].issued[pipe]; }
  Instructions Signal(uint32_t core, Pipe pipe) { return Drain(core, pipe) | cores_[core].issued[kS]; }

  void Wait(uint32_t core, Pipe pipe, const Instructions& done) {
    for (const Pipe other : {kS, kV, kMte2, kMte3}) {
      if (pipe == other || pipe == kS) cores_[core].done[other] |= done;
    }
  }

  void Barrier(uint32_t core, Pipe pipe) {
    if (pipe != kAll) return Wait(core, pipe, Drain(core, pipe));
    for (const Pipe other : {kS, kV, kMte2, kMte3}) Wait(core, kS, Drain(core, other));
  }

  void Issue(uint32_t core, uint32_t line, Pipe pipe, const std::vector<Operand>& operands) {
    Issued now{core, line, pipe, operands[0].view.raw};
    for (const Operand& operand : operands)
      now.touches.push_back({operand.view.space, operand.mode, BytesOf(operand)});
    if (pipe == kV) {
      const bool automatic = auto_sync_ && !now.raw;
      if (std::exchange(cores_[core].last_vector_automatic, automatic) && automatic) Barrier(core, kV);
    }
    std::vector<size_t> unordered;
    for (size_t i = 0; i < program_.size(); ++i) {
      const bool both_scalar = program_[i].core == core && program_[i].pipe == kS && pipe == kS;
      if (!cores_[core].done[pipe][i] && !both_scalar && Clash(program_[i], now)) unordered.push_back(i);
    }
    for (const size_t i : unordered) {
      const Issued& earlier = program_[i];
      const bool covered = earlier.pipe == kS || pipe == kS || (earlier.pipe == kV && pipe == kV);
      if (auto_sync_ && covered && earlier.core == core && !earlier.raw && !now.raw) {
        Wait(core, pipe, Drain(core, earlier.pipe));
      }
    }
    for (const size_t i : unordered) {
      if (cores_[core].done[pipe][i]) continue;
      // A race is left out if the flag that another one needs would mend it too.
      const auto mends_it = [&](size_t j) {
        const Issued& other = program_[j];
        return program_[i].core == core && other.core == core && other.pipe != program_[i].pipe &&
               other.pipe != kS && other.pipe != pipe && !cores_[core].done[pipe][j] &&
               cores_[core].done[other.pipe][i];
      };
      if (std::ranges::any_of(unordered, mends_it)) continue;
      (program_[i].core == core ? pipe_races : core_races).insert(std::minmax(program_[i].line, line));
    }
    cores_[core].issued[pipe].set(program_.size());
    program_.push_back(std::move(now));
  }

  std::set<LinePair> pipe_races;
  std::set<LinePair> core_races;

 private:
  struct Touch {
    Space space;
    Mode mode;
    std::set<uint64_t> bytes;
  };
  struct Issued {
    uint32_t core;
    uint32_t line;
    Pipe pipe;
    bool raw;
    std::vector<Touch> touches;
  };
  struct Core {
    std::map<Pipe, Instructions> done;
    std::map<Pipe, Instructions> issued;
    bool last_vector_automatic = false;
  };

  static bool Clash(const Issued& a, const Issued& b) {
    for (const Touch& x : a.touches) {
      for (const Touch& y : b.touches) {
        const bool same_memory = x.space == y.space && (x.space == Space::kGm || a.core == b.core);
        const bool commute = x.mode == y.mode && x.mode != Mode::kWrite;
        if (same_memory && !commute && ShareAByte(x.bytes, y.bytes)) return true;
      }
    }
    return false;
  }

  std::vector<Core> cores_;
  bool auto_sync_;
  std::vector<Issued> program_;
};

// Runs the same random program through the checker and the reference.
class Trial {
 public:
  Trial(uint32_t seed, uint32_t cores)
      : dice_(seed), cores_(cores), auto_sync_(dice_.OneIn(2)), spread_(dice_.Among({8U, 40U, 160U})) {}

  void Run(int rounds, int steps) {
    for (int round = 0; round < rounds; ++round) {
      const size_t delivered = signals_.size();
      for (uint32_t core = 0; core < cores_; ++core) {
        if (delivered != 0) Await(core, delivered);
        for (int step = 0; step < steps; ++step) dice_.OneIn(2) ? Work(core) : Synchronise(core);
        if (cores_ > 1) Signal(core);
      }
      rig_.EndRound();
    }
    const std::vector<Finding> findings = rig_.Finish();
    EXPECT_EQ(LinePairs(findings, Kind::kPipeRace), reference.pipe_races);
    EXPECT_EQ(LinePairs(findings, Kind::kCoreRace), reference.core_races);
  }

 private:
  void Work(uint32_t core) {
    const Pipe pipe = cores_ > 1 ? dice_.Among({kMte2, kMte3}) : dice_.Among({kS, kV, kV, kMte2, kMte3});
    const bool raw = dice_.OneIn(4);
    const auto local = [&](Mode mode) {
      return Operand{Ub(32 * dice_.Below(spread_), raw), mode, dice_.AnyLayout(pipe == kV)};
    };
    const auto global = [&](Mode mode) {
      View view = memory_.At(8 * dice_.Below(4 * spread_));
      view.raw = raw;
      return Operand{view, mode, dice_.AnyLayout(false), &memory_};
    };
    std::vector<Operand> operands;
    if (pipe == kS)
      operands = {{Ub(4 * dice_.Below(8 * spread_), raw), dice_.Among({Mode::kRead, Mode::kWrite}),
                   Layout::Contiguous(4)}};
    if (pipe == kV) operands = {local(Mode::kWrite), local(Mode::kRead), local(Mode::kRead)};
    if (pipe == kMte2) operands = {local(Mode::kWrite), global(Mode::kRead)};
    if (pipe == kMte3) operands = {global(dice_.OneIn(4) ? Mode::kAtomic : Mode::kWrite), local(Mode::kRead)};

    // A loop: one line that steps through memory.
    ++line_;
    const uint32_t step = 32 * dice_.Below(4);
    for (int turns = dice_.OneIn(4) ? 5 : 1; turns > 0; --turns) {
      pipe == kS ? rig_.core(core).Scalar(line_, operands[0]) : rig_.core(core).Issue(line_, pipe, operands);
      reference.Issue(core, line_, pipe, operands);
      for (Operand& operand : operands) operand.view.address += pipe == kS ? step / 8 : step;
    }
  }

  void Synchronise(uint32_t core) {
    const Pipe from = dice_.Among({kS, kV, kMte2, kMte3}), to = dice_.Among({kS, kV, kMte2, kMte3});
    if (from == to) {
      rig_.core(core)->OnBarrier(from == kS ? kAll : from, Site());
      return reference.Barrier(core, from == kS ? kAll : from);
    }
    const auto [flag, is_new] = flags_.try_emplace({core, from, to}, reference.Drain(core, from));
    if (is_new) rig_.core(core)->OnSetFlag({from, to, 0}, Site());
    if (is_new && dice_.OneIn(2)) return;
    rig_.core(core)->OnWaitFlag({from, to, 0}, Site());
    reference.Wait(core, to, flag->second);
    flags_.erase(flag);
  }

  void Signal(uint32_t core) {
    if (!dice_.OneIn(3)) {
      rig_.core(core)->OnBarrier(kAll, Site());
      reference.Barrier(core, kAll);
    }
    const Pipe pipe = dice_.Among({kMte2, kMte3});
    signals_.emplace_back(rig_.core(core).Signal(pipe), reference.Signal(core, pipe));
  }

  // All of the last round's signals, as at a barrier, or some of any round's.
  void Await(uint32_t core, size_t delivered) {
    const bool barrier = dice_.OneIn(2);
    std::vector<uint64_t> ids;
    for (size_t i = barrier ? delivered - cores_ : 0; i < delivered; ++i) {
      if (!barrier && (!dice_.OneIn(3) || SenderOf(signals_[i].first) == core)) continue;
      ids.push_back(signals_[i].first);
      reference.Wait(core, kS, signals_[i].second);
    }
    rig_.core(core)->OnAwait(ids, Site());
  }

  Dice dice_;
  uint32_t cores_;
  bool auto_sync_;
  uint32_t spread_;
  uint32_t line_ = 0;
  Memory memory_{8192};
  Rig rig_{cores_, auto_sync_};
  std::map<std::tuple<uint32_t, Pipe, Pipe>, Instructions> flags_;
  std::vector<std::pair<uint64_t, Instructions>> signals_;

 public:
  Reference reference{cores_, auto_sync_};
};

TEST(RaceReference, AgreesWithinOneCore) {
  int clean = 0, racy = 0;
  for (uint32_t seed = 0; seed < 400 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Trial trial(seed, 1);
    trial.Run(1, seed % 2 == 0 ? 5 : 6 + seed % 40);
    ++(trial.reference.pipe_races.empty() ? clean : racy);
  }
  EXPECT_GT(clean, 40);
  EXPECT_GT(racy, 40);
}

TEST(RaceReference, AgreesBetweenCores) {
  int clean = 0, racy = 0;
  for (uint32_t seed = 0; seed < 300 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Trial trial(seed, 2 + seed % 3);
    trial.Run(2 + seed % 2 * 2, 3);
    ++(trial.reference.core_races.empty() ? clean : racy);
  }
  EXPECT_GT(clean, 30);
  EXPECT_GT(racy, 30);
}

}  // namespace
}  // namespace toprope::test
