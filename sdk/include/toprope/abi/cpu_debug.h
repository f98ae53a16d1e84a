// The entry points behind tikicpulib.h, with which a program runs kernels without AscendCL.
#pragma once

#include <cstddef>
#include <cstdint>

#include "toprope/abi/site.h"

enum class KernelMode { MIX_MODE = 0, AIC_MODE, AIV_MODE };

namespace AscendC {

using ::KernelMode;

// Global memory that the host reads and writes directly. It starts as zeros.
void* GmAlloc(size_t size);
void GmFree(void* ptr);

// A kernel runs on the cores that it would have on the chip; a launch warns if `mode` names others.
void SetKernelMode(KernelMode mode);

}  // namespace AscendC

namespace toprope {

void SetCpuTilingKey(uint64_t key);
uint64_t CpuTilingKey();

// These go around a launch. The second waits for the kernel.
void BeginCpuLaunch();
void EndCpuLaunch(bool called_kernel, Site site);

}  // namespace toprope
