#include "machine/transfer/transfer.h"

#include <fmt/core.h>

#include <array>
#include <cstring>

#include "isa/names.h"
#include "machine/cube/cube_core.h"
#include "machine/cube/tables.h"
#include "machine/sync/flags.h"
#include "machine/transfer/l1_relay.h"
#include "machine/transfer/streaming.h"
#include "toprope/abi/copy.h"

namespace toprope {
namespace {

constexpr uint32_t kMaxBursts = 4095;
constexpr uint32_t kMaxPaddedBurstBytes = (1 << 21) - 1;

using enum DataType;
constexpr TypeSet kOlderCopyTypes = ~TypeSet{kBfloat16};
constexpr ApiSupport kCopyApis[] = {
    {"DataCopy", TypeSet::Any(), kOlderCopyTypes, kOlderCopyTypes},
    {"DataCopyPad, SetPadValue", TypeSet::Any(), {}, {}},
};
const ApiFamily kCopyFamily("Copies", kCopyApis);

uint32_t ElementBytes(DataType type) {
  static constexpr auto kBytes = [] {
    std::array<uint8_t, static_cast<size_t>(kOther) + 1> bytes{};
    for (size_t index = 0; index < bytes.size(); ++index)
      bytes[index] = (BitsOf(static_cast<DataType>(index)) + 7) / 8;
    return bytes;
  }();
  return kBytes[static_cast<size_t>(type)];
}

// Calls visit(dst_offset, src_offset) for each pair of runs.
template <typename Visit>
void ForEachRunPair(const Layout& dst, const Layout& src, Visit visit) {
  for (uint32_t row = 0; row < src.outer_count; ++row) {
    for (uint32_t run = 0; run < src.count; ++run) {
      visit(row * dst.outer_stride + run * dst.stride, row * src.outer_stride + run * src.stride);
    }
  }
}

// Analyses are much quicker on a contiguous operand.
Layout Merged(const Layout& layout) {
  return layout.outer_count == 1 ? Layout::Strided(layout.bytes, layout.count, layout.stride) : layout;
}

Access OperandOf(const View& view, Mode mode, const Layout& layout, uint32_t gm_alignment) {
  return {&view, mode, layout, view.space == Space::kGm ? gm_alignment : kBlockBytes};
}

Mode StoreMode(const Core& core, const View& dst) {
  return dst.space == Space::kGm && core.registers.atomic.op != AtomicOp::kNone ? Mode::kAtomic
                                                                                : Mode::kWrite;
}

bool Streams(const Access& side, uint64_t bytes) {
  return side.allocation != nullptr && side.allocation->bytes >= kLeastStreamedAllocation &&
         bytes % kStreamingUnit == 0;
}

void SupersedeDeferredLoads(Core& core, const View& dst, const View& src, uint64_t bytes) {
  if (core.deferred_loads.empty() || src.space != Space::kGm || dst.space != Space::kUb) return;
  core.deferred_loads.Supersede(core.memory.base(Space::kUb) + dst.address, bytes);
}

[[gnu::always_inline]] inline void Move(Core& core, const Access& dst, const Access& src, uint64_t offset,
                                        const std::byte* from, uint64_t bytes) {
  if (dst.mode == Mode::kAtomic) return core.atomics.Combine(core, dst.data + offset, from, bytes);
  if (Streams(src, bytes) && src.layout.contiguous()) {
    if (bytes < DeferredLoads::kLeastBytes || dst.view->space != Space::kUb)
      return StreamIn(dst.data + offset, from, bytes);
    return core.deferred_loads.Add(dst.data + offset, from, bytes);
  }
  // A short store may be a flag, which must not overtake the data that it announces.
  if (Streams(dst, bytes) && bytes >= kRepeatBytes && (dst.view->address + offset) % kStreamingUnit == 0)
    return StreamOut(dst.data + offset, from, bytes);
  if (dst.allocation != nullptr) FinishStreaming();
  if (bytes == kBlockBytes) {
    std::memmove(dst.data + offset, from, kBlockBytes);
  } else {
    std::memmove(dst.data + offset, from, bytes);
  }
}

[[gnu::cold, gnu::noinline]] void NoteTruncated(Core& core, uint64_t bytes, Site site) {
  core.Note(
      {.kind = Kind::kTruncatedCopy,
       .site = site,
       .message = fmt::format("DataCopy is asked for {} bytes but moves {}: it copies whole 32-byte blocks",
                              bytes, bytes / kBlockBytes * kBlockBytes),
       .help = "use DataCopyPad for a length that is not a multiple of 32 bytes"});
}

[[noreturn, gnu::cold, gnu::noinline]] void RejectPath(Core& core, const View& dst, const View& src,
                                                       const Call& call) {
  if (src.space == Space::kNone) core.RequireSpace(src, Space::kUb, "src", call);
  if (dst.space == Space::kNone) core.RequireSpace(dst, Space::kUb, "dst", call);
  core.Unsupported(fmt::format("{} from {} to {}", call.api, NameOf(src.space), NameOf(dst.space)),
                   call.site);
}

void FillPattern(std::byte* to, uint64_t bytes, const void* element, uint32_t element_bytes) {
  for (uint64_t offset = 0; offset < bytes; offset += element_bytes)
    std::memcpy(to + offset, element, element_bytes);
}

// A load whose bursts are padded out to whole blocks.
void LoadPadded(Core& core, const Transfer& transfer, const Padding& padding) {
  const uint32_t element = ElementBytes(transfer.type);
  const uint64_t left = uint64_t{padding.left} * element;
  const uint64_t length = transfer.src_layout.bytes;
  const uint64_t padded = WholeBlocks(left + length + uint64_t{padding.right} * element);
  const bool has_margins = padding.left != 0 || padding.right != 0;
  const std::optional<uint64_t> value = padding.use_value ? padding.value : core.registers.padding;

  // Without margins the filler repeats the burst's first element. No program asks for that, so like arbitrary
  // filler it counts as undefined, and a result that depends on it is reported.
  Layout rows = transfer.dst_layout;
  rows.bytes = padded;
  const bool filler_defined = has_margins && value.has_value();
  const View data_view = transfer.dst.Advanced(left);
  const View tail_view = transfer.dst.Advanced(left + length);
  Layout head = rows;
  Layout tail = rows;
  head.bytes = left;
  tail.bytes = padded - left - length;
  const Mode filler = filler_defined ? Mode::kWrite : Mode::kClobber;
  Access whole{&transfer.dst, Mode::kWrite, Merged(rows)};
  core.Resolve(transfer.call, whole);
  Access accesses[] = {{&data_view, Mode::kWrite, transfer.dst_layout, 1},
                       {&transfer.src, Mode::kRead, Merged(transfer.src_layout), 1},
                       {&tail_view, filler, tail, 1},
                       {&transfer.dst, filler, head}};
  if (tail.empty()) accesses[2] = accesses[3];
  const size_t count = 2 + (tail.empty() ? 0 : 1) + (head.empty() ? 0 : 1);
  const auto trace = [&](Dataflow& flow) {
    ForEachRunPair(rows, transfer.src_layout, [&](uint64_t to, uint64_t from) {
      flow.Copy(At(data_view, to), At(transfer.src, from), length);
    });
  };
  core.Issue(
      {transfer.call, transfer.pipe, Opcode::kTransfer, transfer.type, rows.count, {accesses, count}, trace});

  const uint64_t pattern = value.value_or(UINT64_MAX);
  ForEachRunPair(rows, transfer.src_layout, [&](uint64_t to, uint64_t from) {
    const std::byte* burst = accesses[1].data + from;
    const void* fill = has_margins ? static_cast<const void*>(&pattern) : burst;
    FillPattern(whole.data + to, left, fill, element);
    std::memcpy(whole.data + to + left, burst, length);
    FillPattern(whole.data + to + left + length, tail.bytes, fill, element);
  });
}

}  // namespace

std::optional<Pipe> TransferPipe(Core& core, const View& dst, const View& src, const Call& call) {
  const auto on = [&](Pipe unit, Pipe pipe) { return core.Has(unit) ? std::optional(pipe) : std::nullopt; };
  const Space from = src.space;
  const Space to = dst.space;
  if (from == Space::kGm && to == Space::kUb) return on(Pipe::kV, Pipe::kMte2);
  if (from == Space::kUb && to == Space::kGm) return on(Pipe::kV, Pipe::kMte3);
  if (from == Space::kUb && to == Space::kUb) return on(Pipe::kV, Pipe::kV);
  if ((from == Space::kGm && to == Space::kL1) || (from == Space::kL1 && to == Space::kGm)) {
    if (cube::CubeCore(call) == nullptr) return std::nullopt;
    return to == Space::kL1 ? Pipe::kMte2 : Pipe::kMte3;
  }
  RejectPath(core, dst, src, call);
}

void IssueTransfer(Core& core, const Transfer& transfer) {
  if (transfer.src_layout.empty()) return;
  Access accesses[] = {
      OperandOf(transfer.dst, StoreMode(core, transfer.dst), Merged(transfer.dst_layout),
                transfer.gm_alignment),
      OperandOf(transfer.src, Mode::kRead, Merged(transfer.src_layout), transfer.gm_alignment)};
  const bool one_piece = accesses[0].layout.contiguous() && accesses[1].layout.contiguous();
  const Layout& to = one_piece ? accesses[0].layout : transfer.dst_layout;
  const Layout& from = one_piece ? accesses[1].layout : transfer.src_layout;
  const auto trace = [&](Dataflow& flow) {
    ForEachRunPair(to, from, [&](uint64_t dst, uint64_t src) {
      flow.Copy(At(transfer.dst, dst), At(transfer.src, src), from.bytes);
    });
  };
  if (one_piece) SupersedeDeferredLoads(core, transfer.dst, transfer.src, to.bytes);
  core.Issue({transfer.call, transfer.pipe, Opcode::kTransfer, transfer.type,
              transfer.src_layout.count * transfer.src_layout.outer_count, accesses, trace});
  ForEachRunPair(to, from, [&](uint64_t dst, uint64_t src) {
    Move(core, accesses[0], accesses[1], dst, accesses[1].data + src, from.bytes);
  });
}

// The commonest copy has a path of its own, since small tiles leave only nanoseconds for it.
[[gnu::flatten]] void CopyElements(const View& dst, const View& src, DataType type, uint64_t bytes,
                                   Site site) {
  const Call call{"DataCopy", site};
  if (cube::IsTable(dst.space)) [[unlikely]]
    return cube::LoadTable(dst, type, src, type, {1}, bytes / kBlockBytes * kBlockBytes, call);
  Core& core = CurrentCore(call);
  if (const auto relay = RelayFor(core, dst)) [[unlikely]] {
    return relay(
        core, dst, src, bytes / kBlockBytes * kBlockBytes,
        [=](const View& to, const View& from) { CopyElements(to, from, type, bytes, site); }, call);
  }
  const std::optional<Pipe> pipe = TransferPipe(core, dst, src, call);
  if (!pipe) return;
  core.Require(kCopyApis[0], type, call);
  if (bytes % kBlockBytes != 0) [[unlikely]] {
    NoteTruncated(core, bytes, site);
    bytes -= bytes % kBlockBytes;
  }
  if (bytes == 0) return;
  core.RequireRange(bytes / kBlockBytes, 0, UINT16_MAX, "a length in 32-byte blocks", call);
  const uint32_t element = ElementBytes(type);
  Access accesses[] = {
      {&dst, StoreMode(core, dst), {.bytes = bytes}, dst.space == Space::kGm ? element : kBlockBytes},
      {&src, Mode::kRead, {.bytes = bytes}, src.space == Space::kGm ? element : kBlockBytes}};
  const auto trace = [&](Dataflow& flow) { flow.Copy(At(dst), At(src), bytes); };
  SupersedeDeferredLoads(core, dst, src, bytes);
  core.Issue({{"DataCopy", site}, *pipe, Opcode::kTransfer, type, 1, accesses, trace});
  Move(core, accesses[0], accesses[1], 0, accesses[1].data, bytes);
}

void CopyBursts(const View& dst, const View& src, DataType type, const Bursts& bursts, const Call& call) {
  if (cube::IsTable(dst.space))
    return cube::LoadTable(dst, type, src, type, bursts, uint64_t{bursts.length} * cube::TableUnit(dst.space),
                           call);
  Core& core = CurrentCore(call);
  if (const auto relay = RelayFor(core, dst)) [[unlikely]] {
    const Layout read = Layout::Strided(uint64_t{bursts.length} * kBlockBytes, bursts.count,
                                        (uint64_t{bursts.length} + bursts.source_gap) * kBlockBytes);
    return relay(
        core, dst, src, read.Extent(),
        [=](const View& to, const View& from) { CopyBursts(to, from, type, bursts, call); }, call);
  }
  const std::optional<Pipe> pipe = TransferPipe(core, dst, src, call);
  if (!pipe) return;
  core.Require(kCopyApis[0], type, call);
  core.RequireRange(bursts.count, 0, kMaxBursts, "blockCount", call);
  const auto layout = [&](uint64_t gap) {
    return Layout{.bytes = uint64_t{bursts.length} * kBlockBytes,
                  .count = bursts.count,
                  .stride = (bursts.length + gap) * kBlockBytes};
  };
  IssueTransfer(core, {call, *pipe, type, dst, layout(bursts.destination_gap), src, layout(bursts.source_gap),
                       ElementBytes(type)});
}

void CopyPadded(const View& dst, const View& src, DataType type, const Bursts& bursts, const Padding& padding,
                const Call& call) {
  Core& core = CurrentCore(call);
  const std::optional<Pipe> pipe = TransferPipe(core, dst, src, call);
  if (!pipe) return;
  const uint32_t element = ElementBytes(type);
  core.Require(kCopyApis[1], type, call);
  core.RequireRange(bursts.count, 0, kMaxBursts, "blockCount", call);
  core.RequireRange(bursts.length, 0, kMaxPaddedBurstBytes, "blockLen", call);
  core.RequireRange(padding.left, 0, kBlockBytes / element, "leftPadding", call);
  core.RequireRange(padding.right, 0, kBlockBytes / element, "rightPadding", call);
  if (bursts.length % element != 0) {
    core.BadParameter(call,
                      fmt::format("has blockLen = {}, which is not a whole number of {}-byte elements",
                                  bursts.length, element),
                      "blockLen is in bytes");
  }
  if (element == 8 && padding.use_value && padding.value != 0)
    core.BadParameter(call, "can pad a 64-bit type only with 0");
  if (bursts.count == 0 || bursts.length == 0) return;

  const uint64_t padded = WholeBlocks(bursts.length + uint64_t{padding.left + padding.right} * element);
  const auto layout = [&](const View& view, uint64_t gap) {
    return Layout{.bytes = bursts.length,
                  .count = bursts.count,
                  .stride = view.space == Space::kGm ? bursts.length + gap : padded + gap * kBlockBytes};
  };
  const Transfer transfer{
      call, *pipe, type, dst, layout(dst, bursts.destination_gap), src, layout(src, bursts.source_gap)};
  if (dst.space == Space::kGm || padded == bursts.length) return IssueTransfer(core, transfer);
  LoadPadded(core, transfer, padding);
}

void Spill(const View& dst, const View& src, const Bursts& bursts, const Call& call) {
  Core& core = CurrentCore(call);
  PipeBarrier(core, Pipe::kAll, call.site);
  CopyBursts(dst, src, DataType::kUint8, bursts, call);
  PipeBarrier(core, Pipe::kAll, call.site);
}

void SetPaddingRegister(uint64_t value, const Call& call) { CurrentCore(call).registers.padding = value; }

}  // namespace toprope
