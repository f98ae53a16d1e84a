// Copy, Brcb and VectorPadding.
#include "machine/reorder/element_bits.h"
#include "machine/reorder/operands.h"
#include "machine/reorder/row_shape.h"
#include "machine/vector/job.h"
#include "toprope/abi/gather.h"

namespace toprope {
namespace {

using enum DataType;
constexpr TypeSet kMovedTypes = {kInt16, kUint16, kHalf, kBfloat16, kInt32, kUint32, kFloat};
constexpr TypeSet kOlderMovedTypes = {kInt16, kUint16, kHalf, kInt32, kUint32, kFloat};
constexpr ApiSupport kApis[] = {
    {"Copy", kMovedTypes, {}, {}},
    {"Brcb", kMovedTypes, kOlderMovedTypes, {}},
    {"VectorPadding", {}, kOlderMovedTypes, {}},
};
const ApiFamily kFamily("Gathers and transposes", kApis);

// One operand of Copy, whose rows may be longer than a repeat.
class CopiedRows {
 public:
  CopiedRows(const View& view, Strides strides, const simd::RowShape& shape)
      : view_(view),
        block_stride_(strides.block * kBlockBytes),
        row_stride_(strides.repeat * kBlockBytes),
        masked_(view.Advanced(shape.whole * block_stride_)) {}

  // After Issue, the result's `data` is the operand's address.
  const Access& AddTo(AccessList& list, Mode mode, const simd::RowShape& shape, uint32_t rows) const {
    const Access masked{
        &masked_, mode, {kBlockBytes, shape.masked, rows, block_stride_, row_stride_, shape.byte_masks}};
    const uint32_t mask = shape.byte_masks[0];
    if (shape.masked == 1 && (mask & (mask + 1)) == 0 && (shape.whole == 0 || block_stride_ == kBlockBytes)) {
      return list.Add({&view_, mode,
                       Layout::Strided(shape.whole * kBlockBytes + std::popcount(mask), rows, row_stride_)});
    }
    if (shape.masked != 0) list.Add(masked);
    if (shape.whole == 0) return list.accesses().back();
    return list.Add({&view_, mode, BlockRowsLayout(shape.whole, rows, block_stride_, row_stride_)});
  }

  Place BlockAt(uint64_t row, uint64_t block, uint64_t byte) const {
    return At(view_, row * row_stride_ + block * block_stride_ + byte);
  }
  template <typename Byte>
  simd::BlockRows<Byte> From(Byte* data) const {
    return {data, block_stride_, row_stride_};
  }

