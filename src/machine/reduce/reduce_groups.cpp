// The instructions that reduce each pair, block or repeat.
#include <fmt/core.h>

#include "machine/reduce/reduction_source.h"
#include "machine/reduce/result_registers.h"

namespace toprope {
namespace {

// In the order of LaneGroup.
constexpr ApiSupport kApis[] = {
    {"ReducePairElem, PairReduceSum", kReducedTypes, kReducedTypes, {DataType::kHalf}},
    {"ReduceDataBlock, BlockReduceSum, BlockReduceMax, BlockReduceMin",
     kReducedTypes,
     kReducedTypes,
     {DataType::kHalf}},
    {"ReduceRepeat, WholeReduceSum, WholeReduceMax, WholeReduceMin, RepeatReduceSum",
     kReducedTypes,
     kReducedTypes,
     {DataType::kHalf}},
};
const ApiFamily kFamily("Reductions", kApis);
constexpr Opcode kOpcodes[] = {Opcode::kArithmetic, Opcode::kReduceBlock, Opcode::kReduceRepeat};

// A sweep whose lanes are the groups of `width` lanes that have an active one.
Sweep GroupsOf(const Sweep& sweep, uint32_t width) {
  const int shift = std::countr_zero(width);
  Sweep groups{sweep.lanes >> shift, sweep.repeats, (sweep.tail + width - 1) >> shift, {}};
  if (sweep.active.is_leading()) {
    groups.active = LaneSet::Leading((sweep.active.end() + width - 1) >> shift);
  } else {
    sweep.active.ForEachRun(
        width, [&](uint32_t lane, uint32_t) { groups.active.low |= uint64_t{1} << (lane >> shift); });
  }
  return groups;
}

void RequireOrder(Core& core, ExtremeResult result, const Call& call) {
  constexpr const char* kNames[] = {"VALUE_INDEX", "INDEX_VALUE", "ONLY_VALUE", "ONLY_INDEX"};
  const auto order = static_cast<uint32_t>(result);
  core.RequireRange(order, 0, 3, "order", call);
  if (order >= (core.arch().number == 1001 ? 1 : core.arch().number == 2002 ? 2 : 4)) {
    core.BadParameter(call,
                      fmt::format("does not take ORDER_{} on {}", kNames[order], core.launch().chip.name));
  }
}

void WriteValues(const ReductionSource& source, const std::byte* src, uint32_t width, const Sweep& groups,
                 const LaneMap& map, std::byte* dst) {
  const uint32_t element = source.folding.element_bytes();
  const bool packed = groups.unmasked() && map.packed(groups);
  ForEachChunk(source.folding, src, source.map, source.sweep,
               [&](const std::byte* chunk, uint32_t first, uint32_t repeats) {
                 alignas(64) std::byte results[simd::kChunkRepeats * kRepeatBytes / 2 + kRepeatBytes];
                 simd::FoldGroups(source.folding, chunk, width, repeats * groups.lanes, results);
                 if (packed && first < groups.repeats) {
                   std::memcpy(dst + map.Offset(first, 0), results, repeats * groups.lanes * element);
                   return;
                 }
                 for (uint32_t repeat = 0; repeat < repeats; ++repeat) {
                   groups.ActiveIn(first).ForEachRun(64, [&](uint32_t lane, uint32_t count) {
                     std::memcpy(dst + map.Offset(first + repeat, lane),
                                 results + (repeat * groups.lanes + lane) * element, count * element);
                   });
                 }
               });
}

Extreme WriteExtremes(const ReductionSource& source, const std::byte* src, ExtremeResult result,
                      uint64_t stride, std::byte* dst) {
  const uint32_t element = source.folding.element_bytes();
  BestRepeat best(source);
  ForEachChunk(source.folding, src, source.map, source.sweep,
               [&](const std::byte* chunk, uint32_t first, uint32_t repeats) {
                 const std::byte* extremes = best.Offer(chunk, first, repeats);
                 if (result == ExtremeResult::kValue && stride == element && !source.folding.saturates) {
                   std::memcpy(dst + first * stride, extremes, repeats * element);
                   return;
                 }
                 for (uint32_t repeat = 0; repeat < repeats; ++repeat) {
                   std::byte* to = dst + (first + repeat) * stride;
                   const uint32_t extreme = LoadBits(extremes + repeat * element, element);
                   if (result != ExtremeResult::kValue) {
                     const uint32_t lane =
                         source.LaneOf(chunk + repeat * kRepeatBytes, first + repeat, extreme);
                     if (result == ExtremeResult::kIndex) {
                       StoreBits(to, lane, sizeof(uint32_t));
                       continue;
                     }
                     StoreBits(to + (result == ExtremeResult::kValueThenIndex ? element : 0), lane, element);
                   }
                   StoreBits(to + (result == ExtremeResult::kIndexThenValue ? element : 0),
                             source.Saturated(extreme), element);
                 }
               });
  return best.extreme();
}

}  // namespace

void ReduceGroups(Reduction reduction, LaneGroup group, const View& dst, const View& src, DataType type,
                  const ReduceRepeats& repeats, ExtremeResult result, const Call& call) {
  Core* core = VectorCore(kApis[static_cast<int>(group)], type, {&dst, &src}, call);
  if (core == nullptr) return;
  if (group == LaneGroup::kPair && reduction != Reduction::kSum)
    core->BadParameter(call, "can only sum pairs");
  const ReductionSource source(*core, reduction, src, type, repeats, kMaxRepeats, call);
  core->RequireRange(repeats.dst_stride, core->arch().number == 1001 ? 1 : 0, UINT16_MAX, "dstRepStride",
                     call);
  const bool has_index = group == LaneGroup::kRepeat && reduction != Reduction::kSum;
  if (has_index) RequireOrder(*core, result, call);
  const Sweep& sweep = source.sweep;
  if (sweep.empty()) return;

  const uint32_t width = group == LaneGroup::kPair    ? 2
                         : group == LaneGroup::kBlock ? source.map.block_lanes
                                                      : sweep.lanes;
  uint32_t result_bytes = source.folding.element_bytes();
  if (has_index && result != ExtremeResult::kValue)
    result_bytes = result == ExtremeResult::kIndex ? 4 : 2 * result_bytes;
  const Sweep groups = GroupsOf(sweep, width);
  LaneMap map = LaneMap::Packed(8 * result_bytes, groups.lanes);
  const uint32_t alignment = std::min(map.repeat_stride, kBlockBytes);
  map.repeat_stride *= repeats.dst_stride;

  AccessList list;
  const Access& write = list.Add(dst, Mode::kWrite, map, groups);
  list.accesses()[0].alignment = alignment;
  const Access& read = list.Add(src, Mode::kRead, source.map, sweep);
  const auto trace = [&](Dataflow& flow) {
    source.Trace(flow, width, result_bytes,
                 [&](uint32_t repeat, uint32_t lane) { return At(dst, map.Offset(repeat, lane)); });
  };
  core->Issue({call, Pipe::kV, kOpcodes[static_cast<int>(group)], type, sweep.total_repeats(),
               list.accesses(), trace});

  if (!has_index) return WriteValues(source, read.data, width, groups, map, write.data);
  // The C API reads the register after a count, which the C++ API does not allow.
  const bool is_reliable = source.map.packed(sweep) && (src.raw || !core->registers.mask.counter_mode);
  core->State<ReductionRegisters>().extreme = {
      call, type, WriteExtremes(source, read.data, result, map.repeat_stride, write.data), is_reliable};
}

}  // namespace toprope
