// The SoftMax family.
#pragma once

#include "toprope/abi/softmax.h"
#include "toprope/abi/softmax_tiling.h"
#include "toprope/kernel/highlevel/row_operands.h"

namespace AscendC {

enum class SoftmaxMode { SOFTMAX_NORMAL, SOFTMAX_OUTPUT_WITHOUT_BRC };

struct SoftmaxConfig {
  constexpr SoftmaxConfig(bool check_tiling) : isCheckTiling(check_tiling) {}
  constexpr SoftmaxConfig(bool check_tiling, uint32_t rows, uint32_t columns,
                          SoftmaxMode output = SoftmaxMode::SOFTMAX_NORMAL)
      : isCheckTiling(check_tiling), oriSrcM(rows), oriSrcK(columns), mode(output) {}
  bool isCheckTiling = true;
  uint32_t oriSrcM = 0;
  uint32_t oriSrcK = 0;
  SoftmaxMode mode = SoftmaxMode::SOFTMAX_NORMAL;
};
inline constexpr SoftmaxConfig SOFTMAX_DEFAULT_CFG = {true};

struct SoftMaxShapeInfo {
  uint32_t srcM = 0;
  uint32_t srcK = 0;
  uint32_t oriSrcM = 0;
  uint32_t oriSrcK = 0;
};

struct SoftMaxParams {
  uint32_t srcM = 0;
  uint32_t srcK = 0;
  uint32_t oriSrcM = 0;
  uint32_t oriSrcK = 0;
  uint32_t loopCnt = 1;
  uint32_t splitMeanCnt = 8;
  float alpha = 0.9375F;
};

constexpr SoftMaxTiling SoftMaxFlashV2TilingFuncImpl(uint32_t rows, uint32_t columns, uint32_t type_size,
                                                     uint32_t statistic_size, uint32_t space, bool = false,
                                                     bool = false, bool = false, bool = false) {
  return toprope::SplitSoftmax<SoftMaxTiling>(rows, columns, statistic_size, space, type_size == 2);
}
constexpr SoftMaxTiling SoftMaxFlashV2TilingFunc(const SoftMaxShapeInfo& shape, uint32_t type_size,
                                                 uint32_t statistic_size, uint32_t space, bool = false,
                                                 bool = false, bool = false, bool = false) {
  return SoftMaxFlashV2TilingFuncImpl(shape.srcM, shape.srcK, type_size, statistic_size, space);
}

}  // namespace AscendC

namespace toprope {

constexpr SoftmaxOptions SoftmaxOptionsOf(const AscendC::SoftMaxShapeInfo& info, const View* scratch, bool nz,
                                          bool basic_block = false, bool compact = false) {
  return {{info.srcM, info.srcK, info.oriSrcK}, info.oriSrcM, scratch, nz, basic_block, compact};
}

// A shape in the config replaces the one in the call, and then the API decides about basic blocks itself.
template <typename T>
constexpr SoftmaxOptions SoftmaxOptionsOf(const AscendC::SoftmaxConfig& config,
                                          const AscendC::SoftMaxShapeInfo& info, const View* scratch, bool nz,
                                          bool basic_block, bool compact = false) {
  if (config.oriSrcM == 0 || config.oriSrcK == 0 || nz)
    return SoftmaxOptionsOf(info, scratch, nz, basic_block, compact);
  const auto width = static_cast<uint32_t>(WholeBlocks(config.oriSrcK * sizeof(T)) / sizeof(T));
  return SoftmaxOptionsOf(
      {config.oriSrcM, info.srcK > width ? info.srcK : width, config.oriSrcM, config.oriSrcK}, scratch, nz,
      false, compact);
}

}  // namespace toprope

