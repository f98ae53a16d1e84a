// SoftMax and its flash forms, which take a row in pieces.
#include <algorithm>
#include <cmath>

#include "highlevel/matrix/fold.h"
#include "highlevel/matrix/map.h"
#include "highlevel/softmax/softmax_operation.h"

namespace toprope {
namespace {

using matrix::Fold;

// Exp, Ln and Div run at half the rate of Sub and of a reduction's first step.
constexpr uint32_t kSlowPass = 2;
constexpr uint32_t kExponentialPasses = 3 + kSlowPass;

float Larger(float a, float b) { return a > b || std::isnan(a) ? a : b; }

void ExpOfEach(float* values, uint32_t count) {
  const float zero = 0;
  const uint32_t width = RoundUp(count, 8);
  std::fill(values + count, values + width, 0.0F);
  matrix::ExpOfDifferences(values, values, &zero, {1, width, count});
}

void DivideRows(MatrixOperation& op, float* values, const float* divisors, PaddedRows shape) {
  float* factors = op.Temporary(shape.rows);
  for (uint32_t row = 0; row < shape.rows; ++row) factors[row] = 1 / divisors[row];
  matrix::ScaleRows(values, values, factors, shape);
}

// The operands of one piece. Those of an update are null in the first.
struct Piece {
  Piece(MatrixOperation& op, TypedView dst, TypedView src, const SoftmaxStatistics& statistics,
        const SoftmaxUpdate& update, Role role)
      : in(op.In(src, Role::kMatrix, "srcTensor")),
        earlier_sum(op.In(update.earlier.sum, role, "the earlier sum")),
        earlier_max(op.In(update.earlier.max, role, "the earlier maximum")),
        out(op.Out(dst, Role::kMatrix, "dstTensor")),
        sum(op.Out(statistics.sum, role, "sumTensor")),
        max(op.Out(statistics.max, role, "maxTensor")),
        correction(op.Out(update.correction, role, "expMaxTensor")) {}

  // `correction` holds how far the maximum has fallen behind, and becomes the factor that the earlier sum
  // shrinks by.
  void Exponentiate(const float* subtrahend, PaddedRows shape) const {
    matrix::ExpOfDifferences(out, in, subtrahend, shape);
    matrix::FoldRows(Fold::kSum, out, shape, sum);
    if (earlier_sum == nullptr) return;
    ExpOfEach(correction, shape.rows);
    for (uint32_t row = 0; row < shape.rows; ++row) sum[row] += correction[row] * earlier_sum[row];
  }

