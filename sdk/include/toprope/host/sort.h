// Tiling and temporary sizes for Sort and TopK.
#pragma once

#include "tiling/platform/platform_ascendc.h"
#include "toprope/host/row_options.h"
#include "toprope/host/tensor_shape.h"
#include "toprope/host/tiling_output.h"

TOPROPE_TILING_OUTPUT(TopkTiling, TOPROPE_TOPK_FIELDS)

namespace AscendC {

enum class SortType { RADIX_SORT, MERGE_SORT };

struct SortConfig {
  SortType type = SortType::RADIX_SORT;
  bool isDescend = false;
  bool hasSrcIndex = false;
  bool hasDstIndex = false;
};

uint32_t GetConcatTmpSize(const platform_ascendc::PlatformAscendC& platform, uint32_t count,
                          uint32_t type_size);
uint32_t GetSortTmpSize(const platform_ascendc::PlatformAscendC& platform, uint32_t count,
                        uint32_t type_size);
void GetSortMaxMinTmpSize(const TensorShape& shape, TensorDataType value_type, TensorDataType index_type,
                          bool reuse_source, const SortConfig& config, uint32_t& max_value,
                          uint32_t& min_value);

// Both return false for a shape that TopK does not take.
bool GetTopKMaxMinTmpSize(const platform_ascendc::PlatformAscendC& platform, int32_t inner, int32_t outer,
                          bool reuse_source, bool has_indices, TopKMode mode, bool largest,
                          uint32_t type_size, uint32_t& max_value, uint32_t& min_value);
bool TopKTilingFunc(const platform_ascendc::PlatformAscendC& platform, int32_t inner, int32_t outer,
                    int32_t k, uint32_t type_size, bool has_indices, TopKMode mode, bool largest,
                    toprope::TopkTilingOutput tiling);

}  // namespace AscendC
