#include "kernel_operator.h"

extern "C" __global__ __aicore__ void scale(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
  GET_TILING_DATA(data, tiling);
  if (TILING_KEY_IS(1)) {
    AscendC::GlobalTensor<DTYPE_Y> out;
    out.SetGlobalBuffer((__gm__ DTYPE_Y*)y);
    for (uint32_t i = 0; i < data.count; ++i) out.SetValue(i, (float)((__gm__ DTYPE_X*)x)[i] * data.factor);
    AscendC::DataCacheCleanAndInvalid<DTYPE_Y, AscendC::CacheLine::ENTIRE_DATA_CACHE>(out);
  }
}
