// The compiler's raw intrinsics for the cube core.
#pragma once

#include "toprope/abi/layout_copy.h"
#include "toprope/kernel/cube/fixpipe.h"
#include "toprope/kernel/data_copy.h"
#include "toprope/kernel/intrinsics/operands.h"
#include "toprope/kernel/layout_copy.h"

#define TOPROPE_IN(space, pointer) toprope::ViewOfPointer(toprope::Space::space, pointer, site)

inline void copy_gm_to_cbuf(void* dst, const void* src, uint8_t, uint16_t count, uint16_t blocks,
                            uint16_t src_gap, uint16_t dst_gap, pad_t padding, TOPROPE_SITE) {
  if (padding != pad_t::PAD_NONE) toprope::StopUnsupported("channel padding in copy_gm_to_cbuf", site);
  toprope::CopyBursts(TOPROPE_IN(kL1, dst), TOPROPE_IN(kGm, src), toprope::DataType::kUint8,
                      {count, blocks, src_gap, dst_gap}, {"copy_gm_to_cbuf", site});
}
inline void copy_cbuf_to_gm(void* dst, const void* src, uint8_t, uint16_t count, uint16_t blocks,
                            uint16_t src_gap, uint16_t dst_gap, TOPROPE_SITE) {
  toprope::CopyBursts(TOPROPE_IN(kGm, dst), TOPROPE_IN(kL1, src), toprope::DataType::kUint8,
                      {count, blocks, src_gap, dst_gap}, {"copy_cbuf_to_gm", site});
}
inline void copy_cbuf_to_fbuf(void* dst, const void* src, uint16_t count, uint16_t length, uint16_t src_gap,
                              uint16_t dst_gap, TOPROPE_SITE) {
  toprope::CopyBursts(TOPROPE_IN(kFixpipe, dst), TOPROPE_IN(kL1, src), toprope::DataType::kUint64,
                      {count, length, src_gap, dst_gap}, {"copy_cbuf_to_fbuf", site});
}
template <typename T>
inline void copy_cbuf_to_bt(uint64_t dst, T* src, uint16_t widens, uint16_t count, uint16_t length,
                            uint16_t src_gap, uint16_t dst_gap, TOPROPE_SITE) {
  const toprope::DataType type = toprope::kDataTypeOf<T>;
  toprope::CopyEnhanced(TOPROPE_IN(kBias, reinterpret_cast<void*>(dst)),
                        widens != 0 ? toprope::DataType::kFloat : type, TOPROPE_IN(kL1, src), type,
                        {count, length, src_gap, dst_gap}, {"copy_cbuf_to_bt", site});
}

