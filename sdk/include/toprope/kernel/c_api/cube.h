// The C API's matrix products, and the registers that the cube's instructions read.
#pragma once

#include "toprope/kernel/c_api/lanewise.h"
#include "toprope/kernel/cube/fixpipe.h"
#include "toprope/kernel/cube/load.h"
#include "toprope/kernel/cube/mmad.h"
#include "toprope/kernel/intrinsics/cube.h"

template <typename Sum, typename T>
inline void asc_mmad(Sum* c, T* a, T* b, uint16_t m, uint16_t k, uint16_t n, uint8_t unit_flag,
                     bool k_aligned, bool from_bias, bool from_zero, TOPROPE_SITE) {
  toprope::raw::Multiply(c, a, b,
                         {m, n, k, toprope::raw::StartOf(from_bias, from_zero), unit_flag, k_aligned},
                         {"asc_mmad", site});
}
template <typename Sum, typename T>
inline void asc_mmad(Sum* c, T* a, T* b, uint16_t m, uint16_t k, uint16_t n, uint8_t, uint8_t,
                     uint8_t unit_flag, bool k_aligned, bool offsets_weights, bool from_bias, bool from_zero,
                     TOPROPE_SITE) {
  if (offsets_weights) toprope::StopUnsupported("is_weight_offset in asc_mmad", site);
  asc_mmad(c, a, b, m, k, n, unit_flag, k_aligned, from_bias, from_zero, site);
}
inline void asc_mmad_s4(int32_t* c, void* a, void* b, uint16_t m, uint16_t k, uint16_t n, uint8_t unit_flag,
                        bool k_aligned, bool from_bias, bool from_zero, TOPROPE_SITE) {
  asc_mmad(c, static_cast<AscendC::int4b_t*>(a), static_cast<AscendC::int4b_t*>(b), m, k, n, unit_flag,
           k_aligned, from_bias, from_zero, site);
}
inline void asc_mmad_sparse(int32_t* c, int8_t* a, int8_t* b, uint16_t m, uint16_t k, uint16_t n,
                            uint8_t unit_flag, bool from_bias, bool from_zero, TOPROPE_SITE) {
  toprope::raw::Multiply(c, a, b,
                         {m, n, k, toprope::raw::StartOf(from_bias, from_zero), unit_flag, false, true},
                         {"asc_mmad_sparse", site});
}
TOPROPE_WAITING(asc_mmad)
TOPROPE_WAITING(asc_mmad_s4)
TOPROPE_WAITING(asc_mmad_sparse)

inline void asc_enable_hf32(TOPROPE_SITE) { AscendC::SetHF32Mode(true, site); }
inline void asc_set_fp32_mode(TOPROPE_SITE) { AscendC::SetHF32Mode(false, site); }
inline void asc_enable_hf32_trans(uint32_t mode, TOPROPE_SITE) {
  if (mode > 1) toprope::StopBadParameter("takes a mode of 0 or 1", {"asc_enable_hf32_trans", site});
  AscendC::SetHF32TransMode(mode == 1, site);
}
inline void asc_set_mmad_direction_m(TOPROPE_SITE) { AscendC::SetMMColumnMajor(site); }
inline void asc_set_mmad_direction_n(TOPROPE_SITE) { AscendC::SetMMRowMajor(site); }

inline void asc_set_l0c_copy_params(uint16_t matrices, uint16_t src_stride, uint16_t dst_stride,
                                    TOPROPE_SITE) {
  AscendC::SetFixpipeNz2ndFlag(matrices, src_stride, dst_stride, site);
}
inline void asc_set_l0c_copy_prequant(uint64_t scale, TOPROPE_SITE) { set_quant_pre(scale, site); }

union asc_l13d_fmatrix_config {
  uint64_t config = 0;
  __extension__ struct {
    uint16_t l1_height;
    uint16_t l1_width;
    uint8_t padding_left_size;
    uint8_t padding_right_size;
    uint8_t padding_top_size;
    uint8_t padding_bottom_size;
  };
};

#define TOPROPE_FEATURE_MAP(name, is_right)                                                               \
  inline void name(const asc_l13d_fmatrix_config& map, TOPROPE_SITE) {                                    \
    toprope::cube::SetFeatureMap(                                                                         \
        {map.l1_height,                                                                                   \
         map.l1_width,                                                                                    \
         {map.padding_left_size, map.padding_right_size, map.padding_top_size, map.padding_bottom_size}}, \
        is_right, {#name, site});                                                                         \
  }
TOPROPE_FEATURE_MAP(asc_set_l13d_fmatrix, false)
TOPROPE_FEATURE_MAP(asc_set_l13d_fmatrix_b, true)
#undef TOPROPE_FEATURE_MAP

union asc_load3d_v2_config {
  uint64_t config = 0x10000;
  __extension__ struct {
    uint64_t rpt_stride : 16;
    uint64_t rpt_time : 8;
    uint64_t rpt_mode : 1;
  };
};

inline void asc_set_l13d_rpt(const asc_load3d_v2_config& repeats, TOPROPE_SITE) {
  toprope::cube::SetImageRepeat(repeats.rpt_stride, repeats.rpt_time, repeats.rpt_mode != 0,
                                {"asc_set_l13d_rpt", site});
}
inline void asc_set_l13d_size(uint64_t bytes, TOPROPE_SITE) { AscendC::SetLoadDataBoundary(bytes, site); }
inline void asc_set_l13d_padding(uint64_t bits, TOPROPE_SITE) { set_padding(bits, site); }
template <typename T, std::enable_if_t<sizeof(T) == 2, bool> = true>
inline void asc_set_l13d_padding(T value, TOPROPE_SITE) {
  AscendC::SetLoadDataPaddingValue(value, site);
}
