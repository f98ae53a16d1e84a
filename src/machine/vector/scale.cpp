#include "machine/vector/scale.h"

#include <cstring>

#include "machine/vector/job.h"

namespace toprope {
namespace {

constexpr ApiSupport kScaleApis[] = {{"SetDeqScale", TypeSet::Any(), TypeSet::Any(), {}}};
const ApiFamily kScaleFamily("Compound operations and conversions", kScaleApis);

// The fields of a packed word. The chip ignores all but 10 bits of the scale's fraction.
constexpr uint32_t kScaleBits = 0xFFFFE000;
constexpr int kOffsetShift = 37;
constexpr uint64_t kOffsetBits = 0x1FF;
constexpr int kSignedShift = 46;
constexpr uint64_t kTableAddressBits = 0x3FFF;

constexpr size_t kEntries = simd::Dequantization::kEntries;
constexpr uint64_t kTableBytes = kEntries * sizeof(uint64_t);

// `step` is 0 for one word that serves every lane.
simd::Dequantization Unpack(const std::byte* words, size_t step) {
  simd::Dequantization table;
  for (size_t entry = 0; entry < kEntries; ++entry) {
    uint64_t word;
    std::memcpy(&word, words + entry * step, sizeof(word));
    const bool is_signed = (word >> kSignedShift & 1) != 0;
    table.scale[entry] = std::bit_cast<float>(static_cast<uint32_t>(word) & kScaleBits);
    table.offset[entry] =
        static_cast<float>(static_cast<int>((word >> kOffsetShift & kOffsetBits) ^ 0x100) - 0x100);
    table.least[entry] = is_signed ? INT8_MIN : 0;
    table.most[entry] = is_signed ? INT8_MAX : UINT8_MAX;
  }
  return table;
}

}  // namespace

uint64_t RequireScale(Core& core, const Call& call) {
  if (!core.registers.scale) {
    core.BadParameter(
        call, "uses the scale register, which this kernel has not set",
        "call SetDeqScale first; SetDeqScale(half(1)) converts int32_t to half without scaling");
  }
  return *core.registers.scale;
}

void SetScaleRegister(uint64_t bits, const Call& call) {
  Core& core = CurrentCore(call);
  core.Require(kScaleApis[0], DataType::kHalf, call);
  core.registers.scale = bits;
}

uint64_t PackDequantization(float scale, int16_t offset, bool is_signed) {
  return std::bit_cast<uint32_t>(scale) | (offset & kOffsetBits) << kOffsetShift |
         uint64_t{is_signed} << kSignedShift;
}

// Later vector instructions see the table without a barrier of their own.
void SetScaleTable(const View& table, const uint64_t* words, const Call& call) {
  Core& core = CurrentCore(call);
  if (!core.Has(Pipe::kV)) return;
  core.RequireSpace(table, Space::kUb, "vdeq", call);
  Access write{&table, Mode::kWrite, Layout::Contiguous(kTableBytes)};
  core.Issue({call, Pipe::kV, Opcode::kArithmetic, DataType::kUint64, 1, {&write, 1}});
  std::memcpy(write.data, words, kTableBytes);
  if (core.observer() != nullptr) core.observer()->OnBarrier(Pipe::kV, call.site);
  SetScaleRegister(table.address / kBlockBytes, call);
}

void Dequantize(DataType dst_type, const Operands& operands, bool by_table, bool upper_half,
                const Repeats& repeats, const Call& call) {
  Core& core = CurrentCore(call);
  if (!core.Has(Pipe::kV)) return;
  const Plan& plan = RequirePlan(core, {VectorOp::kDequantize, dst_type, DataType::kInt16}, call);
  Job job(plan, SweepOf(core, repeats.mask, repeats.times, kMaxLanes, call), operands, repeats);
  if (job.sweep.empty()) return;
  // Each block of the source fills half a block.
  job.dst.map = LaneMap::Strided(16, repeats.mask.form == Mask::Form::kCount ? Strides{} : repeats.dst);
  job.dst.map.bits = 8;
  job.dst.map.start = upper_half ? kBlockBytes / 2 : 0;

  const uint64_t held = RequireScale(core, call);
  const View table{.address = (held & kTableAddressBits) * kBlockBytes,
                   .bytes = kTableBytes,
                   .origin = call.site,
                   .space = Space::kUb};
  Access read{&table, Mode::kRead, Layout::Contiguous(kTableBytes)};
  if (by_table) {
    if (held > kTableAddressBits) {
      core.BadParameter(call, "has isVecDeq = true, but the scale register names no table",
                        "pass SetDeqScale a tensor and a VdeqInfo, or set isVecDeq to false");
    }
    core.Resolve(call, read);
    job.table = &table;
  }
  const simd::Dequantization unpacked =
      by_table ? Unpack(read.data, sizeof(uint64_t)) : Unpack(reinterpret_cast<const std::byte*>(&held), 0);
  job.scalar = reinterpret_cast<uintptr_t>(&unpacked);
  IssueJob(core, job, call);
}

}  // namespace toprope
