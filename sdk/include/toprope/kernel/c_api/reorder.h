// The C API's functions that work across lanes.
#pragma once

#include "toprope/kernel/c_api/lanewise.h"

#define TOPROPE_REDUCE(name, reduction, group, result)                                           \
  template <typename T>                                                                          \
  inline void name(T* dst, T* src, TOPROPE_REDUCE_STEPS, TOPROPE_SITE) {                         \
    toprope::raw::Reduce(toprope::Reduction::reduction, toprope::LaneGroup::group, dst, src,     \
                         TOPROPE_REDUCE_REPEATS, toprope::ExtremeResult::result, {#name, site}); \
  }                                                                                              \
  template <typename T>                                                                          \
  inline void name(T* dst, T* src, uint32_t count, TOPROPE_SITE) {                               \
    const toprope::raw::CountedLanes lanes(count, site);                                         \
    name(dst, src, 1, 1, 1, 8, site);                                                            \
  }                                                                                              \
  TOPROPE_WAITING(name)
#define TOPROPE_EXTREME(name, reduction)                                                                     \
  TOPROPE_REDUCE(asc_datablock_reduce_##name, reduction, kBlock, kValue)                                     \
  TOPROPE_REDUCE(asc_repeat_reduce_##name##_value_index, reduction, kRepeat, kValueThenIndex)                \
  TOPROPE_REDUCE(asc_repeat_reduce_##name##_index_value, reduction, kRepeat, kIndexThenValue)                \
  TOPROPE_REDUCE(asc_repeat_reduce_##name##_only_value, reduction, kRepeat, kValue)                          \
  TOPROPE_REDUCE(asc_repeat_reduce_##name##_only_index, reduction, kRepeat, kIndex)                          \
  template <typename T>                                                                                      \
  inline void asc_get_reduce_##name##_cnt(T& value, uint32_t& index, TOPROPE_SITE) {                         \
    const toprope::Extreme extreme =                                                                         \
        toprope::ReadExtremeRegister(toprope::kDataTypeOf<T>, true, {"asc_get_reduce_" #name "_cnt", site}); \
    value = toprope::FromBits<T>(extreme.value);                                                             \
    index = extreme.index;                                                                                   \
  }

TOPROPE_REDUCE(asc_pair_reduce_sum, kSum, kPair, kValue)
TOPROPE_REDUCE(asc_datablock_reduce_sum, kSum, kBlock, kValue)
TOPROPE_REDUCE(asc_repeat_reduce_sum, kSum, kRepeat, kValue)
TOPROPE_EXTREME(max, kMax)
TOPROPE_EXTREME(min, kMin)

#undef TOPROPE_REDUCE
#undef TOPROPE_EXTREME

template <typename T>
inline void asc_copy(T* dst, T* src, TOPROPE_UNARY_STEPS, TOPROPE_SITE) {
  vcopy(dst, src, times, dst_block, src_block, dst_repeat, src_repeat, site);
}
template <typename T>
inline void asc_copy(T* dst, T* src, uint32_t count, TOPROPE_SITE) {
  const toprope::raw::CountedLanes lanes(count, site);
  vcopy(dst, src, 1, 1, 1, 8, 8, site);
}
TOPROPE_WAITING(asc_copy)

template <typename T>
inline void asc_reduce(T* dst, T* src, T* bits, uint16_t times, uint8_t src_block, uint8_t pattern,
                       uint16_t src_repeat, uint8_t bits_repeat, TOPROPE_SITE) {
  vreducev2(dst, src, bits, times, src_block, pattern, src_repeat, bits_repeat, site);
}
template <typename T>
inline void asc_reduce(T* dst, T* src, T* bits, uint32_t count, TOPROPE_SITE) {
  const toprope::raw::CountedLanes lanes(count, site);
  vreducev2(dst, src, bits, 1, 1, 0, 8, 8, site);
}
TOPROPE_WAITING(asc_reduce)
inline int64_t asc_get_rsvd_count(TOPROPE_SITE) { return get_rsvd_cnt(site); }

// The kept lanes are packed, so the strides of dst mean nothing.
template <typename T>
inline void asc_squeeze(T* dst, T* src, T* bits, toprope::RepeatCount times, uint8_t, uint8_t src_block,
                        uint8_t, uint8_t, uint8_t src_repeat, uint8_t bits_repeat, TOPROPE_SITE) {
  vreducev2(dst, src, bits, times, src_block, 0, src_repeat, bits_repeat, site);
}
TOPROPE_WAITING(asc_squeeze)

template <typename T>
inline void asc_gather(T* dst, T* src, uint32_t* offsets, uint16_t dst_repeat, toprope::RepeatCount times,
                       TOPROPE_SITE) {
  toprope::GatherElements(toprope::raw::InUb(dst, site), toprope::raw::InUb(src, site),
                          toprope::raw::InUb(offsets, site), 0, toprope::kDataTypeOf<T>,
                          {toprope::Mask::Register(), times, dst_repeat}, {"asc_gather", site});
}
template <typename T>
inline void asc_gather(T* dst, T* src, uint32_t* offsets, uint32_t count, TOPROPE_SITE) {
  const toprope::raw::CountedLanes lanes(count, site);
  asc_gather(dst, src, offsets, 8, 1, site);
}
TOPROPE_WAITING(asc_gather)

template <typename T>
inline void asc_gather_datablock(T* dst, T* src, uint32_t* offsets, uint16_t dst_repeat, uint8_t dst_block,
                                 toprope::RepeatCount times, TOPROPE_SITE) {
  vgatherb(dst, offsets, toprope::raw::InUb(src, site).address, dst_repeat, dst_block, times, site);
}
TOPROPE_WAITING(asc_gather_datablock)

template <typename T>
inline void asc_brcb(T* dst, T* src, uint16_t dst_block, uint16_t dst_repeat, toprope::RepeatCount times,
                     TOPROPE_SITE) {
  vbrcb(dst, src, dst_block, dst_repeat, times, site);
}
TOPROPE_WAITING(asc_brcb)

template <typename T>
inline void asc_bitsort(T* dst, T* scores, uint32_t* indexes, int32_t times, TOPROPE_SITE) {
  vbitsort(dst, scores, indexes, times, site);
}
TOPROPE_WAITING(asc_bitsort)

constexpr int ASC_C_API_MRGSORT_ELEMENT_LEN = toprope::kMergeLists;

template <typename T>
inline void asc_mrgsort4(T* dst, T** lists, uint8_t times, uint16_t length0, uint16_t length1,
                         uint16_t length2, uint16_t length3, bool stop_when_exhausted, uint8_t valid_bits,
                         TOPROPE_SITE) {
  toprope::View views[toprope::kMergeLists];
  for (int list = 0; list < toprope::kMergeLists; ++list) views[list] = toprope::raw::InUb(lists[list], site);
  toprope::MergeLists(toprope::raw::InUb(dst, site),
                      {{&views[0], &views[1], &views[2], &views[3]},
                       {length0, length1, length2, length3},
                       valid_bits,
                       stop_when_exhausted,
                       times},
                      toprope::kDataTypeOf<T>, toprope::SortRecord::kScoreAndIndex, {"asc_mrgsort4", site});
}
TOPROPE_WAITING(asc_mrgsort4)
inline void asc_get_vms4_sr(uint16_t* taken, TOPROPE_SITE) {
  toprope::ReadMergeRegister(*reinterpret_cast<uint16_t(*)[toprope::kMergeLists]>(taken),
                             {"asc_get_vms4_sr", site});
}

template <typename T>
inline void asc_transpose(T* dst, T* src, TOPROPE_SITE) {
  vtranspose(dst, src, site);
}
TOPROPE_WAITING(asc_transpose)

template <typename T>
inline void asc_set_va_reg(ub_addr8_t target, T** addresses, TOPROPE_SITE) {
  set_va_reg_sb(target, addresses, site);
}
inline void asc_transto5hd_b8(ub_addr8_t dst, ub_addr8_t src, uint8_t times, uint16_t dst_stride,
                              uint16_t src_stride, bool dst_high, bool src_high, TOPROPE_SITE) {
  scatter_vnchwconv_b8(dst, src, times, dst_stride, src_stride, dst_high, src_high, site);
}
inline void asc_transto5hd_b16(ub_addr8_t dst, ub_addr8_t src, uint8_t times, uint16_t dst_stride,
                               uint16_t src_stride, TOPROPE_SITE) {
  scatter_vnchwconv_b16(dst, src, times, dst_stride, src_stride, site);
}
inline void asc_transto5hd_b32(ub_addr8_t dst, ub_addr8_t src, uint8_t times, uint16_t dst_stride,
                               uint16_t src_stride, TOPROPE_SITE) {
  scatter_vnchwconv_b32(dst, src, times, dst_stride, src_stride, site);
}
TOPROPE_WAITING(asc_transto5hd_b8)
TOPROPE_WAITING(asc_transto5hd_b16)
TOPROPE_WAITING(asc_transto5hd_b32)