namespace AscendC {

// Rows of D with statistics of S.
#define TOPROPE_SOFTMAX_FORMS(D, S, SCRATCH, ...)                                                            \
  template <typename T, bool isReuseSource = false, bool isBasicBlock = false, bool isDataFormatNZ = false,  \
            const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>                                               \
  inline void SoftMax(const LocalTensor<D>& dst, const LocalTensor<S>& sum, const LocalTensor<S>& max,       \
                      const LocalTensor<D>& src, __VA_ARGS__ const SoftMaxTiling&,                           \
                      const SoftMaxShapeInfo& info = {}, TOPROPE_CALLER) {                                   \
    toprope::Softmax(toprope::SoftmaxKind::kPlain, Typed(dst), Typed(src), {Typed(sum), Typed(max), {}}, {}, \
                     toprope::SoftmaxOptionsOf<D>(config, info, SCRATCH, isDataFormatNZ, isBasicBlock),      \
                     {"SoftMax", site});                                                                     \
  }                                                                                                          \
  template <typename T, bool isReuseSource = false, bool isBasicBlock = false, bool isDataFormatNZ = false,  \
            const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>                                               \
  inline void SimpleSoftMax(const LocalTensor<D>& dst, const LocalTensor<S>& sum, const LocalTensor<S>& max, \
                            const LocalTensor<D>& src, __VA_ARGS__ const SoftMaxTiling&,                     \
                            const SoftMaxShapeInfo& info = {}, TOPROPE_CALLER) {                             \
    toprope::SoftmaxOfStatistics(Typed(dst), Typed(src), {Typed(sum), Typed(max), {}},                       \
                                 toprope::SoftmaxOptionsOf<D>(isBasicBlock ? SoftmaxConfig(true) : config,   \
                                                              info, SCRATCH, isDataFormatNZ, isBasicBlock),  \
                                 {"SimpleSoftMax", site});                                                   \
  }                                                                                                          \
  template <typename T, bool isReuseSource = false, bool isBasicBlock = false>                               \
  inline void SoftmaxFlash(const LocalTensor<D>& dst, const LocalTensor<S>& sum, const LocalTensor<S>& max,  \
                           const LocalTensor<D>& src, const LocalTensor<D>& exp_max,                         \
                           const LocalTensor<S>& in_sum, const LocalTensor<S>& in_max,                       \
                           __VA_ARGS__ const SoftMaxTiling&, bool is_update = false,                         \
                           const SoftMaxShapeInfo& info = {}, TOPROPE_CALLER) {                              \
    toprope::SoftmaxUpdate update;                                                                           \
    if (is_update) update = {{Typed(in_sum), Typed(in_max), {}}, Typed(exp_max), {}};                        \
    toprope::Softmax(toprope::SoftmaxKind::kFlash, Typed(dst), Typed(src), {Typed(sum), Typed(max), {}},     \
                     update, toprope::SoftmaxOptionsOf(info, SCRATCH, false, isBasicBlock),                  \
                     {"SoftmaxFlash", site});                                                                \
  }                                                                                                          \
  template <typename T, bool isUpdate = false, bool isReuseSource = false, bool isBasicBlock = false,        \
            bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>                  \
  inline void SoftmaxFlashV2(const LocalTensor<D>& dst, const LocalTensor<S>& sum,                           \
                             const LocalTensor<S>& max, const LocalTensor<D>& src,                           \
                             const LocalTensor<D>& exp_max, const LocalTensor<S>& in_sum,                    \
                             const LocalTensor<S>& in_max, __VA_ARGS__ const SoftMaxTiling&,                 \
                             const SoftMaxShapeInfo& info = {}, TOPROPE_CALLER) {                            \
    toprope::SoftmaxUpdate update;                                                                           \
    if (isUpdate) update = {{Typed(in_sum), Typed(in_max), {}}, Typed(exp_max), {}};                         \
    toprope::Softmax(toprope::SoftmaxKind::kFlashV2, Typed(dst), Typed(src), {Typed(sum), Typed(max), {}},   \
                     update,                                                                                 \
                     toprope::SoftmaxOptionsOf<D>(config, info, SCRATCH, isDataFormatNZ, isBasicBlock,       \
                                                  config.mode != SoftmaxMode::SOFTMAX_NORMAL),               \
                     {"SoftmaxFlashV2", site});                                                              \
  }

#define TOPROPE_SOFTMAX(SCRATCH, ...)                                                                        \
  TOPROPE_SOFTMAX_FORMS(T, T, SCRATCH, __VA_ARGS__)                                                          \
  TOPROPE_SOFTMAX_FORMS(half, float, SCRATCH, __VA_ARGS__)                                                   \
  template <typename T, bool isReuseSource = false, bool isBasicBlock = false,                               \
            const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>                                               \
  inline void SoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& src,                                  \
                      __VA_ARGS__ const SoftMaxTiling&, const SoftMaxShapeInfo& info = {}, TOPROPE_CALLER) { \
    toprope::Softmax(toprope::SoftmaxKind::kPlain, Typed(dst), Typed(src), {}, {},                           \
                     toprope::SoftmaxOptionsOf<T>(config, info, SCRATCH, false, isBasicBlock),               \
                     {"SoftMax", site});                                                                     \
  }                                                                                                          \
  template <typename T, bool isUpdate = false, bool isReuseSource = false, bool isBasicBlock = false,        \
            bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>                  \
  inline void SoftmaxFlashV2(                                                                                \
      const LocalTensor<T>& dst, const LocalTensor<T>& piece_max, const LocalTensor<T>& sum,                 \
      const LocalTensor<T>& max, const LocalTensor<T>& src, const LocalTensor<T>& exp_max,                   \
      const LocalTensor<T>& in_sum, const LocalTensor<T>& in_max, __VA_ARGS__ const SoftMaxTiling&,          \
      const SoftMaxShapeInfo& info = {}, TOPROPE_CALLER) {                                                   \
    if (config.mode == SoftmaxMode::SOFTMAX_NORMAL) {                                                        \
      toprope::StopBadParameter(                                                                             \
          "with outReduceMax computes nothing unless config.mode is SOFTMAX_OUTPUT_WITHOUT_BRC",             \
          {"SoftmaxFlashV2", site});                                                                         \
    }                                                                                                        \
    toprope::SoftmaxUpdate update;                                                                           \
    if (isUpdate) update = {{Typed(in_sum), Typed(in_max), {}}, Typed(exp_max), Typed(piece_max)};           \
    toprope::Softmax(toprope::SoftmaxKind::kFlashV2, Typed(dst), Typed(src), {Typed(sum), Typed(max), {}},   \
                     update, toprope::SoftmaxOptionsOf<T>(config, info, SCRATCH, false, isBasicBlock, true), \
                     {"SoftmaxFlashV2", site});                                                              \
  }                                                                                                          \
  template <typename T, typename U, bool isUpdate = false, bool isReuseSource = false,                       \
            bool isBasicBlock = false, bool isDataFormatNZ = false,                                          \
            const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>                                               \
  inline void SoftmaxFlashV3(                                                                                \
      const LocalTensor<T>& dst, const LocalTensor<U>& mean, const LocalTensor<U>& sum,                      \
      const LocalTensor<U>& max, const LocalTensor<T>& src, const LocalTensor<T>& exp_max,                   \
      const LocalTensor<U>& in_mean, const LocalTensor<U>& in_sum, const LocalTensor<U>& in_max,             \
      __VA_ARGS__ const SoftMaxTiling&, const SoftMaxParams& params, TOPROPE_CALLER) {                       \
    static_assert(std::is_same_v<U, float>, "the statistics of SoftmaxFlashV3 are float");                   \
    toprope::SoftmaxUpdate update;                                                                           \
    if (isUpdate) update = {{Typed(in_sum), Typed(in_max), Typed(in_mean)}, Typed(exp_max), {}};             \
    toprope::SoftmaxPasa(Typed(dst), Typed(src), {Typed(sum), Typed(max), Typed(mean)}, update,              \
                         {params.loopCnt, params.splitMeanCnt, params.alpha},                                \
                         toprope::SoftmaxOptionsOf(                                                          \
                             {params.srcM, params.srcK, params.oriSrcM, params.oriSrcK}, SCRATCH, false),    \
                         {"SoftmaxFlashV3", site});                                                          \
  }                                                                                                          \
  template <typename T, bool isReuseSource = false, bool isDataFormatNZ = false>                             \
  inline void SoftmaxGrad(const LocalTensor<T>& dst, const LocalTensor<T>& gradient,                         \
                          const LocalTensor<T>& src, __VA_ARGS__ const SoftMaxTiling&, bool front = false,   \
                          const SoftMaxShapeInfo& info = {}, TOPROPE_CALLER) {                               \
    toprope::SoftmaxGradient(Typed(dst), Typed(gradient), Typed(src), front,                                 \
                             toprope::SoftmaxOptionsOf(info, SCRATCH, isDataFormatNZ),                       \
                             {"SoftmaxGrad", site});                                                         \
  }                                                                                                          \
  template <typename T, bool isBasicBlock = false, bool isDataFormatNZ = false>                              \
  inline void SoftmaxGradFront(const LocalTensor<T>& dst, const LocalTensor<T>& gradient,                    \
                               const LocalTensor<T>& src, __VA_ARGS__ const SoftMaxTiling&,                  \
                               const SoftMaxShapeInfo& info = {}, TOPROPE_CALLER) {                          \
    toprope::SoftmaxGradient(Typed(dst), Typed(gradient), Typed(src), true,                                  \
                             toprope::SoftmaxOptionsOf(info, SCRATCH, isDataFormatNZ, isBasicBlock),         \
                             {"SoftmaxGradFront", site});                                                    \
  }