  const float* in;
  const float* earlier_sum;
  const float* earlier_max;
  float* out;
  float* sum;
  float* max;
  float* correction;
};

// The chip sums the first 512 columns as eight stretches of 64, and then deals the rest out eight at a time.
void SegmentMeans(const float* row, uint32_t width, float* means) {
  float stretches[8];
  float dealt[64] = {};
  float rest[8];
  matrix::FoldRows(Fold::kSum, row, {8, 64, 64}, stretches);
  matrix::FoldColumns(Fold::kSum, row + 512, {(width - 512) / 64, 64, 64}, dealt);
  matrix::FoldRows(Fold::kSum, dealt, {8, 8, 8}, rest);
  for (int segment = 0; segment < 8; ++segment)
    means[segment] = (stretches[segment] + rest[segment]) / (width / 8.0F);
}

}  // namespace

void Softmax(SoftmaxKind kind, TypedView dst, TypedView src, const SoftmaxStatistics& statistics,
             const SoftmaxUpdate& update, const SoftmaxOptions& options, const Call& call) {
  MatrixOperation op(call);
  if (!op.runs()) return;
  const PaddedRows shape = CheckedSoftmaxShape(op, kSoftmaxApis[0], src, options);
  if (shape.rows == 0) return;
  if (options.compact && op.core().arch().number != 2201)
    op.core().BadParameter(call, "has SOFTMAX_OUTPUT_WITHOUT_BRC only on dav-2201");
  op.SetShape(shape, Mixing::kAlongRows, options.nz);
  const Role role = options.compact ? Role::kRows : Role::kRowBlocks;
  const Piece piece(op, dst, src, statistics, update, role);
  float* piece_max = op.Out(update.piece_max, role, "outReduceMax");
  if (kind == SoftmaxKind::kLog) op.RequireApart(dst, src);
  op.TakeScratch(options.scratch, SoftmaxScratch({shape.rows, shape.width}, src.type == DataType::kHalf));

  const bool divides = kind != SoftmaxKind::kFlashV2;
  const uint32_t passes =
      kExponentialPasses + (divides ? kSlowPass : 0) + (kind == SoftmaxKind::kLog ? kSlowPass + 1 : 0);
  op.Run(passes, [&] {
    const bool updates = piece.earlier_max != nullptr;
    matrix::FoldRows(Fold::kMax, piece.in, shape, updates ? piece_max : piece.max);
    for (uint32_t row = 0; updates && row < shape.rows; ++row) {
      piece.max[row] = Larger(piece_max[row], piece.earlier_max[row]);
      piece.correction[row] = piece.earlier_max[row] - piece.max[row];
    }
    piece.Exponentiate(piece.max, shape);
    if (!divides) return;
    if (kind == SoftmaxKind::kLog)
      return matrix::LogOfShares(piece.out, piece.in, piece.max, piece.sum, shape);
    DivideRows(op, piece.out, piece.sum, shape);
    for (uint32_t row = 0; updates && row < shape.rows; ++row)
      piece.correction[row] = piece.correction[row] * piece.earlier_sum[row] / piece.sum[row];
  });
}

void SoftmaxOfStatistics(TypedView dst, TypedView src, const SoftmaxStatistics& statistics,
                         const SoftmaxOptions& options, const Call& call) {
  MatrixOperation op(call);
  if (!op.runs()) return;
  const PaddedRows shape = CheckedSoftmaxShape(op, kSoftmaxApis[0], src, options);
  if (shape.rows == 0) return;
  op.SetShape(shape, Mixing::kNone, options.nz);
  const float* in = op.In(src, Role::kMatrix, "srcTensor");
  const float* sum = op.In(statistics.sum, Role::kRowBlocks, "inSumTensor");
  const float* max = op.In(statistics.max, Role::kRowBlocks, "inMaxTensor");
  float* out = op.Out(dst, Role::kMatrix, "dstTensor");
  // Without a reduction, float needs no room.
  if (src.type == DataType::kHalf)
    op.TakeScratch(options.scratch, SoftmaxScratch({shape.rows, shape.width}, true));
  op.Run(1 + 2 * kSlowPass, [&] {
    matrix::ExpOfDifferences(out, in, max, shape);
    DivideRows(op, out, sum, shape);
  });
}

// Pseudo-average shifting: the scores come with a multiple of each segment's mean taken off, which this puts
// back relative to the mean of all pieces so far.
void SoftmaxPasa(TypedView dst, TypedView src, const SoftmaxStatistics& statistics,
                 const SoftmaxUpdate& update, const PasaParameters& pasa, const SoftmaxOptions& options,
                 const Call& call) {
  MatrixOperation op(call);
  if (!op.runs()) return;
  Core& core = op.core();
  const PaddedRows shape = CheckedSoftmaxShape(op, kSoftmaxApis[1], src, options);
  if (shape.rows == 0) return;
  if (shape.rows % 8 != 0 || shape.width % 64 != 0 || shape.width < 512 || shape.columns != shape.width) {
    core.BadParameter(
        call,
        "needs a multiple of 8 rows, and 512 or more columns that are a multiple of 64 without padding");
  }
  core.RequireRange(pasa.segments, 8, 8, "splitMeanCnt", call);
  core.RequireRange(pasa.piece, 1, UINT32_MAX, "loopCnt", call);
  op.SetShape(shape, Mixing::kAlongRows);
  Piece piece(op, dst, src, statistics, update, Role::kRowBlocks);
  const float* earlier_mean = op.In(update.earlier.mean, Role::kRowBlocks, "inMeanTensor");
  float* mean = op.Out(statistics.mean, Role::kRowBlocks, "meanTensor");
  op.TakeScratch(options.scratch, SoftmaxScratch({shape.rows, shape.width}, true));

  op.Run(kExponentialPasses + 2, [&] {
    const float gain = pasa.alpha / (1 - pasa.alpha);
    float* shifts = op.Temporary(8 * shape.rows);
    for (size_t row = 0; row < shape.rows; ++row) {
      float* segments = shifts + 8 * row;
      SegmentMeans(piece.in + row * shape.width, shape.width, segments);
      matrix::FoldRows(Fold::kSum, segments, {1, 8, 8}, &mean[row]);
      mean[row] /= 8;
      for (int segment = 0; segment < 8; ++segment)
        segments[segment] = (mean[row] - segments[segment]) * gain;
    }
    matrix::ShiftRows(piece.out, piece.in, shifts, {8 * shape.rows, shape.width / 8, shape.width / 8});
    piece.in = piece.out;
    matrix::FoldRows(Fold::kMax, piece.in, shape, piece.max);
    if (earlier_mean == nullptr) return piece.Exponentiate(piece.max, shape);
    for (uint32_t row = 0; row < shape.rows; ++row) {
      const float overall = (mean[row] + earlier_mean[row] * (pasa.piece - 1)) / pasa.piece;
      const float current = (mean[row] - overall) * gain;
      const float earlier = (earlier_mean[row] - overall) * gain;
      mean[row] = overall;
      piece.max[row] = Larger(piece.max[row] + current, piece.earlier_max[row] + earlier);
      piece.correction[row] = piece.earlier_max[row] - piece.max[row] + earlier;
      shifts[row] = piece.max[row] - current;
    }
    piece.Exponentiate(shifts, shape);
  });
}

void SoftmaxGradient(TypedView dst, TypedView gradient, TypedView src, bool front,
                     const SoftmaxOptions& options, const Call& call) {
  MatrixOperation op(call);
  if (!op.runs()) return;
  const PaddedRows shape = CheckedSoftmaxShape(op, kSoftmaxApis[0], src, options);
  if (shape.rows == 0) return;
  op.SetShape(shape, Mixing::kAlongRows, options.nz);
  const float* incoming = op.In(gradient, Role::kMatrix, "gradTensor");
  const float* in = op.In(src, Role::kMatrix, "srcTensor");
  float* out = op.Out(dst, front ? Role::kRowBlocks : Role::kMatrix, "dstTensor");
  op.TakeScratch(options.scratch, SoftmaxScratch({shape.rows, shape.width}, true));
  op.Run(front ? 2 : 4, [&] {
    float* dots = front ? out : op.Temporary(shape.rows);
    matrix::DotRows(incoming, in, shape, dots);
    if (!front) matrix::ScaleDifferences(out, incoming, dots, in, shape);
  });
}

}  // namespace toprope
