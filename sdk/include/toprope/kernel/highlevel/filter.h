// Select with a mask of whole elements, and DropOut.
#pragma once

#include "toprope/abi/rearrange.h"
#include "toprope/kernel/highlevel/row_operands.h"

namespace AscendC {

struct SelectWithBytesMaskShapeInfo {
  SelectWithBytesMaskShapeInfo() {}
  uint32_t firstAxis = 0;
  uint32_t srcLastAxis = 0;
  uint32_t maskLastAxis = 0;
};

struct DropOutShapeInfo {
  DropOutShapeInfo() {}
  uint32_t firstAxis = 0;
  uint32_t srcLastAxis = 0;
  uint32_t maskLastAxis = 0;
};

#define TOPROPE_SELECT_BY_ELEMENTS(name, scalar_first, ...)                                                \
  template <typename T, typename U, bool isReuseMask = true>                                               \
  inline void name(const LocalTensor<T>& dst, __VA_ARGS__, const LocalTensor<U>& mask,                     \
                   const LocalTensor<uint8_t>& scratch, const SelectWithBytesMaskShapeInfo& info,          \
                   TOPROPE_CALLER) {                                                                       \
    toprope::SelectByElements(Typed(dst), ViewOf(src), toprope::ToBits(scalar), scalar_first, Typed(mask), \
                              {info.firstAxis, info.srcLastAxis, info.maskLastAxis}, isReuseMask,          \
                              ViewOf(scratch), {#name, site});                                             \
  }
TOPROPE_SELECT_BY_ELEMENTS(Select, false, const LocalTensor<T>& src, T scalar)
TOPROPE_SELECT_BY_ELEMENTS(Select, true, T scalar, const LocalTensor<T>& src)
TOPROPE_SELECT_BY_ELEMENTS(SelectWithBytesMask, false, const LocalTensor<T>& src, T scalar)
TOPROPE_SELECT_BY_ELEMENTS(SelectWithBytesMask, true, T scalar, const LocalTensor<T>& src)
#undef TOPROPE_SELECT_BY_ELEMENTS

#define TOPROPE_DROP_OUT(SCRATCH, ...)                                                                 \
  template <typename T, bool isInitBitMode = false, uint32_t dropOutMode = 0>                          \
  inline void DropOut(const LocalTensor<T>& dst, const LocalTensor<T>& src,                            \
                      const LocalTensor<uint8_t>& mask, __VA_ARGS__ float keep,                        \
                      const DropOutShapeInfo& info, TOPROPE_CALLER) {                                  \
    toprope::DropElements(Typed(dst), ViewOf(src), ViewOf(mask), keep,                                 \
                          {info.firstAxis, info.srcLastAxis, info.maskLastAxis}, dropOutMode, SCRATCH, \
                          {"DropOut", site});                                                          \
  }
TOPROPE_BOTH_SCRATCH_FORMS(TOPROPE_DROP_OUT)
#undef TOPROPE_DROP_OUT

}  // namespace AscendC
