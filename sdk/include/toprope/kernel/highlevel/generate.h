// Fill and Arange, under all their names.
#pragma once

#include "toprope/abi/rearrange.h"
#include "toprope/kernel/highlevel/row_operands.h"

namespace AscendC {

template <typename T>
inline void Fill(GlobalTensor<T>& dst, uint64_t count, T value, TOPROPE_CALLER) {
  toprope::FillGlobal({&ViewOf(dst), toprope::kDataTypeOf<T>}, count, toprope::ToBits(value), false,
                      {"Fill", site});
}
template <typename T>
inline void InitGlobalMemory(GlobalTensor<T>& dst, uint64_t count, T value, TOPROPE_CALLER) {
  toprope::FillGlobal({&ViewOf(dst), toprope::kDataTypeOf<T>}, count, toprope::ToBits(value), true,
                      {"InitGlobalMemory", site});
}
template <typename T>
inline void InitOutput(GlobalTensor<T> dst, uint32_t count, T value = 0, TOPROPE_CALLER) {
  toprope::FillGlobal({&ViewOf(dst), toprope::kDataTypeOf<T>}, count, toprope::ToBits(value), true,
                      {"InitOutput", site});
}

template <typename T>
inline void Arange(const LocalTensor<T>& dst, T first, T step, int32_t count, TOPROPE_CALLER) {
  toprope::MakeProgression(Typed(dst), toprope::ToBits(first), toprope::ToBits(step), count,
                           {"Arange", site});
}
template <typename T>
inline void ArithProgression(const LocalTensor<T>& dst, T first, T step, int32_t count, TOPROPE_CALLER) {
  toprope::MakeProgression(Typed(dst), toprope::ToBits(first), toprope::ToBits(step), count,
                           {"ArithProgression", site});
}

}  // namespace AscendC
