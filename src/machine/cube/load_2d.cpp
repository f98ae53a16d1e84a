// Loads of whole fractals, and Fill.
#include <fmt/core.h>

#include <cstring>

#include "isa/names.h"
#include "machine/cube/cube_core.h"
#include "machine/cube/transpose.h"

namespace toprope::cube {
namespace {

using enum DataType;
constexpr ApiSupport kApis[] = {
    {"LoadData (2D)",
     {kInt4, kInt8, kUint8, kInt16, kUint16, kHalf, kBfloat16, kInt32, kUint32, kFloat},
     {},
     {}},
    {"LoadDataWithTranspose",
     {kInt4, kInt8, kUint8, kHalf, kBfloat16, kInt32, kUint32, kFloat},
     {},
     {},
     "int4b_t into L0B only"},
    {"Fill, InitConstValue", {kInt16, kUint16, kHalf, kBfloat16, kInt32, kUint32, kFloat}, {}, {}},
    {"LoadDataWithSparse", {kInt8}, {}, {}},
};
const ApiFamily kFamily("Cube", kApis);

bool IsOperandMemory(Space space) { return space == Space::kL0A || space == Space::kL0B; }
uint32_t AlignmentIn(Space space) {
  return space == Space::kGm ? 1 : space == Space::kL1 ? kBlockBytes : kFractalBytes;
}

Pipe LoadPipe(Core& core, const View& dst, const View& src, const Call& call) {
  if (src.space == Space::kL1 && IsOperandMemory(dst.space)) return Pipe::kMte1;
  if (src.space == Space::kGm && (dst.space == Space::kL1 || IsOperandMemory(dst.space))) return Pipe::kMte2;
  core.BadParameter(call, fmt::format("cannot load from {} to {}", NameOf(src.space), NameOf(dst.space)));
}

// A tile of a source unit, and where it goes in the destination.
struct Piece {
  uint32_t from;
  uint32_t to;
};

// Moves `walk.count` units of `fractals` fractals each. With no pieces a unit is copied as it is.
void LoadUnits(Core& core, const View& dst, const View& src, DataType type, const FractalWalk& walk,
               uint32_t fractals, uint64_t fractal_stride, std::span<const Piece> pieces, const Tile& tile,
               const Call& call) {
  if (walk.count == 0) return;
  const uint64_t unit_bytes = uint64_t{fractals} * kFractalBytes;
  const uint64_t src_stride = walk.src_stride * unit_bytes;
  const uint64_t dst_stride = (uint64_t{walk.dst_gap} + 1) * kFractalBytes;
  const uint64_t way_back = walk.backwards ? uint64_t{walk.src_stride} * (walk.count - 1) : 0;
  if (way_back > walk.first) core.BadParameter(call, "walks back past the start of its source");
  const View lowest = src.Advanced((walk.first - way_back) * unit_bytes);
  const Layout written = fractals == 1
                             ? Layout::Strided(kFractalBytes, walk.count, dst_stride)
                             : Layout{kFractalBytes, fractals, walk.count, fractal_stride, dst_stride};
  Access accesses[] = {
      {&dst, Mode::kWrite, written, AlignmentIn(dst.space)},
      {&lowest, Mode::kRead, Layout::Strided(unit_bytes, walk.count, src_stride), AlignmentIn(src.space)}};
  const auto source_of = [&](uint64_t unit) {
    return (walk.backwards ? walk.count - 1 - unit : unit) * src_stride;
  };
  const auto trace = [&](Dataflow& flow) {
    for (uint64_t unit = 0; unit < walk.count; ++unit) {
      if (flow.IsDefined(At(lowest, source_of(unit)), unit_bytes)) continue;
      if (pieces.empty()) flow.Copy(At(dst, unit * dst_stride), At(lowest, source_of(unit)), unit_bytes);
      for (const Piece& piece : pieces) {
        TraceTile(flow, At(dst, unit * dst_stride + piece.to), At(lowest, source_of(unit) + piece.from),
                  tile);
      }
    }
  };
  IssueLoad(core, {call, LoadPipe(core, dst, src, call), Opcode::kTransfer, type, walk.count * fractals,
                   accesses, trace});
  for (uint64_t unit = 0; unit < walk.count; ++unit) {
    std::byte* to = accesses[0].data + unit * dst_stride;
    const std::byte* from = accesses[1].data + source_of(unit);
    if (pieces.empty()) std::memcpy(to, from, unit_bytes);
    for (const Piece& piece : pieces) TransposeTile(to + piece.to, from + piece.from, tile);
  }
}

}  // namespace

void LoadFractals(const View& dst, const View& src, DataType type, const FractalWalk& walk, bool transpose,
                  const Call& call) {
  Core* core = CubeCore(call);
  if (core == nullptr) return;
  core->Require(kApis[0], type, call);
  // A load from GM ignores the request.
  if (!transpose || src.space == Space::kGm)
    return LoadUnits(*core, dst, src, type, walk, 1, 0, {}, {}, call);
  if (BitsOf(type) != 16)
    core->BadParameter(call, fmt::format("cannot transpose {}", NameOf(type)), "use LoadDataWithTranspose");
  const Piece whole{0, 0};
  LoadUnits(*core, dst, src, type, walk, 1, 0, {&whole, 1},
            {kFractalRows, kFractalRows, 16, kBlockBytes, kBlockBytes}, call);
}

void LoadSquares(const View& dst, const View& src, DataType type, const FractalWalk& walk,
                 uint32_t fractal_gap, const Call& call) {
  Core* core = CubeCore(call);
  if (core == nullptr) return;
  core->Require(kApis[1], type, call);
  core->RequireSpace(src, Space::kL1, "src", call);
  if (type == kInt4) core->RequireSpace(dst, Space::kL0B, "an int4b_t dst", call);
  const uint32_t bits = BitsOf(type);
  const uint32_t next = (fractal_gap + 1) * kFractalBytes;
  if (bits == 32) {
    // The fractals lie side by side, and each half of one goes to a different fractal of the result.
    const Piece quarters[] = {{0, 0},
                              {kFractalBytes, kFractalBytes / 2},
                              {kFractalBytes / 2, next},
                              {kFractalBytes * 3 / 2, next + kFractalBytes / 2}};
    return LoadUnits(*core, dst, src, type, walk, 2, next, quarters, {8, 8, bits, kBlockBytes, kBlockBytes},
                     call);
  }
  // The fractals lie one under the other, and each 16 columns of the square make a fractal of the result.
  const uint32_t side = FractalColumns(type);
  const uint32_t fractals = side / kFractalRows;
  Piece strips[4];
  for (uint32_t strip = 0; strip < fractals; ++strip)
    strips[strip] = {strip * kFractalRows * bits / 8, strip * next};
  LoadUnits(*core, dst, src, type, walk, fractals, next, {strips, fractals},
            {side, kFractalRows, bits, kBlockBytes, kBlockBytes}, call);
}

void LoadSparse(const View& dst, const View& src, const View& indices, uint32_t first, uint32_t count,
                const Call& call) {
  constexpr uint32_t kElementsPerIndexByte = 4;
  Core* core = CubeCore(call);
  if (core == nullptr || count == 0) return;
  core->RequireSpace(dst, Space::kL0B, "dst", call);
  core->RequireSpace(indices, Space::kL1, "idx", call);
  LoadUnits(*core, dst, src, kInt8, {first, count, 1, 0}, 1, 0, {}, {}, call);

  const View used = indices.Advanced(first * kFractalBytes / kElementsPerIndexByte);
  Access read{&used, Mode::kRead, Layout::Contiguous(count * kFractalBytes / kElementsPerIndexByte)};
  core->Issue({call, Pipe::kMte1, Opcode::kTransfer, kUint8, 1, {&read, 1}});
  std::vector<std::byte>& memory = core->State<CubeState>().sparse_indices;
  memory.resize(core->memory.size(Space::kL0B) / kElementsPerIndexByte);
  std::memcpy(memory.data() + dst.address / kElementsPerIndexByte, read.data, read.layout.bytes);
}

void FillMatrix(const View& dst, DataType type, const Bursts& bursts, uint64_t element, const Call& call) {
  Core* core = CubeCore(call);
  if (core == nullptr) return;
  core->Require(kApis[2], type, call);
  if (!IsOperandMemory(dst.space)) core->RequireSpace(dst, Space::kL1, "dst", call);
  core->RequireRange(bursts.count, 0, INT16_MAX, "repeatTimes", call);
  core->RequireRange(bursts.length, 0, INT16_MAX, "blockNum", call);
  core->RequireRange(bursts.destination_gap, 0, INT16_MAX, "dstGap", call);
  const uint64_t unit = AlignmentIn(dst.space);
  Access write{
      &dst, Mode::kWrite,
      Layout::Strided(bursts.length * unit, bursts.count, (bursts.length + bursts.destination_gap) * unit),
      AlignmentIn(dst.space)};
  if (write.layout.empty()) return;
  IssueLoad(*core, {call,
                    dst.space == Space::kL1 ? Pipe::kMte2 : Pipe::kMte1,
                    Opcode::kTransfer,
                    type,
                    bursts.count,
                    {&write, 1}});
  const auto word = static_cast<uint32_t>(BitsOf(type) == 16 ? element * 0x10001 : element);
  write.layout.ForEachRun([&](uint64_t offset, uint64_t bytes) {
    std::fill_n(reinterpret_cast<uint32_t*>(write.data + offset), bytes / sizeof(word), word);
  });
}

}  // namespace toprope::cube
