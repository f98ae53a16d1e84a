// Checks and footprints that the instructions which cross lanes share.
#pragma once

#include <cstring>
#include <initializer_list>

#include "machine/core.h"
#include "machine/global_memory.h"

namespace toprope {

constexpr int32_t kMaxRepeats = 255;

// The running core, once the type and the operands' memory are checked. Null on a cube core, which skips the
// call.
inline Core* VectorCore(const ApiSupport& api, DataType type, std::initializer_list<const View*> operands,
                        const Call& call) {
  Core& core = CurrentCore(call);
  if (!core.Has(Pipe::kV)) return nullptr;
  core.Require(api, type, call);
  for (const View* operand : operands) core.RequireSpace(*operand, Space::kUb, "each operand", call);
  return &core;
}

// `rows` rows of `blocks` whole blocks. Strides are in bytes.
constexpr Layout BlockRowsLayout(uint32_t blocks, uint32_t rows, uint64_t block_stride, uint64_t row_stride) {
  if (blocks == 1 || block_stride == kBlockBytes)
    return Layout::Strided(uint64_t{blocks} * kBlockBytes, rows, row_stride);
  if (row_stride == kBlockBytes) return Layout::Strided(uint64_t{rows} * kBlockBytes, blocks, block_stride);
  return {kBlockBytes, blocks, rows, block_stride, row_stride};
}

// Reports an instruction that may not work in place, if its destination and source share a byte.
void NoteIfOverlapping(Core& core, const Access& operand, const Access& contiguous, const Call& call);

// Gives a scratch operand, after Issue, contents that no result can rely on.
inline void Poison(const Access& scratch) {
  std::memset(scratch.data, static_cast<int>(kPoison), scratch.layout.bytes);
}

// For a read of a register that the vector unit writes: the wait that the compiler inserts by default.
void AwaitVectorResult(Core& core, Site site);

// Reports the read of a result register that `producer` has not written in this block.
void NoteUnsetRegister(Core& core, const char* producer, const Call& call);

}  // namespace toprope
