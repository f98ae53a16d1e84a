// The C API's copies between GM and UB.
#pragma once

#include "toprope/kernel/c_api/lanewise.h"
#include "toprope/kernel/data_copy.h"

#define TOPROPE_COPY(name, To, From)                                                                  \
  inline void name(void* dst, const void* src, uint16_t count, uint16_t blocks, uint16_t src_gap,     \
                   uint16_t dst_gap, TOPROPE_SITE) {                                                  \
    toprope::CopyBursts(toprope::raw::To(dst, site), toprope::raw::From(src, site),                   \
                        toprope::DataType::kUint8, {count, blocks, src_gap, dst_gap}, {#name, site}); \
  }                                                                                                   \
  inline void name(void* dst, const void* src, uint32_t bytes, TOPROPE_SITE) {                        \
    toprope::CopyElements(toprope::raw::To(dst, site), toprope::raw::From(src, site),                 \
                          toprope::DataType::kUint8, bytes, site);                                    \
  }                                                                                                   \
  TOPROPE_WAITING(name)
#define TOPROPE_PADDED_COPY(name, To, From)                                                                  \
  template <typename T>                                                                                      \
  inline void name(T* dst, T* src, uint16_t count, uint32_t bytes, uint8_t left, uint8_t right,              \
                   uint32_t src_gap, uint32_t dst_gap, TOPROPE_SITE) {                                       \
    toprope::CopyPadded(toprope::raw::To(dst, site), toprope::raw::From(src, site),                          \
                        toprope::CopiedType<T>(), {count, bytes, src_gap, dst_gap}, {false, left, right, 0}, \
                        {#name, site});                                                                      \
  }                                                                                                          \
  template <typename T>                                                                                      \
  inline void name(T* dst, T* src, uint32_t bytes, TOPROPE_SITE) {                                           \
    name(dst, src, 1, bytes, 0, 0, 0, 0, site);                                                              \
  }                                                                                                          \
  TOPROPE_WAITING(name)

TOPROPE_COPY(asc_copy_gm2ub, InUb, InGm)
TOPROPE_COPY(asc_copy_ub2gm, InGm, InUb)
TOPROPE_COPY(asc_copy_ub2ub, InUb, InUb)
TOPROPE_PADDED_COPY(asc_copy_gm2ub_align, InUb, InGm)
TOPROPE_PADDED_COPY(asc_copy_ub2gm_align, InGm, InUb)

#undef TOPROPE_COPY
#undef TOPROPE_PADDED_COPY

template <typename T>
inline void asc_set_copy_pad_val(T value, TOPROPE_SITE) {
  AscendC::SetPadValue(value, site);
}
