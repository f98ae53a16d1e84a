// LayerNormGrad and LayerNormGradBeta.
#include "highlevel/matrix/fold.h"
#include "highlevel/matrix/map.h"
#include "highlevel/normalize/norm_operation.h"

namespace toprope {

void LayerNormGradient(const NormOperands& operands, TypedView normalized, TypedView gradient,
                       const NormOptions& options, const Call& call) {
  MatrixOperation op(call);
  if (!BeginNorm(op, kNormApis[0], operands.src.type, options, Mixing::kAlongRows)) return;
  const float* incoming = op.In(gradient, Role::kMatrix, "inputDy");
  const float* in = op.In(operands.src, Role::kMatrix, "inputX");
  const float* variance = op.In(operands.variance, Role::kRows, "inputVariance");
  const float* mean = op.In(operands.mean, Role::kRows, "inputMean");
  const float* gamma = op.In(operands.gamma, Role::kColumns, "inputGamma");
  float* out = op.Out(operands.dst, Role::kMatrix, "outputPdX");
  float* standard = op.Out(normalized, Role::kMatrix, "resForGamma");
  op.TakeScratch(options.scratch, NormGradScratch(StoredShape(options)));
  if (options.reuse_source) op.Spoil(operands.src);
  op.Run(24, [&] {
    float* rstd = op.Temporary(options.shape.rows);
    matrix::InverseDeviations(rstd, variance, options.epsilon, RoundUp(options.shape.rows, 8));
    matrix::LayerNormGradient(out, standard, incoming, in, {mean, rstd, gamma, nullptr}, options.shape);
  });
}

void LayerNormWeightGradient(TypedView gamma, TypedView beta, TypedView normalized, TypedView gradient,
                             const NormOptions& options, const Call& call) {
  MatrixOperation op(call);
  if (!BeginNorm(op, kNormApis[0], gradient.type, options, Mixing::kAlongColumns)) return;
  // Columns do not mix, so the padding is summed like the rest.
  const PaddedRows shape{options.shape.rows, options.shape.width, options.shape.width};
  op.SetShape(shape, Mixing::kAlongColumns);
  const float* standard = op.In(normalized, Role::kMatrix, "resForGamma");
  const float* incoming = op.In(gradient, Role::kMatrix, "inputDy");
  float* of_gamma = op.Out(gamma, Role::kColumns, "outputPdGamma");
  float* of_beta = op.Out(beta, Role::kColumns, "outputPdBeta");
  op.TakeScratch(options.scratch, NormGradBetaScratch(StoredShape(options)));
  if (options.reuse_source) op.Spoil(gradient);
  op.Run(3, [&] {
    matrix::DotColumns(incoming, standard, shape, of_gamma);
    matrix::FoldColumns(matrix::Fold::kSum, incoming, shape, of_beta);
  });
}

}  // namespace toprope
