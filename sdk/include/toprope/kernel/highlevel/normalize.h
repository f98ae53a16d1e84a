// LayerNorm and the other normalisations.
#pragma once

#include "toprope/abi/normalize.h"
#include "toprope/host/row_options.h"
#include "toprope/kernel/highlevel/row_operands.h"

namespace AscendC {

struct LayerNormConfig {
  bool isNoBeta = false;
  bool isNoGamma = false;
  bool isOnlyOutput = false;
  bool isOutputRstd = true;
};
inline constexpr LayerNormConfig LNCFG_NORM = {};

struct NormalizeConfig {
  ReducePattern reducePattern = ReducePattern::AR;
  int32_t aLength = -1;
  bool isNoBeta = false;
  bool isNoGamma = false;
  bool isOnlyOutput = false;
};
inline constexpr NormalizeConfig NLCFG_NORM = {};

struct LayerNormPara {
  uint32_t aLength;
  uint32_t rLength;
  uint32_t rLengthWithPadding;
};

struct NormalizePara {
  uint32_t aLength;
  uint32_t rLength;
  uint32_t rLengthWithPadding;
};

struct LayerNormGradShapeInfo {
  DataFormat dataFormat = DataFormat::ND;
};

}  // namespace AscendC

namespace toprope {

template <typename Tiling>
constexpr PaddedRows TokensOf(const Tiling& tiling) {
  return {tiling.bLength * tiling.sLength, tiling.hLength, tiling.originalHLength};
}

template <typename T>
inline TypedView Unless(bool omitted, const AscendC::LocalTensor<T>& tensor) {
  return omitted ? TypedView{} : Typed(tensor);
}

}  // namespace toprope

