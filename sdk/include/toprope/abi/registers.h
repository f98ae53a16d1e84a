// A core's identity and its mode registers.
#pragma once

#include <cstdint>

#include "toprope/abi/hardware.h"
#include "toprope/abi/site.h"

namespace toprope {

struct Identity {
  int64_t index;            // GetBlockIdx: on the vector cores of a 1:2 kernel it folds in the sub-block.
  int64_t sub_block;        // GetSubBlockIdx
  int64_t sub_block_count;  // GetSubBlockNum
};
Identity GetIdentity(const Call& call);

// Ticks of the 50 MHz system counter. Only their order is meaningful: they count instructions.
int64_t ReadSystemCycles(const Call& call);

// In counter mode `low` is the number of elements.
void SetMaskRegister(uint64_t high, uint64_t low, const Call& call);
void SetMaskMode(bool counter, const Call& call);

enum class AtomicOp : uint8_t { kNone, kAdd, kMax, kMin };
void SetAtomicOp(AtomicOp op, const Call& call);
void SetAtomicDataType(DataType type, const Call& call);

// Puts the mask and the atomic mode back to their defaults.
void ResetModeRegisters(const Call& call);

// What the library keeps at the start of a workspace.
constexpr uint64_t SystemWorkspaceBytes(uint32_t arch) { return uint64_t{arch == 2201 ? 16U : 2U} << 20; }
uint8_t*& SystemWorkspace(const Call& call);

// Makes chosen accesses to the blocks (after, last] of UB fault. Units are indexed scalar, vector, copy.
struct Watchpoint {
  uint32_t after;
  uint32_t last;
  bool on_read[3];
  bool on_write[3];
  Site site{};
};
void SetWatchpoint(uint32_t number, const Watchpoint& watchpoint);

// These need no more than a running kernel: hints, and waits that the machine's order always satisfies.
void IssueHint(const Call& call);

}  // namespace toprope
