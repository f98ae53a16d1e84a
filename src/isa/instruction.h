// An instruction as the machine issues it and as analyses see it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "isa/allocation.h"
#include "isa/dataflow.h"
#include "isa/layout.h"
#include "toprope/abi/view.h"

namespace toprope {

// Instructions that the chip runs at one documented rate share an opcode.
enum class Opcode : uint8_t {
  kTransfer,      // DMA.
  kArithmetic,    // One repeat a cycle: Add, Compare, Duplicate, Brcb, Transpose...
  kDivideOrExp,   // Exp, Ln, Sqrt, Div.
  kHalfRate,      // MulAddDst, GatherMask.
  kConvert,       // Cast.
  kReduceRepeat,  // Also what whole-tensor reductions are made of.
  kReduceBlock,
  kGather,
  kGatherBlocks,
  kSort,
  kMatrixProduct,  // Mmad. Its repeats are cycles of the cube.
};

enum class Mode : uint8_t {
  kRead,
  kWrite,
  kUpdate,   // Read, then written.
  kAtomic,   // Combined into GM by an atomic mode.
  kClobber,  // Written with values that the program must not rely on: scratch space, unspecified padding.
};

struct Access {
  const View* view;
  Mode mode;
  Layout layout;
  uint32_t alignment = kBlockBytes;  // Required of the address.
  // A read that uses `data` alone, and nothing past its layout, so the bytes may come from where they were
  // loaded from.
  bool may_read_source = false;

  // Filled in by the machine once the access is known to be inside memory.
  std::byte* data = nullptr;
  const Allocation* allocation = nullptr;  // GM only; null if the layout is empty.

  bool reads() const { return mode == Mode::kRead || mode == Mode::kUpdate || mode == Mode::kAtomic; }
  bool writes() const { return mode != Mode::kRead; }
};

struct Instruction {
  Call call;
  Pipe pipe;
  Opcode opcode;
  DataType type;         // The widest operand type.
  uint32_t repeats = 1;  // Repeats or bursts, times the passes that a fused high-level operation stands for.
  std::span<Access> accesses;
  DataflowTracer dataflow;
};

// A load or store by the scalar unit.
struct ScalarAccess {
  const Call& call;
  const View* view;  // Its address is that of the element.
  const Allocation* allocation;
  const std::byte* data;
  uint32_t bytes;
  bool is_store;
  bool bypasses_cache;
  const void* stored;  // The value about to be stored; null for a load, or a store through a raw pointer.
};

}  // namespace toprope
