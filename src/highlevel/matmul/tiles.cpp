#include "highlevel/matmul/tiles.h"

#include <fmt/core.h>

#include "isa/names.h"

namespace toprope::cube {
namespace {

using enum DataType;

constexpr ApiSupport kApis[] = {
    {"Matmul", {kInt4, kInt8, kHalf, kBfloat16, kFloat}, {}, {}, "the types of A and B"}};
const ApiFamily kFamily("Cube", kApis);

void CheckInput(Core& core, const MatmulOperand& operand, char name, const Call& call) {
  if (!IsBound(operand.view)) core.BadParameter(call, fmt::format("comes before SetTensor{}", name));
  if (operand.view.space != Space::kGm && operand.view.space != Space::kL1) {
    core.BadParameter(call, fmt::format("cannot reach matrix {} in {} from the cube core", name,
                                        NameOf(operand.view.space)));
  }
  // Fractals of 16-bit types are square, so either way takes the same room.
  if (operand.transposed && !operand.may_transpose && BitsOf(operand.type) != 16) {
    core.Note({.kind = Kind::kBadParameter,
               .site = call.site,
               .message = fmt::format("{} transposes matrix {}, whose MatmulType does not allow for that",
                                      call.api, name),
               .help = "pass true for ISTRANS, its fourth template argument, and tell the tiling too"});
  }
  const bool is_scalar = operand.format == MatrixFormat::kScalar && operand.view.address == 0;
  if (is_scalar && operand.type != kHalf && operand.type != kFloat)
    core.BadParameter(call, "takes a scalar for a matrix only in half or float");
  const bool is_row = is_scalar || (name == 'A' && operand.format == MatrixFormat::kVector);
  if (!is_row && operand.format != MatrixFormat::kNd && operand.format != MatrixFormat::kNz)
    core.BadParameter(call, fmt::format("needs matrix {} in ND or NZ format", name));
  if (operand.view.space == Space::kL1 && operand.format == MatrixFormat::kNd)
    core.BadParameter(call, fmt::format("needs matrix {}, which is in L1, in NZ format", name));
}

void RequireRoom(Core& core, uint64_t bytes, Space space, const char* what, const Call& call) {
  if (bytes <= core.memory.size(space)) return;
  core.Fault({.kind = Kind::kCapacity,
              .site = call.site,
              .message = fmt::format("{} has a tiling whose {} takes {} bytes, but {} has {}", call.api, what,
                                     bytes, NameOf(space), core.memory.size(space)),
              .help = "take the tiling from GetTiling, or make its base blocks or depths smaller"});
}

void CheckTiling(Core& core, const MatmulObject& job, const Call& call) {
  const TCubeTiling& tiling = job.tiling;
  constexpr int32_t kMaxSide = 4095;
#define TOPROPE_REQUIRE(field, most) core.RequireRange(tiling.field, 1, most, "the tiling's " #field, call)
  TOPROPE_REQUIRE(baseM, kMaxSide), TOPROPE_REQUIRE(baseN, kMaxSide), TOPROPE_REQUIRE(baseK, kMaxSide);
  TOPROPE_REQUIRE(singleCoreM, INT32_MAX), TOPROPE_REQUIRE(singleCoreN, INT32_MAX);
  TOPROPE_REQUIRE(singleCoreK, INT32_MAX), TOPROPE_REQUIRE(M, INT32_MAX), TOPROPE_REQUIRE(N, INT32_MAX);
  TOPROPE_REQUIRE(Ka, INT32_MAX), TOPROPE_REQUIRE(Kb, INT32_MAX);
  TOPROPE_REQUIRE(stepM, UINT16_MAX), TOPROPE_REQUIRE(stepN, UINT16_MAX);
  TOPROPE_REQUIRE(depthA1, UINT16_MAX), TOPROPE_REQUIRE(depthB1, UINT16_MAX);
  if (job.options.loads_panels) TOPROPE_REQUIRE(stepKa, UINT16_MAX), TOPROPE_REQUIRE(stepKb, UINT16_MAX);
#undef TOPROPE_REQUIRE
  if (tiling.baseM % kFractalRows != 0 || tiling.baseN % kFractalRows != 0)
    core.BadParameter(call, "has a tiling whose baseM and baseN are not both multiples of 16");

  const uint64_t a = BytesOf(static_cast<uint64_t>(tiling.baseM) * tiling.baseK, job.a.type);
  const uint64_t b =
      BytesOf(static_cast<uint64_t>(tiling.baseN) * tiling.baseK, job.b.type) / (job.options.sparse ? 2 : 1);
  RequireRoom(core, a, Space::kL0A, "baseM by baseK", call);
  RequireRoom(core, b, Space::kL0B, "baseK by baseN", call);
  RequireRoom(core, sizeof(float) * tiling.baseM * tiling.baseN, Space::kL0C, "baseM by baseN", call);
  RequireRoom(core,
              (job.a.declared == Space::kL1 ? 0 : a * tiling.depthA1) +
                  (job.b.declared == Space::kL1 ? 0 : b * tiling.depthB1),
              Space::kL1, "depthA1 and depthB1", call);
  if (IsBound(job.bias.view)) RequireRoom(core, sizeof(float) * tiling.baseN, Space::kBias, "bias", call);
}

// Tiles go along one axis, but for each step there, through a whole group on the other.
bool Step(uint32_t& along, uint32_t length, uint32_t& across, uint32_t width, uint32_t group) {
  const uint32_t first = across / group * group;
  if (++across < std::min(first + group, width)) return true;
  across = first;
  if (++along < length) return true;
  along = 0;
  across += group;
  return across < width;
}

// How the matrices of a batch lie in one tensor, in elements.
struct Stack {
  // `lines` and `line` are S and D; `heads` is N times G.
  Stack(BatchLayout layout, uint64_t batches, uint64_t lines, uint64_t heads, uint64_t line,
        uint64_t dense_matrix)
      : heads(std::max<uint64_t>(heads, 1)) {
    const bool dense = layout != BatchLayout::kBsngd && layout != BatchLayout::kSbngd;
    head_stride = dense ? dense_matrix : line;
    row_stride = dense ? 0 : heads * line * (layout == BatchLayout::kSbngd ? batches : 1);
    batch_stride = layout == BatchLayout::kBsngd ? lines * row_stride : this->heads * head_stride;
  }
  uint64_t OffsetOf(uint64_t matrix) const {
    return matrix / heads * batch_stride + matrix % heads * head_stride;
  }

