// Image-to-column loads. With a window of one pixel they are also how plain matrices reach L0A and L0B.
#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "isa/names.h"
#include "machine/cube/cube_core.h"
#include "machine/cube/transpose.h"

namespace toprope::cube {
namespace {

using enum DataType;
constexpr ApiSupport kApis[] = {{"LoadData (3D)",
                                 {kInt4, kInt8, kUint8, kHalf, kBfloat16, kInt32, kUint32, kFloat},
                                 {},
                                 {},
                                 "transposing, and into L0B: 16 and 32 bits only"}};
const ApiFamily kFamily("Cube", kApis);

// The part of the unfolded matrix that one load takes. Columns are counted in bytes.
class Unfolding {
 public:
  Unfolding(const ImageToColumn& part, const ImageRegisters& registers, DataType type, uint64_t address)
      : part_(part),
        registers_(registers),
        map_(registers.maps[part.right_map]),
        address_(address),
        channel_bytes_(part.channels * BitsOf(type) / 8),
        first_byte_(part.first_column * BitsOf(type) / 8),
        strips_each_(CeilDivide(part.columns, FractalColumns(type))),
        rows(part.rows * (registers.repeats_along_columns ? 1 : registers.repeats)),
        strips(strips_each_ * (registers.repeats_along_columns ? registers.repeats : 1)) {}

  // Whether the source already is the matrix, in strips of height * width rows.
  bool IsPlain() const {
    const auto is_pixel = [](const WindowAxis& axis) { return axis.size == 1 && axis.stride == 1; };
    return is_pixel(part_.across) && is_pixel(part_.down) && std::ranges::count(map_.padding, 0) == 4 &&
           registers_.boundary == 0 && registers_.repeats == 1 && rows % kFractalRows == 0 &&
           part_.first_row + rows <= pixels() && first_byte_ + strips * kBlockBytes <= channel_bytes_;
  }
  uint64_t pixels() const { return uint64_t{map_.height} * map_.width; }
  uint64_t PlainOffset() const { return first_byte_ * pixels() + part_.first_row * kBlockBytes; }

  // Calls visit(row, strip, byte in the strip, L1 address, bytes) for all that is not padding.
  template <typename Visit>
  void ForEachPiece(Visit visit) const {
    const uint32_t taps = part_.across.size * part_.down.size;
    const uint32_t whole_groups = channel_bytes_ / kBlockBytes;
    const int64_t across = Positions(map_.width + map_.padding[0] + map_.padding[1], part_.across);
    for (uint32_t strip = 0; strip < strips; ++strip) {
      const uint32_t start =
          first_byte_ +
          (strip / strips_each_ * registers_.repeat_stride + strip % strips_each_) * kBlockBytes;
      // Channels come in groups of one block a pixel. A last, smaller group is packed more tightly.
      const uint32_t group = std::min(start / (taps * kBlockBytes), whole_groups);
      const uint32_t width = group < whole_groups ? kBlockBytes : channel_bytes_ % kBlockBytes;
      for (uint32_t byte = 0; width != 0 && byte + width <= kBlockBytes; byte += width) {
        const uint32_t tap = (start + byte - group * taps * kBlockBytes) / width;
        for (uint32_t row = 0; tap < taps && row < rows; ++row) {
          const int64_t position =
              part_.first_row + row / part_.rows * registers_.repeat_stride * kFractalRows + row % part_.rows;
          const int64_t y = position / across * part_.down.stride +
                            tap / part_.across.size * part_.down.dilation - map_.padding[2];
          const int64_t x = position % across * part_.across.stride +
                            tap % part_.across.size * part_.across.dilation - map_.padding[0];
          if (y < 0 || y >= map_.height || x < 0 || x >= map_.width) continue;
          uint64_t from = address_ + group * pixels() * kBlockBytes + (y * map_.width + x) * width;
          if (registers_.boundary != 0) from %= registers_.boundary;
          visit(row, strip, byte, from, width);
        }
      }
    }
  }

 private:
  static int64_t Positions(int64_t length, const WindowAxis& axis) {
    return std::max<int64_t>(length - (axis.size - 1) * axis.dilation - 1, 0) / std::max(axis.stride, 1U) + 1;
  }

  const ImageToColumn& part_;
  const ImageRegisters& registers_;
  const FeatureMap& map_;
  uint64_t address_;
  uint32_t channel_bytes_;
  uint32_t first_byte_;
  uint32_t strips_each_;

