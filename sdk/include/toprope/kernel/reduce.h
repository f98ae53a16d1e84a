// The reductions of the basic API.
#pragma once

#include "toprope/abi/reduce.h"
#include "toprope/kernel/mask.h"
#include "toprope/kernel/tensor.h"

namespace toprope {

template <typename T, typename U = T>
constexpr DataType ReducedType() {
  constexpr DataType kType = kDataTypeOf<AscendC::PrimT<T>>;
  static_assert(kType == DataType::kHalf || kType == DataType::kFloat, "reductions take half or float");
  static_assert(kType == kDataTypeOf<AscendC::PrimT<U>>, "a reduction's dst and src must have one type");
  return kType;
}

}  // namespace toprope

namespace AscendC {

enum class ReduceType : uint8_t { SUM, MAX, MIN };
enum class ReduceOrder : uint8_t { ORDER_VALUE_INDEX, ORDER_INDEX_VALUE, ORDER_ONLY_VALUE, ORDER_ONLY_INDEX };

#define TOPROPE_CALLER toprope::Site site = toprope::Site::Here()
#define TOPROPE_STRIDES int32_t dst_stride, int32_t src_block_stride, int32_t src_stride
#define TOPROPE_MASK_FIRST toprope::ConstMaskArgument mask, int32_t times, TOPROPE_STRIDES
#define TOPROPE_TIMES_FIRST int32_t times, toprope::ConstMaskArgument mask, TOPROPE_STRIDES
#define TOPROPE_REDUCE(name, kind, group, order, U)                                                    \
  toprope::ReduceGroups(static_cast<toprope::Reduction>(kind), toprope::LaneGroup::group, ViewOf(dst), \
                        ViewOf(src), toprope::ReducedType<T, U>(),                                     \
                        {mask.If(isSetMask), times, dst_stride, src_block_stride, src_stride},         \
                        static_cast<toprope::ExtremeResult>(order), {#name, site})

template <ReduceType kind, typename T, typename U, bool isSetMask = true>
inline void ReducePairElem(const LocalTensor<T>& dst, const LocalTensor<U>& src, TOPROPE_MASK_FIRST,
                           TOPROPE_CALLER) {
  static_assert(kind == ReduceType::SUM, "ReducePairElem only sums");
  TOPROPE_REDUCE(ReducePairElem, kind, kPair, ReduceOrder::ORDER_ONLY_VALUE, U);
}

template <ReduceType kind, typename T, typename U, bool isSetMask = true>
inline void ReduceDataBlock(const LocalTensor<T>& dst, const LocalTensor<U>& src, TOPROPE_MASK_FIRST,
                            TOPROPE_CALLER) {
  TOPROPE_REDUCE(ReduceDataBlock, kind, kBlock, ReduceOrder::ORDER_ONLY_VALUE, U);
}

template <ReduceType kind, typename T, typename U, bool isSetMask = true>
inline void ReduceRepeat(const LocalTensor<T>& dst, const LocalTensor<U>& src, TOPROPE_MASK_FIRST,
                         ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX, TOPROPE_CALLER) {
  TOPROPE_REDUCE(ReduceRepeat, kind, kRepeat, order, U);
}

// The older spellings.
#define TOPROPE_OLDER_REDUCE(name, kind, group, order, ...)                                             \
  template <typename T, bool isSetMask = true>                                                          \
  inline void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, __VA_ARGS__, TOPROPE_CALLER) { \
    TOPROPE_REDUCE(name, ReduceType::kind, group, order, T);                                            \
  }
TOPROPE_OLDER_REDUCE(PairReduceSum, SUM, kPair, ReduceOrder::ORDER_ONLY_VALUE, TOPROPE_TIMES_FIRST)
TOPROPE_OLDER_REDUCE(BlockReduceSum, SUM, kBlock, ReduceOrder::ORDER_ONLY_VALUE, TOPROPE_TIMES_FIRST)
TOPROPE_OLDER_REDUCE(BlockReduceMax, MAX, kBlock, ReduceOrder::ORDER_ONLY_VALUE, TOPROPE_TIMES_FIRST)
TOPROPE_OLDER_REDUCE(BlockReduceMin, MIN, kBlock, ReduceOrder::ORDER_ONLY_VALUE, TOPROPE_TIMES_FIRST)
TOPROPE_OLDER_REDUCE(WholeReduceSum, SUM, kRepeat, ReduceOrder::ORDER_ONLY_VALUE, TOPROPE_MASK_FIRST)
TOPROPE_OLDER_REDUCE(WholeReduceMax, MAX, kRepeat, order, TOPROPE_MASK_FIRST,
                     ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX)
TOPROPE_OLDER_REDUCE(WholeReduceMin, MIN, kRepeat, order, TOPROPE_MASK_FIRST,
                     ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX)

template <typename T, bool isSetMask = true>
inline void RepeatReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t times,
                            int32_t lanes, int32_t /*dst_block_stride*/, int32_t src_block_stride,
                            int32_t dst_stride, int32_t src_stride, TOPROPE_CALLER) {
  const toprope::ConstMaskArgument mask = lanes;
  TOPROPE_REDUCE(RepeatReduceSum, ReduceType::SUM, kRepeat, ReduceOrder::ORDER_ONLY_VALUE, T);
}

#define TOPROPE_WHOLE_OPERANDS \
  const LocalTensor<T>&dst, const LocalTensor<T>&src, const LocalTensor<T>&scratch
#define TOPROPE_REDUCE_ALL(name, reduction, with_index, ...)                                   \
  toprope::ReduceAll(toprope::Reduction::reduction, ViewOf(dst), ViewOf(src), ViewOf(scratch), \
                     toprope::ReducedType<T>(), {__VA_ARGS__}, with_index, {#name, site})

template <typename T, bool isSetMask = true>
inline void ReduceSum(TOPROPE_WHOLE_OPERANDS, int32_t count, TOPROPE_CALLER) {
  const toprope::Mask mask = toprope::Mask::Count(count);
  // The older chips ignore isSetMask, so the count travels with either form.
  TOPROPE_REDUCE_ALL(ReduceSum, kSum, false,
                     {isSetMask ? mask.form : toprope::Mask::Form::kRegister, mask.low, 0});
}
template <typename T>
inline void ReduceSum(TOPROPE_WHOLE_OPERANDS, toprope::ConstMaskArgument mask, int32_t times,
                      int32_t src_stride, TOPROPE_CALLER) {
  TOPROPE_REDUCE_ALL(ReduceSum, kSum, false, mask.mask, times, 1, 1, src_stride);
}

#define TOPROPE_REDUCE_EXTREME(name, reduction)                                                      \
  template <typename T>                                                                              \
  inline void name(TOPROPE_WHOLE_OPERANDS, int32_t count, bool with_index = false, TOPROPE_CALLER) { \
    TOPROPE_REDUCE_ALL(name, reduction, with_index, toprope::Mask::Count(count));                    \
  }                                                                                                  \
  template <typename T>                                                                              \
  inline void name(TOPROPE_WHOLE_OPERANDS, toprope::ConstMaskArgument mask, int32_t times,           \
                   int32_t src_stride, bool with_index = false, TOPROPE_CALLER) {                    \
    TOPROPE_REDUCE_ALL(name, reduction, with_index, mask.mask, times, 1, 1, src_stride);             \
  }
TOPROPE_REDUCE_EXTREME(ReduceMax, kMax)
TOPROPE_REDUCE_EXTREME(ReduceMin, kMin)

#define TOPROPE_RESULT_REGISTERS(sum_name, extreme_name)                                                 \
  template <typename T>                                                                                  \
  inline T sum_name(TOPROPE_CALLER) {                                                                    \
    return toprope::FromBits<T>(toprope::ReadSumRegister(toprope::ReducedType<T>(), {#sum_name, site})); \
  }                                                                                                      \
  template <typename T>                                                                                  \
  inline void extreme_name(T& value, T& index, TOPROPE_CALLER) {                                         \
    const toprope::Extreme held =                                                                        \
        toprope::ReadExtremeRegister(toprope::ReducedType<T>(), true, {#extreme_name, site});            \
    value = toprope::FromBits<T>(held.value);                                                            \
    index = toprope::FromBits<T>(held.index);                                                            \
  }                                                                                                      \
  template <typename T>                                                                                  \
  inline void extreme_name(T& value, TOPROPE_CALLER) {                                                   \
    value = toprope::FromBits<T>(                                                                        \
        toprope::ReadExtremeRegister(toprope::ReducedType<T>(), false, {#extreme_name, site}).value);    \
  }
TOPROPE_RESULT_REGISTERS(GetReduceRepeatSumSpr, GetReduceRepeatMaxMinSpr)
TOPROPE_RESULT_REGISTERS(GetAccVal, GetReduceMaxMinCount)

// The sum is in the low bits.
inline int64_t GetAccVal(TOPROPE_CALLER) {
  return static_cast<int64_t>(toprope::ReadSumRegister(toprope::DataType::kOther, {"GetAccVal", site}));
}

#undef TOPROPE_RESULT_REGISTERS
#undef TOPROPE_REDUCE_EXTREME
#undef TOPROPE_REDUCE_ALL
#undef TOPROPE_WHOLE_OPERANDS
#undef TOPROPE_OLDER_REDUCE
#undef TOPROPE_REDUCE
#undef TOPROPE_TIMES_FIRST
#undef TOPROPE_MASK_FIRST
#undef TOPROPE_STRIDES
#undef TOPROPE_CALLER

}  // namespace AscendC
