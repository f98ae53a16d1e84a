// The forward normalisations.
#include <algorithm>
#include <numeric>

#include "highlevel/matrix/fold.h"
#include "highlevel/matrix/map.h"
#include "highlevel/normalize/norm_operation.h"

namespace toprope {
namespace {

using matrix::Average;
using matrix::Fold;
using matrix::Norm;

constexpr uint32_t kMomentPasses = 6;       // Muls and a sum; Sub, Mul, Muls and a sum.
constexpr uint32_t kStandardizePasses = 4;  // Sub, Mul, Mul, Add.

// The operands of the forms whose weights go with the columns. A weight that is left out changes nothing.
class LayerOperands {
 public:
  LayerOperands(MatrixOperation& op, const NormOperands& operands, const NormOptions& options)
      : in(op.In(operands.src, Role::kMatrix, "the source")),
        out(op.Out(operands.dst, Role::kMatrix, "the output")),
        op_(op),
        options_(options),
        gamma_(op.In(operands.gamma, Role::kColumns, "gamma")),
        beta_(op.In(operands.beta, Role::kColumns, "beta")) {
    const TypedView weights = operands.gamma.view != nullptr ? operands.gamma : operands.beta;
    if (weights.view != nullptr && weights.type != DataType::kFloat && weights.type != operands.src.type) {
      op.core().BadParameter(op.call(), "needs gamma and beta to be float or of the source's type");
    }
    if (gamma_ != nullptr) op.RequireApart(operands.dst, operands.gamma);
  }

  void FindMoments(float* mean, float* variance) const {
    const PaddedRows shape = options_.shape;
    matrix::FoldRows(Fold::kSum, in, shape, mean);
    Average(mean, shape.rows, shape.columns);
    matrix::SpreadOfRows(in, mean, shape, variance);
    Average(variance, shape.rows, shape.columns);
  }

  void Standardize(const float* mean, const float* variance, float* rstd) const {
    matrix::InverseDeviations(rstd, variance, options_.epsilon, RoundUp(options_.shape.rows, 8));
    if (mean == nullptr)
      return matrix::Standardize(Norm::kRms, out, in, {nullptr, rstd, gamma_, nullptr}, options_.shape);
    matrix::Standardize(Norm::kLayer, out, in, {mean, rstd, OrConstant(gamma_, 1), OrConstant(beta_, -0.0F)},
                        options_.shape);
  }

  const float* in;
  float* out;

 private:
  const float* OrConstant(const float* weights, float constant) const {
    if (weights != nullptr) return weights;
    float* values = op_.Temporary(options_.shape.width);
    std::fill_n(values, options_.shape.width, constant);
    return values;
  }

