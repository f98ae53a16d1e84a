// The normalisations. A null `scratch` stands for the part of UB that the TPipe has left.
#pragma once

#include "toprope/abi/typed_view.h"

namespace toprope {

struct NormOptions {
  PaddedRows shape;
  float epsilon;
  const View* scratch;
  bool reuse_source;
  bool basic_block;
};

struct NormOperands {
  TypedView dst;
  TypedView src;
  TypedView gamma;
  TypedView beta;
  TypedView mean;
  TypedView variance;
  TypedView rstd;
};

void LayerNormalize(const NormOperands& operands, const NormOptions& options, const Call& call);
// Reads the mean and the variance.
void NormalizeWithMoments(const NormOperands& operands, const NormOptions& options, const Call& call);
void RmsNormalize(const NormOperands& operands, const NormOptions& options, const Call& call);
// Of alpha * src + residual.
void DeepNormalize(const NormOperands& operands, TypedView residual, float alpha, const NormOptions& options,
                   const Call& call);
// The moments are those of the columns, and each row has a gamma and a beta.
void BatchNormalize(const NormOperands& operands, const NormOptions& options, const Call& call);
// A row is a channel, with a gamma and a beta, and `group` of them share their moments.
void GroupNormalize(const NormOperands& operands, uint32_t channels, uint32_t group,
                    const NormOptions& options, const Call& call);

// Reads the mean and the variance. `dst` gets the gradient of `src`, and `normalized` src without gamma and
// beta.
void LayerNormGradient(const NormOperands& operands, TypedView normalized, TypedView gradient,
                       const NormOptions& options, const Call& call);
void LayerNormWeightGradient(TypedView gamma, TypedView beta, TypedView normalized, TypedView gradient,
                             const NormOptions& options, const Call& call);

// For each column: the mean so far, and the sum of the squares of the deviations from it.
struct Moments {
  TypedView mean;
  TypedView squares;
};
// With `keep_padding`, the moments of the padding are copied through.
void UpdateMoments(const Moments& out, const Moments& in, TypedView src, float reciprocal, bool keep_padding,
                   const NormOptions& options, const Call& call);

struct MomentCounts {
  const View* each;  // If null, the rest gives the counts.
  uint32_t steps;
  uint32_t columns;
  uint32_t head;
  uint32_t head_columns;
  uint32_t tail;
  uint32_t tail_columns;
  float columns_reciprocal;
  float total_reciprocal;
};
void CombineMoments(const Moments& out, const Moments& in, const MomentCounts& counts, const View* scratch,
                    const Call& call);

}  // namespace toprope
