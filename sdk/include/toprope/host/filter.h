// Temporary sizes for Select, DropOut and Arange.
#pragma once

#include "toprope/host/tensor_shape.h"

namespace AscendC {

#define TOPROPE_SELECT_SIZES(name)                                                                         \
  uint32_t Get##name##MinTmpSize(const TensorShape& shape0, const TensorShape& shape1, uint32_t type_size, \
                                 const TensorShape& mask_shape, uint32_t mask_size, bool reuse_mask);      \
  uint32_t Get##name##MaxTmpSize(const TensorShape& shape0, const TensorShape& shape1, uint32_t type_size, \
                                 const TensorShape& mask_shape, uint32_t mask_size, bool reuse_mask);      \
  void Get##name##MaxMinTmpSize(const TensorShape& shape0, const TensorShape& shape1, uint32_t type_size,  \
                                const TensorShape& mask_shape, uint32_t mask_size, bool reuse_mask,        \
                                uint32_t& max_value, uint32_t& min_value)
TOPROPE_SELECT_SIZES(Select);
TOPROPE_SELECT_SIZES(SelectWithBytesMask);
#undef TOPROPE_SELECT_SIZES

uint32_t GetDropOutMinTmpSize(const TensorShape& shape, uint32_t type_size, bool reuse_source);
uint32_t GetDropOutMaxTmpSize(const TensorShape& shape, uint32_t type_size, bool reuse_source);
void GetDropOutMaxMinTmpSize(const TensorShape& shape, uint32_t type_size, bool reuse_source,
                             uint32_t& max_value, uint32_t& min_value);

void GetArangeMaxMinTmpSize(uint32_t& max_value, uint32_t& min_value);
void GetArithProgressionMaxMinTmpSize(uint32_t& max_value, uint32_t& min_value);

}  // namespace AscendC
