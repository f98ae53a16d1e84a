// TransData, between NCDHW and the formats that keep 16 channels together.
#include <cstring>

#include "highlevel/matrix/matrix_operation.h"
#include "machine/reorder/lane_orders.h"
#include "toprope/abi/rearrange.h"

namespace toprope {
namespace {

using AscendC::DataFormat;
using enum DataType;

constexpr ApiSupport kApis[] = {{"TransData", {kInt16, kUint16, kHalf, kBfloat16}, {}, {}}};
const ApiFamily kFamily("Shapes and layouts", kApis);

constexpr uint64_t kElement = 2;

// One image's slice of up to 16 channels: a matrix of channels by pixels in NCDHW, and its transpose
// otherwise.
struct Slice {
  uint64_t plain;
  uint64_t blocked;
  uint64_t channels;
};

}  // namespace

void ConvertFormat(TypedView dst, const View& src, DataFormat format, bool to_blocked,
                   const int64_t (&ncdhw)[5], const View* scratch, const Call& call) {
  Operation op(call);
  if (!op.runs()) return;
  Core& core = op.core();
  core.Require(kApis[0], dst.type, call);
  if (format != DataFormat::NDC1HWC0 && format != DataFormat::FRACTAL_Z_3D)
    core.BadParameter(call, "converts NCDHW only to and from NDC1HWC0 and FRACTAL_Z_3D");
  int64_t elements = 1;
  for (const int64_t length : ncdhw) {
    core.RequireRange(length, 1, core.memory.size(Space::kUb) / elements, "a length in the NCDHW shape",
                      call);
    elements *= length;
  }
  const uint64_t images = ncdhw[0], channels = ncdhw[1], depth = ncdhw[2], pixels = ncdhw[3] * ncdhw[4];
  const bool is_fractal = format == DataFormat::FRACTAL_Z_3D;
  const uint64_t groups = RoundUp(channels, kFractalSide) / kFractalSide;
  const uint64_t stored_images = is_fractal ? RoundUp(images, kFractalSide) : images;
  const uint64_t plane = WholeBlocks(pixels * kElement);
  const uint64_t channel_stride = depth * plane;
  const uint64_t pixel_stride = (is_fractal ? stored_images : 1) * kBlockBytes;
  const uint64_t plain_bytes = images * channels * channel_stride;
  const uint64_t blocked_bytes = stored_images * depth * groups * pixels * kBlockBytes;
  const Operand& in = op.Read(src, to_blocked ? plain_bytes : blocked_bytes, "srcTensor");
  const Operand& out = op.Write(*dst.view, to_blocked ? blocked_bytes : plain_bytes, "dstTensor");
  op.RequireApart(out, in);
  op.TakeScratch(scratch, kFractalScratch);

  const auto for_each_slice = [&](const auto& visit) {
    for (uint64_t image = 0; image < images; ++image) {
      for (uint64_t index = 0; index < depth * groups; ++index) {
        const uint64_t first = index % groups * kFractalSide;
        visit(Slice{
            (image * channels + first) * channel_stride + index / groups * plane,
            index * pixels * pixel_stride + image * (is_fractal ? 1 : depth * groups * pixels) * kBlockBytes,
            std::min<uint64_t>(kFractalSide, channels - first)});
      }
    }
  };
  const auto trace = [&](Dataflow& flow) {
    for_each_slice([&](Slice slice) {
      for (uint64_t index = 0; index < slice.channels * pixels; ++index) {
        const uint64_t plain = slice.plain + index / pixels * channel_stride + index % pixels * kElement;
        const uint64_t blocked = slice.blocked + index % pixels * pixel_stride + index / pixels * kElement;
        flow.Copy(At(*dst.view, to_blocked ? blocked : plain), At(src, to_blocked ? plain : blocked),
                  kElement);
      }
    });
  };
  op.Run(Opcode::kArithmetic, dst.type, 2 * RepeatsOf(blocked_bytes), trace, [&] {
    // Added channels and images are 0, but the padding of a plane gets no particular value.
    if (out.layout.bytes != elements * kElement)
      std::memset(out.data, to_blocked ? 0 : 0xFF, out.layout.bytes);
    for_each_slice([&](Slice slice) {
      if (to_blocked)
        return simd::TransposeMatrix(out.data + slice.blocked, pixel_stride, in.data + slice.plain,
                                     channel_stride, kElement, slice.channels, pixels);
      simd::TransposeMatrix(out.data + slice.plain, channel_stride, in.data + slice.blocked, pixel_stride,
                            kElement, pixels, slice.channels);
    });
  });
}

}  // namespace toprope
