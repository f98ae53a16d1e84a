// Fixpipe: its checks, and the layouts in which a result leaves L0C.
#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "isa/names.h"
#include "machine/cube/cube_core.h"
#include "machine/cube/quantize.h"
#include "machine/cube/unit_flags.h"

namespace toprope::cube {
namespace {

using enum DataType;
constexpr ApiSupport kApis[] = {{"Fixpipe, DataCopy from L0C",
                                 {kInt8, kUint8, kHalf, kBfloat16, kInt32, kFloat},
                                 {},
                                 {},
                                 "the types written"}};
const ApiFamily kFamily("Cube", kApis);

struct QuantizationRule {
  const char* name;
  DataType src;
  TypeSet dst;
  bool scaled;
  bool by_column;
};
constexpr QuantizationRule kRules[] = {
    {"NoQuant", kOther, {kInt32, kFloat}, false, false},
    {"F322F16", kFloat, {kHalf}, false, false},
    {"F322BF16", kFloat, {kBfloat16}, false, false},
    {"DEQF16", kInt32, {kHalf}, true, false},
    {"VDEQF16", kInt32, {kHalf}, true, true},
    {"QF322B8_PRE", kFloat, {kInt8, kUint8}, true, false},
    {"VQF322B8_PRE", kFloat, {kInt8, kUint8}, true, true},
    {"REQ8", kInt32, {kInt8, kUint8}, true, false},
    {"VREQ8", kInt32, {kInt8, kUint8}, true, true},
};

const QuantizationRule& RuleOf(Core& core, Quantization quantization, const Call& call) {
  core.RequireRange(static_cast<int>(quantization), 0, std::size(kRules) - 1, "quantPre", call);
  return kRules[static_cast<int>(quantization)];
}

void Check(Core& core, const View& dst, DataType dst_type, const View& src, DataType src_type,
           const ResultCopy& copy, const Call& call) {
  core.Require(kApis[0], dst_type, call);
  core.RequireSpace(src, Space::kL0C, "src", call);
  if (dst.space != Space::kL1) core.RequireSpace(dst, Space::kGm, "dst", call);
  const QuantizationRule& rule = RuleOf(core, copy.quantization, call);
  if (!rule.dst.contains(dst_type) || src_type != (rule.src == kOther ? dst_type : rule.src)) {
    core.BadParameter(
        call,
        fmt::format("cannot turn {} into {} with quantPre = {}", NameOf(src_type), NameOf(dst_type),
                    rule.name),
        "quantPre is not inferred from the types: F322F16 and F322BF16 cast, the others quantise");
  }
  if (rule.by_column && copy.column_scales == nullptr)
    core.BadParameter(call, fmt::format("needs a tensor of scales for {}", rule.name));
  core.RequireRange(copy.n, 0, 4095, "nSize", call);
  core.RequireRange(copy.m, 0, copy.row_major ? 8192 : UINT16_MAX, "mSize", call);
  if (copy.split_channels && (dst_type != kFloat || copy.row_major || copy.unit_flag != 0)) {
    core.BadParameter(call, "splits channels only for a float result in NZ format, without unitFlag");
  }
  const uint32_t unit = copy.split_channels ? kFractalRows / 2 : kFractalRows;
  if (!copy.row_major && copy.n % unit != 0)
    core.BadParameter(call, fmt::format("needs nSize to be a multiple of {} for an NZ result", unit));
}

// A word for each column, padded to whole strips; empty if nothing is scaled.
std::vector<uint64_t> ScalesOf(Core& core, const ResultCopy& copy, const Call& call) {
  const QuantizationRule& rule = RuleOf(core, copy.quantization, call);
  std::vector<uint64_t> scales(rule.scaled ? CeilDivide(copy.n, kFractalRows) * kFractalRows : 0, copy.scale);
  if (!rule.by_column) return scales;
  if (copy.column_scales->space != Space::kFixpipe)
    core.RequireSpace(*copy.column_scales, Space::kL1, "its scales", call);
  Access read{copy.column_scales, Mode::kRead, Layout::Contiguous(copy.n * sizeof(uint64_t))};
  core.Issue({call, Pipe::kFix, Opcode::kTransfer, kUint64, 1, {&read, 1}});
  std::memcpy(scales.data(), read.data, read.layout.bytes);
  return scales;
}

// Columns of a result that leave as strips of one width. A row-major result is a single strip.
struct Band {
  View dst;
  View src;
  uint32_t columns;
  uint32_t width;
  uint64_t row_stride;  // In bytes, as is the next.
  uint64_t strip_stride;
  const uint64_t* scales;
};

void CopyBand(Core& core, const Band& band, DataType dst_type, DataType src_type, const ResultCopy& copy,
              const Call& call) {
  if (band.columns == 0) return;
  const uint32_t element = BitsOf(dst_type) / 8;
  const uint64_t piece_bytes = uint64_t{band.width} * element;
  const uint32_t src_strips = CeilDivide(band.columns, kFractalRows);
  const uint64_t src_stride = uint64_t{copy.src_stride} * kResultRowBytes;
  const bool atomic = band.dst.space == Space::kGm && core.registers.atomic.op != AtomicOp::kNone;
  const Layout written =
      copy.row_major ? Layout::Strided(piece_bytes, copy.m, band.row_stride)
                     : Layout::Strided(piece_bytes * copy.m, band.columns / band.width, band.strip_stride);
  Access accesses[] = {{&band.dst, atomic ? Mode::kAtomic : Mode::kWrite, written,
                        copy.row_major && band.dst.space == Space::kGm ? 1 : kBlockBytes},
                       {&band.src, Mode::kRead,
                        Layout::Strided(copy.m * kResultRowBytes, src_strips, src_stride), kResultRowBytes}};
  const auto offset_of = [&](uint32_t row, uint32_t column) {
    return column / band.width * band.strip_stride + row * band.row_stride + column % band.width * element;
  };
  const auto trace = [&](Dataflow& flow) {
    const uint32_t step = copy.split_channels ? band.width : kFractalRows;
    for (uint32_t column = 0; column < band.columns; column += step) {
      const uint64_t from = column / kFractalRows * src_stride + column % kFractalRows * sizeof(float);
      if (flow.IsDefined(At(band.src, column / kFractalRows * src_stride), copy.m * kResultRowBytes))
        continue;
      for (uint32_t row = 0; row < copy.m; ++row) {
        flow.Derive(At(band.dst, offset_of(row, column)), element, At(band.src, from + row * kResultRowBytes),
                    sizeof(float), std::min(step, band.columns - column));
      }
    }
  };
  IssueWithUnitFlag(core,
                    {call, Pipe::kFix, Opcode::kTransfer, src_type,
                     src_strips * CeilDivide(copy.m, kFractalRows), accesses, trace},
                    accesses[1], copy.unit_flag);

  // A few rows at a time are converted side by side, and then leave in their layout.
  const size_t line_bytes = size_t{src_strips} * kFractalRows * element;
  std::byte* const lines = Scratch(0, kFractalRows * line_bytes);
  for (uint32_t first = 0; first < copy.m; first += kFractalRows) {
    const uint32_t rows = std::min(kFractalRows, copy.m - first);
    for (uint32_t strip = 0; strip < src_strips; ++strip) {
      ConvertStrip({lines + strip * kFractalRows * element, line_bytes,
                    accesses[1].data + strip * src_stride + first * kResultRowBytes, rows, dst_type, src_type,
                    copy.relu, core.registers.saturates_floats(),
                    band.scales == nullptr ? nullptr : band.scales + strip * kFractalRows});
    }
    for (uint32_t column = 0; column < band.columns; column += band.width) {
      for (uint32_t row = 0; row < rows; ++row) {
        std::byte* const to = accesses[0].data + offset_of(first + row, column);
        const std::byte* const from = lines + row * line_bytes + column * element;
        if (atomic) {
          core.atomics.Combine(core, to, from, piece_bytes);
        } else {
          std::memcpy(to, from, piece_bytes);
        }
      }
    }
  }
}

}  // namespace

void CopyResult(const View& dst, DataType dst_type, const View& src, DataType src_type,
                const ResultCopy& copy, const Call& call) {
  Core* core = CubeCore(call);
  if (core == nullptr) return;
  Check(*core, dst, dst_type, src, src_type, copy, call);
  if (copy.m == 0 || copy.n == 0 || copy.batch.count == 0) return;
  core->RequireRange(copy.dst_stride, 1, UINT32_MAX, "dstStride", call);
  const std::vector<uint64_t> scales = ScalesOf(*core, copy, call);
  const auto scales_from = [&](uint32_t column) { return scales.empty() ? nullptr : scales.data() + column; };
  const uint64_t element = BitsOf(dst_type) / 8;
  if (copy.row_major) {
    for (uint64_t matrix = 0; matrix < copy.batch.count; ++matrix) {
      CopyBand(*core,
               {dst.Advanced(matrix * copy.batch.dst_stride * element),
                src.Advanced(matrix * copy.batch.src_stride * kResultFractalBytes), copy.n, copy.n,
                copy.dst_stride * element, 0, scales_from(0)},
               dst_type, src_type, copy, call);
    }
    return;
  }
  // Strips of bytes are merged in pairs, and an odd one is left 16 wide.
  const uint32_t width = copy.split_channels ? kFractalRows / 2
                         : element == 1      ? 2 * kFractalRows
                                             : kFractalRows;
  const uint32_t merged = copy.n / width * width;
  const uint64_t strip_stride = uint64_t{copy.dst_stride} * kBlockBytes;
  CopyBand(*core, {dst, src, merged, width, width * element, strip_stride, scales_from(0)}, dst_type,
           src_type, copy, call);
  CopyBand(*core,
           {dst.Advanced(merged / width * strip_stride),
            src.Advanced(uint64_t{merged} / kFractalRows * copy.src_stride * kResultRowBytes),
            copy.n - merged, kFractalRows, kFractalRows * element, 0, scales_from(merged)},
           dst_type, src_type, copy, call);
}

void CopyResultByRegisters(const View& dst, DataType dst_type, const View& src, DataType src_type,
                           ResultCopy copy, const Call& call) {
  Core* core = CubeCore(call);
  if (core == nullptr) return;
  const CubeState& state = core->State<CubeState>();
  const QuantizationRule& rule = RuleOf(*core, copy.quantization, call);
  if (copy.row_major && !state.result_batch)
    core->BadParameter(call, "with nz2ndEn comes before any SetFixpipeNz2ndFlag");
  if (rule.scaled && !rule.by_column && !state.result_scale)
    core->BadParameter(call, fmt::format("with {} comes before any SetFixpipePreQuantFlag", rule.name));
  if (copy.row_major) copy.batch = *state.result_batch;
  copy.scale = state.result_scale.value_or(0);
  if (state.column_scales.space == Space::kFixpipe) copy.column_scales = &state.column_scales;
  CopyResult(dst, dst_type, src, src_type, copy, call);
}

void SetResultBatch(const MatrixBatch& batch, const Call& call) {
  if (Core* core = CubeCore(call)) core->State<CubeState>().result_batch = batch;
}

void SetResultScale(uint64_t scale, const Call& call) {
  if (Core* core = CubeCore(call)) core->State<CubeState>().result_scale = scale;
}

void SetColumnScales(const View& scales, const Call& call) {
  if (Core* core = CubeCore(call)) core->State<CubeState>().column_scales = scales;
}

}  // namespace toprope::cube
