// Transpose and TransDataTo5HD.
#include "toprope/abi/transpose.h"

#include <fmt/core.h>

#include "machine/reorder/lane_orders.h"
#include "machine/reorder/operands.h"
#include "machine/scalar/exposed_tensors.h"

namespace toprope {
namespace {

using enum DataType;
constexpr TypeSet kShortTypes = {kInt16, kUint16, kHalf};
constexpr TypeSet kAllTypes = {kInt8, kUint8, kInt16, kUint16, kHalf, kInt32, kUint32, kFloat};
constexpr ApiSupport kApis[] = {
    {"Transpose", kShortTypes, kShortTypes, kShortTypes, "16 x 16"},
    {"Transpose", {kUint16}, {kUint16}, {}, "TRANSPOSE_ND2ND_B16"},
    {"Transpose", kAllTypes, kAllTypes, {}, "between NCHW and NHWC"},
    {"TransDataTo5HD", kAllTypes, kAllTypes, {kInt8, kUint8, kInt16, kUint16, kHalf}},
};
const ApiFamily kFamily("Gathers and transposes", kApis);

// One side of TransDataTo5HD.
class BlockList {
 public:
  BlockList(const View* views, uint32_t repeats, uint32_t stride, uint32_t bytes, uint32_t start)
      : views_(views),
        repeats_(repeats),
        stride_(stride * kBlockBytes),
        bytes_(bytes),
        start_(start + (repeats == 1 ? stride_ : 0)) {}

  uint64_t stride() const { return stride_; }
  uint64_t AddressOf(size_t block) const { return views_[block].address + start_; }
  Place PlaceOf(size_t block, uint64_t repeat, uint64_t byte) const {
    return {Space::kUb, AddressOf(block) + repeat * stride_ + byte};
  }

  // Lists are mostly one evenly spaced series, or two interleaved. Each series takes a single access.
  size_t Describe(Core& core, Mode mode, const Call& call, View* views, Access* accesses) const {
    for (size_t block = 0; block < kBlockListSize; ++block) {
      if (views_[block].space == Space::kUb && views_[block].address % kBlockBytes == 0) continue;
      core.RequireSpace(views_[block], Space::kUb, "each operand", call);
      Access misaligned{&views_[block], mode, Layout::Contiguous(bytes_)};
      core.Resolve(call, misaligned);
    }
    const size_t series = IsEven(1) ? 1 : IsEven(2) ? 2 : kBlockListSize;
    for (size_t first = 0; first < series; ++first) {
      const auto count = static_cast<uint32_t>(kBlockListSize / series);
      const uint64_t step = count == 1 ? 0 : views_[first + series].address - views_[first].address;
      views[first] = views_[first].Advanced(start_);
      accesses[first] = {&views[first], mode,
                         bytes_ == kBlockBytes ? BlockRowsLayout(count, repeats_, step, stride_)
                                               : Layout{bytes_, count, repeats_, step, stride_},
                         bytes_};
    }
    return series;
  }

 private:
  // Whether every `series`-th block lies a fixed step further on in one tensor.
  bool IsEven(size_t series) const {
    for (size_t block = series; block < kBlockListSize; ++block) {
      const View &first = views_[block % series], &previous = views_[block - series], &view = views_[block];
      if (view.buffer != first.buffer || view.address < previous.address ||
          view.address - previous.address != views_[block % series + series].address - first.address ||
          (first.bytes != kUnknownSize && view.address + view.bytes != first.address + first.bytes &&
           view.bytes != 0)) {
        return false;
      }
    }
    return true;
  }

