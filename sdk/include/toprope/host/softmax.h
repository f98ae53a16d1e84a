// Tiling and temporary sizes for the SoftMax family.
#pragma once

#include "toprope/host/tensor_shape.h"
#include "toprope/host/tiling_output.h"

TOPROPE_TILING_OUTPUT(SoftMaxTiling, TOPROPE_SOFTMAX_FIELDS)
TOPROPE_TILING_OUTPUT(LogSoftMaxTiling, TOPROPE_SOFTMAX_FIELDS)

namespace AscendC {

uint32_t GetSoftMaxMaxTmpSize(const TensorShape& shape, uint32_t type_size, bool reuse_source);
uint32_t GetSoftMaxMinTmpSize(const TensorShape& shape, uint32_t type_size, bool reuse_source);
void SoftMaxTilingFunc(const TensorShape& shape, uint32_t type_size, uint32_t space,
                       toprope::SoftMaxTilingOutput tiling);
bool IsBasicBlockInSoftMax(const tiling::SoftMaxTiling& tiling, uint32_t type_size = 2);
bool IsBasicBlockInSoftMax(const optiling::SoftMaxTiling& tiling, uint32_t type_size = 2);

uint32_t GetLogSoftMaxMaxTmpSize(const TensorShape& shape, uint32_t type_size, bool reuse_source);
uint32_t GetLogSoftMaxMinTmpSize(const TensorShape& shape, uint32_t type_size, bool reuse_source);
void LogSoftMaxTilingFunc(const TensorShape& shape, uint32_t type_size, uint32_t space,
                          toprope::LogSoftMaxTilingOutput tiling);

uint32_t GetSoftMaxFlashMaxTmpSize(const TensorShape& shape, uint32_t type_size, bool update,
                                   bool reuse_source);
uint32_t GetSoftMaxFlashMinTmpSize(const TensorShape& shape, uint32_t type_size, bool update,
                                   bool reuse_source);
void SoftMaxFlashTilingFunc(const TensorShape& shape, uint32_t type_size, uint32_t space,
                            toprope::SoftMaxTilingOutput tiling, bool update = false);

uint32_t GetSoftMaxFlashV2MaxTmpSize(const TensorShape& shape, uint32_t type_size, uint32_t statistic_size,
                                     bool update, bool basic_block = false, bool without_broadcast = false);
uint32_t GetSoftMaxFlashV2MinTmpSize(const TensorShape& shape, uint32_t type_size, uint32_t statistic_size,
                                     bool update, bool basic_block = false, bool without_broadcast = false);
void SoftMaxFlashV2TilingFunc(const TensorShape& shape, uint32_t type_size, uint32_t statistic_size,
                              uint32_t space, toprope::SoftMaxTilingOutput tiling, bool update,
                              bool basic_block = false, bool without_broadcast = false);

void GetSoftMaxFlashV3MaxMinTmpSize(const TensorShape& shape, uint32_t type_size, uint32_t statistic_size,
                                    uint32_t& max_value, uint32_t& min_value, bool update,
                                    bool basic_block = false);
void SoftMaxFlashV3TilingFunc(const TensorShape& shape, uint32_t type_size, uint32_t statistic_size,
                              uint32_t space, toprope::SoftMaxTilingOutput tiling, bool update,
                              bool basic_block = false);

uint32_t GetSoftMaxGradMaxTmpSize(const TensorShape& shape, uint32_t type_size, bool front,
                                  bool reuse_source);
uint32_t GetSoftMaxGradMinTmpSize(const TensorShape& shape, uint32_t type_size, bool front,
                                  bool reuse_source);
void SoftMaxGradTilingFunc(const TensorShape& shape, uint32_t type_size, uint32_t space,
                           toprope::SoftMaxTilingOutput tiling, bool front = false);

}  // namespace AscendC
