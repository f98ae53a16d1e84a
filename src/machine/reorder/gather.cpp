// Gather, Scatter and Gatherb.
#include <fmt/core.h>

#include "machine/reorder/element_bits.h"
#include "machine/reorder/offsets.h"
#include "machine/vector/access_list.h"
#include "toprope/abi/gather.h"

namespace toprope {
namespace {

using enum DataType;
constexpr ApiSupport kApis[] = {
    {"Gather",
     {kInt16, kUint16, kHalf, kBfloat16, kInt32, kUint32, kFloat},
     {kInt16, kUint16, kHalf, kInt32, kUint32, kFloat},
     {}},
    {"Scatter", {}, {kUint16, kHalf, kUint32, kFloat}, {}},
    {"Gatherb", {kUint16, kUint32}, {}, {}},
};
const ApiFamily kFamily("Gathers and transposes", kApis);

constexpr uint32_t kOffsetBytes = sizeof(uint32_t);

// The operand that is read or written in order, with one offset for each of its lanes.
struct OrderedLanes {
  OrderedLanes(Core& core, DataType type, const OffsetRepeats& repeats, const Call& call)
      : element(BitsOf(type) / 8),
        sweep(SweepOf(core, repeats.mask, repeats.times, LanesPerRepeat(type), call)),
        map(LaneMap::Strided(BitsOf(type), {1, repeats.stride})) {}

  // Calls visit(index of the first offset, count) for each stretch of active lanes.
  template <typename Visit>
  void operator()(Visit visit) const {
    if (sweep.unmasked() && map.packed(sweep)) return visit(0, sweep.total_lanes());
    sweep.ForEachRun(sweep.lanes, [&](uint64_t repeat, uint32_t lane, uint32_t count) {
      visit(repeat * sweep.lanes + lane, count);
    });
  }

  uint64_t OffsetOf(uint64_t index) const {
    return map.Offset(index >> std::countr_zero(sweep.lanes), index & (sweep.lanes - 1));
  }

  Access OffsetsIn(const View& offsets) const {
    if (sweep.unmasked())
      return {&offsets, Mode::kRead, Layout::Contiguous(sweep.total_lanes() * kOffsetBytes)};
    return {&offsets, Mode::kRead,
            Layout::Strided(sweep.active.end() * kOffsetBytes, sweep.repeats, sweep.lanes * kOffsetBytes)};
  }