  const View* views_;
  uint32_t repeats_;
  uint64_t stride_;
  uint32_t bytes_;
  uint64_t start_;
};

void TraceMatrix(Dataflow& flow, Place to, Place from, uint32_t element, uint64_t rows, uint64_t columns) {
  for (uint64_t column = 0; column < columns; ++column) {
    for (uint64_t row = 0; row < rows; ++row) {
      flow.Copy({to.space, to.address + (column * rows + row) * element},
                {from.space, from.address + (row * columns + column) * element}, element);
    }
  }
}

void RunSquare(Core& core, const View& dst, const View& src, DataType type, const Call& call) {
  constexpr Layout kSquare = Layout::Contiguous(kBlockListSize * kBlockBytes);
  Access accesses[] = {{&dst, Mode::kWrite, kSquare}, {&src, Mode::kRead, kSquare}};
  const auto trace = [&](Dataflow& flow) {
    TraceMatrix(flow, At(dst), At(src), 2, kBlockListSize, kBlockListSize);
  };
  core.Issue({call, Pipe::kV, Opcode::kArithmetic, type, 2, accesses, trace});
  if (dst.address != src.address) NoteIfOverlapping(core, accesses[0], accesses[1], call);
  simd::BlockLists lists;
  lists.dst_stride = lists.src_stride = 0;
  for (size_t row = 0; row < kBlockListSize; ++row) {
    lists.dst[row] = accesses[0].data + row * kBlockBytes;
    lists.src[row] = accesses[1].data + row * kBlockBytes;
  }
  simd::TransposeLists(lists, 2, 1);
}

}  // namespace

void TransposeSquare(const View& dst, const View& src, DataType type, const Call& call) {
  if (Core* core = VectorCore(kApis[0], type, {&dst, &src}, call)) RunSquare(*core, dst, src, type, call);
}

void TransposeBlockLists(const View* dst, const View* src, DataType type, const BlockListRepeats& repeats,
                         const Call& call) {
  Core* core = VectorCore(kApis[3], type, {}, call);
  if (core == nullptr || repeats.repeats == 0) return;
  const uint32_t element = BitsOf(type) / 8;
  const uint32_t bytes = element == 1 ? kBlockBytes / 2 : kBlockBytes;
  const BlockList to(dst, repeats.repeats, repeats.dst_stride, bytes,
                     repeats.dst_high_half ? kBlockBytes - bytes : 0);
  const BlockList from(src, repeats.repeats, repeats.src_stride, bytes,
                       repeats.src_high_half ? kBlockBytes - bytes : 0);
  // In a union, since initialising them would cost more than a repeat does.
  union Operands {
    Operands() {}
    struct {
      View views[2 * kBlockListSize];
      Access accesses[2 * kBlockListSize];
    } all;
  } operands;
  auto& [views, accesses] = operands.all;
  size_t count = to.Describe(*core, Mode::kWrite, call, views, accesses);
  count += from.Describe(*core, Mode::kRead, call, views + count, accesses + count);
  const auto trace = [&](Dataflow& flow) {
    for (uint32_t repeat = 0; repeat < repeats.repeats; ++repeat) {
      for (uint32_t byte = 0; byte < kBlockListSize * bytes; byte += element) {
        const uint32_t lane = byte / element;
        flow.Copy(to.PlaceOf(byte / bytes, repeat, byte % bytes),
                  from.PlaceOf(lane % kBlockListSize, repeat, lane / kBlockListSize * element), element);
      }
    }
  };
  core->Issue({call,
               Pipe::kV,
               Opcode::kArithmetic,
               type,
               repeats.repeats * kBlockListSize * bytes / kRepeatBytes,
               {accesses, count},
               trace});
  std::byte* const ub = core->memory.base(Space::kUb);
  simd::BlockLists lists;
  lists.dst_stride = to.stride();
  lists.src_stride = from.stride();
  for (size_t block = 0; block < kBlockListSize; ++block) {
    lists.dst[block] = ub + to.AddressOf(block);
    lists.src[block] = ub + from.AddressOf(block);
  }
  simd::TransposeLists(lists, element, repeats.repeats);
}

void TransposeBlockLists(const uint64_t* dst, const uint64_t* src, bool raw, DataType type,
                         const BlockListRepeats& repeats, const Call& call) {
  Core& core = CurrentCore(call);
  const auto view_of = [&](uint64_t address) {
    View view{.address = address & UINT32_MAX, .space = Space::kUb, .raw = raw};
    if (core.observer() != nullptr) core.State<ExposedTensors>().Attribute(view);
    return view;
  };
  View views[2][kBlockListSize];
  std::ranges::transform(dst, dst + kBlockListSize, views[0], view_of);
  std::ranges::transform(src, src + kBlockListSize, views[1], view_of);
  TransposeBlockLists(views[0], views[1], type, repeats, call);
}

void TransposeImages(const View& dst, const View& src, const View& scratch, DataType type,
                     ImageTranspose kind, const ImageShape& shape, const Call& call) {
  if (kind == ImageTranspose::kNothing) return;
  Core* core = VectorCore(kApis[kind == ImageTranspose::kSquare ? 1 : 2], type, {&dst, &src}, call);
  if (core == nullptr) return;
  if (kind == ImageTranspose::kOther) {
    core->BadParameter(call, "takes only TRANSPOSE_ND2ND_B16, TRANSPOSE_NCHW2NHWC and TRANSPOSE_NHWC2NCHW");
  }
  if (kind == ImageTranspose::kSquare) {
    core->RequireRange(shape.height, kBlockListSize, kBlockListSize, "hSize", call);
    core->RequireRange(shape.width, kBlockListSize, kBlockListSize, "wSize", call);
    return RunSquare(*core, dst, src, type, call);
  }
  const uint32_t element = BitsOf(type) / 8;
  const uint64_t pixels = uint64_t{shape.height} * shape.width;
  core->RequireRange(shape.channels, 0, 4095, "cSize", call);
  core->RequireRange(pixels, 0, 4095, "hSize * wSize", call);
  if (pixels * element % kBlockBytes != 0) {
    core->BadParameter(
        call, fmt::format("has planes of {} bytes, which is not a multiple of 32", pixels * element));
  }
  const uint64_t image_bytes = shape.channels * pixels * element;
  const Layout images = Layout::Contiguous(shape.images * image_bytes);
  if (images.empty()) return;

  const bool channels_last = kind == ImageTranspose::kChannelsLast;
  const uint64_t rows = channels_last ? shape.channels : pixels;
  const uint64_t columns = channels_last ? pixels : shape.channels;
  const uint64_t scratch_tiles = channels_last ? shape.channels + 2 : shape.channels * 2 + 1;
  const bool uses_scratch = core->arch().number == 2201;
  if (uses_scratch) core->RequireSpace(scratch, Space::kUb, "sharedTmpBuffer", call);
  Access accesses[] = {
      {&dst, Mode::kWrite, images},
      {&src, Mode::kRead, images},
      {&scratch, Mode::kClobber, Layout::Contiguous(scratch_tiles * (element == 1 ? 32 : 16) * kBlockBytes)}};
  const auto trace = [&](Dataflow& flow) {
    for (uint64_t at = 0; at < images.bytes; at += image_bytes)
      TraceMatrix(flow, At(dst, at), At(src, at), element, rows, columns);
  };
  // The chip's library takes two passes, through the scratch space.
  const auto repeats = static_cast<uint32_t>(2 * ((images.bytes + kRepeatBytes - 1) / kRepeatBytes));
  core->Issue(
      {call, Pipe::kV, Opcode::kArithmetic, type, repeats, {accesses, uses_scratch ? 3U : 2U}, trace});
  NoteIfOverlapping(*core, accesses[0], accesses[1], call);
  if (uses_scratch) Poison(accesses[2]);
  for (uint64_t at = 0; at < images.bytes; at += image_bytes) {
    simd::TransposeMatrix(accesses[0].data + at, rows * element, accesses[1].data + at, columns * element,
                          element, rows, columns);
  }
}

}  // namespace toprope
