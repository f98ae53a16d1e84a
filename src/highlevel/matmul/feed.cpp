#include "highlevel/matmul/feed.h"

#include <fmt/core.h>

#include "machine/transfer/transfer.h"
#include "toprope/abi/layout_copy.h"

namespace toprope::cube {
namespace {

// Each element of a sparse B has an index of two bits.
constexpr uint32_t kElementsPerIndexByte = 4;

uint32_t SquareSide(DataType type) { return std::max(kFractalRows, FractalColumns(type)); }

// Copies the same rows of neighbouring strips, each `line` bytes wide.
void CopyStrips(const Bench& bench, const View& dst, uint32_t dst_height, const View& src,
                uint64_t src_height, const Region& part, uint32_t line) {
  const auto strips = [&](uint64_t height) {
    return Layout{.bytes = uint64_t{part.rows} * line, .count = part.columns, .stride = height * line};
  };
  IssueTransfer(bench.core, {bench.call, Pipe::kMte2, DataType::kUint8, dst, strips(dst_height),
                             src.Advanced((part.column * src_height + part.row) * line), strips(src_height)});
}

void CopyRows(const Bench& bench, const View& dst, uint32_t height, const MatmulOperand& src, uint32_t stride,
              const Region& part) {
  const View first = src.view.Advanced(BytesOf(uint64_t{part.row} * stride + part.column, src.type));
  // Pairs of nibbles move as bytes.
  const uint32_t packed = src.type == DataType::kInt4 ? 2 : 1;
  if (stride % packed != 0) bench.core.BadParameter(bench.call, "needs rows of int4b_t to be of even length");
  const uint32_t columns = CeilDivide(part.columns, packed);
  if (stride / packed <= UINT16_MAX) {
    return CopyNdToNz(dst, first, src.type, {1, part.rows, columns, 0, stride / packed, height, 1, 0},
                      bench.call);
  }
  if (part.rows > 1 && !bench.job.options.long_rows) {
    bench.core.BadParameter(bench.call, fmt::format("has rows of {} elements, which is over 65535", stride),
                            "set intrinsicsCheck in the MatmulConfig");
  }
  for (uint64_t row = 0; row < part.rows; ++row) {
    CopyNdToNz(dst.Advanced(row * kBlockBytes), first.Advanced(BytesOf(row * stride, src.type)), src.type,
               {1, 1, columns, 0, 0, height, 1, 0}, bench.call);
  }
}

// One direction in which a load steps: in source units, and in fractals of L0.
struct Stride {
  uint32_t count;
  uint32_t src;
  uint32_t dst;
};

// An instruction walks one direction, so it is given the longer.
template <typename Load>
void LoadGrid(const View& dst, Stride across, Stride along, Load load) {
  if (across.count > along.count) std::swap(across, along);
  for (uint32_t step = 0; step < across.count; ++step) {
    load(dst.Advanced(uint64_t{step} * across.dst * kFractalBytes),
         FractalWalk{step * across.src, along.count, along.src, along.dst - 1});
  }
}

}  // namespace

void ZeroL1(const Bench& bench, const View& view, uint32_t bytes) {
  FillMatrix(view, DataType::kUint32, {1, bytes / kBlockBytes, 0, 0}, 0, bench.call);
  PipeBarrier(bench.core, Pipe::kMte2, bench.call.site);
}

FeedShape::FeedShape(Core& core, const MatmulObject& job, Space l0, const Call& call) : l0(l0) {
  const TCubeTiling& tiling = job.tiling;
  const MatmulOperand& operand = OperandIn(job);
  const bool is_a = l0 == Space::kL0A;
  const bool is_sparse = !is_a && job.options.sparse;
  const bool in_l1 = operand.view.space == Space::kL1;
  source = operand.view.address;
  type = operand.type;
  rows_along_k = is_a != operand.transposed;
  is_row = operand.format == MatrixFormat::kVector ||
           (is_a && tiling.singleCoreM == 1 && rows_along_k && operand.format == MatrixFormat::kNd &&
            job.callbacks.copy_a == nullptr && !job.options.sparse);

  const auto axis = [&](uint32_t original, uint32_t length, uint32_t tile, uint32_t step, uint32_t unit) {
    Axis made{original, length, tile, job.options.loads_panels ? step : 1, unit};
    const bool aligned = tile % unit == 0 || made.tiles() == 1;
    if (!aligned && (in_l1 || operand.format == MatrixFormat::kNz || job.options.sparse)) {
      core.BadParameter(call, fmt::format("needs the base block of matrix {} to be a multiple of {}, not {}",
                                          is_a ? 'A' : 'B', unit, tile));
    }
    made.step = in_l1 ? made.tiles() : aligned ? std::min(made.step, made.tiles()) : 1;
    return made;
  };
  const uint32_t outer_unit = is_row ? 1 : rows_along_k ? kFractalRows : SquareSide(type);
  const uint32_t k_unit = rows_along_k ? FractalColumns(type) : SquareSide(type);
  const uint32_t kept = is_sparse ? 2 : 1;
  outer = is_a ? axis(tiling.M, tiling.singleCoreM, tiling.baseM, tiling.stepM, outer_unit)
               : axis(tiling.N, tiling.singleCoreN, tiling.baseN, tiling.stepN, outer_unit);
  k = axis((is_a ? tiling.Ka : tiling.Kb) / kept, CeilDivide(tiling.singleCoreK, kept), tiling.baseK / kept,
           is_a ? tiling.stepKa : tiling.stepKb, k_unit);

  const uint32_t l0_depth = RoundUp(k.Padded(0, 1), is_a && job.options.sparse ? 2 * k_unit : 1);
  l0_tile_bytes = RoundUp(BytesOf(uint64_t{outer.Padded(0, 1)} * l0_depth, type), kFractalBytes);
  const bool doubled = (is_a ? tiling.dbL0A : tiling.dbL0B) != 1;
  l0_tiles = doubled && 2 * l0_tile_bytes <= core.memory.size(l0) ? 2 : 1;
  if (in_l1) return;

  // A row leaves L1 in whole fractals, so its last load runs past its end.
  panel_bytes = BytesOf(uint64_t{outer.Padded(0, outer.step)} * k.Padded(0, k.step), type) +
                (is_row ? kFractalBytes : 0);
  index_bytes = is_sparse ? panel_bytes / kElementsPerIndexByte : 0;
  const uint64_t depth = is_a ? tiling.depthA1 : tiling.depthB1;
  panels = std::clamp<uint64_t>(depth / outer.step / k.step, 1, uint64_t{outer.panels()} * k.panels());
}

void Feed::Start(const FeedShape& shape, bool keeps) {
  if (keeps && shape == shape_) return;
  shape_ = shape;
  l1_ = {std::vector<Ring::Place>(shape.panels)};
  l0_ = {std::vector<Ring::Place>(shape.l0_tiles)};
}

bool Feed::Ring::Take(const Bench& bench, Handback& handback, uint32_t outer, uint32_t k) {
  const auto holds = [&] { return places[current].outer == outer && places[current].k == k; };
  if (holds()) return false;
  handback.Mark(bench.core, bench.call.site);
  for (size_t tried = 1; tried < places.size(); ++tried) {
    if (++current == places.size()) current = 0;
    if (holds()) return false;
  }
  current = std::exchange(next, (next + 1) % places.size());
  handback.Await(bench.core, places[current].read, bench.call.site);
  places[current] = {outer, k};
  return true;
}

View Feed::Fetch(const Bench& bench, uint32_t outer, uint32_t k) {
  const bool missing = l0_.Take(bench, bench.l0, outer, k);
  const View tile{.address = uint64_t{l0_.current} * shape_.l0_tile_bytes, .space = shape_.l0};
  if (!missing) return tile;
  LoadTile(bench, tile, FindPanel(bench, outer, k), outer, k);
  const Handback::Stamp read = bench.l1.NoteRead();
  if (shape_.panels != 0) l1_.places[l1_.current].read = read;
  return tile;
}

Feed::Panel Feed::FindPanel(const Bench& bench, uint32_t outer, uint32_t k) {
  outer -= outer % shape_.outer.step;
  k -= k % shape_.k.step;
  Panel panel{shape_.OperandIn(bench.job).view, {}, outer, k, shape_.outer.Padded(outer, shape_.outer.step),
              shape_.k.Padded(k, shape_.k.step)};
  if (!shape_.rows_along_k) std::swap(panel.height, panel.width);
  if (shape_.panels == 0) return panel;

  const bool missing = l1_.Take(bench, bench.l1, outer, k);
  const uint32_t address = shape_.l1_address + l1_.current * (shape_.panel_bytes + shape_.index_bytes);
  panel.view = {
      .address = address, .bytes = shape_.panel_bytes, .origin = bench.call.site, .space = Space::kL1};
  panel.indices = {.address = address + shape_.panel_bytes, .space = Space::kL1};
  if (missing) {
    LoadPanel(bench, panel);
    OrderPipes(bench.core, Pipe::kMte2, Pipe::kMte1, bench.call.site);
  }
  return panel;
}

void Feed::LoadPanel(const Bench& bench, const Panel& panel) const {
  const MatmulObject& job = bench.job;
  const MatmulOperand& operand = shape_.OperandIn(job);
  const bool is_a = shape_.l0 == Space::kL0A;
  const uint32_t outer = shape_.outer.Length(panel.first_outer, shape_.outer.step);
  const uint32_t depth = shape_.k.Length(panel.first_k, shape_.k.step);
  if (const MatmulCallbacks::CopyIn copy = is_a ? job.callbacks.copy_a : job.callbacks.copy_b) {
    const Region part = is_a ? Region{panel.first_outer, panel.first_k, outer, depth}
                             : Region{panel.first_k, panel.first_outer, depth, outer};
    return copy(panel.view, reinterpret_cast<const void*>(operand.view.address), part.row, part.column,
                part.rows, part.columns, job.user_info, job.user_data);
  }
  if (operand.format == MatrixFormat::kScalar) {
    return FillMatrix(panel.view, shape_.type, {1, shape_.panel_bytes / kBlockBytes, 0, 0}, operand.scalar,
                      bench.call);
  }
  if (!is_a && job.c.format != MatrixFormat::kNd && outer % shape_.outer.unit != 0)
    ZeroL1(bench, panel.view, shape_.panel_bytes);

  const uint32_t first_outer = panel.first_outer * shape_.outer.tile;
  const uint32_t first_k = panel.first_k * shape_.k.tile;
  const Region part = shape_.rows_along_k ? Region{first_outer, first_k, outer, depth}
                                          : Region{first_k, first_outer, depth, outer};
  const auto [rows, columns] = shape_.rows_along_k ? std::pair(shape_.outer.original, shape_.k.original)
                                                   : std::pair(shape_.k.original, shape_.outer.original);
  const uint32_t line = FractalColumns(shape_.type);
  Region strips{part.row, part.column / line, part.rows, CeilDivide(part.columns, line)};
  if (operand.format == MatrixFormat::kNz) {
    CopyStrips(bench, panel.view, panel.height, operand.view, RoundUp(rows, kFractalRows), strips,
               kBlockBytes);
  } else {
    CopyRows(bench, panel.view, panel.height, operand, columns, part);
  }
  if (shape_.index_bytes == 0) return;
  strips.rows = panel.height;
  CopyStrips(bench, panel.indices, panel.height, job.sparse_indices, RoundUp(rows, kFractalRows), strips,
             kBlockBytes / kElementsPerIndexByte);
}

void Feed::LoadTile(const Bench& bench, const View& dst, const Panel& panel, uint32_t outer,
                    uint32_t k) const {
  const Call& call = bench.call;
  const DataType type = shape_.type;
  const bool is_a = shape_.l0 == Space::kL0A;
  const uint32_t line = FractalColumns(type);
  const uint32_t across = shape_.outer.Padded(outer, 1);
  const uint32_t along = shape_.k.Padded(k, 1);
  uint32_t row = (outer - panel.first_outer) * shape_.outer.tile;
  uint32_t column = (k - panel.first_k) * shape_.k.tile;
  if (!shape_.rows_along_k) std::swap(row, column);
  const uint64_t offset = (uint64_t{column} / line * panel.height + row) * kBlockBytes;
  const View src = panel.view.Advanced(offset);

  if (shape_.is_row) {
    return LoadFractals(dst, src, type, {0, CeilDivide(along / line, kFractalRows), 1, 0}, false, call);
  }
  if (!shape_.rows_along_k && type == DataType::kFloat) {
    // The two fractals of a square of floats are in different strips, which only the 3D load can join.
    SetFeatureMap({1, panel.height}, false, call);
    return LoadImageColumns(dst, panel.view, type, {panel.width, row, along, column, across, true}, call);
  }

  // Fractals from one to the next in L0, on the outer axis and along K.
  const uint32_t depth = RoundUp(along / line, is_a && bench.job.options.sparse ? 2 : 1);
  const uint32_t outer_stride = is_a ? depth : 1;
  const uint32_t k_stride = is_a ? 1 : across / kFractalRows;
  if (!shape_.rows_along_k) {
    return LoadGrid(dst, {across / line, panel.height / line, line / kFractalRows * outer_stride},
                    {along / line, 1, k_stride}, [&](const View& to, const FractalWalk& walk) {
                      LoadSquares(to, src, type, walk, outer_stride - 1, call);
                    });
  }
  const Stride strips{along / line, panel.height / kFractalRows, k_stride};
  if (shape_.index_bytes == 0) {
    return LoadGrid(
        dst, strips, {across / kFractalRows, 1, outer_stride},
        [&](const View& to, const FractalWalk& walk) { LoadFractals(to, src, type, walk, false, call); });
  }
  for (uint32_t strip = 0; strip < strips.count; ++strip) {
    LoadSparse(dst.Advanced(uint64_t{strip} * strips.dst * kFractalBytes), src,
               panel.indices.Advanced(offset / kElementsPerIndexByte), strip * strips.src,
               across / kFractalRows, call);
  }
}

}  // namespace toprope::cube