  uint64_t heads;
  uint64_t head_stride;
  uint64_t batch_stride;
  uint64_t row_stride;  // 0 where each matrix is dense.
};

uint64_t DenseElements(const MatmulOperand& operand, uint32_t rows, uint32_t columns) {
  if (operand.transposed) std::swap(rows, columns);
  if (operand.format != MatrixFormat::kNz) return uint64_t{rows} * columns;
  return uint64_t{RoundUp(rows, kFractalRows)} * RoundUp(columns, FractalColumns(operand.type));
}

}  // namespace

void CheckSettings(Core& core, const MatmulObject& job, const Call& call) {
  if (job.options.unsupported != nullptr) core.Unsupported(job.options.unsupported, call.site);
  core.Require(kApis[0], job.a.type, call);
  if (job.a.type != job.b.type) {
    core.Unsupported(fmt::format("Matmul of {} by {}", NameOf(job.a.type), NameOf(job.b.type)), call.site);
  }
  CheckInput(core, job.a, 'A', call);
  CheckInput(core, job.b, 'B', call);
  if (job.c.format >= MatrixFormat::kVector)
    core.BadParameter(call, "needs matrix C in ND, ND_ALIGN or NZ format");
  CheckTiling(core, job, call);
  if (job.a.format == MatrixFormat::kVector && (job.tiling.singleCoreM != 1 || job.a.transposed))
    core.BadParameter(call, "needs a matrix A in VECTOR format to be one row, not transposed");
  if (IsBound(job.bias.view) && job.tiling.isBias == 0)
    core.BadParameter(call, "is given a bias, but its tiling has none",
                      "call EnableBias(true) before GetTiling");
  if (job.options.sparse && (!IsBound(job.sparse_indices) || !job.b.transposed || job.b.type != kInt8 ||
                             job.b.view.space != Space::kGm))
    core.BadParameter(call, "needs a sparse B to be transposed int8_t in GM, with SetSparseIndex called");
}

bool Advance(const MatmulObject& job, TileCursor& cursor) {
  const TCubeTiling& tiling = job.tiling;
  if (!std::exchange(cursor.started, true)) return true;
  if (job.options.partial_output && ++cursor.k < CeilDivide(tiling.singleCoreK, tiling.baseK)) return true;
  cursor.k = 0;
  const uint32_t m = CeilDivide(tiling.singleCoreM, tiling.baseM);
  const uint32_t n = CeilDivide(tiling.singleCoreN, tiling.baseN);
  while (tiling.iterateOrder == 1 ? Step(cursor.n, n, cursor.m, m, tiling.stepM)
                                  : Step(cursor.m, m, cursor.n, n, tiling.stepN)) {
    const Triangle triangle = job.options.triangle;
    if (triangle == Triangle::kNone ||
        (triangle == Triangle::kUpper ? cursor.m <= cursor.n : cursor.m >= cursor.n))
      return true;
  }
  cursor = {};
  return false;
}

Region WholeResult(const MatmulObject& job) {
  return {0, 0, static_cast<uint32_t>(job.tiling.singleCoreM), static_cast<uint32_t>(job.tiling.singleCoreN)};
}

Region TileAt(const MatmulObject& job, const TileCursor& cursor) {
  const Region whole = WholeResult(job);
  const uint32_t row = cursor.m * job.tiling.baseM;
  const uint32_t column = cursor.n * job.tiling.baseN;
  return {row, column, std::min<uint32_t>(job.tiling.baseM, whole.rows - row),
          std::min<uint32_t>(job.tiling.baseN, whole.columns - column)};
}

ResultPlace PlaceOf(const MatmulObject& job, const Region& region, Space target, bool sequential) {
  const TCubeTiling& tiling = job.tiling;
  const DataType type = job.c.type;
  const uint64_t row = sequential ? 0 : region.row;
  const uint64_t column = sequential ? 0 : region.column;
  if (job.c.format != MatrixFormat::kNz) {
    const uint32_t unit = job.c.format == MatrixFormat::kNdAligned ? FractalColumns(type) : 1;
    const uint32_t columns = RoundUp(region.columns, unit);
    const uint32_t width = job.c_columns > 0      ? job.c_columns
                           : target == Space::kGm ? tiling.N
                                                  : tiling.singleCoreN;
    const uint32_t stride = sequential ? columns : RoundUp(width, unit);
    return {BytesOf(row * stride + column, type),
            Layout::Strided(BytesOf(columns, type), region.rows, BytesOf(stride, type)), columns, stride,
            false};
  }
  // In L1 a result is the next product's operand, whose strips are one block wide.
  const bool splits = type == kFloat && (job.options.splits_channels || target == Space::kL1);
  const uint32_t width = splits || BitsOf(type) == 8 ? FractalColumns(type) : kFractalRows;
  const uint32_t columns = RoundUp(region.columns, std::min(width, kFractalRows));
  const uint64_t height = sequential             ? region.rows
                          : target == Space::kGm ? tiling.M
                          : target == Space::kL1 ? RoundUp(tiling.singleCoreM, kFractalRows)
                                                 : tiling.singleCoreM;
  const uint64_t line = BytesOf(width, type);
  return {(column / width * height + row) * line,
          Layout::Strided(region.rows * line, CeilDivide(columns, width), height * line), columns,
          static_cast<uint32_t>(height * line / kBlockBytes), splits};
}

void CheckBatch(Core& core, const MatmulObject& job, const MatmulCommand& command, const Call& call) {
  const MatmulBatch& batch = command.batch;
  const TCubeTiling& tiling = job.tiling;
  core.RequireRange(batch.a, 1, INT32_MAX, "batchA", call);
  core.RequireRange(batch.b, 1, INT32_MAX, "batchB", call);
  if (std::max(batch.a, batch.b) % std::min(batch.a, batch.b) != 0)
    core.BadParameter(call, "needs one of batchA and batchB to be a multiple of the other");
  if (job.a.layout == BatchLayout::kNone || job.a.layout != job.b.layout)
    core.BadParameter(call, "needs A and B to have the same LayoutMode in their MatmulType");
  if (job.options.loads_panels) core.BadParameter(call, "needs the Norm configuration, not MDL");
  if (job.a.type == kInt4) core.BadParameter(call, "does not take int4b_t");
  if (command.accumulates) core.Unsupported(fmt::format("{} with enPartialSum", call.api), call.site);
  if (job.a.layout != BatchLayout::kNormal && tiling.CLayoutInfoG == 1 &&
      std::max(tiling.ALayoutInfoG, tiling.BLayoutInfoG) > 1)
    core.Unsupported(fmt::format("{} with a result that is summed over the G axis", call.api), call.site);
}

BatchMember MemberOf(const MatmulObject& job, const MatmulBatch& batch, Space target, uint32_t index) {
  BatchMember member{job, 0};
  TCubeTiling& tiling = member.job.tiling;
  tiling.M = tiling.singleCoreM;
  tiling.N = member.job.c_columns = tiling.singleCoreN;
  tiling.Ka = tiling.Kb = tiling.singleCoreK;
  const uint32_t most = std::max(batch.a, batch.b);

  const Stack c(target == Space::kGm ? job.c.layout : BatchLayout::kNormal, tiling.CLayoutInfoB,
                tiling.CLayoutInfoS1, static_cast<uint64_t>(tiling.CLayoutInfoN) * tiling.CLayoutInfoG,
                tiling.CLayoutInfoS2,
                PlaceOf(job, WholeResult(job), target, true).layout.Extent() * 8 / BitsOf(job.c.type));
  member.result_offset = BytesOf(c.OffsetOf(index), job.c.type);
  if (c.row_stride != 0) member.job.c_columns = static_cast<int32_t>(c.row_stride);
  if (job.options.bias_per_batch)
    member.job.bias.view = job.bias.view.Advanced(BytesOf(uint64_t{index} * tiling.N, job.bias.type));

  const Stack a(job.a.layout, tiling.ALayoutInfoB, tiling.ALayoutInfoS,
                static_cast<uint64_t>(tiling.ALayoutInfoN) * tiling.ALayoutInfoG, tiling.ALayoutInfoD,
                DenseElements(job.a, tiling.M, tiling.Ka));
  const Stack b(job.b.layout, tiling.BLayoutInfoB, tiling.BLayoutInfoS,
                static_cast<uint64_t>(tiling.BLayoutInfoN) * tiling.BLayoutInfoG, tiling.BLayoutInfoD,
                DenseElements(job.b, tiling.Kb, tiling.N));
  const auto move = [&](MatmulOperand& operand, const Stack& stack, uint32_t count, uint64_t stride,
                        int32_t& row_stride) {
    const uint32_t matrix = index / (most / count);
    operand.view =
        operand.view.Advanced(BytesOf(stride != 0 ? matrix * stride : stack.OffsetOf(matrix), operand.type));
    if (stack.row_stride != 0) row_stride = static_cast<int32_t>(stack.row_stride);
  };
  move(member.job.a, a, batch.a, batch.a_stride, job.a.transposed ? tiling.M : tiling.Ka);
  move(member.job.b, b, batch.b, batch.b_stride, job.b.transposed ? tiling.Kb : tiling.N);
  return member;
}

}  // namespace toprope::cube
