// The C API's lane-wise functions. Each has a repeated form, a count form, and a count form that waits.
#pragma once

#include "toprope/kernel/intrinsics/control.h"
#include "toprope/kernel/intrinsics/vector.h"

#define TOPROPE_FORMS(define, name, repeats, steps, ...)          \
  define(name, __VA_ARGS__, repeats, , TOPROPE_##steps##_STEPS)   \
      define(name, __VA_ARGS__, int64_t{count}, , uint32_t count) \
          define(name##_sync, __VA_ARGS__, int64_t{count}, pipe_barrier(PIPE_ALL, site), uint32_t count)
#define TOPROPE_BINARY(name, op) TOPROPE_FORMS(TOPROPE_RAW_BINARY, name, TOPROPE_BINARY_REPEATS, BINARY, op)
#define TOPROPE_SCALAR(name, op, sign) \
  TOPROPE_FORMS(TOPROPE_RAW_SCALAR, name, TOPROPE_UNARY_REPEATS, UNARY, op, sign)
#define TOPROPE_UNARY(name, op) TOPROPE_FORMS(TOPROPE_RAW_UNARY, name, TOPROPE_UNARY_REPEATS, UNARY, op)
#define TOPROPE_CAST(name, To, From, rounding) \
  TOPROPE_FORMS(TOPROPE_RAW_CAST, name, TOPROPE_UNARY_REPEATS, UNARY, To, From, rounding)
#define TOPROPE_CASTS(name, To, From)        \
  TOPROPE_CAST(name##_rn, To, From, kRint)   \
  TOPROPE_CAST(name##_rna, To, From, kRound) \
  TOPROPE_CAST(name##_rd, To, From, kFloor)  \
  TOPROPE_CAST(name##_ru, To, From, kCeil)   \
  TOPROPE_CAST(name##_rz, To, From, kTrunc)
#define TOPROPE_COMPARE(name, comparison)                    \
  TOPROPE_RAW_COMPARE(name, name, name##_scalar, comparison) \
  TOPROPE_WAITING(name)                                      \
  TOPROPE_WAITING(name##_scalar)
#define TOPROPE_DEQUANTIZE(name, by_table, upper_half)                                                   \
  template <typename Byte>                                                                               \
  inline void name(Byte* dst, int16_t* src, TOPROPE_UNARY_STEPS, TOPROPE_SITE) {                         \
    toprope::raw::DequantizeLanes(dst, src, by_table, upper_half, TOPROPE_UNARY_REPEATS, {#name, site}); \
  }                                                                                                      \
  template <typename Byte>                                                                               \
  inline void name(Byte* dst, int16_t* src, uint32_t count, TOPROPE_SITE) {                              \
    toprope::raw::DequantizeLanes(dst, src, by_table, upper_half, {toprope::Mask::Count(count)},         \
                                  {#name, site});                                                        \
  }                                                                                                      \
  TOPROPE_WAITING(name)

// Defines name_sync, which calls `name` and then waits for every pipe. A call with any number of arguments
// has no room for a default one, so its line comes from its return address.
#define TOPROPE_WAITING(name)                                                      \
  template <typename... Arguments>                                                 \
  [[gnu::noinline]] void name##_sync(Arguments... arguments) {                     \
    const toprope::Site site = toprope::Site::OfCode(__builtin_return_address(0)); \
    name(arguments..., site);                                                      \
    pipe_barrier(PIPE_ALL, site);                                                  \
  }

namespace toprope::raw {

template <typename Byte>
void DequantizeLanes(Byte* dst, int16_t* src, bool by_table, bool upper_half, const Repeats& repeats,
                     const Call& call) {
  const View views[] = {InUb(dst, call.site), InUb(src, call.site)};
  Dequantize(kDataTypeOf<Byte>, {&views[0], &views[1]}, by_table, upper_half, repeats, call);
}

}  // namespace toprope::raw

using AscendC::int4b_t;

TOPROPE_BINARY(asc_add, kAdd)
TOPROPE_BINARY(asc_sub, kSub)
TOPROPE_BINARY(asc_mul, kMul)
TOPROPE_BINARY(asc_div, kDiv)
TOPROPE_BINARY(asc_max, kMax)
TOPROPE_BINARY(asc_min, kMin)
TOPROPE_BINARY(asc_and, kAnd)
TOPROPE_BINARY(asc_or, kOr)
TOPROPE_BINARY(asc_fma, kMulAddDst)
TOPROPE_BINARY(asc_mul_add, kFusedMulAdd)
TOPROPE_BINARY(asc_mul_add_relu, kMulAddRelu)
TOPROPE_BINARY(asc_add_relu, kAddRelu)
TOPROPE_BINARY(asc_sub_relu, kSubRelu)
TOPROPE_BINARY(asc_mul_cast_half2int8, kMulCast)
TOPROPE_BINARY(asc_mul_cast_half2uint8, kMulCast)
TOPROPE_SCALAR(asc_add_scalar, kAdds, )
TOPROPE_SCALAR(asc_sub_scalar, kAdds, -)
TOPROPE_SCALAR(asc_mul_scalar, kMuls, )
TOPROPE_SCALAR(asc_max_scalar, kMaxs, )
TOPROPE_SCALAR(asc_min_scalar, kMins, )
TOPROPE_SCALAR(asc_axpy, kAxpy, )
TOPROPE_SCALAR(asc_leakyrelu, kLeakyRelu, )
TOPROPE_SCALAR(asc_shiftleft, kShiftLeft, )
TOPROPE_SCALAR(asc_shiftright, kShiftRight, )
TOPROPE_SCALAR(asc_shiftright_round, kShiftRightRounded, )
TOPROPE_UNARY(asc_exp, kExp)
TOPROPE_UNARY(asc_log, kLn)
TOPROPE_UNARY(asc_abs, kAbs)
TOPROPE_UNARY(asc_rcp, kReciprocal)
TOPROPE_UNARY(asc_sqrt, kSqrt)
TOPROPE_UNARY(asc_rsqrt, kRsqrt)
TOPROPE_UNARY(asc_relu, kRelu)
TOPROPE_UNARY(asc_not, kNot)
TOPROPE_CAST(asc_half2float, float, half, kNone)
TOPROPE_CAST(asc_bfloat162float, float, bfloat16_t, kNone)
TOPROPE_CAST(asc_int162float, float, int16_t, kNone)
TOPROPE_CAST(asc_int322int16, int16_t, int32_t, kNone)
TOPROPE_CAST(asc_int322int64, int64_t, int32_t, kNone)
TOPROPE_CAST(asc_int642int32, int32_t, int64_t, kNone)
TOPROPE_CAST(asc_int42half, half, AscendC::int4b_t, kNone)
TOPROPE_CAST(asc_int82half, half, int8_t, kNone)
TOPROPE_CAST(asc_uint82half, half, uint8_t, kNone)
TOPROPE_CAST(asc_float2half, half, float, kNone)
TOPROPE_CAST(asc_half2int4, AscendC::int4b_t, half, kNone)
TOPROPE_CAST(asc_half2int8, int8_t, half, kNone)
TOPROPE_CAST(asc_half2uint8, uint8_t, half, kNone)
TOPROPE_CAST(asc_int162half, half, int16_t, kNone)
TOPROPE_CAST(asc_int322float, float, int32_t, kNone)
TOPROPE_CASTS(asc_float2float, float, float)
TOPROPE_CASTS(asc_float2bfloat16, bfloat16_t, float)
TOPROPE_CASTS(asc_float2int16, int16_t, float)
TOPROPE_CASTS(asc_float2int32, int32_t, float)
TOPROPE_CASTS(asc_float2int64, int64_t, float)
TOPROPE_CASTS(asc_bfloat162int32, int32_t, bfloat16_t)
TOPROPE_CASTS(asc_half2int16, int16_t, half)
TOPROPE_CASTS(asc_half2int32, int32_t, half)
TOPROPE_CASTS(asc_int642float, float, int64_t)
TOPROPE_CASTS(asc_float2half, half, float)
TOPROPE_CASTS(asc_half2int4, AscendC::int4b_t, half)
TOPROPE_CASTS(asc_half2int8, int8_t, half)
TOPROPE_CASTS(asc_half2uint8, uint8_t, half)
TOPROPE_CASTS(asc_int162half, half, int16_t)
TOPROPE_CASTS(asc_int322float, float, int32_t)
TOPROPE_CAST(asc_float2half_ro, half, float, kOdd)
TOPROPE_CAST(asc_deq_int322half, half, int32_t, kNone)
TOPROPE_COMPARE(asc_lt, kLt)
TOPROPE_COMPARE(asc_gt, kGt)
TOPROPE_COMPARE(asc_eq, kEq)
TOPROPE_COMPARE(asc_le, kLe)
TOPROPE_COMPARE(asc_ge, kGe)
TOPROPE_COMPARE(asc_ne, kNe)
TOPROPE_DEQUANTIZE(asc_deq_int162b8_l, false, false)
TOPROPE_DEQUANTIZE(asc_deq_int162b8_h, false, true)
TOPROPE_DEQUANTIZE(asc_vdeq_int162b8_l, true, false)
TOPROPE_DEQUANTIZE(asc_vdeq_int162b8_h, true, true)
#undef TOPROPE_FORMS
#undef TOPROPE_BINARY
#undef TOPROPE_SCALAR
#undef TOPROPE_UNARY
#undef TOPROPE_CAST
#undef TOPROPE_CASTS
#undef TOPROPE_COMPARE
#undef TOPROPE_DEQUANTIZE

template <typename T>
inline void asc_duplicate(T* dst, toprope::raw::Scalar<T> value, uint32_t count, TOPROPE_SITE) {
  toprope::raw::Issue(toprope::VectorOp::kDuplicate, dst, dst, nullptr, toprope::ToBits(value),
                      int64_t{count}, {"asc_duplicate", site});
}
template <typename T>
inline void asc_duplicate(T* dst, toprope::raw::Scalar<T> value, toprope::RepeatCount times,
                          uint16_t dst_block, uint16_t dst_repeat, TOPROPE_SITE) {
  vector_dup(dst, value, times, dst_block, 1, dst_repeat, 8, site);
}
TOPROPE_WAITING(asc_duplicate)

inline void asc_set_cmp_mask(const void* src, TOPROPE_SITE) { set_cmpmask(src, site); }
inline void asc_get_cmp_mask(void* dst, TOPROPE_SITE) { get_cmpmask(dst, site); }

template <typename T>
inline void asc_select(T* dst, T* src0, T* src1, TOPROPE_BINARY_STEPS, TOPROPE_SITE) {
  vsel(dst, src0, src1, times, dst_block, src0_block, src1_block, dst_repeat, src0_repeat, src1_repeat, 0,
       site);
}
template <typename T>
inline void asc_select(T* dst, T* src0, T* src1, uint32_t count, TOPROPE_SITE) {
  const toprope::raw::CountedLanes lanes(count, site);
  asc_select(dst, src0, src1, 1, 1, 1, 1, 8, 8, 8, site);
}
TOPROPE_WAITING(asc_select)

constexpr int ASC_VDEQ_SIZE = 16;

inline void asc_set_deq_scale(half scale, TOPROPE_SITE) { set_deqscale(scale, site); }
inline void asc_set_deq_scale(float scale, int16_t offset, bool is_signed, TOPROPE_SITE) {
  set_deqscale(toprope::PackDequantization(scale, offset, is_signed), site);
}
inline void asc_set_deq_scale(uint64_t* table, const float* scales, const int16_t* offsets,
                              const bool* is_signed, TOPROPE_SITE) {
  uint64_t words[ASC_VDEQ_SIZE];
  for (int lane = 0; lane < ASC_VDEQ_SIZE; ++lane)
    words[lane] = toprope::PackDequantization(scales[lane], offsets[lane], is_signed[lane]);
  toprope::SetScaleTable(toprope::raw::InUb(table, site), words, {"asc_set_deq_scale", site});
}
