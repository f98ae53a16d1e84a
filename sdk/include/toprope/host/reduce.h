// Temporary sizes for the high-level reductions.
#pragma once

#include "toprope/host/row_options.h"
#include "toprope/host/tensor_shape.h"

namespace AscendC {

void GetSumMaxMinTmpSize(uint32_t count, uint32_t type_size, bool reuse_source, uint32_t& max_value,
                         uint32_t& min_value);
void GetMeanMaxMinTmpSize(uint32_t count, uint32_t type_size, uint32_t accumulator_size, bool reuse_source,
                          uint32_t& max_value, uint32_t& min_value);
void GetMeanTmpBufferFactorSize(uint32_t type_size, uint32_t& live_values, uint32_t& extra_bytes);
void GetReduceXorSumMaxMinTmpSize(const TensorShape& shape, uint32_t type_size, bool reuse_source,
                                  uint32_t& max_value, uint32_t& min_value);

#define TOPROPE_REDUCE_SIZES(name)                                                                    \
  void Get##name##MaxMinTmpSize(const TensorShape& shape, TensorDataType type, ReducePattern pattern, \
                                bool inner_padded, bool reuse_source, uint32_t& max_value,            \
                                uint32_t& min_value)
TOPROPE_REDUCE_SIZES(ReduceSum);
TOPROPE_REDUCE_SIZES(ReduceMean);
TOPROPE_REDUCE_SIZES(ReduceProd);
TOPROPE_REDUCE_SIZES(ReduceMax);
TOPROPE_REDUCE_SIZES(ReduceMin);
TOPROPE_REDUCE_SIZES(ReduceAny);
TOPROPE_REDUCE_SIZES(ReduceAll);
#undef TOPROPE_REDUCE_SIZES

}  // namespace AscendC
