#include "toprope/host/layout.h"

#include "chip/chip.h"
#include "tiling/rows.h"

namespace AscendC {
namespace {

using platform_ascendc::PlatformAscendC;
using toprope::AtLeastOneBlock;
using toprope::RowShape;

uint32_t Axis(const TensorShape& shape, size_t axis) { return shape.GetDim(axis); }

}  // namespace

void GetBroadCastMaxMinTmpSize(const PlatformAscendC&, const TensorShape& src_shape,
                               const TensorShape& dst_shape, uint32_t type_size, bool, uint32_t& max_value,
                               uint32_t& min_value) {
  AtLeastOneBlock(toprope::BroadcastScratch(RowShape::Of(src_shape), RowShape::Of(dst_shape), type_size))
      .Give(max_value, min_value);
}

void GetPadMaxMinTmpSize(const TensorShape& shape, uint32_t type_size, uint32_t& max_value,
                         uint32_t& min_value) {
  AtLeastOneBlock(toprope::PadScratch(RowShape::Of(shape).columns * type_size)).Give(max_value, min_value);
}
void PadTilingFunc(const TensorShape& shape, const TensorShape& original, uint32_t, uint32_t,
                   toprope::PadTilingOutput tiling) {
  tiling.Store({.srcHeight = Axis(shape, 0), .srcWidth = Axis(shape, 1), .srcOriWidth = Axis(original, 1)});
}

void GetUnPadMaxMinTmpSize(const PlatformAscendC& platform, const TensorShape&, uint32_t, uint32_t& max_value,
                           uint32_t& min_value) {
  AtLeastOneBlock(toprope::UnPadScratch(ChipOf(platform).arch.number)).Give(max_value, min_value);
}
void UnPadTilingFunc(const TensorShape& shape, uint32_t, uint32_t, toprope::UnPadTilingOutput tiling) {
  tiling.Store({.srcHeight = Axis(shape, 0), .srcWidth = Axis(shape, 1)});
}

void GetTransposeMaxMinTmpSize(const TensorShape& shape, uint32_t type_size, uint32_t scene,
                               uint32_t& max_value, uint32_t& min_value) {
  AtLeastOneBlock(toprope::TransposeScratch(scene, Axis(shape, 2), type_size)).Give(max_value, min_value);
}
void GetTransposeTilingInfo(const TensorShape& shape, uint32_t, uint32_t, uint32_t scene,
                            toprope::ConfusionTransposeTilingOutput tiling) {
  tiling.Store({.param0 = Axis(shape, 0),
                .param1 = Axis(shape, 1),
                .param2 = Axis(shape, 2),
                .param3 = Axis(shape, 3),
                .param4 = scene,
                .param17 = toprope::kTransposeTilingMark});
}
void GetConfusionTransposeMaxMinTmpSize(const TensorShape& shape, uint32_t type_size, uint32_t scene,
                                        uint32_t& max_value, uint32_t& min_value) {
  GetTransposeMaxMinTmpSize(shape, type_size, scene, max_value, min_value);
}
void GetConfusionTransposeTilingInfo(const TensorShape& shape, uint32_t space, uint32_t type_size,
                                     uint32_t scene, toprope::ConfusionTransposeTilingOutput tiling) {
  GetTransposeTilingInfo(shape, space, type_size, scene, tiling);
}
void GetConfusionTransposeOnlyTilingInfo(const TensorShape& shape, uint32_t space, uint32_t type_size,
                                         toprope::ConfusionTransposeTilingOutput tiling) {
  GetTransposeTilingInfo(shape, space, type_size, toprope::kPlainTransposeScene, tiling);
}

bool GetTransDataMaxMinTmpSize(const PlatformAscendC&, const TensorShape&, const TensorShape&, TensorDataType,
                               const TransDataConfig& config, uint32_t& max_value, uint32_t& min_value) {
  const bool from_plain = config.srcFormat == DataFormat::NCDHW;
  const DataFormat blocked = from_plain ? config.dstFormat : config.srcFormat;
  if (!from_plain && config.dstFormat != DataFormat::NCDHW) return false;
  if (blocked != DataFormat::NDC1HWC0 && blocked != DataFormat::FRACTAL_Z_3D) return false;
  toprope::kFractalScratch.Give(max_value, min_value);
  return true;
}

}  // namespace AscendC
