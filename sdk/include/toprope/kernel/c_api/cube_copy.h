// The C API's copies into, within and out of the cube's memories.
#pragma once

#include "toprope/kernel/c_api/lanewise.h"
#include "toprope/kernel/cube/load.h"
#include "toprope/kernel/intrinsics/cube.h"

#define TOPROPE_IN(space, pointer) toprope::ViewOfPointer(toprope::Space::space, pointer, site)

#define TOPROPE_LOAD_2D(name, to, from)                                                                  \
  template <typename T>                                                                                  \
  inline void name(T* dst, T* src, uint16_t first, uint8_t count, uint16_t src_stride, uint16_t dst_gap, \
                   TOPROPE_SITE) {                                                                       \
    toprope::cube::LoadFractals(TOPROPE_IN(to, dst), TOPROPE_IN(from, src), toprope::kDataTypeOf<T>,     \
                                {first, count, src_stride, dst_gap}, false, {#name, site});              \
  }
#define TOPROPE_LOADS_FROM_L1(name, to)                                                             \
  TOPROPE_LOAD_2D(name, to, kL1)                                                                    \
  template <typename T>                                                                             \
  inline void name(T* dst, T* src, uint16_t columns, uint16_t rows, uint16_t first_column,          \
                   uint16_t first_row, uint8_t stride_across, uint8_t stride_down, uint8_t width,   \
                   uint8_t height, uint8_t dilation_across, uint8_t dilation_down, bool is_wide,    \
                   bool is_tall, bool transpose, bool right_map, uint16_t channels, TOPROPE_SITE) { \
    toprope::cube::LoadImageColumns(                                                                \
        TOPROPE_IN(to, dst), TOPROPE_IN(kL1, src), toprope::kDataTypeOf<T>,                         \
        {channels,                                                                                  \
         first_row,                                                                                 \
         rows,                                                                                      \
         first_column,                                                                              \
         columns,                                                                                   \
         transpose,                                                                                 \
         {toprope::cube::WindowSize(width, is_wide), stride_across, dilation_across},               \
         {toprope::cube::WindowSize(height, is_tall), stride_down, dilation_down},                  \
         right_map},                                                                                \
        {#name, site});                                                                             \
  }                                                                                                 \
  template <typename T>                                                                             \
  inline void name##_trans(T* dst, T* src, uint16_t first, uint8_t count, uint16_t src_stride,      \
                           uint16_t dst_gap, bool backwards, uint16_t fractal_gap, TOPROPE_SITE) {  \
    toprope::cube::LoadSquares(TOPROPE_IN(to, dst), TOPROPE_IN(kL1, src), toprope::kDataTypeOf<T>,  \
                               {first, count, src_stride, dst_gap, backwards}, fractal_gap,         \
                               {#name "_trans", site});                                             \
  }                                                                                                 \
  TOPROPE_WAITING(name)                                                                             \
  TOPROPE_WAITING(name##_trans)
#define TOPROPE_RESULT_COPY(name, intrinsic)                                                                \
  template <typename Dst, typename Src>                                                                     \
  inline void name(Dst* dst, Src* src, uint16_t n, uint16_t m, uint32_t dst_stride, uint16_t src_stride,    \
                   uint8_t unit_flag, uint64_t quantization, uint8_t relu, bool split, bool row_major,      \
                   TOPROPE_SITE) {                                                                          \
    intrinsic(dst, src, 0, n, m, dst_stride, src_stride, unit_flag, static_cast<QuantMode_t>(quantization), \
              relu, split, row_major, site);                                                                \
  }                                                                                                         \
  TOPROPE_WAITING(name)

TOPROPE_LOAD_2D(asc_copy_gm2l1, kL1, kGm)
TOPROPE_LOAD_2D(asc_copy_gm2l0a, kL0A, kGm)
TOPROPE_LOAD_2D(asc_copy_gm2l0b, kL0B, kGm)
TOPROPE_LOADS_FROM_L1(asc_copy_l12l0a, kL0A)
TOPROPE_LOADS_FROM_L1(asc_copy_l12l0b, kL0B)
TOPROPE_RESULT_COPY(asc_copy_l0c2gm, copy_matrix_cc_to_gm)
TOPROPE_RESULT_COPY(asc_copy_l0c2l1, copy_matrix_cc_to_cbuf)

#undef TOPROPE_LOAD_2D
#undef TOPROPE_LOADS_FROM_L1
#undef TOPROPE_RESULT_COPY

// With typed pointers, these same arguments mean a load of fractals.
inline void asc_copy_gm2l1(void* dst, const void* src, uint16_t count, uint16_t blocks, uint16_t src_gap,
                           uint16_t dst_gap, TOPROPE_SITE) {
  copy_gm_to_cbuf(dst, src, 0, count, blocks, src_gap, dst_gap, pad_t::PAD_NONE, site);
}
inline void asc_copy_gm2l1(void* dst, const void* src, uint32_t bytes, TOPROPE_SITE) {
  toprope::CopyElements(TOPROPE_IN(kL1, dst), TOPROPE_IN(kGm, src), toprope::DataType::kUint8, bytes, site);
}
template <typename T>
inline void asc_copy_gm2l1_nd2nz(T* dst, T* src, uint16_t matrices, uint16_t rows, uint16_t columns,
                                 uint16_t src_matrix_stride, uint16_t src_row_stride, uint16_t strip_stride,
                                 uint16_t row_stride, uint16_t matrix_stride, TOPROPE_SITE) {
  toprope::CopyNdToNz(
      TOPROPE_IN(kL1, dst), TOPROPE_IN(kGm, src), toprope::kDataTypeOf<T>,
      {matrices, rows, columns, src_matrix_stride, src_row_stride, strip_stride, row_stride, matrix_stride},
      {"asc_copy_gm2l1_nd2nz", site});
}
inline void asc_copy_l12gm(void* dst, const void* src, uint16_t count, uint16_t blocks, uint16_t src_gap,
                           uint16_t dst_gap, TOPROPE_SITE) {
  copy_cbuf_to_gm(dst, src, 0, count, blocks, src_gap, dst_gap, site);
}
inline void asc_copy_l12l0b_sparse(int8_t* dst, int8_t* src, void* indices, uint16_t first, uint8_t count,
                                   TOPROPE_SITE) {
  toprope::cube::LoadSparse(TOPROPE_IN(kL0B, dst), TOPROPE_IN(kL1, src), TOPROPE_IN(kL1, indices), first,
                            count, {"asc_copy_l12l0b_sparse", site});
}
TOPROPE_WAITING(asc_copy_gm2l1)
TOPROPE_WAITING(asc_copy_gm2l1_nd2nz)
TOPROPE_WAITING(asc_copy_gm2l0a)
TOPROPE_WAITING(asc_copy_gm2l0b)
TOPROPE_WAITING(asc_copy_l12gm)
TOPROPE_WAITING(asc_copy_l12l0b_sparse)

union asc_fill_value_config {
  uint64_t config = 0;
  __extension__ struct {
    uint64_t repeat : 15;
    uint64_t reserved1 : 1;
    uint64_t blk_num : 15;
    uint64_t reserved2 : 1;
    uint64_t dst_gap : 15;
  };
};

// It is the value's bits that are repeated, whatever the type of `dst`.
#define TOPROPE_FILL(name, to, Value)                                                                        \
  inline void name(void* dst, Value value, const asc_fill_value_config& shape, TOPROPE_SITE) {               \
    toprope::cube::FillMatrix(TOPROPE_IN(to, dst), toprope::kDataTypeOf<Value>,                              \
                              toprope::raw::FillShape(shape.config), toprope::ToBits(value), {#name, site}); \
  }
#define TOPROPE_FILLS(name, to)      \
  TOPROPE_FILL(name, to, half)       \
  TOPROPE_FILL(name, to, bfloat16_t) \
  TOPROPE_FILL(name, to, uint32_t)   \
  TOPROPE_WAITING(name)
TOPROPE_FILLS(asc_fill_l1, kL1)
TOPROPE_FILLS(asc_fill_l0a, kL0A)
TOPROPE_FILLS(asc_fill_l0b, kL0B)

#undef TOPROPE_FILL
#undef TOPROPE_FILLS
#undef TOPROPE_IN
