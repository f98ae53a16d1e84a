#include "highlevel/matmul/engine.h"

#include <fmt/core.h>

#include "isa/names.h"
#include "machine/cube/tables.h"
#include "toprope/abi/layout_copy.h"

namespace toprope::cube {
namespace {

using enum DataType;
using enum MatmulCommand::Kind;

// A product of fewer fractals than this may still be writing when the next one starts.
constexpr uint32_t kSelfOrderingFractals = 10;

Quantization QuantizationOf(const Bench& bench) {
  using enum Quantization;
  const MatmulObject& job = bench.job;
  const DataType sums = SumTypeOf(job.a.type);
  const DataType result = job.c.type;
  if (result == sums) return kNone;
  if (sums == kFloat && result == kHalf) return kFloatToHalf;
  if (sums == kFloat && result == kBfloat16) return kFloatToBfloat16;
  if (result != kHalf && result != kInt8 && result != kUint8)
    bench.core.BadParameter(bench.call,
                            fmt::format("cannot give {} from {}", NameOf(result), NameOf(job.a.type)));
  const bool by_column = IsBound(job.scales);
  if (!by_column && !job.has_scale) {
    bench.core.BadParameter(
        bench.call, fmt::format("has no scale for turning {} sums into {}", NameOf(sums), NameOf(result)),
        "call SetQuantScalar or SetQuantVector first");
  }
  if (sums == kFloat) return by_column ? kFloatToByteByColumn : kFloatToByte;
  if (result == kHalf) return by_column ? kIntToHalfByColumn : kIntToHalf;
  return by_column ? kIntToByteByColumn : kIntToByte;
}

// Copies the part of a row in GM that lies over a tile. Columns that only pad the result get zeros.
void LoadRow(const Bench& bench, const View& dst, const View& row, uint32_t element_bytes,
             const Region& tile) {
  if (tile.columns % kFractalRows != 0)
    ZeroL1(bench, dst, RoundUp(tile.columns, kFractalRows) * element_bytes);
  CopyNdToNz(dst, row.Advanced(uint64_t{tile.column} * element_bytes), kUint16,
             {1, 1, tile.columns * element_bytes / 2, 0, 0, 1, 1, 0}, bench.call);
}

[[noreturn]] void RejectLostResult(const Bench& bench, bool overwritten) {
  if (!overwritten) bench.core.BadParameter(bench.call, "needs a tile in L0C, but no Iterate has made one");
  bench.core.BadParameter(bench.call, "needs its tile in L0C, but another Matmul object has used L0C since",
                          "finish with one object, and call End, before turning to the next");
}

void CallCopyOut(const Bench& bench, const View& dst, const View& sums, const ResultCopy& copy) {
  const MatmulObject& job = bench.job;
  const auto blocks = [](uint32_t rows, DataType type) {
    return BytesOf(rows * kFractalRows, type) / kBlockBytes;
  };
  DataCopyOutParams parameters;
  parameters.cBurstNum = CeilDivide(copy.n, kFractalRows);
  parameters.burstLen = blocks(copy.m, kFloat);
  parameters.srcStride = blocks(copy.src_stride - copy.m, kFloat);
  parameters.dstStride = copy.dst_stride - (copy.row_major ? 0 : blocks(copy.m, job.c.type));
  parameters.oriNSize = copy.n;
  parameters.quantScalar = job.scale;
  parameters.cbufWorkspaceAddr = copy.column_scales->address;
  job.callbacks.copy_out(reinterpret_cast<const void*>(dst.address), sums, &parameters, job.user_info,
                         job.user_data);
}

}  // namespace

uint32_t Engine::Claim::Room(const Core& core, Space space, uint32_t end) const {
  const uint32_t used = core.buffer_table.pipe.used[static_cast<size_t>(space)];
  end = std::min(end, core.memory.size(space));
  const auto from = [&](uint32_t start) { return end - std::min(end, start); };
  if (used == address + bytes) return from(address);
  return std::max(from(used), used > address + bytes ? std::min(bytes, from(address)) : 0);
}

uint32_t Engine::Claim::Take(Core& core, Space space, uint32_t needed) {
  uint32_t& used = core.buffer_table.pipe.used[static_cast<size_t>(space)];
  // A TPipe that was reset has taken the claim back, and one that has gone past it leaves it no room to grow.
  if (used < address + bytes || (used > address + bytes && needed > bytes)) *this = {used, 0};
  bytes = std::max(bytes, needed);
  used = std::max(used, address + bytes);
  return address;
}

void Engine::Start(const Bench& bench, const void* owner, bool keeps_a, bool keeps_b) {
  const auto& [core, job, call, l1, l0] = bench;
  l1.Drain(core, call.site);
  l0.Drain(core, call.site);
  scales_back_.Drain(core, call.site);
  FeedShape a(core, job, Space::kL0A, call);
  FeedShape b(core, job, Space::kL0B, call);
  const uint32_t bias_bytes = IsBound(job.bias.view) ? job.tiling.baseN * sizeof(float) : 0;
  const uint32_t scale_bytes = IsBound(job.scales) ? job.tiling.baseN * sizeof(uint64_t) : 0;
  const auto needed = [&] { return a.l1_bytes() + b.l1_bytes() + bias_bytes + scale_bytes; };
  // Padding and the program's own buffers may leave less than the tiling counted on.
  for (const uint32_t room = l1_claim_.Room(core, Space::kL1, l1_end_); needed() > room;) {
    FeedShape& larger = b.panels <= 1 || (a.panels > 1 && a.l1_bytes() > b.l1_bytes()) ? a : b;
    if (larger.panels <= 1) {
      core.Fault(
          {.kind = Kind::kCapacity,
           .site = call.site,
           .message = fmt::format("{} needs {} bytes of L1, but {} are free", call.api, needed(), room),
           .help = "tell the tiling what the program keeps in L1, with SetBufferSpace"});
    }
    --larger.panels;
  }
  // B comes first, so that it stays in place while A changes size.
  b.l1_address = l1_claim_.Take(core, Space::kL1, needed());
  a.l1_address = b.l1_address + b.l1_bytes();
  bias_ = {.address = a.l1_address + a.l1_bytes(), .space = Space::kL1};
  scales_ = bias_.Advanced(bias_bytes);
  a_.Start(a, keeps_a);
  b_.Start(b, keeps_b);
  feeds_owner_ = owner;
}

View Engine::TakeSums(const Bench& bench, const Order& order) {
  const auto& [core, job, call, l1, l0] = bench;
  if (order.command.accumulates) {
    if (job.tiling.singleCoreM > job.tiling.baseM || job.tiling.singleCoreN > job.tiling.baseN)
      core.BadParameter(call, "takes enPartialSum only where the result is a single base block");
    if (result_.owner != order.owner) RejectLostResult(bench, result_.owner != nullptr);
    l0c_.Drain(core, call.site);
    return result_.sums;
  }
  const uint32_t bytes = job.tiling.baseM * RoundUp(job.tiling.baseN, b_.shape().outer.unit) * sizeof(float);
  const uint32_t count =
      job.tiling.dbL0C == 2 && 2 * bytes <= l0c_claim_.Room(core, Space::kL0C, UINT32_MAX) ? 2 : 1;
  sums_turn_ = (sums_turn_ + 1) % count;
  l0c_.Await(core, sums_read_[sums_turn_], call.site);
  return {.address = l0c_claim_.Take(core, Space::kL0C, count * bytes) + sums_turn_ * bytes,
          .space = Space::kL0C};
}

void Engine::LoadBias(const Bench& bench, const Region& region) {
  const auto& [core, job, call, l1, l0] = bench;
  const DataType type = job.bias.type;
  View row = job.bias.view.Advanced(BytesOf(region.column, type));
  if (row.space != Space::kL1) {
    l1.Await(core, bias_read_, call.site);
    LoadRow(bench, row = bias_, job.bias.view, BytesOf(1, type), region);
    OrderPipes(core, Pipe::kMte2, Pipe::kMte1, call.site);
  }
  l0.Await(core, table_read_, call.site);
  LoadTable({.space = Space::kBias}, SumTypeOf(job.a.type), row, type, {1},
            BytesOf(RoundUp(region.columns, kFractalRows), type), call);
  bias_read_ = l1.NoteRead();
}

void Engine::Multiply(const Bench& bench, const Order& order, const TileCursor& tile, const View& own_sums) {
  const auto& [core, job, call, l1, l0] = bench;
  const Region region = TileAt(job, tile);
  const View sums = IsBound(own_sums) ? own_sums : TakeSums(bench, order);
  result_ = {IsBound(own_sums) ? nullptr : order.owner, sums, region};

  const FeedShape& a = a_.shape();
  const bool accumulates = order.command.accumulates;
  const bool biased = IsBound(job.bias.view) && !accumulates && tile.k == 0;
  // The cube would take one row for a vector, and L0B is laid out for whole squares.
  Product product{.m = a.is_row                         ? 1
                       : a.outer.Length(tile.m, 1) == 1 ? kFractalRows
                                                        : region.rows,
                  .n = b_.shape().outer.Padded(tile.n, 1),
                  .k = 0,
                  .start = accumulates ? Product::Start::kAccumulate
                           : biased    ? Product::Start::kBias
                                       : Product::Start::kZero,
                  .k_aligned_to_16 = !a.rows_along_k,
                  .sparse = job.options.sparse};
  if (biased) LoadBias(bench, region);
  const bool needs_barriers =
      CeilDivide(product.m, kFractalRows) * (product.n / kFractalRows) < kSelfOrderingFractals;
  PipeBarrier(core, Pipe::kM, call.site);
  for (uint32_t k = tile.k; k < (job.options.partial_output ? tile.k + 1 : a.k.tiles()); ++k) {
    const View left = a_.Fetch(bench, tile.m, k);
    const View right = b_.Fetch(bench, tile.n, k);
    OrderPipes(core, Pipe::kMte1, Pipe::kM, call.site);
    product.k = a.k.Length(k, 1);
    MultiplyAdd(sums, SumTypeOf(a.type), left, right, a.type, product, call);
    if (needs_barriers) PipeBarrier(core, Pipe::kM, call.site);
    const Handback::Stamp read = l0.NoteRead();
    a_.NoteMultiplied(read);
    b_.NoteMultiplied(read);
    if (std::exchange(product.start, Product::Start::kAccumulate) == Product::Start::kBias)
      table_read_ = read;
  }
  if (!IsBound(own_sums)) OrderPipes(core, Pipe::kM, Pipe::kFix, call.site);
}

View Engine::LoadScales(const Bench& bench, const Region& region) {
  const View& scales = bench.job.scales;
  if (scales.space != Space::kGm) return scales.Advanced(region.column * sizeof(uint64_t));
  scales_back_.Drain(bench.core, bench.call.site);
  LoadRow(bench, scales_, scales, sizeof(uint64_t), region);
  OrderPipes(bench.core, Pipe::kMte2, Pipe::kFix, bench.call.site);
  scales_back_.NoteRead();
  return scales_;
}

void Engine::Store(const Bench& bench, const Order& order, const View& dst) {
  const auto& [core, job, call, l1, l0] = bench;
  if (result_.owner != order.owner) RejectLostResult(bench, result_.owner != nullptr);
  const Region& region = result_.region;
  const bool sequential = order.command.sequential && order.command.kind == kGetTile;
  const ResultPlace place = PlaceOf(job, region, order.target, sequential);
  const Quantization quantization = QuantizationOf(bench);
  const View scales = quantization >= Quantization::kIntToHalf ? LoadScales(bench, region) : View{};
  const ResultCopy copy{.m = region.rows,
                        .n = place.columns,
                        .src_stride = RoundUp(region.rows, kFractalRows),
                        .dst_stride = place.stride,
                        .row_major = job.c.format != MatrixFormat::kNz,
                        .quantization = quantization,

                        .split_channels = place.splits_channels,
                        .scale = job.scale,
                        .column_scales = &scales};
  if (job.callbacks.copy_out != nullptr) {
    CallCopyOut(bench, dst.Advanced(place.offset), result_.sums, copy);
  } else {
    CopyResult(dst.Advanced(place.offset), job.c.type, result_.sums, SumTypeOf(job.a.type), copy, call);
  }
  sums_read_[sums_turn_] = l0c_.NoteRead();
  l0c_.Mark(core, call.site);
}

void Engine::MultiplyAll(Core& core, const Order& order, const MatmulObject& job, const View& dst,
                         bool keeps_a, bool keeps_b) {
  const Bench bench{core, job, order.call, l1_, l0_};
  Start(bench, nullptr, keeps_a, keeps_b);
  for (TileCursor tile; Advance(job, tile);) {
    Multiply(bench, order, tile, {});
    Store(bench, order, dst);
  }
}

void Engine::Drain(Core& core, Site site) {
  for (Handback* handback : {&l1_, &l0_, &l0c_, &scales_back_}) handback->Drain(core, site);
}

bool Engine::Execute(Core& core, Order& order) {
  auto& [job, command, call, owner, target, follows_sibling] = order;
  if (command.kind == kEnd || command.fake) return true;
  CheckSettings(core, job, call);
  core.RequireRange(command.atomic, 0, static_cast<int>(AtomicOp::kMin), "enAtomic", call);
  if (command.kind == kIterateAll && command.sequential)
    core.Unsupported("IterateAll with enSequentialWrite", call.site);
  if (command.kind == kIterate && job.options.outer_product)
    core.Unsupported("Iterate with ScheduleType::OUTER_PRODUCT", call.site);
  if (command.kind > kGetTile && job.options.partial_output)
    core.BadParameter(call, "does not take isPartialOutput", "use Iterate and GetTensorC");
  const bool begins = !job.cursor.started;
  if (command.kind == kIterate && !Advance(job, job.cursor)) return false;

  CubeState& state = core.State<CubeState>();
  const auto modes = std::tuple(core.registers.atomic, state.hf32, state.hf32_ties_to_zero);
  if (command.atomic != 0)
    core.registers.atomic = {static_cast<AtomicOp>(command.atomic), job.c.type, call.site};
  if (job.hf32) std::tie(state.hf32, state.hf32_ties_to_zero) = std::pair(true, job.hf32_ties_to_zero);

  const Bench bench{core, job, call, l1_, l0_};
  if (command.kind == kIterate) {
    if (begins || feeds_owner_ != owner) Start(bench, owner, false, false);
    Multiply(bench, order, job.cursor, command.dst);
  } else {
    // Commands may write the same place, and do so in order.
    PipeBarrier(core, Pipe::kFix, call.site);
    if (target == Space::kL1) OrderPipes(core, Pipe::kMte1, Pipe::kFix, call.site);
    if (command.kind == kGetTile) {
      Store(bench, order, command.dst);
    } else if (command.kind == kIterateAll) {
      MultiplyAll(core, order, job, command.dst, follows_sibling && job.a.shared,
                  follows_sibling && job.b.shared);
    } else {
      CheckBatch(core, job, command, call);
      for (uint32_t index = 0; index < MatricesIn(command.batch); ++index) {
        const BatchMember member = MemberOf(job, command.batch, target, index);
        MultiplyAll(core, order, member.job, command.dst.Advanced(member.result_offset), index > 0,
                    index > 0);
      }
    }
    if (target == Space::kL1) OrderPipes(core, Pipe::kFix, Pipe::kMte1, call.site);
  }
  Drain(core, call.site);
  std::tie(core.registers.atomic, state.hf32, state.hf32_ties_to_zero) = modes;
  return true;
}

bool RunMatmul(MatmulObject& object, const MatmulCommand& command, const Call& call) {
  Core* core = CubeCore(call);
  if (core == nullptr) return false;
  Order order{object, command, call, &object, command.dst.space};
  const bool done = core->State<Engine>().Execute(*core, order);
  object.cursor = command.kind <= kGetTile ? order.job.cursor : TileCursor{};
  return done;
}

}  // namespace toprope::cube
