// What kernels written for the first releases of Ascend C, or for its CPU debugging library, expect.
#pragma once

#include "toprope/kernel/system.h"

// The language's first name. Programs reopen the namespace, so it cannot be an alias.
namespace tik2 {

using namespace AscendC;

// Where this block's share of an argument starts, if each block has `length` elements.
template <typename T>
inline uint8_t* ParamOffset(uint8_t* address, uint64_t length) {
  return address + GetBlockIdx() * length * sizeof(T);
}

}  // namespace tik2

#if defined(ASCENDC_CPU_DEBUG) || defined(__CCE_KT_TEST__)
#include "toprope/abi/cpu_debug.h"

#ifndef TILING_KEY_VAR
#define TILING_KEY_VAR ::toprope::CpuTilingKey()
#endif
#ifndef TILING_KEY_IS
#define TILING_KEY_IS(key) (TILING_KEY_VAR == (key))
#endif
#endif
