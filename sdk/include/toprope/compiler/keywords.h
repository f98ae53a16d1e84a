// The language's keywords, as the preprocessor sees them. Each survives it, for the compiler to rewrite.
#pragma once

#undef __global__
#undef __aicore__
#undef __vector__
#undef __gm__
#undef __ubuf__

#define __global__ __global__
#define __aicore__ __aicore__
#define __host__ __host__
#define __host_aicore__ __host__ __aicore__
#define __callee__ __aicore__
#define __vector__ __vector__
#define __cube__ __cube__
#define __mix__ __mix__
#define __schedmode__ __schedmode__
#define __forceinline__ inline __attribute__((always_inline))

#define __gm__ __gm__
#define __ubuf__ __ubuf__
#define __cbuf__ __cbuf__
#define __ca__ __ca__
#define __cb__ __cb__
#define __cc__ __cc__
#define __fbuf__ __fbuf__
#define __biasbuf__ __biasbuf__
#define __kfc_workspace__ __kfc_workspace__
#define __BLOCK_LOCAL__ __BLOCK_LOCAL__

#define KERNEL_TASK_TYPE_DEFAULT(type) __toprope_task_type(type)

// Constant if each kind of core has a pass of its own, and otherwise decided while running.
#define ASCEND_IS_AIC __toprope_constexpr(__toprope_core == ::AscendC::AIC)
#define ASCEND_IS_AIV __toprope_constexpr(__toprope_core == ::AscendC::AIV)
#define ASCEND_IS_NOT_AIC __toprope_constexpr(__toprope_core != ::AscendC::AIC)
#define ASCEND_IS_NOT_AIV __toprope_constexpr(__toprope_core != ::AscendC::AIV)

constexpr int32_t g_coreType = __toprope_pass_core;
namespace AscendC {
using ::g_coreType;
}
