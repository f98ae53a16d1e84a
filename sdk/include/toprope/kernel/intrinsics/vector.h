// The compiler's raw vector intrinsics. Their lanes are those of the mask register.
#pragma once

#include "toprope/abi/gather.h"
#include "toprope/abi/sort.h"
#include "toprope/abi/transpose.h"
#include "toprope/kernel/intrinsics/operands.h"

#define TOPROPE_BINARY(name, op) TOPROPE_RAW_BINARY(name, op, TOPROPE_BINARY_REPEATS, , TOPROPE_BINARY_STEPS)
#define TOPROPE_SCALAR(name, op) TOPROPE_RAW_SCALAR(name, op, , TOPROPE_UNARY_REPEATS, , TOPROPE_UNARY_STEPS)
#define TOPROPE_UNARY(name, op) TOPROPE_RAW_UNARY(name, op, TOPROPE_UNARY_REPEATS, , TOPROPE_UNARY_STEPS)
#define TOPROPE_CAST(name, To, From, rounding) \
  TOPROPE_RAW_CAST(name, To, From, rounding, TOPROPE_UNARY_REPEATS, , TOPROPE_UNARY_STEPS)
#define TOPROPE_CASTS(name, To, From)     \
  TOPROPE_CAST(name##r, To, From, kRint)  \
  TOPROPE_CAST(name##a, To, From, kRound) \
  TOPROPE_CAST(name##f, To, From, kFloor) \
  TOPROPE_CAST(name##c, To, From, kCeil)  \
  TOPROPE_CAST(name##z, To, From, kTrunc)
#define TOPROPE_COMPARE(suffix, comparison) \
  TOPROPE_RAW_COMPARE(vcmpv_##suffix, vcmp_##suffix, vcmpvs_##suffix, comparison)
#define TOPROPE_REDUCE(name, reduction, group)                                                            \
  template <typename T>                                                                                   \
  inline void name(T* dst, T* src, TOPROPE_REDUCE_STEPS, TOPROPE_SITE) {                                  \
    toprope::raw::Reduce(toprope::Reduction::reduction, toprope::LaneGroup::group, dst, src,              \
                         TOPROPE_REDUCE_REPEATS, toprope::ExtremeResult::kValueThenIndex, {#name, site}); \
  }

TOPROPE_BINARY(vadd, kAdd)
TOPROPE_BINARY(vsub, kSub)
TOPROPE_BINARY(vmul, kMul)
TOPROPE_BINARY(vdiv, kDiv)
TOPROPE_BINARY(vmax, kMax)
TOPROPE_BINARY(vmin, kMin)
TOPROPE_BINARY(vand, kAnd)
TOPROPE_BINARY(vor, kOr)
TOPROPE_BINARY(vmla, kMulAddDst)
TOPROPE_BINARY(vmadd, kFusedMulAdd)
TOPROPE_BINARY(vmaddrelu, kMulAddRelu)
TOPROPE_BINARY(vaddrelu, kAddRelu)
TOPROPE_BINARY(vsubrelu, kSubRelu)
TOPROPE_SCALAR(vadds, kAdds)
TOPROPE_SCALAR(vmuls, kMuls)
TOPROPE_SCALAR(vmaxs, kMaxs)
TOPROPE_SCALAR(vmins, kMins)
TOPROPE_SCALAR(vaxpy, kAxpy)
TOPROPE_SCALAR(vlrelu, kLeakyRelu)
TOPROPE_SCALAR(vshl, kShiftLeft)
TOPROPE_UNARY(vexp, kExp)
TOPROPE_UNARY(vln, kLn)
TOPROPE_UNARY(vabs, kAbs)
TOPROPE_UNARY(vrec, kReciprocal)
TOPROPE_UNARY(vsqrt, kSqrt)
TOPROPE_UNARY(vrsqrt, kRsqrt)
TOPROPE_UNARY(vrelu, kRelu)
TOPROPE_UNARY(vnot, kNot)
TOPROPE_CAST(vconv_f162f32, float, half, kNone)
TOPROPE_CAST(vconv_bf162f32, float, bfloat16_t, kNone)
TOPROPE_CAST(vconv_s162f32, float, int16_t, kNone)
TOPROPE_CAST(vconv_s322s16, int16_t, int32_t, kNone)
TOPROPE_CAST(vconv_s322s64, int64_t, int32_t, kNone)
TOPROPE_CAST(vconv_s642s32, int32_t, int64_t, kNone)
TOPROPE_CAST(vconv_s42f16, half, AscendC::int4b_t, kNone)
TOPROPE_CAST(vconv_s82f16, half, int8_t, kNone)
TOPROPE_CAST(vconv_u82f16, half, uint8_t, kNone)
TOPROPE_CAST(vconv_f322f16, half, float, kNone)
TOPROPE_CAST(vconv_f162s4, AscendC::int4b_t, half, kNone)
TOPROPE_CAST(vconv_f162s8, int8_t, half, kNone)
TOPROPE_CAST(vconv_f162u8, uint8_t, half, kNone)
TOPROPE_CAST(vconv_s162f16, half, int16_t, kNone)
TOPROPE_CAST(vconv_s322f32, float, int32_t, kNone)
TOPROPE_CASTS(vconv_f322f32, float, float)
TOPROPE_CASTS(vconv_f322bf16, bfloat16_t, float)
TOPROPE_CASTS(vconv_f322s16, int16_t, float)
TOPROPE_CASTS(vconv_f322s32, int32_t, float)
TOPROPE_CASTS(vconv_f322s64, int64_t, float)
TOPROPE_CASTS(vconv_bf162s32, int32_t, bfloat16_t)
TOPROPE_CASTS(vconv_f162s16, int16_t, half)
TOPROPE_CASTS(vconv_f162s32, int32_t, half)
TOPROPE_CASTS(vconv_s642f32, float, int64_t)
TOPROPE_CASTS(vconv_f322f16, half, float)
TOPROPE_CASTS(vconv_f162s4, AscendC::int4b_t, half)
TOPROPE_CASTS(vconv_f162s8, int8_t, half)
TOPROPE_CASTS(vconv_f162u8, uint8_t, half)
TOPROPE_CASTS(vconv_s162f16, half, int16_t)
TOPROPE_CASTS(vconv_s322f32, float, int32_t)
TOPROPE_CAST(vconv_f322f16o, half, float, kOdd)
TOPROPE_CAST(vconv_deq, half, int32_t, kNone)
TOPROPE_COMPARE(lt, kLt)
TOPROPE_COMPARE(gt, kGt)
TOPROPE_COMPARE(eq, kEq)
TOPROPE_COMPARE(le, kLe)
TOPROPE_COMPARE(ge, kGe)
TOPROPE_COMPARE(ne, kNe)
TOPROPE_REDUCE(vcadd, kSum, kRepeat)
TOPROPE_REDUCE(vcmax, kMax, kRepeat)
TOPROPE_REDUCE(vcmin, kMin, kRepeat)
TOPROPE_REDUCE(vcgadd, kSum, kBlock)
TOPROPE_REDUCE(vcgmax, kMax, kBlock)
TOPROPE_REDUCE(vcgmin, kMin, kBlock)
TOPROPE_REDUCE(vcpadd, kSum, kPair)

#undef TOPROPE_BINARY
#undef TOPROPE_SCALAR
#undef TOPROPE_UNARY
#undef TOPROPE_CAST
#undef TOPROPE_CASTS
#undef TOPROPE_COMPARE
#undef TOPROPE_REDUCE

template <typename T>
inline void vshr(T* dst, T* src, toprope::raw::Scalar<T> distance, TOPROPE_UNARY_STEPS, bool rounds,
                 TOPROPE_SITE) {
  toprope::raw::Issue(rounds ? toprope::VectorOp::kShiftRightRounded : toprope::VectorOp::kShiftRight, dst,
                      src, nullptr, toprope::ToBits(distance), TOPROPE_UNARY_REPEATS, {"vshr", site});
}

template <typename T>
inline void vector_dup(T* dst, toprope::raw::Scalar<T> value, TOPROPE_UNARY_STEPS, TOPROPE_SITE) {
  toprope::raw::Issue(toprope::VectorOp::kDuplicate, dst, dst, nullptr, toprope::ToBits(value),
                      TOPROPE_UNARY_REPEATS, {"vector_dup", site});
}

template <typename T>
inline void vcopy(T* dst, T* src, TOPROPE_UNARY_STEPS, TOPROPE_SITE) {
  toprope::CopyLanes(toprope::raw::InUb(dst, site), toprope::raw::InUb(src, site), toprope::kDataTypeOf<T>,
                     TOPROPE_UNARY_REPEATS, {"vcopy", site});
}

// With `accumulates` the sums of all repeats go to the sum register instead.
template <typename T>
inline void vcadd(T* dst, T* src, TOPROPE_REDUCE_STEPS, bool accumulates, TOPROPE_SITE) {
  if (!accumulates) return vcadd(dst, src, times, dst_repeat, src_block, src_repeat, site);
  toprope::AccumulateRepeats(nullptr, toprope::raw::InUb(src, site), toprope::kDataTypeOf<T>,
                             TOPROPE_REDUCE_REPEATS, {"vcadd", site});
}

// In the order of toprope::ExtremeResult.
enum Order_t { VALUE_INDEX, INDEX_VALUE, ONLY_VALUE, ONLY_INDEX };

template <typename T>
inline void vcmax(T* dst, T* src, TOPROPE_REDUCE_STEPS, Order_t order, TOPROPE_SITE) {
  toprope::raw::Reduce(toprope::Reduction::kMax, toprope::LaneGroup::kRepeat, dst, src,
                       TOPROPE_REDUCE_REPEATS, static_cast<toprope::ExtremeResult>(order), {"vcmax", site});
}
template <typename T>
inline void vcmin(T* dst, T* src, TOPROPE_REDUCE_STEPS, Order_t order, TOPROPE_SITE) {
  toprope::raw::Reduce(toprope::Reduction::kMin, toprope::LaneGroup::kRepeat, dst, src,
                       TOPROPE_REDUCE_REPEATS, static_cast<toprope::ExtremeResult>(order), {"vcmin", site});
}

inline int64_t get_acc_val(TOPROPE_SITE) {
  return toprope::ReadSumRegister(toprope::DataType::kOther, {"get_acc_val", site});
}
// The index is in the high half.
inline int64_t get_max_min_cnt(TOPROPE_SITE) {
  const toprope::Extreme extreme =
      toprope::ReadExtremeRegister(toprope::DataType::kOther, true, {"get_max_min_cnt", site});
  return int64_t{extreme.index} << 32 | extreme.value;
}

inline void set_cmpmask(const void* src, TOPROPE_SITE) {
  toprope::LoadCompareRegister(toprope::raw::InUb(src, site), {"set_cmpmask", site});
}
inline void get_cmpmask(void* dst, TOPROPE_SITE) {
  toprope::StoreCompareRegister(toprope::raw::InUb(dst, site), {"get_cmpmask", site});
}

// In mode 1 the compare register holds the scalar, and `src1` the bits.
template <typename T>
inline void vsel(T* dst, T* src0, const void* src1, TOPROPE_BINARY_STEPS, uint8_t mode = 0, TOPROPE_SITE) {
  const toprope::View views[] = {toprope::raw::InUb(dst, site), toprope::raw::InUb(src0, site),
                                 toprope::raw::InUb(src1, site)};
  if (mode > 2) toprope::StopBadParameter("has a mode other than 0, 1 or 2", {"vsel", site});
  toprope::SelectLanes(static_cast<toprope::Selection>(mode), toprope::kDataTypeOf<T>,
                       {&views[0], &views[1], mode == 1 ? nullptr : &views[2]},
                       mode == 1 ? &views[2] : nullptr, true, TOPROPE_BINARY_REPEATS, {"vsel", site});
}

template <typename T>
inline void vreducev2(T* dst, T* src, const void* bits, uint16_t times, uint8_t src_block, uint8_t pattern,
                      uint16_t src_repeat, uint8_t bits_repeat, TOPROPE_SITE) {
  const toprope::View bits_view = toprope::raw::InUb(bits, site);
  const toprope::Call call{"vreducev2", site};
  const int64_t count = toprope::ReadMaskCount(call);
  toprope::CompactLanes(toprope::raw::InUb(dst, site), toprope::raw::InUb(src, site), toprope::kDataTypeOf<T>,
                        {pattern == 0 ? &bits_view : nullptr,
                         pattern,
                         count >= 0,
                         static_cast<uint32_t>(count),
                         times,
                         {src_block, src_repeat},
                         bits_repeat},
                        call);
  // GatherMask leaves normal mode behind, but the bare instruction changes no register.
  if (count >= 0) {
    toprope::SetMaskMode(true, call);
    toprope::SetMaskRegister(0, count, call);
  }
}
inline int64_t get_rsvd_cnt(TOPROPE_SITE) { return toprope::ReadKeptCount({"get_rsvd_cnt", site}); }

// `base` is the address in UB that the offsets count from.
template <typename T>
inline void vgather(T* dst, const uint32_t* offsets, uint32_t base, uint16_t dst_repeat,
                    toprope::RepeatCount times, TOPROPE_SITE) {
  toprope::GatherElements(toprope::raw::InUb(dst, site), toprope::raw::InUb(nullptr, site).Advanced(base),
                          toprope::raw::InUb(offsets, site), 0, toprope::kDataTypeOf<T>,
                          {toprope::Mask::Register(), times, dst_repeat}, {"vgather", site});
}
template <typename T>
inline void vgatherb(T* dst, const uint32_t* offsets, uint32_t base, uint16_t dst_repeat, uint8_t dst_block,
                     toprope::RepeatCount times, TOPROPE_SITE) {
  toprope::GatherBlocks(toprope::raw::InUb(dst, site), toprope::raw::InUb(nullptr, site).Advanced(base),
                        toprope::raw::InUb(offsets, site), toprope::kDataTypeOf<T>, times,
                        {dst_block, dst_repeat}, {"vgatherb", site});
}

template <typename T>
inline void vbrcb(T* dst, T* src, uint16_t dst_block, uint16_t dst_repeat, toprope::RepeatCount times,
                  TOPROPE_SITE) {
  toprope::BroadcastBlocks(toprope::raw::InUb(dst, site), toprope::raw::InUb(src, site),
                           toprope::kDataTypeOf<T>, times, {dst_block, dst_repeat}, {"vbrcb", site});
}

template <typename T>
inline void vbitsort(T* dst, T* scores, uint32_t* indexes, int32_t times, TOPROPE_SITE) {
  toprope::SortGroups(toprope::raw::InUb(dst, site), toprope::raw::InUb(scores, site),
                      toprope::raw::InUb(indexes, site), toprope::kDataTypeOf<T>, times, {"vbitsort", site});
}

template <typename T>
inline void vtranspose(T* dst, T* src, TOPROPE_SITE) {
  toprope::TransposeSquare(toprope::raw::InUb(dst, site), toprope::raw::InUb(src, site),
                           toprope::kDataTypeOf<T>, {"vtranspose", site});
}

enum ub_addr8_t { VA0, VA1, VA2, VA3, VA4, VA5, VA6, VA7 };

// Each register holds 8 addresses, and a transposition uses the one it names and the next.
template <typename Address>
inline void set_va_reg_sb(ub_addr8_t target, Address* addresses, TOPROPE_SITE) {
  uint64_t* const list = toprope::AddressRegisters(target, 1, {"set_va_reg_sb", site});
  for (int index = 0; index < 8; ++index) list[index] = toprope::ToBits(addresses[index]) & UINT32_MAX;
}

namespace toprope::raw {

inline void TransposeLists(ub_addr8_t dst, ub_addr8_t src, DataType type, const BlockListRepeats& repeats,
                           const Call& call) {
  TransposeBlockLists(AddressRegisters(dst, 2, call), AddressRegisters(src, 2, call), true, type, repeats,
                      call);
}

}  // namespace toprope::raw

inline void scatter_vnchwconv_b8(ub_addr8_t dst, ub_addr8_t src, uint8_t times, uint16_t dst_stride,
                                 uint16_t src_stride, bool dst_high, bool src_high, TOPROPE_SITE) {
  toprope::raw::TransposeLists(dst, src, toprope::DataType::kUint8,
                               {times, dst_stride, src_stride, dst_high, src_high},
                               {"scatter_vnchwconv_b8", site});
}
inline void scatter_vnchwconv_b16(ub_addr8_t dst, ub_addr8_t src, uint8_t times, uint16_t dst_stride,
                                  uint16_t src_stride, TOPROPE_SITE) {
  toprope::raw::TransposeLists(dst, src, toprope::DataType::kUint16,
                               {times, dst_stride, src_stride, false, false},
                               {"scatter_vnchwconv_b16", site});
}
inline void scatter_vnchwconv_b32(ub_addr8_t dst, ub_addr8_t src, uint8_t times, uint16_t dst_stride,
                                  uint16_t src_stride, TOPROPE_SITE) {
  toprope::raw::TransposeLists(dst, src, toprope::DataType::kUint32,
                               {times, dst_stride, src_stride, false, false},
                               {"scatter_vnchwconv_b32", site});
}