 private:
  const View& view_;
  uint64_t block_stride_;
  uint64_t row_stride_;
  View masked_;
};

// Copy has the overlap rules of a lane-wise instruction with one source.
void CheckCopyOverlap(Core& core, const View& dst, const View& src, DataType type, const Sweep& sweep,
                      const Repeats& repeats, const Call& call) {
  const Plan& plan = kPlans.Find({VectorOp::kRelu, BitsOf(type) == 16 ? kHalf : kFloat});
  Job job(plan, sweep, {&dst, &src}, repeats);
  for (LaneOperand* operand : {&job.dst, &job.src[0]}) {
    const LaneMap& map = operand->map;
    operand->span =
        map.Offset(0, (map.block_stride == 0 ? map.block_lanes : sweep.active.end()) - 1) + map.Bytes(1);
    operand->extent = uint64_t{sweep.repeats - 1} * map.repeat_stride + operand->span;
  }
  CheckOverlap(core, job, call);
}

// The lane of its own block that VectorPadding puts in `lane`, or -1 for a zero.
int PaddingSource(uint32_t mode, bool right, int lane, int lanes) {
  if (mode == 0) return right ? lanes - 1 : 0;
  const int mirrored = lanes - 1 - lane + (mode == 1 ? 0 : right ? -1 : 1);
  return mirrored == lanes ? -1 : mirrored;
}

}  // namespace

void CopyLanes(const View& dst, const View& src, DataType type, const Repeats& repeats, const Call& call) {
  Core* core = VectorCore(kApis[0], type, {&dst, &src}, call);
  if (core == nullptr) return;
  core->RequireRange(repeats.dst.repeat, 0, 4095, "dstRepeatSize", call);
  core->RequireRange(repeats.src0.repeat, 0, 4095, "srcRepeatSize", call);
  const Sweep sweep = SweepOf(*core, repeats.mask, repeats.times, LanesPerRepeat(type), call);
  const uint32_t rows = repeats.times;
  if (sweep.empty() || rows == 0) return;
  const LaneMap map = LaneMap::Packed(BitsOf(type), sweep.lanes);
  const bool counted = core->registers.mask.counter_mode || repeats.mask.form == Mask::Form::kCount;
  const simd::RowShape shape =
      counted ? LeadingBytes(map.Bytes(sweep.total_lanes())) : RowShapeOf(map, sweep.active);
  const CopiedRows to(dst, repeats.dst, shape);
  const CopiedRows from(src, repeats.src0, shape);
  AccessList list;
  const Access& write = to.AddTo(list, Mode::kWrite, shape, rows);
  const Access& read = from.AddTo(list, Mode::kRead, shape, rows);
  const auto trace = [&](Dataflow& flow) {
    for (uint32_t row = 0; row < rows; ++row) {
      for (uint32_t block = 0; block < shape.whole + shape.masked; ++block) {
        LaneSet{block < shape.whole ? UINT32_MAX : shape.byte_masks[block - shape.whole]}.ForEachRun(
            kBlockBytes, [&](uint32_t byte, uint32_t bytes) {
              flow.Copy(to.BlockAt(row, block, byte), from.BlockAt(row, block, byte), bytes);
            });
      }
    }
  };
  core->Issue({call, Pipe::kV, Opcode::kArithmetic, type, rows * (counted ? sweep.total_repeats() : 1),
               list.accesses(), trace});
  if (core->observer() != nullptr && !counted) CheckCopyOverlap(*core, dst, src, type, sweep, repeats, call);
  if (repeats.dst.block == 1 && repeats.src0.block == 1 && shape.masked == 0 && write.layout.contiguous() &&
      read.layout.contiguous()) {
    std::memmove(write.data, read.data, write.layout.bytes);
    return;
  }
  simd::MoveBlocks(to.From(write.data), from.From<const std::byte>(read.data), shape, rows);
}

void BroadcastBlocks(const View& dst, const View& src, DataType type, uint32_t repeats, Strides dst_strides,
                     const Call& call) {
  Core* core = VectorCore(kApis[1], type, {&dst, &src}, call);
  if (core == nullptr || repeats == 0) return;
  core->RequireRange(dst_strides.block, 1, UINT16_MAX, "dstBlkStride", call);
  const uint32_t element = BitsOf(type) / 8;
  const uint64_t block_stride = dst_strides.block * kBlockBytes;
  const uint64_t repeat_stride = dst_strides.repeat * kBlockBytes;
  Access accesses[] = {
      {&dst, Mode::kWrite, BlockRowsLayout(kRepeatBlocks, repeats, block_stride, repeat_stride)},
      {&src, Mode::kRead, Layout::Contiguous(repeats * kRepeatBlocks * element)}};
  const auto trace = [&](Dataflow& flow) {
    for (uint64_t block = 0; block < repeats * kRepeatBlocks; ++block) {
      flow.Derive(At(dst, block / kRepeatBlocks * repeat_stride + block % kRepeatBlocks * block_stride),
                  kBlockBytes, At(src, block * element), element, 1);
    }
  };
  core->Issue({call, Pipe::kV, Opcode::kArithmetic, type, repeats, accesses, trace});
  NoteIfOverlapping(*core, accesses[0], accesses[1], call);
  simd::SpreadElements({accesses[0].data, block_stride, repeat_stride}, accesses[1].data, element, repeats);
}

void PadBlocks(const View& dst, const View& src, DataType type, uint32_t mode, bool right,
               const Repeats& repeats, const Call& call) {
  Core* core = VectorCore(kApis[2], type, {&dst, &src}, call);
  if (core == nullptr) return;
  core->RequireRange(mode, 0, 2, "padMode", call);
  const Sweep sweep = SweepOf(*core, repeats.mask, repeats.times, LanesPerRepeat(type), call);
  if (sweep.empty()) return;
  const uint32_t element = BitsOf(type) / 8;
  const LaneMap to = LaneMap::Strided(BitsOf(type), repeats.dst);
  const LaneMap from = LaneMap::Strided(BitsOf(type), repeats.src0);
  const uint32_t block_lanes = to.block_lanes;
  const auto whole_blocks = [&](uint32_t lanes) {
    return (lanes + block_lanes - 1) / block_lanes * block_lanes;
  };
  const auto source_of = [&](uint32_t lane) {
    return PaddingSource(mode, right, lane % block_lanes, block_lanes);
  };
  uint32_t offsets[kMaxLanes];
  for (uint32_t lane = 0; lane < sweep.lanes; ++lane) {
    offsets[lane] = from.Offset(0, lane - lane % block_lanes + std::max(source_of(lane), 0));
  }

  // The mask chooses only what is written.
  const Sweep read_sweep{sweep.lanes, sweep.repeats, whole_blocks(sweep.tail),
                         LaneSet::Leading(whole_blocks(sweep.active.end()))};
  AccessList list;
  const Access& write = list.Add(dst, Mode::kWrite, to, sweep);
  const Access& read = list.Add(src, Mode::kRead, from, read_sweep);
  const auto trace = [&](Dataflow& flow) {
    sweep.ForEachRun(1, [&](uint32_t repeat, uint32_t lane, uint32_t) {
      if (source_of(lane) >= 0)
        flow.Copy(At(dst, to.Offset(repeat, lane)), At(src, from.Offset(repeat, 0) + offsets[lane]), element);
    });
  };
  core->Issue({call, Pipe::kV, Opcode::kArithmetic, type, sweep.total_repeats(), list.accesses(), trace});
  for (uint32_t repeat = 0; repeat < sweep.total_repeats(); ++repeat) {
    const LaneSet active = sweep.ActiveIn(repeat);
    alignas(64) std::byte padded[kRepeatBytes];
    simd::FetchElements(padded, read.data + from.Offset(repeat, 0), 0, offsets, element, active.end());
    for (uint32_t lane = right ? block_lanes - 1 : 0; mode == 2 && lane < sweep.lanes; lane += block_lanes) {
      StoreBits(padded + lane * element, 0, element);
    }
    simd::MoveBlocks({write.data + to.Offset(repeat, 0), to.block_stride, 0}, {padded, kBlockBytes, 0},
                     RowShapeOf(to, active), 1);
  }
}

}  // namespace toprope
