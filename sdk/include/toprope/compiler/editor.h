// Lets clangd read Ascend C, in the CUDA mode that parses <<<>>>. `toprope info --clangd` gives the flags.
#pragma once
#pragma clang system_header

#define __global__ __attribute__((global))
#define __aicore__
#define __host__
#define __host_aicore__
#define __callee__
#define __vector__
#define __cube__
#define __mix__(cube, vector)
#define __schedmode__(mode)
#define __forceinline__ inline
#define __gm__
#define __ubuf__
#define __cbuf__
#define __ca__
#define __cb__
#define __cc__
#define __fbuf__
#define __biasbuf__
#define __kfc_workspace__
#define __BLOCK_LOCAL__

// Clang's own wrappers of these expect no such pragma as the one below.
#include <cstdlib>
#include <new>

// CUDA's rules about which side may call what are not this language's, so every function gets both sides.
#pragma clang force_cuda_host_device begin

#include "toprope/compiler/launch.h"
#include "toprope/compiler/target.h"

#define KERNEL_TASK_TYPE_DEFAULT(type) static_assert((type) < KERNEL_TYPE_MAX)
#define ASCEND_IS_AIC (g_coreType == ::AscendC::AIC)
#define ASCEND_IS_AIV (g_coreType == ::AscendC::AIV)
#define ASCEND_IS_NOT_AIC (g_coreType != ::AscendC::AIC)
#define ASCEND_IS_NOT_AIV (g_coreType != ::AscendC::AIV)
constexpr int32_t g_coreType = AscendC::AIV;

// Clang passes it what stands between <<< and >>>. Its name depends on the version of CUDA that it finds.
extern "C" int cudaConfigureCall(uint32_t blocks, toprope::DynamicUbBytes = 0, void* stream = nullptr);
extern "C" int __cudaPushCallConfiguration(uint32_t blocks, toprope::DynamicUbBytes = 0,
                                           void* stream = nullptr);