#define TOPROPE_ND_TO_NZ(name, type)                                                                        \
  inline void name(void* dst, const void* src, uint8_t, uint16_t matrices, uint16_t rows, uint16_t columns, \
                   uint16_t src_matrix_stride, uint16_t src_row_stride, uint16_t strip_stride,              \
                   uint16_t row_stride, uint16_t matrix_stride, TOPROPE_SITE) {                             \
    toprope::CopyNdToNz(TOPROPE_IN(kL1, dst), TOPROPE_IN(kGm, src), toprope::DataType::type,                \
                        {matrices, rows, columns, src_matrix_stride, src_row_stride, strip_stride,          \
                         row_stride, matrix_stride},                                                        \
                        {#name, site});                                                                     \
  }
#define TOPROPE_LOADS(name, space)                                                                       \
  template <typename T>                                                                                  \
  inline void name(T* dst, T* src, uint16_t first, uint8_t count, uint16_t src_stride, uint16_t dst_gap, \
                   uint8_t, bool transpose, int backwards, TOPROPE_SITE) {                               \
    toprope::cube::LoadFractals(TOPROPE_IN(space, dst), TOPROPE_IN(kL1, src), toprope::kDataTypeOf<T>,   \
                                {first, count, src_stride, dst_gap, backwards != 0}, transpose,          \
                                {#name, site});                                                          \
  }                                                                                                      \
  template <typename T>                                                                                  \
  inline void name##_transpose(T* dst, T* src, uint16_t first, uint8_t count, uint16_t src_stride,       \
                               uint16_t dst_gap, int backwards, uint16_t fractal_gap, TOPROPE_SITE) {    \
    toprope::cube::LoadSquares(TOPROPE_IN(space, dst), TOPROPE_IN(kL1, src), toprope::kDataTypeOf<T>,    \
                               {first, count, src_stride, dst_gap, backwards != 0}, fractal_gap,         \
                               {#name "_transpose", site});                                              \
  }
#define TOPROPE_RESULT_COPY(name, space)                                                                     \
  template <typename Dst, typename Src>                                                                      \
  inline void name(Dst* dst, Src* src, uint8_t, uint16_t n, uint16_t m, uint32_t dst_stride,                 \
                   uint16_t src_stride, uint8_t unit_flag, QuantMode_t quantization, uint8_t relu,           \
                   bool split, bool row_major, TOPROPE_SITE) {                                               \
    if (relu > 1) toprope::StopUnsupported("a leaky or parametric ReLU in " #name, site);                    \
    toprope::cube::CopyResultByRegisters(                                                                    \
        TOPROPE_IN(space, dst), toprope::kDataTypeOf<Dst>, TOPROPE_IN(kL0C, src), toprope::kDataTypeOf<Src>, \
        {m, n, src_stride, dst_stride, row_major, static_cast<toprope::cube::Quantization>(quantization),    \
         relu == 1, split, unit_flag},                                                                       \
        {#name, site});                                                                                      \
  }

TOPROPE_ND_TO_NZ(copy_gm_to_cbuf_multi_nd2nz_b8, kUint8)
TOPROPE_ND_TO_NZ(copy_gm_to_cbuf_multi_nd2nz_b16, kUint16)
TOPROPE_ND_TO_NZ(copy_gm_to_cbuf_multi_nd2nz_b32s, kUint32)
TOPROPE_LOADS(load_cbuf_to_ca, kL0A)
TOPROPE_LOADS(load_cbuf_to_cb, kL0B)
TOPROPE_RESULT_COPY(copy_matrix_cc_to_gm, kGm)
TOPROPE_RESULT_COPY(copy_matrix_cc_to_cbuf, kL1)

#undef TOPROPE_ND_TO_NZ
#undef TOPROPE_LOADS
#undef TOPROPE_RESULT_COPY

namespace toprope::raw {

constexpr cube::Product::Start StartOf(bool from_bias, bool from_zero) {
  using Start = cube::Product::Start;
  return from_zero ? Start::kZero : from_bias ? Start::kBias : Start::kAccumulate;
}

// The high half of `c` holds the address in the bias table.
template <typename Sum, typename T>
void Multiply(Sum* c, T* a, T* b, cube::Product product, const Call& call) {
  const Site site = call.site;
  const View bias =
      TOPROPE_IN(kBias, reinterpret_cast<void*>(reinterpret_cast<uintptr_t>(c) >> 32 & UINT16_MAX));
  product.bias = &bias;
  cube::MultiplyAdd(TOPROPE_IN(kL0C, c), kDataTypeOf<Sum>, TOPROPE_IN(kL0A, a), TOPROPE_IN(kL0B, b),
                    kDataTypeOf<T>, product, call);
}

// `shape` has the repeats, their length and their gap in its lowest three 16-bit fields.
inline Bursts FillShape(uint64_t shape) {
  const auto field = [&](int index) { return static_cast<uint32_t>(shape >> (16 * index) & INT16_MAX); };
  return {field(0), field(1), 0, field(2)};
}

}  // namespace toprope::raw

template <typename Sum, typename T>
inline void mad(Sum* c, T* a, T* b, uint16_t m, uint16_t k, uint16_t n, uint8_t unit_flag, bool k_aligned,
                bool from_bias, bool from_zero, TOPROPE_SITE) {
  toprope::raw::Multiply(
      c, a, b, {m, n, k, toprope::raw::StartOf(from_bias, from_zero), unit_flag, k_aligned}, {"mad", site});
}

template <typename T>
inline void create_cbuf_matrix(T* dst, int64_t shape, toprope::raw::Scalar<T> value, TOPROPE_SITE) {
  toprope::cube::FillMatrix(TOPROPE_IN(kL1, dst), toprope::kDataTypeOf<T>, toprope::raw::FillShape(shape),
                            toprope::ToBits(value), {"create_cbuf_matrix", site});
}

// The count and the two strides are its lowest three 16-bit fields.
inline void set_nd_para(uint64_t batch, TOPROPE_SITE) {
  AscendC::SetFixpipeNz2ndFlag(batch, batch >> 16, batch >> 32, site);
}
inline void set_quant_pre(uint64_t scale, TOPROPE_SITE) { AscendC::SetFixpipePreQuantFlag(scale, site); }
inline void set_padding(uint64_t bits, TOPROPE_SITE) {
  toprope::cube::SetImagePadding(bits, toprope::DataType::kUint32, {"set_padding", site});
}

#undef TOPROPE_IN
