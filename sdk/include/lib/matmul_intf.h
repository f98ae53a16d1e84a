// The Matmul API. Define ASCENDC_CUBE_ONLY before this header to call it from the cube core.
#pragma once

#include "kernel_operator.h"
#include "toprope/kernel/from_bytes.h"
#include "toprope/kernel/matmul/l1_copy.h"
#include "toprope/kernel/matmul/matmul.h"

namespace AscendC {

#ifdef ASCENDC_CUBE_ONLY
TOPROPE_MATMUL_TEMPLATE
using Matmul = MatmulImpl<A, B, C, Bias, config, Callbacks, Policy>;

#define REGIST_MATMUL_OBJ(pipe, workspace, ...) \
  ::toprope::MatmulScope<false>(::toprope::Site::Here(), pipe, workspace, __VA_ARGS__)
#else
TOPROPE_MATMUL_TEMPLATE
using Matmul = MatmulClient<A, B, C, Bias, config, Callbacks, Policy>;

// The cube core never gets past this.
#define REGIST_MATMUL_OBJ(pipe, workspace, ...)                                                              \
  const ::toprope::MatmulScope<true> toprope_matmuls(::toprope::Site::Here(), pipe, workspace, __VA_ARGS__); \
  if (toprope_matmuls.served()) return
#endif

#define REGIST_MATMUL_OBJ_STATIC REGIST_MATMUL_OBJ
#define REGIST_CUBE_OBJ REGIST_MATMUL_OBJ

}  // namespace AscendC
