// The tiles of a product: their order, and where each lies in the result.
#pragma once

#include "machine/cube/cube_core.h"
#include "toprope/abi/matmul.h"

namespace toprope::cube {

constexpr uint32_t RoundUp(uint32_t count, uint32_t unit) { return CeilDivide(count, unit) * unit; }
constexpr uint64_t BytesOf(uint64_t elements, DataType type) { return elements * BitsOf(type) / 8; }
constexpr DataType SumTypeOf(DataType type) {
  return BitsOf(type) <= 8 ? DataType::kInt32 : DataType::kFloat;
}
constexpr bool IsBound(const View& view) { return view.space != Space::kNone; }

// Stops the kernel unless the object is ready to multiply.
void CheckSettings(Core& core, const MatmulObject& job, const Call& call);

// Moves the cursor to the next tile. After the last it returns false, and the cursor starts over.
bool Advance(const MatmulObject& job, TileCursor& cursor);

// A part of the result, in elements.
struct Region {
  uint32_t row = 0;
  uint32_t column = 0;
  uint32_t rows = 0;
  uint32_t columns = 0;
};
Region TileAt(const MatmulObject& job, const TileCursor& cursor);
Region WholeResult(const MatmulObject& job);

struct ResultPlace {
  uint64_t offset;   // In bytes.
  Layout layout;     // What is written, from there.
  uint32_t columns;  // With the padding that the format asks for.
  uint32_t stride;   // As ResultCopy::dst_stride.
  bool splits_channels;
};
// `target` is the memory that the program asked for. A sequential region is a matrix by itself.
ResultPlace PlaceOf(const MatmulObject& job, const Region& region, Space target, bool sequential);

// The object for one matrix of a batch, and the bytes from the start of the batch's result to its own.
struct BatchMember {
  MatmulObject job;
  uint64_t result_offset;
};
void CheckBatch(Core& core, const MatmulObject& job, const MatmulCommand& command, const Call& call);
constexpr uint32_t MatricesIn(const MatmulBatch& batch) { return batch.loops * std::max(batch.a, batch.b); }
BatchMember MemberOf(const MatmulObject& job, const MatmulBatch& batch, Space target, uint32_t index);

}  // namespace toprope::cube
