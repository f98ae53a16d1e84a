// Mmad: its checks, its footprint and what each element of the result depends on.
#include <fmt/core.h>

#include <cstring>

#include "isa/names.h"
#include "machine/cube/cube_core.h"
#include "machine/cube/multiply.h"
#include "machine/cube/unit_flags.h"

namespace toprope::cube {
namespace {

using enum DataType;
constexpr ApiSupport kApis[] = {
    {"Mmad",
     {kInt4, kInt8, kHalf, kBfloat16, kFloat},
     {},
     {},
     "the types of A and B; sums are int32_t or float"},
    {"MmadWithSparse", {kInt8}, {}, {}},
};
const ApiFamily kFamily("Cube", kApis);

constexpr uint32_t kMaxSide = 4095;
constexpr uint32_t kBiasAlignment = 64;

// A product's operands, in fractals.
struct Shape {
  Shape(const Product& product, DataType type)
      : is_row(product.m == 1),
        rows(CeilDivide(product.m, kFractalRows)),
        strips(CeilDivide(product.n, kFractalRows)),
        a_depth(CeilDivide(product.k, FractalColumns(type))),
        b_depth(product.sparse ? CeilDivide(a_depth, 2) : a_depth),
        a_stride(product.sparse || (type == kFloat && product.k_aligned_to_16) ? CeilDivide(a_depth, 2) * 2
                                                                               : a_depth) {}

  Layout LayoutOfA() const {
    if (is_row) return Layout::Contiguous(a_depth * kBlockBytes);
    return Layout::Strided(a_depth * kFractalBytes, rows, a_stride * kFractalBytes);
  }

