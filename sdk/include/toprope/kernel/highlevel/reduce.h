// Reductions along one axis of a matrix.
#pragma once

#include "toprope/abi/row_reduce.h"
#include "toprope/kernel/highlevel/row_operands.h"

namespace AscendC {

struct SumParams {
  uint32_t outter = 1;
  uint32_t inner;
  uint32_t n;
};

struct MeanParams {
  uint32_t outter = 1;
  uint32_t inner;
  uint32_t n;
};

namespace Pattern::Reduce {
struct AR {};
struct RA {};
}  // namespace Pattern::Reduce

}  // namespace AscendC

namespace toprope {

template <typename Pattern>
constexpr AxisOptions AxisOptionsOf(const uint32_t* shape, bool padded, bool reuse_source,
                                    const View* scratch) {
  constexpr bool kAlongRows = std::is_same_v<Pattern, AscendC::Pattern::Reduce::AR>;
  static_assert(kAlongRows || std::is_same_v<Pattern, AscendC::Pattern::Reduce::RA>,
                "the pattern must be Pattern::Reduce::AR or RA");
  return {shape[0], shape[1], kAlongRows, padded, reuse_source, scratch};
}

}  // namespace toprope

namespace AscendC {

#define TOPROPE_REDUCE_AXIS(name, reduction, SCRATCH, ...)                                                   \
  template <typename T, typename pattern, bool isReuseSource = false>                                        \
  inline void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, __VA_ARGS__ const uint32_t shape[], \
                   bool inner_padded, TOPROPE_CALLER) {                                                      \
    toprope::ReduceAxis(toprope::AxisReduction::reduction, Typed(dst), ViewOf(src),                          \
                        toprope::AxisOptionsOf<pattern>(shape, inner_padded, isReuseSource, SCRATCH),        \
                        {#name, site});                                                                      \
  }

#define TOPROPE_REDUCE(SCRATCH, ...)                                                                         \
  TOPROPE_REDUCE_AXIS(ReduceSum, kSum, SCRATCH, __VA_ARGS__)                                                 \
  TOPROPE_REDUCE_AXIS(ReduceMean, kMean, SCRATCH, __VA_ARGS__)                                               \
  TOPROPE_REDUCE_AXIS(ReduceProd, kProduct, SCRATCH, __VA_ARGS__)                                            \
  TOPROPE_REDUCE_AXIS(ReduceMax, kMax, SCRATCH, __VA_ARGS__)                                                 \
  TOPROPE_REDUCE_AXIS(ReduceMin, kMin, SCRATCH, __VA_ARGS__)                                                 \
  TOPROPE_REDUCE_AXIS(ReduceAny, kAny, SCRATCH, __VA_ARGS__)                                                 \
  TOPROPE_REDUCE_AXIS(ReduceAll, kAll, SCRATCH, __VA_ARGS__)                                                 \
  template <typename T, int32_t reduceDim = -1, bool isReuseSource = false, bool isBasicBlock = false>       \
  inline void Sum(const LocalTensor<T>& dst, const LocalTensor<T>& src, __VA_ARGS__ const SumParams& params, \
                  TOPROPE_CALLER) {                                                                          \
    toprope::SumEachRow(Typed(dst), ViewOf(src), {params.outter, params.inner, params.n},                    \
                        toprope::kDataTypeOf<T>, false, SCRATCH, {"Sum", site});                             \
  }                                                                                                          \
  template <typename T, typename accType = T, bool isReuseSource = false, bool isBasicBlock = false,         \
            int32_t reduceDim = -1>                                                                          \
  inline void Mean(const LocalTensor<T>& dst, const LocalTensor<T>& src,                                     \
                   __VA_ARGS__ const MeanParams& params, TOPROPE_CALLER) {                                   \
    static_assert(std::is_same_v<accType, T> || std::is_same_v<accType, float>,                              \
                  "the accType of Mean must be T or float");                                                 \
    toprope::SumEachRow(Typed(dst), ViewOf(src), {params.outter, params.inner, params.n},                    \
                        toprope::kDataTypeOf<accType>, true, SCRATCH, {"Mean", site});                       \
  }                                                                                                          \
  template <typename T, bool isReuseSource = false>                                                          \
  inline void ReduceXorSum(LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,      \
                           __VA_ARGS__ uint32_t count, TOPROPE_CALLER) {                                     \
    toprope::SumOfXor(Typed(dst), ViewOf(src0), ViewOf(src1), count, isReuseSource, SCRATCH,                 \
                      {"ReduceXorSum", site});                                                               \
  }
TOPROPE_BOTH_SCRATCH_FORMS(TOPROPE_REDUCE)
#undef TOPROPE_REDUCE
#undef TOPROPE_REDUCE_AXIS

}  // namespace AscendC
