#include "check/rig.h"

#include <algorithm>

namespace toprope::test {

std::set<LinePair> LinePairs(const std::vector<Finding>& findings, Kind kind) {
  std::set<LinePair> pairs;
  for (const Finding& finding : findings) {
    if (finding.kind != kind) continue;
    const uint32_t own = finding.site.line(),
                   other = finding.notes.empty() ? own : finding.notes[0].site.line();
    pairs.emplace(std::min(own, other), std::max(own, other));
  }
  return pairs;
}

Memory::Memory(uint64_t bytes, Allocation::Owner owner) : storage_(bytes + 128) {
  const uint64_t address = (reinterpret_cast<uint64_t>(storage_.data()) + 63) / 64 * 64;
  allocation = {
      .address = address, .bytes = bytes, .padded_bytes = bytes + 32, .owner = owner, .site = Line(9999)};
  allocation.state = NewAllocationState(allocation);
}

FakeCore::FakeCore(LaunchChecker& checker, uint32_t index, std::vector<Finding>& findings)
    : index_(index), findings_(findings), observer_(&checker.OnBlockStart(*this)) {}

void FakeCore::Issue(uint32_t line, Pipe pipe, const std::vector<Operand>& operands,
                     DataflowTracer dataflow) {
  std::vector<Access> accesses;
  accesses.reserve(operands.size());
  for (const Operand& operand : operands) {
    accesses.push_back({.view = &operand.view,
                        .mode = operand.mode,
                        .layout = operand.layout,
                        .allocation = operand.memory != nullptr ? &operand.memory->allocation : nullptr});
  }
  observer_->OnInstruction(
      {{"Op", Line(line)}, pipe, Opcode::kTransfer, DataType::kFloat, 1, accesses, dataflow});
}

void FakeCore::Scalar(uint32_t line, const Operand& operand) {
  const bool is_store = operand.mode == Mode::kWrite;
  const uint64_t value = index_;
  observer_->OnScalarAccess({.call = {is_store ? "SetValue" : "GetValue", Line(line)},
                             .view = &operand.view,
                             .allocation = operand.memory != nullptr ? &operand.memory->allocation : nullptr,
                             .bytes = static_cast<uint32_t>(operand.layout.bytes),
                             .is_store = is_store,
                             .stored = is_store ? &value : nullptr});
}

uint64_t FakeCore::Signal(Pipe pipe) {
  const uint64_t signal = SignalOf(id(), signals_++);
  observer_->OnSignal(signal, pipe, Site());
  return signal;
}

Rig::Rig(uint32_t cores, bool auto_sync)
    : kernel_{.name = "made_up", .site = Site(), .type = KernelType::kVector, .auto_sync = auto_sync},
      checker_(LaunchChecker::Create(kernel_, *FindChip("Ascend910B1"), cores)) {
  for (uint32_t index = 0; index < cores; ++index) cores_.emplace_back(*checker_, index, findings_);
}

std::vector<Finding> Rig::Finish() {
  for (FakeCore& core : cores_) core->OnEnd(true);
  EndRound();
  checker_->Finish(findings_);
  return findings_;
}

Layout Dice::AnyLayout(bool may_be_masked) {
  switch (Below(may_be_masked ? 5 : 4)) {
    case 0: return Layout::Contiguous(1 + Below(70));
    case 1: return Layout::Contiguous(32 * (1 + Below(4)));
    case 2: return {.bytes = 1 + Below(32), .count = 2 + Below(4), .stride = 32 * Below(5)};
    case 3: return {1 + Below(16), 2 + Below(2), 2 + Below(3), 16 * (1 + Below(4)), 64 * Below(5)};
    default:
      std::vector<uint32_t>& masks = masks_.emplace_back(1 + Below(3));
      for (uint32_t& mask : masks) mask = Among({0xFU, 0xF0U, 0xFFFF0000U, 0x0F0F0F0FU, 0xFFFFFFFFU});
      return {
          32,          static_cast<uint32_t>(masks.size()), 1 + Below(3), 32 * (1 + Below(2)), 32 * Below(8),
          masks.data()};
  }
}

std::set<uint64_t> BytesOf(const Operand& operand) {
  std::set<uint64_t> bytes;
  operand.layout.ForEachRun([&](uint64_t offset, uint64_t count) {
    for (uint64_t i = 0; i < count; ++i) bytes.insert(bytes.end(), operand.view.address + offset + i);
  });
  return bytes;
}

bool ShareAByte(const std::set<uint64_t>& a, const std::set<uint64_t>& b) {
  if (*a.begin() > *b.rbegin() || *b.begin() > *a.rbegin()) return false;
  return std::ranges::any_of(a, [&](uint64_t byte) { return b.contains(byte); });
}

}  // namespace toprope::test
