#include "timing/costs.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <string_view>

#include "timing/parameters.h"

namespace toprope::timing {
namespace {

constexpr uint32_t kRepeatBlocks = kRepeatBytes / kBlockBytes;
constexpr size_t kMostOperands = 6;

uint64_t DivideUp(uint64_t value, uint64_t unit) { return (value + unit - 1) / unit; }

uint32_t LanesOf(DataType type) { return kRepeatBytes * 8 / std::max(BitsOf(type), 16U); }

// From the documented elements a cycle.
double CyclesPerRepeat(Opcode opcode, DataType type) {
  switch (opcode) {
    case Opcode::kDivideOrExp: return LanesOf(type) / 32.0;
    case Opcode::kHalfRate: return 2;
    case Opcode::kReduceRepeat: return 7;
    case Opcode::kReduceBlock: return BitsOf(type) == 32 ? 1 : 7;
    case Opcode::kGather: return LanesOf(type) / 5.0;
    case Opcode::kGatherBlocks: return 3;
    case Opcode::kSort: return 16;  // A repeat is 32 records.
    default: return 1;
  }
}

uint32_t CopyRate(Space to) {
  switch (to) {
    case Space::kUb: return kRepeatBytes;
    case Space::kL0A: return kToL0ARate;
    case Space::kL0B: return kToL0BRate;
    case Space::kBias:
    case Space::kFixpipe: return kToTableRate;
    default: return kToL1Rate;
  }
}

// The blocks that one operand touches in each repeat.
struct Walk {
  uint64_t address, block_stride, repeat_stride;
  uint32_t blocks;
  Mode mode;
};

// A walk of no blocks if the operand does not advance with the repeats.
Walk WalkOf(const Access& access, uint32_t repeats) {
  const Layout& layout = access.layout;
  Walk walk{access.view->address, kBlockBytes, 0, 0, access.mode};
  if (layout.contiguous()) {
    walk.repeat_stride = std::bit_ceil(DivideUp(layout.bytes, repeats));
    walk.blocks = DivideUp(walk.repeat_stride, kBlockBytes);
  } else if (layout.bytes == kBlockBytes && layout.outer_count == repeats) {
    walk.block_stride = layout.stride;
    walk.repeat_stride = layout.outer_stride;
    walk.blocks = layout.stride == 0 ? 1 : layout.count;
  } else if (layout.count == repeats) {
    walk.repeat_stride = layout.stride;
    walk.blocks = DivideUp(layout.bytes, kBlockBytes);
  }
  if (walk.blocks > kRepeatBlocks) walk.blocks = 0;
  return walk;
}

// A bank group serves one read and one write a cycle, and a bank only one of the two.
double CyclesOfRepeat(std::span<const Walk> walks, uint32_t repeat) {
  uint8_t uses[2][kBankGroups] = {};
  uint64_t banks[kMostOperands] = {};
  uint64_t read = 0;
  uint64_t written = 0;
  uint8_t most = 1;
  for (size_t i = 0; i < walks.size(); ++i) {
    const Walk& walk = walks[i];
    const bool writes = walk.mode != Mode::kRead;
    const bool repeats_operand = std::any_of(walks.begin(), walks.begin() + i, [&](const Walk& earlier) {
      return earlier.address == walk.address && earlier.mode == walk.mode;
    });
    if (repeats_operand) continue;
    for (uint32_t block = 0; block < walk.blocks; ++block) {
      const uint64_t address = walk.address + repeat * walk.repeat_stride + block * walk.block_stride;
      const uint32_t group = address / kBlockBytes % kBankGroups;
      most = std::max(most, ++uses[writes][group]);
      banks[i] |= uint64_t{1} << ((address >> kBankShift) % 4 * kBankGroups + group);
    }
    (writes ? written : read) |= banks[i];
  }
  // A write that matches a read bank for bank is put off by one repeat, and so meets nothing.
  const bool staggered = std::count(banks, banks + walks.size(), written) > 1;
  return std::max<double>(most, (read & written) != 0 && !staggered ? 1 + kReadWriteConflictCycles : 1);
}

}  // namespace

double CostModel::BankCyclesPerRepeat(const Instruction& instruction) {
  Walk walks[kMostOperands];
  size_t count = 0;
  const uint32_t samples = std::min(instruction.repeats, kBankGroups);  // Then the groups come round again.
  uint64_t pattern = samples;
  for (const Access& access : instruction.accesses) {
    if (access.view->space != Space::kUb || access.mode == Mode::kClobber || count == kMostOperands) continue;
    const Walk& walk = walks[count++] = WalkOf(access, instruction.repeats);
    for (const uint64_t part : {walk.address << 8 | walk.blocks << 4 | static_cast<uint32_t>(walk.mode),
                                walk.block_stride << 32 | walk.repeat_stride}) {
      pattern = std::rotl((pattern ^ part) * 0x9E3779B97F4A7C15, 29);
    }
  }
  Remembered& remembered = remembered_[pattern % remembered_.size()];
  if (remembered.pattern != pattern) {
    double cycles = 0;
    for (uint32_t repeat = 0; repeat < samples; ++repeat) cycles += CyclesOfRepeat({walks, count}, repeat);
    remembered = {pattern, cycles / samples};
  }
  return remembered.cycles;
}

void CostModel::PriceVector(const Instruction& instruction, bool fused, Step& step) {
  const double rate = CyclesPerRepeat(instruction.opcode, instruction.type);
  step.cycles = std::ceil(instruction.repeats * rate);
  step.latency = kVectorLatency;
  step.full_rate_cycles = instruction.repeats;
  step.operations = uint64_t{instruction.repeats} * LanesOf(instruction.type);
  if (fused) {
    uint64_t longest = 1;
    for (const Access& access : instruction.accesses) {
      if (access.mode != Mode::kClobber) longest = std::max(longest, access.layout.TouchedBytes());
    }
    // Each pass needs the result of the one before.
    const uint64_t passes = std::max<uint64_t>(instruction.repeats / DivideUp(longest, kRepeatBytes), 1);
    step.cycles += (passes - 1) * kVectorLatency;
  } else if (instruction.repeats != 0) {
    step.conflict_cycles = instruction.repeats * std::max(BankCyclesPerRepeat(instruction) - rate, 0.0);
    step.cycles += step.conflict_cycles;
  }
}

void CostModel::Price(const Instruction& instruction, bool fused, Step& step) {
  if (instruction.opcode == Opcode::kMatrixProduct) {
    const uint32_t depth = instruction.type == DataType::kFloat ? 4 : 256 / BitsOf(instruction.type);
    step.cycles = instruction.repeats + kCubeSetupCycles;
    step.latency = kCubeLatency;
    step.full_rate_cycles = instruction.repeats;
    step.operations = uint64_t{instruction.repeats} * 2 * 16 * 16 * depth;
    // The Matmul API works out each step's addresses on the scalar unit.
    if (std::string_view(instruction.call.api).starts_with("Iterate")) step.issue_cycles = kMatmulStepCycles;
  } else if (instruction.opcode == Opcode::kTransfer) {
    step.cycles = 1;
    for (const Access& access : instruction.accesses) {
      if (access.writes()) step.cycles += access.layout.TouchedBytes() / CopyRate(access.view->space);
    }
    step.latency = instruction.pipe == Pipe::kV ? kVectorLatency : kLocalCopyLatency;
  } else {
    PriceVector(instruction, fused, step);
  }
}

}  // namespace toprope::timing
