// The compiler's raw intrinsics for copies between GM and UB. Each takes a stream id, which the chip ignores.
#pragma once

#include "toprope/abi/copy.h"
#include "toprope/kernel/intrinsics/operands.h"

#define TOPROPE_COPY(name, To, From)                                                                       \
  inline void name(void* dst, const void* src, uint8_t, uint16_t count, uint16_t blocks, uint16_t src_gap, \
                   uint16_t dst_gap, TOPROPE_SITE) {                                                       \
    toprope::CopyBursts(toprope::raw::To(dst, site), toprope::raw::From(src, site),                        \
                        toprope::DataType::kUint8, {count, blocks, src_gap, dst_gap}, {#name, site});      \
  }
#define TOPROPE_PADDED_COPY(name, To, From, type)                                                            \
  inline void name(void* dst, const void* src, uint8_t, uint16_t count, uint32_t bytes, uint8_t left,        \
                   uint8_t right, uint32_t src_gap, uint32_t dst_gap, TOPROPE_SITE) {                        \
    toprope::CopyPadded(toprope::raw::To(dst, site), toprope::raw::From(src, site), toprope::DataType::type, \
                        {count, bytes, src_gap, dst_gap}, {false, left, right, 0}, {#name, site});           \
  }

TOPROPE_COPY(copy_gm_to_ubuf, InUb, InGm)
TOPROPE_COPY(copy_ubuf_to_gm, InGm, InUb)
TOPROPE_COPY(copy_ubuf_to_ubuf, InUb, InUb)
TOPROPE_PADDED_COPY(copy_gm_to_ubuf_align_b8, InUb, InGm, kUint8)
TOPROPE_PADDED_COPY(copy_gm_to_ubuf_align_b16, InUb, InGm, kUint16)
TOPROPE_PADDED_COPY(copy_gm_to_ubuf_align_b32, InUb, InGm, kUint32)
TOPROPE_PADDED_COPY(copy_ubuf_to_gm_align_b8, InGm, InUb, kUint8)
TOPROPE_PADDED_COPY(copy_ubuf_to_gm_align_b16, InGm, InUb, kUint16)
TOPROPE_PADDED_COPY(copy_ubuf_to_gm_align_b32, InGm, InUb, kUint32)

#undef TOPROPE_COPY
#undef TOPROPE_PADDED_COPY

inline void set_mov_pad_val(uint64_t bits, TOPROPE_SITE) {
  toprope::SetPaddingRegister(bits, {"set_mov_pad_val", site});
}