TOPROPE_BOTH_SCRATCH_FORMS(TOPROPE_SOFTMAX)
#undef TOPROPE_SOFTMAX
#undef TOPROPE_SOFTMAX_FORMS

// The logarithm is to base 10.
template <typename T, bool isReuseSource = false, bool isDataFormatNZ = false>
inline void LogSoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& sum, const LocalTensor<T>& max,
                       const LocalTensor<T>& src, const LocalTensor<uint8_t>& scratch,
                       const LogSoftMaxTiling&, const SoftMaxShapeInfo& info = {}, TOPROPE_CALLER) {
  toprope::Softmax(toprope::SoftmaxKind::kLog, Typed(dst), Typed(src), {Typed(sum), Typed(max), {}}, {},
                   toprope::SoftmaxOptionsOf(info, &ViewOf(scratch), isDataFormatNZ), {"LogSoftMax", site});
}

template <typename T1, typename T2, bool isDataFormatNZ = false, uint8_t stepSizeMode = 0>
inline bool AdjustSoftMaxRes(const LocalTensor<T1>& result, const LocalTensor<T2>& max, uint32_t from, T1 to,
                             const SoftMaxShapeInfo& info, TOPROPE_CALLER) {
  return toprope::AdjustSoftmax(
      Typed(result), Typed(max), from, toprope::ToBits(to),
      toprope::SoftmaxOptionsOf(info, nullptr, isDataFormatNZ, false, stepSizeMode != 0),
      {"AdjustSoftMaxRes", site});
}

}  // namespace AscendC
