// Fill of global memory, and Arange.
#include <fmt/core.h>

#include <bit>
#include <cstring>

#include "highlevel/matrix/matrix_operation.h"
#include "highlevel/matrix/moves.h"
#include "machine/transfer/transfer.h"
#include "toprope/abi/sync.h"

namespace toprope {
namespace {

using enum DataType;

constexpr TypeSet kFillTypes = {kInt16, kUint16, kInt32, kUint32, kHalf, kFloat};
constexpr TypeSet kProgressionTypes = {kInt16, kInt32, kHalf, kFloat};
constexpr ApiSupport kApis[] = {
    {"Fill", kFillTypes, kFillTypes, {}, "of global memory"},
    {"InitGlobalMemory, InitOutput",
     {kInt16, kUint16, kInt32, kUint32, kHalf, kBfloat16, kFloat},
     kFillTypes,
     {}},
    {"Arange, ArithProgression", kProgressionTypes, kProgressionTypes, {}},
};
const ApiFamily kFamily("Shapes and layouts", kApis);

// The piece of UB that the last Fill copied from. Writing the same bytes there again is harmless even while
// that copy runs, and the reference asks for no synchronisation between such calls.
struct FillSource {
  uint64_t address = 0;
  uint64_t bytes = 0;
  uint32_t pattern = 0;
};

// How much of the free UB the chip uses is not published.
constexpr uint64_t kMostFillBytes = 8192;

View TakeFillSource(Core& core, uint64_t wanted, const Call& call) {
  View source = RemainingMemory(Space::kUb, 0, call.site);
  if (source.bytes == 0 && core.launch().kernel.reserves_ub) {
    // As for other temporary space, the part that is reserved for the API serves.
    const uint64_t end = core.memory.size(Space::kUb) - kFusionReserveBytes;
    source.bytes = end - std::min(end, source.address);
  }
  source.bytes = std::min({source.bytes / kBlockBytes * kBlockBytes, WholeBlocks(wanted), kMostFillBytes});
  if (source.bytes != 0) return source;
  core.Fault({.kind = Kind::kCapacity,
              .site = call.site,
              .message = fmt::format(
                  "{} copies from the part of UB that the TPipe has left, and there is none", call.api),
              .help = "call it before InitBuffer"});
}

void PrepareFillSource(Core& core, const View& source, DataType type, uint32_t pattern, const Call& call) {
  Access whole{&source, Mode::kRead, Layout::Contiguous(source.bytes)};
  core.Resolve(call, whole);
  FillSource& last = core.State<FillSource>();
  uint64_t held =
      last.address == source.address && last.pattern == pattern ? std::min(last.bytes, source.bytes) : 0;
  if (held != 0 &&
      (std::memcmp(whole.data, &pattern, 4) != 0 || std::memcmp(whole.data, whole.data + 4, held - 4) != 0))
    held = 0;
  if (held == source.bytes) return;
  last = {source.address, source.bytes, pattern};

  Operation op(call);
  const View rest = source.Advanced(held);
  const Operand& out = op.Write(rest, rest.bytes, "the temporary space");
  op.Run(Opcode::kArithmetic, type, RepeatsOf(rest.bytes), {},
         [&] { matrix::FillRows(out.data, rest.bytes, 1, &pattern, 4); });
}

// The scalar unit computes a block. Adds extends it a block at a time to a repeat, and then a repeat at a
// time.
template <typename T>
void Progress(std::byte* data, DataType type, T first, T step, uint32_t count) {
  // Integers wrap, and half is rounded once from float.
  using Wide = std::conditional_t<std::is_integral_v<T>, uint32_t, float>;
  constexpr uint32_t kBlock = kBlockBytes / sizeof(T);
  constexpr uint32_t kRepeat = kRepeatBytes / sizeof(T);
  for (uint32_t index = 0; index < std::min(count, kBlock); ++index)
    reinterpret_cast<T*>(data)[index] = Wide{first} + Wide{step} * index;
  for (const uint32_t distance : {kBlock, kRepeat}) {
    const T increment = Wide{step} * distance;
    uint32_t bits = 0;
    std::memcpy(&bits, &increment, sizeof(T));
    matrix::ExtendProgression(data, type, bits, distance,
                              distance == kBlock ? std::min(count, kRepeat) : count);
  }
}

}  // namespace

void FillGlobal(TypedView dst, uint64_t count, uint32_t value, bool older_spelling, const Call& call) {
  Core& core = CurrentCore(call);
  if (!core.Has(Pipe::kV)) return;
  core.Require(kApis[older_spelling ? 1 : 0], dst.type, call);
  core.RequireSpace(*dst.view, Space::kGm, "gmWorkspaceAddr", call);
  core.RequireRange(count, 0, int64_t{1} << 40, "size", call);
  if (count == 0) return;
  const uint32_t element = BytesOf(dst.type);
  const uint64_t bytes = count * element;
  const View source = TakeFillSource(core, bytes, call);
  PrepareFillSource(core, source, dst.type, element == 2 ? value * 0x10001 : value, call);
  const int8_t event = PickEventId(Pipe::kV, Pipe::kMte3, false, call.site);
  SetEventFlag(Pipe::kV, Pipe::kMte3, event, call.site);
  WaitEventFlag(Pipe::kV, Pipe::kMte3, event, call.site);

  const auto copy = [&](uint64_t offset, uint64_t length, uint32_t times) {
    const View to = dst.view->Advanced(offset);
    IssueTransfer(core, {call,
                         Pipe::kMte3,
                         dst.type,
                         to,
                         {.bytes = length, .count = times, .stride = length},
                         source,
                         {.bytes = length, .count = times},
                         element});
  };
  const uint64_t tail = bytes % source.bytes;
  copy(0, source.bytes, bytes / source.bytes);
  copy(bytes - tail, tail, 1);
}

void MakeProgression(TypedView dst, uint32_t first, uint32_t step, int32_t count, const Call& call) {
  Operation op(call);
  if (!op.runs()) return;
  Core& core = op.core();
  core.Require(kApis[2], dst.type, call);
  core.RequireRange(count, 0, INT32_MAX, "count", call);
  if (count == 0) return;
  const uint32_t element = BytesOf(dst.type);
  const uint32_t sign = 1U << (8 * element - 1);
  if ((step & sign) != 0 && (step != sign || !kHalfOrFloat.contains(dst.type))) {
    op.Warn("has a negative diffValue, which the reference does not allow", "count upwards, then use Muls");
  }
  // Past the first block, the progression runs on to the end of its last.
  const uint64_t asked = uint64_t{element} * count;
  const uint64_t bytes = asked < kBlockBytes ? asked : WholeBlocks(asked);
  View whole = *dst.view;
  if (whole.bytes >= asked) whole.bytes = std::max(whole.bytes, bytes);
  std::byte* const data = op.Write(whole, bytes, "dst").data;
  op.Run(Opcode::kArithmetic, dst.type, RepeatsOf(bytes) + 7, {}, [&] {
    const uint32_t length = bytes / element;
    switch (dst.type) {
      case kFloat:
        return Progress(data, kFloat, std::bit_cast<float>(first), std::bit_cast<float>(step), length);
      case kHalf: return Progress(data, kHalf, Half::FromBits(first), Half::FromBits(step), length);
      case kInt16: return Progress<uint16_t>(data, kInt16, first, step, length);
      default: return Progress(data, kInt32, first, step, length);
    }
  });
}

}  // namespace toprope