namespace AscendC {

#define TOPROPE_NORMALIZE(SCRATCH, ...)                                                                      \
  template <typename T, bool isReuseSource = false>                                                          \
  inline void LayerNorm(const LocalTensor<T>& dst, const LocalTensor<T>& mean,                               \
                        const LocalTensor<T>& variance, const LocalTensor<T>& src,                           \
                        const LocalTensor<T>& gamma, const LocalTensor<T>& beta, __VA_ARGS__ T epsilon,      \
                        LayerNormTiling& tiling, TOPROPE_CALLER) {                                           \
    toprope::LayerNormalize(                                                                                 \
        {Typed(dst), Typed(src), Typed(gamma), Typed(beta), Typed(mean), Typed(variance), {}},               \
        {toprope::TokensOf(tiling), epsilon, SCRATCH, isReuseSource, false}, {"LayerNorm", site});           \
  }                                                                                                          \
  template <typename U, typename T, bool isReuseSource = false, const LayerNormConfig& config = LNCFG_NORM>  \
  inline void LayerNorm(                                                                                     \
      const LocalTensor<T>& dst, const LocalTensor<float>& mean, const LocalTensor<float>& rstd,             \
      const LocalTensor<T>& src, const LocalTensor<U>& gamma, const LocalTensor<U>& beta, float epsilon,     \
      __VA_ARGS__ const LayerNormPara& para, const LayerNormSeparateTiling& tiling, TOPROPE_CALLER) {        \
    static_assert(!config.isOnlyOutput, "LayerNorm does not support isOnlyOutput");                          \
    if (!config.isOutputRstd) toprope::StopUnsupported("LayerNorm with isOutputRstd false", site);           \
    if (para.aLength > tiling.aLength)                                                                       \
      toprope::StopBadParameter("has an aLength above the one that its tiling was made for",                 \
                                {"LayerNorm", site});                                                        \
    toprope::LayerNormalize(                                                                                 \
        {Typed(dst),                                                                                         \
         Typed(src),                                                                                         \
         Unless(config.isNoGamma, gamma),                                                                    \
         Unless(config.isNoBeta, beta),                                                                      \
         Typed(mean),                                                                                        \
         {},                                                                                                 \
         Typed(rstd)},                                                                                       \
        {{para.aLength, para.rLengthWithPadding, para.rLength}, epsilon, SCRATCH, false, false},             \
        {"LayerNorm", site});                                                                                \
  }                                                                                                          \
  template <typename U, typename T, bool isReuseSource = false, const NormalizeConfig& config = NLCFG_NORM>  \
  inline void Normalize(const LocalTensor<T>& dst, const LocalTensor<float>& rstd,                           \
                        const LocalTensor<float>& mean, const LocalTensor<float>& variance,                  \
                        const LocalTensor<T>& src, const LocalTensor<U>& gamma, const LocalTensor<U>& beta,  \
                        __VA_ARGS__ float epsilon, const NormalizePara& para, TOPROPE_CALLER) {              \
    static_assert(config.reducePattern == ReducePattern::AR && !config.isOnlyOutput,                         \
                  "Normalize supports only ReducePattern::AR, without isOnlyOutput");                        \
    if (config.aLength != -1 && static_cast<uint32_t>(config.aLength) != para.aLength)                       \
      toprope::StopBadParameter("has different aLengths in its config and its para", {"Normalize", site});   \
    toprope::NormalizeWithMoments(                                                                           \
        {Typed(dst), Typed(src), Unless(config.isNoGamma, gamma), Unless(config.isNoBeta, beta),             \
         Typed(mean), Typed(variance), Typed(rstd)},                                                         \
        {{para.aLength, para.rLengthWithPadding, para.rLength}, epsilon, SCRATCH, false, false},             \
        {"Normalize", site});                                                                                \
  }                                                                                                          \
  template <typename T, bool isBasicBlock = false>                                                           \
  inline void RmsNorm(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& gamma,     \
                      __VA_ARGS__ T epsilon, const RmsNormTiling& tiling, TOPROPE_CALLER) {                  \
    toprope::RmsNormalize({Typed(dst), Typed(src), Typed(gamma), {}, {}, {}, {}},                            \
                          {toprope::TokensOf(tiling), epsilon, SCRATCH, false, isBasicBlock},                \
                          {"RmsNorm", site});                                                                \
  }                                                                                                          \
  /* The reference calls the third operand rstd, but it receives the variance. */                            \
  template <typename T, bool isReuseSrc = false, bool isBasicBlock = false>                                  \
  inline void DeepNorm(                                                                                      \
      const LocalTensor<T>& dst, const LocalTensor<T>& mean, const LocalTensor<T>& variance,                 \
      const LocalTensor<T>& src, const LocalTensor<T>& residual, const LocalTensor<T>& beta,                 \
      const LocalTensor<T>& gamma, __VA_ARGS__ T alpha, T epsilon, DeepNormTiling& tiling, TOPROPE_CALLER) { \
    toprope::DeepNormalize(                                                                                  \
        {Typed(dst), Typed(src), Typed(gamma), Typed(beta), Typed(mean), Typed(variance), {}},               \
        Typed(residual), alpha, {toprope::TokensOf(tiling), epsilon, SCRATCH, isReuseSrc, isBasicBlock},     \
        {"DeepNorm", site});                                                                                 \
  }                                                                                                          \
  template <typename T, bool isReuseSource = false, bool isBasicBlock = false>                               \
  inline void BatchNorm(const LocalTensor<T>& dst, const LocalTensor<T>& mean,                               \
                        const LocalTensor<T>& variance, const LocalTensor<T>& src,                           \
                        const LocalTensor<T>& gamma, const LocalTensor<T>& beta, __VA_ARGS__ T epsilon,      \
                        BatchNormTiling& tiling, TOPROPE_CALLER) {                                           \
    toprope::BatchNormalize(                                                                                 \
        {Typed(dst), Typed(src), Typed(gamma), Typed(beta), Typed(mean), Typed(variance), {}},               \
        {{tiling.originalBLength, tiling.meanVarSize, tiling.meanVarSize},                                   \
         epsilon,                                                                                            \
         SCRATCH,                                                                                            \
         false,                                                                                              \
         isBasicBlock},                                                                                      \
        {"BatchNorm", site});                                                                                \
  }                                                                                                          \
  template <typename T, bool isReuseSource = false>                                                          \
  inline void GroupNorm(const LocalTensor<T>& dst, const LocalTensor<T>& mean,                               \
                        const LocalTensor<T>& variance, const LocalTensor<T>& src,                           \
                        const LocalTensor<T>& gamma, const LocalTensor<T>& beta, __VA_ARGS__ T epsilon,      \
                        GroupNormTiling& tiling, TOPROPE_CALLER) {                                           \
    toprope::GroupNormalize(                                                                                 \
        {Typed(dst), Typed(src), Typed(gamma), Typed(beta), Typed(mean), Typed(variance), {}}, tiling.c,     \
        tiling.d,                                                                                            \
        {{tiling.n * tiling.c, tiling.hwAlignSize, tiling.hw}, epsilon, SCRATCH, isReuseSource, false},      \
        {"GroupNorm", site});                                                                                \
  }                                                                                                          \
  template <typename T, bool isReuseSource = false>                                                          \
  inline void LayerNormGrad(const LocalTensor<T>& dst, const LocalTensor<T>& normalized,                     \
                            const LocalTensor<T>& gradient, const LocalTensor<T>& src,                       \
                            const LocalTensor<T>& variance, const LocalTensor<T>& mean,                      \
                            const LocalTensor<T>& gamma, __VA_ARGS__ T epsilon, LayerNormGradTiling& tiling, \
                            const LayerNormGradShapeInfo& info = {}, TOPROPE_CALLER) {                       \
    if (info.dataFormat != DataFormat::ND)                                                                   \
      toprope::StopBadParameter("takes only the ND format", {"LayerNormGrad", site});                        \
    toprope::LayerNormGradient({Typed(dst), Typed(src), Typed(gamma), {}, Typed(mean), Typed(variance), {}}, \
                               Typed(normalized), Typed(gradient),                                           \
                               {toprope::TokensOf(tiling), epsilon, SCRATCH, isReuseSource, false},          \
                               {"LayerNormGrad", site});                                                     \
  }                                                                                                          \
  template <typename T, bool isReuseSource = false>                                                          \
  inline void LayerNormGradBeta(const LocalTensor<T>& gamma, const LocalTensor<T>& beta,                     \
                                const LocalTensor<T>& normalized, const LocalTensor<T>& gradient,            \
                                __VA_ARGS__ const LayerNormGradBetaTiling& tiling, TOPROPE_CALLER) {         \
    toprope::LayerNormWeightGradient(Typed(gamma), Typed(beta), Typed(normalized), Typed(gradient),          \
                                     {toprope::TokensOf(tiling), 0, SCRATCH, isReuseSource, false},          \
                                     {"LayerNormGradBeta", site});                                           \
  }
TOPROPE_BOTH_SCRATCH_FORMS(TOPROPE_NORMALIZE)
#undef TOPROPE_NORMALIZE

}  // namespace AscendC
