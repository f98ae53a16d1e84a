// Tiling and temporary sizes for the normalisations.
#pragma once

#include "toprope/host/tensor_shape.h"
#include "toprope/host/tiling_output.h"

TOPROPE_TILING_OUTPUT(LayerNormTiling, TOPROPE_LAYER_NORM_FIELDS)
TOPROPE_TILING_OUTPUT(LayerNormSeparateTiling, TOPROPE_LAYER_NORM_SEPARATE_FIELDS)
TOPROPE_TILING_OUTPUT(LayerNormGradTiling, TOPROPE_LAYER_NORM_GRAD_FIELDS)
TOPROPE_TILING_OUTPUT(LayerNormGradBetaTiling, TOPROPE_LAYER_NORM_GRAD_BETA_FIELDS)
TOPROPE_TILING_OUTPUT(RmsNormTiling, TOPROPE_RMS_NORM_FIELDS)
TOPROPE_TILING_OUTPUT(DeepNormTiling, TOPROPE_LAYER_NORM_FIELDS)
TOPROPE_TILING_OUTPUT(BatchNormTiling, TOPROPE_BATCH_NORM_FIELDS)
TOPROPE_TILING_OUTPUT(GroupNormTiling, TOPROPE_GROUP_NORM_FIELDS)

namespace AscendC {

// These take the shape {B, S, stored H, original H}.
void GetLayerNormMaxMinTmpSize(const TensorShape& shape, uint32_t type_size, bool reuse_source,
                               uint32_t& max_value, uint32_t& min_value);
void GetLayerNormNDTilingInfo(const TensorShape& shape, uint32_t space, uint32_t type_size, bool reuse_source,
                              toprope::LayerNormTilingOutput tiling);
void GetLayerNormNDTillingInfo(const TensorShape& shape, uint32_t space, uint32_t type_size,
                               bool reuse_source, optiling::LayerNormTiling& tiling);
void GetLayerNormGradMaxMinTmpSize(const TensorShape& shape, uint32_t type_size, bool reuse_source,
                                   uint32_t& max_value, uint32_t& min_value);
void GetLayerNormGradNDTilingInfo(const TensorShape& shape, uint32_t space, uint32_t type_size,
                                  bool reuse_source, toprope::LayerNormGradTilingOutput tiling);
void GetLayerNormGradBetaMaxMinTmpSize(const TensorShape& shape, uint32_t type_size, bool reuse_source,
                                       uint32_t& max_value, uint32_t& min_value);
void GetLayerNormGradBetaNDTilingInfo(const TensorShape& shape, uint32_t space, uint32_t type_size,
                                      bool reuse_source, toprope::LayerNormGradBetaTilingOutput tiling);

// These take {A, R}.
void GetLayerNormMaxMinTmpSize(const TensorShape& shape, uint32_t type_size, bool reuse_source,
                               bool compute_rstd, bool only_output, uint32_t& max_value, uint32_t& min_value);
void GetLayerNormNDTilingInfo(const TensorShape& shape, uint32_t space, uint32_t type_size, bool reuse_source,
                              bool compute_rstd, toprope::LayerNormSeparateTilingOutput tiling);
void GetNormalizeMaxMinTmpSize(const TensorShape& shape, uint32_t weight_size, uint32_t type_size,
                               bool reuse_source, bool compute_rstd, bool only_output, uint32_t& max_value,
                               uint32_t& min_value);

// These take {B, S, H}, and return false for a shape or a space that will not do.
bool GetRmsNormMaxMinTmpSize(const TensorShape& shape, uint32_t type_size, uint32_t& max_value,
                             uint32_t& min_value, bool basic_block = false);
bool GetRmsNormTilingInfo(const TensorShape& shape, const TensorShape& original, uint32_t space,
                          uint32_t type_size, toprope::RmsNormTilingOutput tiling, bool basic_block = false);
bool GetDeepNormMaxMinTmpSize(const TensorShape& shape, uint32_t type_size, bool reuse_source,
                              bool basic_block, uint32_t& max_value, uint32_t& min_value);
bool GetDeepNormTilingInfo(const TensorShape& shape, const TensorShape& original, uint32_t space,
                           uint32_t type_size, bool reuse_source, bool basic_block,
                           toprope::DeepNormTilingOutput tiling);
bool GetBatchNormMaxMinTmpSize(const TensorShape& shape, const TensorShape& original, uint32_t type_size,
                               bool reuse_source, uint32_t& max_value, uint32_t& min_value,
                               bool basic_block = false);
bool GetBatchNormNDTilingInfo(const TensorShape& shape, const TensorShape& original, uint32_t space,
                              uint32_t type_size, bool reuse_source, toprope::BatchNormTilingOutput tiling,
                              bool basic_block = false);

// These take {N, C, H, W}.
void GetGroupNormMaxMinTmpSize(const TensorShape& shape, uint32_t type_size, bool reuse_source,
                               uint32_t groups, uint32_t& max_value, uint32_t& min_value);
void GetGroupNormNDTilingInfo(const TensorShape& shape, uint32_t space, uint32_t type_size, bool reuse_source,
                              uint32_t groups, toprope::GroupNormTilingOutput tiling);

void GetWelfordUpdateMaxMinTmpSize(const TensorShape& shape, uint32_t type_size, uint32_t statistic_size,
                                   bool reuse_source, bool in_place, uint32_t& max_value,
                                   uint32_t& min_value);
void GetWelfordFinalizeMaxMinTmpSize(const TensorShape& shape, uint32_t type_size, bool reuse_source,
                                     uint32_t& max_value, uint32_t& min_value);

}  // namespace AscendC