  uint32_t element;
  Sweep sweep;
  LaneMap map;
};

// Which of the elements between its lowest and highest target a Scatter writes.
std::vector<bool> TargetsOf(Core& core, const OrderedLanes& lanes, const OffsetReach& reach,
                            const Call& call) {
  const Access items = reach.Items(Mode::kWrite);
  std::vector<bool> written(items.layout.bytes / lanes.element);
  std::optional<uint64_t> repeated;
  lanes([&](uint64_t first, uint64_t count) {
    for (uint64_t index = first; index < first + count; ++index) {
      auto target = written[(reach.AddressOf(index) - items.view->address) / lanes.element];
      if (target && !repeated) repeated = index;
      target = true;
    }
  });
  if (repeated) {
    core.Note(
        {.kind = Kind::kBadParameter,
         .site = call.site,
         .message = fmt::format("{} has offset[{}] = {} for a second time, so the chip's result is undefined",
                                call.api, *repeated, reach.offsets()[*repeated])});
  }
  return written;
}

}  // namespace

void GatherElements(const View& dst, const View& src, const View& offsets, uint32_t base, DataType type,
                    const OffsetRepeats& repeats, const Call& call) {
  Core* core = VectorCore(kApis[0], type, {&dst, &src, &offsets}, call);
  if (core == nullptr) return;
  const OrderedLanes lanes(*core, type, repeats, call);
  if (lanes.sweep.empty()) return;
  AccessList list;
  const Access& write = list.Add(dst, Mode::kWrite, lanes.map, lanes.sweep);
  OffsetReach reach(*core, src, base, list.Add(lanes.OffsetsIn(offsets)), lanes.element, call, lanes);
  const Access& read = list.Add(reach.Items(Mode::kRead));
  const auto trace = [&](Dataflow& flow) {
    lanes([&](uint64_t first, uint64_t count) {
      flow.UseAsAddress(At(offsets, first * kOffsetBytes), count * kOffsetBytes);
      for (uint64_t index = first; index < first + count; ++index) {
        flow.Copy(At(dst, lanes.OffsetOf(index)), reach.PlaceOf(index), lanes.element);
      }
    });
  };
  core->Issue({call, Pipe::kV, Opcode::kGather, type, lanes.sweep.total_repeats(), list.accesses(), trace});
  NoteIfOverlapping(*core, write, read, call);
  reach.ProtectFrom(list.accesses());
  lanes([&](uint64_t first, uint64_t count) {
    simd::FetchElements(write.data + lanes.OffsetOf(first), core->memory.base(Space::kUb), reach.base(),
                        reach.offsets() + first, lanes.element, count);
  });
}

void ScatterElements(const View& dst, const View& src, const View& offsets, uint32_t base, DataType type,
                     const OffsetRepeats& repeats, const Call& call) {
  Core* core = VectorCore(kApis[1], type, {&dst, &src, &offsets}, call);
  if (core == nullptr) return;
  const OrderedLanes lanes(*core, type, repeats, call);
  if (lanes.sweep.empty()) return;
  const uint32_t element = lanes.element;
  AccessList list;
  const Access& read = list.Add(src, Mode::kRead, lanes.map, lanes.sweep);
  OffsetReach reach(*core, dst, base, list.Add(lanes.OffsetsIn(offsets)), element, call, lanes);
  const Access& write = list.Add(reach.Items(Mode::kUpdate));
  const std::vector<bool> written =
      core->observer() != nullptr ? TargetsOf(*core, lanes, reach, call) : std::vector<bool>();
  const auto trace = [&](Dataflow& flow) {
    lanes([&](uint64_t first, uint64_t count) {
      flow.UseAsAddress(At(offsets, first * kOffsetBytes), count * kOffsetBytes);
      for (uint64_t index = first; index < first + count; ++index)
        flow.Copy(reach.PlaceOf(index), At(src, lanes.OffsetOf(index)), element);
    });
    for (uint64_t item = 0; item < written.size(); ++item) {
      if (!written[item])
        flow.Copy(At(*write.view, item * element), At(*write.view, item * element), element);
    }
  };
  core->Issue({call, Pipe::kV, Opcode::kGather, type, lanes.sweep.total_repeats(), list.accesses(), trace});
  reach.ProtectFrom(list.accesses());
  std::byte* const ub = core->memory.base(Space::kUb);
  lanes([&](uint64_t first, uint64_t count) {
    const std::byte* from = read.data + lanes.OffsetOf(first);
    for (uint64_t lane = 0; lane < count; ++lane) {
      StoreBits(ub + reach.AddressOf(first + lane), LoadBits(from + lane * element, element), element);
    }
  });
}

void GatherBlocks(const View& dst, const View& src, const View& offsets, DataType type, uint32_t repeats,
                  Strides dst_strides, const Call& call) {
  Core* core = VectorCore(kApis[2], type, {&dst, &src, &offsets}, call);
  if (core == nullptr || repeats == 0) return;
  const uint64_t block_stride = std::max<uint64_t>(dst_strides.block, 1) * kBlockBytes;
  const uint64_t repeat_stride = dst_strides.repeat * kBlockBytes;
  const uint64_t blocks = repeats * kRepeatBlocks;
  const Access table{&offsets, Mode::kRead, Layout::Contiguous(blocks * kOffsetBytes)};
  OffsetReach reach(*core, src, 0, table, kBlockBytes, call, [&](auto visit) { visit(0, blocks); });
  Access accesses[] = {
      {&dst, Mode::kWrite, BlockRowsLayout(kRepeatBlocks, repeats, block_stride, repeat_stride)},
      reach.Items(Mode::kRead),
      table};
  const auto trace = [&](Dataflow& flow) {
    flow.UseAsAddress(At(offsets), table.layout.bytes);
    for (uint64_t block = 0; block < blocks; ++block) {
      flow.Copy(At(dst, block / kRepeatBlocks * repeat_stride + block % kRepeatBlocks * block_stride),
                reach.PlaceOf(block), kBlockBytes);
    }
  };
  core->Issue({call, Pipe::kV, Opcode::kGatherBlocks, type, repeats, accesses, trace});
  NoteIfOverlapping(*core, accesses[0], accesses[1], call);
  reach.ProtectFrom(accesses);
  simd::FetchBlocks({accesses[0].data, block_stride, repeat_stride}, core->memory.base(Space::kUb),
                    reach.base(), reach.offsets(), repeats);
}

}  // namespace toprope