  MatrixOperation& op_;
  const NormOptions& options_;
  const float* gamma_;
  const float* beta_;
};

}  // namespace

void LayerNormalize(const NormOperands& operands, const NormOptions& options, const Call& call) {
  DeepNormalize(operands, {}, 1, options, call);
}

void DeepNormalize(const NormOperands& operands, TypedView residual, float alpha, const NormOptions& options,
                   const Call& call) {
  MatrixOperation op(call);
  if (!BeginNorm(op, kNormApis[0], operands.src.type, options, Mixing::kAlongRows)) return;
  const float* added = op.In(residual, Role::kMatrix, "gxLocal");
  if (added != nullptr) op.core().RequireRange(options.shape.width, 1, kMaxDeepNormColumns, "H", call);
  LayerOperands layer(op, operands, options);
  float* mean = op.Out(operands.mean, Role::kRows, "the mean");
  float* variance = op.Out(operands.variance, Role::kRows, "the variance");
  float* rstd = op.Out(operands.rstd, Role::kRows, "outputRstd");
  if (operands.rstd.view != nullptr || (added != nullptr && !options.reuse_source))
    op.RequireApart(operands.dst, operands.src);
  op.TakeScratch(options.scratch, NormScratch(StoredShape(options), BytesOf(operands.src.type)));
  if (added == nullptr && op.core().arch().split_cores) op.UseReservedUb();
  if (options.reuse_source) op.Spoil(operands.src);
  op.Run(kMomentPasses + kStandardizePasses + (added != nullptr ? 2 : 0), [&] {
    if (added != nullptr) {
      matrix::ScaleAndAdd(layer.out, alpha, layer.in, added, options.shape.rows * options.shape.width);
      layer.in = layer.out;
    }
    layer.FindMoments(mean, variance);
    layer.Standardize(mean, variance, rstd);
  });
}

void NormalizeWithMoments(const NormOperands& operands, const NormOptions& options, const Call& call) {
  MatrixOperation op(call);
  if (!BeginNorm(op, kNormApis[0], operands.src.type, options, Mixing::kNone)) return;
  const LayerOperands layer(op, operands, options);
  const float* mean = op.In(operands.mean, Role::kRows, "inputMean");
  const float* variance = op.In(operands.variance, Role::kRows, "inputVariance");
  float* rstd = op.Out(operands.rstd, Role::kRows, "outputRstd");
  op.RequireApart(operands.dst, operands.src);
  op.TakeScratch(options.scratch, NormalizeScratch(StoredShape(options), BytesOf(operands.src.type)));
  op.Run(kStandardizePasses, [&] { layer.Standardize(mean, variance, rstd); });
}

void RmsNormalize(const NormOperands& operands, const NormOptions& options, const Call& call) {
  MatrixOperation op(call);
  if (!BeginNorm(op, kNormApis[0], operands.src.type, options, Mixing::kAlongRows)) return;
  const LayerOperands layer(op, operands, options);
  op.TakeScratch(options.scratch, NormScratch(StoredShape(options), BytesOf(operands.src.type)));
  op.Run(5, [&] {
    float* squares = op.Temporary(options.shape.rows);
    matrix::DotRows(layer.in, layer.in, options.shape, squares);
    Average(squares, options.shape.rows, options.shape.columns);
    layer.Standardize(nullptr, squares, squares);
  });
}

void BatchNormalize(const NormOperands& operands, const NormOptions& options, const Call& call) {
  MatrixOperation op(call);
  if (!BeginNorm(op, kNormApis[0], operands.src.type, options, Mixing::kAlongColumns)) return;
  const PaddedRows shape = options.shape;
  const float* in = op.In(operands.src, Role::kMatrix, "inputX");
  const float* gamma = op.In(operands.gamma, Role::kRows, "gamm");
  const float* beta = op.In(operands.beta, Role::kRows, "beta");
  float* out = op.Out(operands.dst, Role::kMatrix, "output");
  float* mean = op.Out(operands.mean, Role::kColumns, "outputMean");
  float* variance = op.Out(operands.variance, Role::kColumns, "outputVariance");
  op.TakeScratch(options.scratch, BatchNormScratch(StoredShape(options)));
  op.Run(kMomentPasses + kStandardizePasses, [&] {
    float* rstd = op.Temporary(shape.width);
    matrix::FoldColumns(Fold::kSum, in, shape, mean);
    Average(mean, shape.width, shape.rows);
    matrix::SpreadOfColumns(in, mean, shape, variance);
    Average(variance, shape.width, shape.rows);
    matrix::InverseDeviations(rstd, variance, options.epsilon, shape.width);
    matrix::Standardize(Norm::kBatch, out, in, {mean, rstd, gamma, beta}, shape);
  });
}

void GroupNormalize(const NormOperands& operands, uint32_t channels, uint32_t group,
                    const NormOptions& options, const Call& call) {
  MatrixOperation op(call);
  if (!BeginNorm(op, kNormApis[1], operands.src.type, options, Mixing::kNone)) return;
  if (group == 0 || channels % group != 0)
    op.core().BadParameter(call, "needs the number of channels to be a multiple of groupNum");
  const PaddedRows shape = options.shape;
  const uint32_t groups = shape.rows / group;
  const uint32_t element = BytesOf(operands.src.type);
  const float* in = op.In(operands.src, Role::kMatrix, "inputX");
  const float* gamma = op.In(operands.gamma, Role::kOther, "gamma", channels);
  const float* beta = op.In(operands.beta, Role::kOther, "beta", channels);
  float* out = op.Out(operands.dst, Role::kMatrix, "output");
  float* mean = op.Out(operands.mean, Role::kOther, "outputMean", groups);
  float* variance = op.Out(operands.variance, Role::kOther, "outputVariance", groups);
  op.TakeScratch(options.scratch, NormScratch({groups, group * shape.width}, element));
  if (options.reuse_source) op.Spoil(operands.src);

  const auto trace = [&](Dataflow& flow) {
    const uint64_t pitch = shape.width * element;
    for (uint64_t row = 0; row < shape.rows; ++row) {
      const Place channel = At(*operands.src.view, row * pitch);
      flow.Derive(At(*operands.dst.view, row / group * group * pitch), group * pitch, channel,
                  shape.columns * element, 1);
      for (const TypedView moment : {operands.mean, operands.variance})
        flow.Derive(At(*moment.view, row / group * element), element, channel, shape.columns * element, 1);
      for (const TypedView weight : {operands.gamma, operands.beta})
        flow.Derive(At(*operands.dst.view, row * pitch), pitch, At(*weight.view, row % channels * element),
                    element, 1);
    }
  };
  const auto compute = [&] {
    float* sums = op.Temporary(shape.rows);
    float* row_mean = op.Temporary(shape.rows);
    float* rstd = op.Temporary(groups);
    const auto average_groups = [&](float* averages) {
      for (size_t index = 0; index < groups; ++index)
        averages[index] = std::accumulate(sums + index * group, sums + (index + 1) * group, 0.0F);
      Average(averages, groups, group * shape.columns);
    };
    const auto give_to_rows = [&](const float* values, float* rows) {
      for (size_t index = 0; index < groups; ++index) std::fill_n(rows + index * group, group, values[index]);
    };
    matrix::FoldRows(Fold::kSum, in, shape, sums);
    average_groups(mean);
    give_to_rows(mean, row_mean);
    matrix::SpreadOfRows(in, row_mean, shape, sums);
    average_groups(variance);
    matrix::InverseDeviations(rstd, variance, options.epsilon, RoundUp(groups, 8));
    give_to_rows(rstd, sums);
    for (size_t row = 0; row < shape.rows; row += channels) {
      matrix::Standardize(Norm::kGroup, out + row * shape.width, in + row * shape.width,
                          {row_mean + row, sums + row, gamma, beta}, {channels, shape.width, shape.columns});
    }
  };
  op.Run(kMomentPasses + kStandardizePasses, compute, trace);
}

}  // namespace toprope
