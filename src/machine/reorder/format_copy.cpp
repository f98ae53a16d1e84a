// Copies between row-major and fractal matrices, and the enhanced overloads.
#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "isa/names.h"
#include "machine/cube/tables.h"
#include "machine/transfer/l1_relay.h"
#include "machine/transfer/transfer.h"
#include "toprope/abi/layout_copy.h"

namespace toprope {
namespace {

using enum DataType;
constexpr ApiSupport kApis[] = {
    {"DataCopy with Nd2NzParams",
     {kInt8, kUint8, kInt16, kUint16, kHalf, kBfloat16, kInt32, kUint32, kFloat},
     {kInt8, kUint8, kInt16, kUint16, kHalf, kInt32, kUint32, kFloat},
     {}},
    {"DataCopy with Nz2NdParamsFull",
     {kInt16, kUint16, kHalf, kBfloat16, kInt32, kUint32, kFloat},
     {kInt16, kUint16, kHalf, kInt32, kUint32, kFloat},
     {}},
};
const ApiFamily kFamily("Copies", kApis);

constexpr uint32_t kMaxMatrices = 4095;
constexpr uint32_t kStripElements = 16;

// Programs leave a stride at 0 where there is no second item to step to, and the chip does not mind.
void RequireStride(Core& core, uint32_t stride, uint32_t items, uint32_t most, const char* name,
                   const Call& call) {
  core.RequireRange(stride, items > 1 ? 1 : 0, most, name, call);
}

// Strips and rows both tend to lie a power of two apart, where the host's cache holds few of them and its
// prefetcher gives up. So a few rows move together, filling whole lines, while later ones are fetched.
void ScatterRows(std::byte* out, Layout strips, const std::byte* in, uint64_t src_stride,
                 uint64_t row_bytes) {
  constexpr uint64_t kRowsAhead = 8;
  const uint64_t blocks = row_bytes / kBlockBytes;
  const auto move_rows = [=](uint64_t first, auto count) {
    const uint64_t rows = count;
    const uint64_t ahead = first + kRowsAhead + rows <= strips.count ? kRowsAhead * src_stride : 0;
    for (uint64_t block = 0; block < blocks; ++block) {
#pragma GCC unroll 4
      for (uint64_t row = 0; row < rows; ++row) {
        const std::byte* const from = in + (first + row) * src_stride + block * kBlockBytes;
        __builtin_prefetch(from + ahead, 0, 2);
        std::memcpy(out + (first + row) * strips.stride + block * strips.outer_stride, from, kBlockBytes);
      }
    }
  };
  constexpr std::integral_constant<uint64_t, 4> kTogether;
  uint64_t row = 0;
  for (; row + kTogether <= strips.count; row += kTogether) move_rows(row, kTogether);
  move_rows(row, strips.count - row);
  for (row = 0; row_bytes % kBlockBytes != 0 && row < strips.count; ++row) {
    std::byte* const last = out + row * strips.stride + blocks * strips.outer_stride;
    std::memset(last, 0, kBlockBytes);
    std::memcpy(last, in + row * src_stride + blocks * kBlockBytes, row_bytes % kBlockBytes);
  }
}

void CopyMatrixToStrips(Core& core, Pipe pipe, const View& dst, const View& src, DataType type,
                        const NdToNz& shape, const Call& call) {
  const uint64_t element = BitsOf(type) / 8;
  const uint64_t row_bytes = shape.columns * element;
  const uint64_t src_stride = shape.src_row_stride * element;
  const Layout strips{.bytes = kBlockBytes,
                      .count = shape.rows,
                      .outer_count = static_cast<uint32_t>(WholeBlocks(row_bytes) / kBlockBytes),
                      .stride = uint64_t{shape.dst_row_stride} * kBlockBytes,
                      .outer_stride = uint64_t{shape.dst_strip_stride} * kBlockBytes};
  Access accesses[] = {{&dst, Mode::kWrite,
                        shape.dst_row_stride == 1 ? Layout::Strided(uint64_t{shape.rows} * kBlockBytes,
                                                                    strips.outer_count, strips.outer_stride)
                                                  : strips},
                       {&src, Mode::kRead, Layout::Strided(row_bytes, shape.rows, src_stride),
                        static_cast<uint32_t>(element)}};
  const auto trace = [&](Dataflow& flow) {
    for (uint64_t row = 0; row < shape.rows; ++row) {
      for (uint64_t done = 0; done < row_bytes; done += kBlockBytes) {
        flow.Copy(At(dst, row * strips.stride + done / kBlockBytes * strips.outer_stride),
                  At(src, row * src_stride + done), std::min<uint64_t>(row_bytes - done, kBlockBytes));
      }
    }
  };
  core.Issue({call, pipe, Opcode::kTransfer, type, shape.rows * strips.outer_count, accesses, trace});
  ScatterRows(accesses[0].data, strips, accesses[1].data, src_stride, row_bytes);
}

}  // namespace

void CopyNdToNz(const View& dst, const View& src, DataType type, const NdToNz& shape, const Call& call) {
  Core& core = CurrentCore(call);
  if (const auto relay = RelayFor(core, dst)) {
    const Layout read{shape.columns, shape.rows, shape.matrices, shape.src_row_stride,
                      shape.src_matrix_stride};
    return relay(
        core, dst, src, read.Extent() * ((BitsOf(type) + 7) / 8),
        [=](const View& to, const View& from) { CopyNdToNz(to, from, type, shape, call); }, call);
  }
  const std::optional<Pipe> pipe = TransferPipe(core, dst, src, call);
  if (!pipe) return;
  // On the way to L1, pairs of nibbles are counted and moved as bytes.
  if (type == kInt4 && dst.space == Space::kL1) type = kInt8;
  core.Require(kApis[0], type, call);
  const uint64_t element = BitsOf(type) / 8;
  core.RequireRange(shape.matrices, 0, kMaxMatrices, "ndNum", call);
  core.RequireRange(shape.rows, 0, 16384, "nValue", call);
  if (shape.matrices == 0 || shape.rows == 0 || shape.columns == 0) return;
  RequireStride(core, shape.src_row_stride, shape.rows, UINT16_MAX, "srcDValue", call);
  RequireStride(core, shape.dst_strip_stride, WholeBlocks(shape.columns * element) / kBlockBytes, 16384,
                "dstNzC0Stride", call);
  RequireStride(core, shape.dst_row_stride, shape.rows, 16384, "dstNzNStride", call);
  RequireStride(core, shape.dst_matrix_stride, shape.matrices, UINT16_MAX, "dstNzMatrixStride", call);
  for (uint64_t matrix = 0; matrix < shape.matrices; ++matrix) {
    CopyMatrixToStrips(core, *pipe, dst.Advanced(matrix * shape.dst_matrix_stride * element),
                       src.Advanced(matrix * shape.src_matrix_stride * element), type, shape, call);
  }
}

void CopyNzToNd(const View& dst, const View& src, DataType type, const NzToNd& shape, const Call& call) {
  Core& core = CurrentCore(call);
  const std::optional<Pipe> pipe = TransferPipe(core, dst, src, call);
  if (!pipe) return;
  core.Require(kApis[1], type, call);
  core.RequireSpace(src, Space::kUb, "src", call);
  core.RequireRange(shape.matrices, 0, kMaxMatrices, "ndNum", call);
  core.RequireRange(shape.rows, 1, 8192, "nValue", call);
  core.RequireRange(shape.columns, 1, 8192, "dValue", call);
  core.RequireRange(shape.src_strip_stride, 0, 4096, "srcNStride", call);
  RequireStride(core, shape.src_matrix_stride, shape.matrices, 512, "srcNdMatrixStride", call);
  RequireStride(core, shape.dst_row_stride, shape.rows, UINT16_MAX, "dstDStride", call);
  RequireStride(core, shape.dst_matrix_stride, shape.matrices, UINT16_MAX, "dstNdMatrixStride", call);
  if (shape.columns % kStripElements != 0) {
    core.BadParameter(call, fmt::format("has dValue = {}, which is not a multiple of 16", shape.columns));
  }
  const uint32_t element = BitsOf(type) / 8;
  const uint64_t run = kStripElements * element;
  const auto layout = [&](uint64_t strip_stride, uint64_t row_stride) {
    return Layout{run, shape.columns / kStripElements, shape.rows, strip_stride, row_stride};
  };
  for (uint64_t matrix = 0; matrix < shape.matrices; ++matrix) {
    IssueTransfer(core, {call, *pipe, type, dst.Advanced(matrix * shape.dst_matrix_stride * element),
                         layout(run, shape.dst_row_stride * element),
                         src.Advanced(matrix * shape.src_matrix_stride * kStripElements * run),
                         layout(shape.src_strip_stride * run, run), element});
  }
}

void CopyEnhanced(const View& dst, DataType dst_type, const View& src, DataType src_type,
                  const Bursts& bursts, const Call& call) {
  if (dst_type == src_type && src.space != Space::kL0C) return CopyBursts(dst, src, src_type, bursts, call);
  if (cube::IsTable(dst.space))
    return cube::LoadTable(dst, dst_type, src, src_type, bursts,
                           uint64_t{bursts.length} * cube::TableUnit(dst.space), call);
  Core& core = CurrentCore(call);
  if (dst.space == Space::kUb && src.space == Space::kUb) {
    if (!core.Has(Pipe::kV)) return;
    core.BadParameter(call,
                      fmt::format("cannot convert {} to {} within UB", NameOf(src_type), NameOf(dst_type)),
                      "use Cast to convert, or ReinterpretCast to copy the bits");
  }
  core.Unsupported(fmt::format("{} of {} in {} to {} in {}", call.api, NameOf(src_type), NameOf(src.space),
                               NameOf(dst_type), NameOf(dst.space)),
                   call.site);
}

}  // namespace toprope
