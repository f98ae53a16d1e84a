// BilinearInterpolation: gathered blocks, weighted and summed.
#include <fmt/core.h>

#include "machine/reorder/offsets.h"
#include "machine/reorder/row_shape.h"
#include "toprope/abi/gather.h"

namespace toprope {
namespace {

constexpr ApiSupport kApis[] = {{"BilinearInterpolation", {DataType::kHalf}, {DataType::kHalf}, {}}};
const ApiFamily kFamily("Gathers and transposes", kApis);

constexpr uint32_t kElement = 2;

uint64_t KnownBytes(const View& view) { return view.bytes == kUnknownSize ? 0 : view.bytes; }

}  // namespace

void Interpolate(const View& dst, const View& src, const View& offsets, const View& weights,
                 const View& scratch, DataType type, const Interpolation& shape, const Call& call) {
  Core* core = VectorCore(kApis[0], type, {&dst, &src, &offsets, &weights, &scratch}, call);
  if (core == nullptr) return;
  core->RequireRange(shape.terms, 1, kMaxRepeats, "hRepeat", call);
  core->RequireRange(shape.rows, 1, kMaxRepeats, "vRepeat", call);
  core->RequireRange(shape.dst_row_stride, kMaxLanes, UINT16_MAX - 1, "vROffset", call);
  if (shape.dst_row_stride * kElement % kBlockBytes != 0) {
    core->BadParameter(
        call, fmt::format("has vROffset = {}, which is not a whole number of blocks", shape.dst_row_stride));
  }
  core->registers.mask.counter_mode = false;
  const Sweep sweep = SweepOf(*core, shape.mask, shape.rows, kMaxLanes, call);
  if (sweep.empty()) return;

  const auto row_blocks = static_cast<uint16_t>(shape.dst_row_stride * kElement / kBlockBytes);
  const LaneMap map = LaneMap::Strided(8 * kElement, {shape.dst_block_stride, row_blocks});
  const uint32_t steps = shape.rows * shape.terms;
  const uint64_t step_weights = shape.weight_per_block ? kRepeatBlocks : 1;
  const uint64_t scratch_bytes = core->arch().number == 2201
                                     ? (KnownBytes(src) + KnownBytes(weights)) / kElement * kBlockBytes
                                     : KnownBytes(offsets);
  AccessList list;
  const Access& write = list.Add(dst, Mode::kWrite, map, sweep);
  const Access& table =
      list.Add({&offsets, Mode::kRead, Layout::Contiguous(steps * kRepeatBlocks * sizeof(uint32_t))});
  OffsetReach reach(*core, src, 0, table, kBlockBytes, call,
                    [&](auto visit) { visit(0, steps * kRepeatBlocks); });
  list.Add(reach.Items(Mode::kRead));
  const Access& factors =
      list.Add({&weights, Mode::kRead, Layout::Contiguous(steps * step_weights * kElement)});
  const Access& work = list.Add({&scratch, Mode::kClobber, Layout::Contiguous(scratch_bytes)});
  const auto trace = [&](Dataflow& flow) {
    flow.UseAsAddress(At(offsets), table.layout.bytes);
    sweep.ForEachRun(map.block_lanes, [&](uint32_t row, uint32_t lane, uint32_t count) {
      const Place to = At(dst, map.Offset(row, lane));
      for (uint64_t step = row * shape.terms; step < (row + 1) * shape.terms; ++step) {
        const uint64_t block = step * kRepeatBlocks + lane / map.block_lanes;
        flow.Derive(to, kElement, {Space::kUb, reach.AddressOf(block) + lane % map.block_lanes * kElement},
                    kElement, count);
        flow.Derive(to, count * kElement, At(weights, (shape.weight_per_block ? block : step) * kElement),
                    kElement, 1);
      }
    });
  };
  core->Issue({call, Pipe::kV, Opcode::kGatherBlocks, type, steps, list.accesses(), trace});

  reach.ProtectFrom(list.accesses());
  Poison(work);
  const simd::RowShape row_shape = RowShapeOf(map, sweep.active);
  for (uint64_t row = 0; row < shape.rows; ++row) {
    const uint64_t step = row * shape.terms;
    alignas(64) std::byte sums[kRepeatBytes];
    simd::SumWeightedBlocks(
        sums, {core->memory.base(Space::kUb), reach.base(), reach.offsets() + step * kRepeatBlocks,
               factors.data + step * step_weights * kElement, shape.weight_per_block, shape.terms,
               core->registers.saturates_floats()});
    simd::MoveBlocks({write.data + map.Offset(row, 0), map.block_stride, 0}, {sums, kBlockBytes, 0},
                     row_shape, 1);
  }
}

}  // namespace toprope
