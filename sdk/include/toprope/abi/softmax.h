// The SoftMax family. A null `scratch` stands for the part of UB that the TPipe has left.
#pragma once

#include "toprope/abi/typed_view.h"

namespace toprope {

struct SoftmaxOptions {
  PaddedRows shape;  // If empty, the source's ShapeInfo has it.
  uint32_t original_rows;
  const View* scratch;
  bool nz;
  bool basic_block;
  bool compact;  // A row's statistic takes one element instead of a block.
};

struct SoftmaxStatistics {
  TypedView sum;
  TypedView max;
  TypedView mean;
};

// What a flash form knows from earlier pieces of the rows, and what it tells them. Empty for a first piece.
struct SoftmaxUpdate {
  SoftmaxStatistics earlier;
  TypedView correction;
  TypedView piece_max;
};

enum class SoftmaxKind : uint8_t { kPlain, kLog, kFlash, kFlashV2 };

void Softmax(SoftmaxKind kind, TypedView dst, TypedView src, const SoftmaxStatistics& statistics,
             const SoftmaxUpdate& update, const SoftmaxOptions& options, const Call& call);
void SoftmaxOfStatistics(TypedView dst, TypedView src, const SoftmaxStatistics& statistics,
                         const SoftmaxOptions& options, const Call& call);

struct PasaParameters {
  uint32_t piece;  // Counted from 1.
  uint32_t segments;
  float alpha;
};
void SoftmaxPasa(TypedView dst, TypedView src, const SoftmaxStatistics& statistics,
                 const SoftmaxUpdate& update, const PasaParameters& pasa, const SoftmaxOptions& options,
                 const Call& call);

// With `front`, only each row's dot product of `gradient` and `src`.
void SoftmaxGradient(TypedView dst, TypedView gradient, TypedView src, bool front,
                     const SoftmaxOptions& options, const Call& call);

// Fills the rows whose maximum has the bits `from`. Returns whether there was one.
bool AdjustSoftmax(TypedView result, TypedView max, uint32_t from, uint32_t to, const SoftmaxOptions& options,
                   const Call& call);

}  // namespace toprope