  bool is_row;
  uint32_t rows;
  uint32_t strips;
  uint32_t a_depth;
  uint32_t b_depth;
  uint32_t a_stride;
};

void TraceProduct(Dataflow& flow, const View& c, const View& a, const View& b, const View* start,
                  const Product& product, DataType type) {
  const Shape shape(product, type);
  const uint32_t rows = shape.is_row ? 1 : shape.rows * kFractalRows;
  const uint64_t strip_bytes = shape.rows * kResultFractalBytes;
  const auto row_of_c = [&](uint32_t row, uint32_t strip) {
    return At(c, strip * strip_bytes + row * kResultRowBytes);
  };
  // Gives the first of a line's blocks that holds undefined data short of K, if any does.
  const auto undefined_part = [&](Place first, uint64_t stride,
                                  uint32_t bytes) -> std::pair<Place, uint32_t> {
    for (uint32_t done = 0; done < bytes; done += kBlockBytes, first.address += stride) {
      if (!flow.IsDefined(first, std::min(bytes - done, kBlockBytes)))
        return {first, std::min(bytes - done, kBlockBytes)};
    }
    return {first, 0};
  };
  const uint32_t k_bytes = product.k * BitsOf(type) / 8;
  for (uint32_t row = 0; row < rows; ++row) {
    const Place line =
        At(a, row / kFractalRows * shape.a_stride * kFractalBytes + row % kFractalRows * kBlockBytes);
    const auto [from, bytes] = undefined_part(line, shape.is_row ? kBlockBytes : kFractalBytes, k_bytes);
    for (uint32_t strip = 0; bytes != 0 && strip < shape.strips; ++strip)
      flow.Derive(row_of_c(row, strip), kResultRowBytes, from, bytes, 1);
  }
  for (uint32_t column = 0; column < shape.strips * kFractalRows; ++column) {
    const auto [from, bytes] = undefined_part(At(b, column * kBlockBytes), shape.strips * kFractalBytes,
                                              product.sparse ? k_bytes / 2 : k_bytes);
    for (uint32_t row = 0; bytes != 0 && row < rows; ++row) {
      const Place line = row_of_c(row, column / kFractalRows);
      flow.Derive({line.space, line.address + column % kFractalRows * sizeof(float)}, sizeof(float), from,
                  bytes, 1);
    }
  }
  if (start == &c)
    return flow.Derive(At(c), sizeof(float), At(c), sizeof(float),
                       shape.strips * strip_bytes / sizeof(float));
  for (uint32_t strip = 0; start != nullptr && strip < shape.strips; ++strip) {
    if (flow.IsDefined(At(*start, strip * kResultRowBytes), kResultRowBytes)) continue;
    for (uint32_t row = 0; row < rows; ++row)
      flow.Derive(row_of_c(row, strip), sizeof(float), At(*start, strip * kResultRowBytes), sizeof(float),
                  kFractalRows);
  }
}

// A load that rounds K down leaves the last fractals of an operand holding the tile before. Their bytes are
// defined, so that shows only as an operand which is fresh everywhere but at the end of K.
void NoteStaleTail(Core& core, const View& operand, uint32_t lines, uint32_t line_stride, uint32_t depth,
                   uint32_t depth_stride, const Call& call) {
  CubeState::Fractals& multiplied = core.State<CubeState>().multiplied[operand.space == Space::kL0B];
  CubeState::Fractals body;
  CubeState::Fractals tail;
  for (uint32_t line = 0; line < lines; ++line) {
    for (uint32_t step = 0; step < depth; ++step) {
      (step + 1 == depth ? tail : body)
          .set(operand.address / kFractalBytes + line * line_stride + step * depth_stride);
    }
  }
  const bool stale = depth > 1 && (multiplied & (body | tail)) == tail;
  multiplied |= body | tail;
  if (!stale) return;
  core.Note({.kind = Kind::kUninitialized,
             .site = call.site,
             .message = fmt::format("{} sums over the end of K in {}, which still holds an earlier tile: the "
                                    "last load stopped short of it",
                                    call.api, NameOf(operand.space)),
             .help = "load K rounded up to whole fractals: 64 elements of int4b_t, 32 of int8_t, 16 of half, "
                     "8 of float"});
}

// Of each four elements along K, B holds two. The first index counts from the first of the four, the second
// from the second.
const std::byte* ExpandSparse(Core& core, const View& b, const std::byte* dense, const Shape& shape,
                              const Call& call) {
  const std::vector<std::byte>& indices = core.State<CubeState>().sparse_indices;
  if (indices.empty()) core.BadParameter(call, "has no indices", "load B with LoadDataWithSparse");
  const uint32_t layer_bytes = shape.strips * kFractalBytes;
  std::byte* const full = Scratch(2, 2 * shape.b_depth * layer_bytes);
  std::memset(full, 0, 2 * shape.b_depth * layer_bytes);
  for (uint32_t layer = 0; layer < shape.b_depth; ++layer) {
    for (uint32_t offset = 0; offset < layer_bytes; ++offset) {
      const uint32_t element = layer * layer_bytes + offset;
      const uint32_t index =
          static_cast<uint32_t>(indices[(b.address + element) / 4]) >> (offset % 4 * 2) & 3;
      const uint32_t k = offset % kBlockBytes / 2 * 4 + std::min(index + offset % 2, 3U);
      full[(2 * layer + k / kBlockBytes) * layer_bytes + offset / kBlockBytes * kBlockBytes +
           k % kBlockBytes] |= dense[element];
    }
  }
  return full;
}

}  // namespace

void MultiplyAdd(const View& c, DataType c_type, const View& a, const View& b, DataType type,
                 const Product& product, const Call& call) {
  Core* core = CubeCore(call);
  if (core == nullptr) return;
  core->Require(kApis[0], type, call);
  const DataType sum_type = BitsOf(type) <= 8 ? kInt32 : kFloat;
  if (c_type != sum_type)
    core->BadParameter(call,
                       fmt::format("of {} gives {}, not {}", NameOf(type), NameOf(sum_type), NameOf(c_type)));
  core->RequireSpace(c, Space::kL0C, "dst", call);
  core->RequireSpace(a, Space::kL0A, "fm", call);
  core->RequireSpace(b, Space::kL0B, "filter", call);
  core->RequireRange(product.m, 0, kMaxSide, "m", call);
  core->RequireRange(product.n, 0, kMaxSide, "n", call);
  core->RequireRange(product.k, 0, kMaxSide, "k", call);
  if (product.m == 0 || product.n == 0 || product.k == 0) return;

  const Shape shape(product, type);
  const bool accumulates = product.start == Product::Start::kAccumulate;
  const bool biased = product.start == Product::Start::kBias;
  const View bias = product.bias != nullptr ? *product.bias : View{.space = Space::kBias};
  if (biased) core->RequireSpace(bias, Space::kBias, "bias", call);
  Access accesses[] = {
      {&c, accumulates ? Mode::kUpdate : Mode::kWrite,
       Layout::Contiguous(shape.rows * shape.strips * kResultFractalBytes), kResultFractalBytes},
      {&a, Mode::kRead, shape.LayoutOfA(), kFractalBytes},
      {&b, Mode::kRead, Layout::Contiguous(shape.b_depth * shape.strips * kFractalBytes), kFractalBytes},
      {&bias, Mode::kRead, Layout::Contiguous(shape.strips * kResultRowBytes), kBiasAlignment}};
  const auto trace = [&](Dataflow& flow) {
    TraceProduct(flow, c, a, b, accumulates ? &c : biased ? &bias : nullptr, product, type);
  };
  const CubeState& state = core->State<CubeState>();
  const bool hf32 = type == kFloat && state.hf32;
  // Full floats take two cycles for a pair of fractals.
  const uint32_t cycles = shape.rows * shape.strips * shape.b_depth * (type == kFloat && !hf32 ? 2 : 1);
  IssueWithUnitFlag(
      *core, {call, Pipe::kM, Opcode::kMatrixProduct, type, cycles, {accesses, biased ? 4U : 3U}, trace},
      accesses[0], product.unit_flag);
  if (core->observer() != nullptr) {
    if (!shape.is_row) NoteStaleTail(*core, a, shape.rows, shape.a_stride, shape.a_depth, 1, call);
    NoteStaleTail(*core, b, shape.strips, 1, shape.b_depth, shape.strips, call);
  }

  Multiply({.c = accesses[0].data,
            .a = accesses[1].data,
            .b = product.sparse ? ExpandSparse(*core, b, accesses[2].data, shape, call) : accesses[2].data,
            .bias = accesses[3].data,
            .type = type,
            .rows = shape.is_row ? 1 : shape.rows * kFractalRows,
            .strips = shape.strips,
            .k = product.k,
            .a_fractals = shape.a_stride,
            .accumulates = accumulates,
            .saturates = core->registers.saturates_floats(),
            .precision = !hf32                     ? Precision::kFull
                         : state.hf32_ties_to_zero ? Precision::kHf32TiesToZero
                                                   : Precision::kHf32TiesToEven});
}

void SetHf32(bool enabled, const Call& call) {
  if (Core* core = CubeCore(call)) core->State<CubeState>().hf32 = enabled;
}

void SetHf32Rounding(bool ties_to_zero, const Call& call) {
  if (Core* core = CubeCore(call)) core->State<CubeState>().hf32_ties_to_zero = ties_to_zero;
}

}  // namespace toprope::cube
