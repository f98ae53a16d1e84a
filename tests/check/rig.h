// Drives the checker with made-up instructions, as the machine would.
#pragma once

#include <deque>
#include <random>
#include <set>
#include <vector>

#include "check/checker.h"

namespace toprope::test {

inline Site Line(uint32_t line) { return Site::Here("made_up.asc", line); }

// The lines of a finding and of its first note, lower first.
using LinePair = std::pair<uint32_t, uint32_t>;
std::set<LinePair> LinePairs(const std::vector<Finding>& findings, Kind kind);

// Device memory that nothing has written.
class Memory {
 public:
  explicit Memory(uint64_t bytes, Allocation::Owner owner = Allocation::Owner::kDevice);

  View At(uint64_t offset) const { return {.address = allocation.address + offset, .space = Space::kGm}; }

  Allocation allocation;

 private:
  std::vector<std::byte> storage_;
};

inline View Ub(uint64_t address, bool raw = false) {
  return {.address = address, .space = Space::kUb, .raw = raw};
}

struct Operand {
  View view;
  Mode mode;
  Layout layout;
  const Memory* memory = nullptr;
};

class FakeCore final : public ObservedCore {
 public:
  FakeCore(LaunchChecker& checker, uint32_t index, std::vector<Finding>& findings);

  CoreId id() const override { return {.index = index_, .block = index_, .number = index_}; }
  std::span<const Buffer> buffers() const override { return {}; }
  void Note(Finding finding) override { findings_.push_back(std::move(finding)); }

  void Issue(uint32_t line, Pipe pipe, const std::vector<Operand>& operands, DataflowTracer dataflow = {});
  void Scalar(uint32_t line, const Operand& operand);
  uint64_t Signal(Pipe pipe);

  CoreObserver* operator->() const { return observer_; }

 private:
  uint32_t index_;
  uint32_t signals_ = 0;
  std::vector<Finding>& findings_;
  CoreObserver* observer_;
};

// One launch of vector cores.
class Rig {
 public:
  explicit Rig(uint32_t cores = 1, bool auto_sync = true);

  FakeCore& core(uint32_t index = 0) { return cores_[index]; }
  void EndRound() { checker_->OnRoundEnd(); }
  std::vector<Finding> Finish();
  const LaunchChecker& checker() const { return *checker_; }

 private:
  Kernel kernel_;
  std::unique_ptr<LaunchChecker> checker_;
  std::vector<Finding> findings_;
  std::deque<FakeCore> cores_;
};

class Dice {
 public:
  explicit Dice(uint32_t seed) : engine_(seed) {}

  uint32_t Below(uint32_t limit) { return engine_() % limit; }
  bool OneIn(uint32_t odds) { return Below(odds) == 0; }
  template <typename T>
  T Among(std::initializer_list<T> choices) {
    return choices.begin()[Below(choices.size())];
  }

  // Contiguous, strided in one or two dimensions, or masked; its extent is at most 2 KiB.
  Layout AnyLayout(bool may_be_masked);

 private:
  std::mt19937 engine_;
  std::deque<std::vector<uint32_t>> masks_;
};

std::set<uint64_t> BytesOf(const Operand& operand);
bool ShareAByte(const std::set<uint64_t>& a, const std::set<uint64_t>& b);

}  // namespace toprope::test