 public:
  const uint32_t rows;
  const uint32_t strips;
};

// Where the unfolded matrix goes in L0A or L0B.
struct Placement {
  Placement(uint32_t rows, uint32_t strips, uint32_t bits, bool transposes, Space space)
      : transposes(transposes),
        into_b(space == Space::kL0B),
        element(bits / 8),
        columns_each(kBlockBytes * 8 / bits) {
    // After a transposition the old rows run along the 32-byte side of the fractals.
    const uint32_t padded_rows = transposes && into_b ? rows : CeilDivide(rows, kFractalRows) * kFractalRows;
    row_fractals = CeilDivide(padded_rows, transposes ? columns_each : kFractalRows);
    column_fractals = transposes ? CeilDivide(strips * columns_each, kFractalRows) : strips;
  }

  uint64_t bytes() const { return uint64_t{row_fractals} * column_fractals * kFractalBytes; }
  // The rows that move together: a fractal, or a square tile when transposing.
  uint32_t rows_each() const { return transposes ? columns_each : kFractalRows; }

  // The offset of the first element of this row of this strip.
  uint64_t Of(uint32_t row, uint32_t strip) const {
    if (!transposes)
      return (row / kFractalRows * column_fractals + strip) * kFractalBytes +
             row % kFractalRows * kBlockBytes;
    const uint32_t down = row / columns_each;
    const uint32_t column = strip * columns_each;
    const uint32_t fractal =
        into_b ? down * column_fractals + column / kFractalRows : column / kFractalRows * row_fractals + down;
    return fractal * kFractalBytes + column % kFractalRows * kBlockBytes + row % columns_each * element;
  }

