// Built-in constants that describe the core and the kernel's type.
#pragma once

#include <cstdint>

#include "toprope/abi/kernel.h"

enum KernelMetaType {
  KERNEL_TYPE_AIV_ONLY,
  KERNEL_TYPE_AIC_ONLY,
  KERNEL_TYPE_MIX_AIV_1_0,
  KERNEL_TYPE_MIX_AIC_1_0,
  KERNEL_TYPE_MIX_AIC_1_1,
  KERNEL_TYPE_MIX_AIC_1_2,
  KERNEL_TYPE_AICORE,
  KERNEL_TYPE_VECTORCORE,
  KERNEL_TYPE_MIX_AICORE,
  KERNEL_TYPE_MIX_VECTOR_CORE,
  KERNEL_TYPE_MAX,
};

namespace AscendC {

// The values of g_coreType.
constexpr int32_t MIX = 0;
constexpr int32_t AIC = 1;
constexpr int32_t AIV = 2;

}  // namespace AscendC

#ifdef TOPROPE_LOCAL_BYTES
namespace toprope {
constexpr uint64_t kLocalBytes[] = {TOPROPE_LOCAL_BYTES};  // In the order of Space.
}
constexpr uint64_t ASC_UB_SIZE = toprope::kLocalBytes[1];
constexpr uint64_t ASC_L1_SIZE = toprope::kLocalBytes[2];
constexpr uint64_t ASC_L0A_SIZE = toprope::kLocalBytes[3];
constexpr uint64_t ASC_L0B_SIZE = toprope::kLocalBytes[4];
constexpr uint64_t ASC_L0C_SIZE = toprope::kLocalBytes[5];
constexpr uint64_t ASC_BT_SIZE = toprope::kLocalBytes[6];
#endif

namespace toprope {

template <KernelMetaType type>
constexpr KernelType TaskType() {
  static_assert(type <= KERNEL_TYPE_AICORE || type == KERNEL_TYPE_MIX_VECTOR_CORE,
                "this kernel type is reserved");
  constexpr KernelType kSplit[] = {KernelType::kVector,      KernelType::kCube,    KernelType::kMixVectorOnly,
                                   KernelType::kMixCubeOnly, KernelType::kMix1To1, KernelType::kMix1To2};
  return type < KERNEL_TYPE_AICORE ? kSplit[type] : KernelType::kUndeclared;
}

template <int cube, int vector>
constexpr KernelType MixType() {
  static_assert((cube == 0 && vector == 1) || (cube == 1 && vector >= 0 && vector <= 2),
                "__mix__ takes (1, 0), (0, 1), (1, 1) or (1, 2)");
  constexpr KernelType kWithCube[] = {KernelType::kMixCubeOnly, KernelType::kMix1To1, KernelType::kMix1To2};
  return cube == 0 ? KernelType::kMixVectorOnly : kWithCube[vector];
}

}  // namespace toprope
