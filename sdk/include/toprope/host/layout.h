// Tiling and temporary sizes for the operations that rearrange a tensor.
#pragma once

#include "tiling/platform/platform_ascendc.h"
#include "toprope/host/row_options.h"
#include "toprope/host/tensor_shape.h"
#include "toprope/host/tiling_output.h"

TOPROPE_TILING_OUTPUT(PadTiling, TOPROPE_PAD_FIELDS)
TOPROPE_TILING_OUTPUT(UnPadTiling, TOPROPE_UNPAD_FIELDS)
TOPROPE_TILING_OUTPUT(ConfusionTransposeTiling, TOPROPE_TRANSPOSE_FIELDS)

namespace AscendC {

void GetBroadCastMaxMinTmpSize(const platform_ascendc::PlatformAscendC& platform,
                               const TensorShape& src_shape, const TensorShape& dst_shape, uint32_t type_size,
                               bool reuse_source, uint32_t& max_value, uint32_t& min_value);

void GetPadMaxMinTmpSize(const TensorShape& shape, uint32_t type_size, uint32_t& max_value,
                         uint32_t& min_value);
void PadTilingFunc(const TensorShape& shape, const TensorShape& original, uint32_t space, uint32_t type_size,
                   toprope::PadTilingOutput tiling);
void GetUnPadMaxMinTmpSize(const platform_ascendc::PlatformAscendC& platform, const TensorShape& shape,
                           uint32_t type_size, uint32_t& max_value, uint32_t& min_value);
void UnPadTilingFunc(const TensorShape& shape, uint32_t space, uint32_t type_size,
                     toprope::UnPadTilingOutput tiling);

// `scene` is the value of a TransposeType. The shape is {B, N, S, H / N}, or in scene 7 {H, W}.
void GetTransposeMaxMinTmpSize(const TensorShape& shape, uint32_t type_size, uint32_t scene,
                               uint32_t& max_value, uint32_t& min_value);
void GetTransposeTilingInfo(const TensorShape& shape, uint32_t space, uint32_t type_size, uint32_t scene,
                            toprope::ConfusionTransposeTilingOutput tiling);
void GetConfusionTransposeMaxMinTmpSize(const TensorShape& shape, uint32_t type_size, uint32_t scene,
                                        uint32_t& max_value, uint32_t& min_value);
void GetConfusionTransposeTilingInfo(const TensorShape& shape, uint32_t space, uint32_t type_size,
                                     uint32_t scene, toprope::ConfusionTransposeTilingOutput tiling);
void GetConfusionTransposeOnlyTilingInfo(const TensorShape& shape, uint32_t space, uint32_t type_size,
                                         toprope::ConfusionTransposeTilingOutput tiling);

// Returns false for a pair of formats that TransData does not convert.
bool GetTransDataMaxMinTmpSize(const platform_ascendc::PlatformAscendC& platform,
                               const TensorShape& src_shape, const TensorShape& dst_shape,
                               TensorDataType type, const TransDataConfig& config, uint32_t& max_value,
                               uint32_t& min_value);

}  // namespace AscendC