  bool transposes;
  bool into_b;
  uint32_t element;
  uint32_t columns_each;
  uint32_t row_fractals;
  uint32_t column_fractals;
};

void Check(Core& core, const View& dst, const View& src, DataType type, const ImageToColumn& part,
           const Call& call) {
  core.Require(kApis[0], type, call);
  core.RequireSpace(src, Space::kL1, "src", call);
  if (dst.space != Space::kL0B) core.RequireSpace(dst, Space::kL0A, "dst", call);
  if (BitsOf(type) < 16 && (dst.space == Space::kL0B || part.transpose)) {
    core.BadParameter(call,
                      fmt::format("cannot transpose {}, as a 3D load into L0B always does", NameOf(type)),
                      "use LoadDataWithTranspose");
  }
  core.RequireRange(part.first_row, 0, INT16_MAX, "mStartPt", call);
  core.RequireRange(part.across.stride, 0, 63, "strideW", call);
  core.RequireRange(part.down.stride, 0, 63, "strideH", call);
  const uint32_t columns = FractalColumns(type);
  if (part.first_column % columns != 0)
    core.BadParameter(call, fmt::format("needs kStartPt to be a multiple of {}", columns));
  const uint32_t rest = part.channels % columns;
  if (rest != 0 && (!std::has_single_bit(rest) || rest < (type == kInt4 ? 8 : 4))) {
    core.BadParameter(call,
                      fmt::format("has channelSize = {}, which leaves {} over a multiple of {}",
                                  part.channels, rest, columns),
                      "what is left over must be a power of two, and at least 4");
  }
}

ImageRegisters* RegistersOf(const Call& call) {
  Core* core = CubeCore(call);
  return core == nullptr ? nullptr : &core->State<CubeState>().image;
}

}  // namespace

void LoadImageColumns(const View& dst, const View& src, DataType type, const ImageToColumn& part,
                      const Call& call) {
  Core* core = CubeCore(call);
  if (core == nullptr) return;
  Check(*core, dst, src, type, part, call);
  const ImageRegisters& registers = core->State<CubeState>().image;
  const Unfolding matrix(part, registers, type, src.address);
  if (matrix.rows == 0 || matrix.strips == 0 || matrix.pixels() == 0 ||
      part.channels * part.across.size * part.down.size == 0)
    return;
  const Placement placement(matrix.rows, matrix.strips, BitsOf(type),
                            part.transpose || dst.space == Space::kL0B, dst.space);
  Access accesses[] = {{&dst, Mode::kWrite, Layout::Contiguous(placement.bytes()), kFractalBytes},
                       {&src, Mode::kRead}};
  core->Resolve(call, accesses[0]);
  core->Resolve(call, accesses[1]);

  View lowest = src.Advanced(matrix.PlainOffset());
  uint64_t strip_stride = matrix.pixels() * kBlockBytes;
  accesses[1] = {&lowest, Mode::kRead,
                 Layout::Strided(matrix.rows * kBlockBytes, matrix.strips, strip_stride), 1};
  const bool plain = matrix.IsPlain();
  if (!plain) {
    uint64_t begin = UINT64_MAX;
    uint64_t end = 0;
    matrix.ForEachPiece([&](uint32_t, uint32_t, uint32_t, uint64_t from, uint32_t bytes) {
      begin = std::min(begin, from);
      end = std::max(end, from + bytes);
    });
    // A load that wraps at the boundary leaves its tensor on purpose.
    lowest = registers.boundary != 0 && end != 0 ? View{.address = begin, .space = Space::kL1}
                                                 : src.Advanced(end == 0 ? 0 : begin - src.address);
    accesses[1].layout = Layout::Contiguous(end == 0 ? 0 : end - begin);
  }
  const auto trace = [&](Dataflow& flow) {
    matrix.ForEachPiece([&](uint32_t row, uint32_t strip, uint32_t byte, uint64_t from, uint32_t bytes) {
      if (!placement.transposes)
        return flow.Copy(At(dst, placement.Of(row, strip) + byte), {Space::kL1, from}, bytes);
      TraceTile(flow, At(dst, placement.Of(row, strip) + byte / placement.element * kBlockBytes),
                {Space::kL1, from}, {1, bytes / placement.element, BitsOf(type), 0, kBlockBytes});
    });
  };
  IssueLoad(*core, {call, Pipe::kMte1, Opcode::kTransfer, type,
                    static_cast<uint32_t>(placement.bytes() / kFractalBytes), accesses, trace});

  const std::byte* strips = accesses[1].data;
  const uint32_t padded_rows = placement.row_fractals * placement.rows_each();
  if (!plain) {
    strip_stride = padded_rows * kBlockBytes;
    std::byte* gathered = Scratch(0, matrix.strips * strip_stride);
    std::fill_n(reinterpret_cast<uint32_t*>(gathered), matrix.strips * strip_stride / sizeof(uint32_t),
                registers.padding);
    matrix.ForEachPiece([&](uint32_t row, uint32_t strip, uint32_t byte, uint64_t from, uint32_t bytes) {
      std::memcpy(gathered + strip * strip_stride + row * kBlockBytes + byte,
                  core->memory.base(Space::kL1) + from, bytes);
    });
    strips = gathered;
  }
  if (placement.transposes && matrix.strips * placement.columns_each % kFractalRows != 0)
    std::memset(accesses[0].data, 0, placement.bytes());
  const Tile tile{placement.columns_each, placement.columns_each, BitsOf(type), kBlockBytes, kBlockBytes};
  for (uint32_t strip = 0; strip < matrix.strips; ++strip) {
    for (uint32_t row = 0; row < padded_rows; row += placement.rows_each()) {
      std::byte* to = accesses[0].data + placement.Of(row, strip);
      const std::byte* from = strips + strip * strip_stride + row * kBlockBytes;
      if (placement.transposes) {
        TransposeTile(to, from, tile);
      } else {
        std::memcpy(to, from, kFractalBytes);
      }
    }
  }
}

void SetFeatureMap(const FeatureMap& map, bool right_map, const Call& call) {
  if (ImageRegisters* registers = RegistersOf(call)) registers->maps[right_map] = map;
}

void SetImagePadding(uint64_t element, DataType type, const Call& call) {
  for (uint32_t bits = BitsOf(type); bits < 32; bits *= 2) element |= element << bits;
  if (ImageRegisters* registers = RegistersOf(call)) registers->padding = element;
}

void SetImageBoundary(uint32_t bytes, const Call& call) {
  ImageRegisters* registers = RegistersOf(call);
  if (registers == nullptr) return;
  if (bytes != 0) CurrentCore(call).RequireRange(bytes, 1024, UINT32_MAX, "boundaryValue", call);
  registers->boundary = bytes;
}

void SetImageRepeat(uint32_t stride, uint32_t times, bool along_columns, const Call& call) {
  ImageRegisters* registers = RegistersOf(call);
  if (registers == nullptr) return;
  registers->repeat_stride = stride;
  registers->repeats = times;
  registers->repeats_along_columns = along_columns;
}

}  // namespace toprope::cube
