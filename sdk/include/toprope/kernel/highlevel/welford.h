// The mean and the variance of a row that comes in pieces.
#pragma once

#include "toprope/abi/normalize.h"
#include "toprope/kernel/highlevel/row_operands.h"

namespace AscendC {

struct WelfordUpdateConfig {
  constexpr WelfordUpdateConfig(bool in_place) : isInplace(in_place) {}
  bool isInplace = false;
};
inline constexpr WelfordUpdateConfig WFUPDATE_DEFAULT_CFG = {false};

struct WelfordUpdateParam {
  uint32_t rnLength;
  uint32_t abLength;
  uint32_t abComputeLength;
  float nRec;
};

struct WelfordFinalizePara {
  uint32_t rnLength;
  uint32_t abLength;
  uint32_t headCount;
  uint32_t headCountLength;
  uint32_t tailCount;
  uint32_t tailCountLength;
  float abRec;
  float rRec;
};

}  // namespace AscendC

namespace toprope {

constexpr MomentCounts CountsOf(const View* each, const AscendC::WelfordFinalizePara& para) {
  return {each,           para.rnLength,        para.abLength, para.headCount, para.headCountLength,
          para.tailCount, para.tailCountLength, para.abRec,    para.rRec};
}

}  // namespace toprope

namespace AscendC {

#define TOPROPE_WELFORD(SCRATCH, ...)                                                                      \
  template <typename T, typename U, bool isReuseSource = false,                                            \
            const WelfordUpdateConfig& config = WFUPDATE_DEFAULT_CFG>                                      \
  inline void WelfordUpdate(const LocalTensor<U>& mean, const LocalTensor<U>& variance,                    \
                            const LocalTensor<U>& in_mean, const LocalTensor<U>& in_variance,              \
                            const LocalTensor<T>& src, __VA_ARGS__ const WelfordUpdateParam& para,         \
                            TOPROPE_CALLER) {                                                              \
    static_assert(std::is_same_v<U, float>, "the moments of WelfordUpdate are float");                     \
    toprope::UpdateMoments(                                                                                \
        {Typed(mean), Typed(variance)}, {Typed(in_mean), Typed(in_variance)}, Typed(src), para.nRec,       \
        config.isInplace,                                                                                  \
        {{para.rnLength, para.abLength, para.abComputeLength}, 0, SCRATCH, isReuseSource, false},          \
        {"WelfordUpdate", site});                                                                          \
  }                                                                                                        \
  template <bool isReuseSource = false>                                                                    \
  inline void WelfordFinalize(const LocalTensor<float>& mean, const LocalTensor<float>& variance,          \
                              const LocalTensor<float>& in_mean, const LocalTensor<float>& in_variance,    \
                              __VA_ARGS__ WelfordFinalizePara& para, TOPROPE_CALLER) {                     \
    toprope::CombineMoments({Typed(mean), Typed(variance)}, {Typed(in_mean), Typed(in_variance)},          \
                            toprope::CountsOf(nullptr, para), SCRATCH, {"WelfordFinalize", site});         \
  }                                                                                                        \
  template <bool isReuseSource = false>                                                                    \
  inline void WelfordFinalize(const LocalTensor<float>& mean, const LocalTensor<float>& variance,          \
                              const LocalTensor<float>& in_mean, const LocalTensor<float>& in_variance,    \
                              const LocalTensor<int32_t>& counts, __VA_ARGS__ WelfordFinalizePara& para,   \
                              TOPROPE_CALLER) {                                                            \
    toprope::CombineMoments({Typed(mean), Typed(variance)}, {Typed(in_mean), Typed(in_variance)},          \
                            toprope::CountsOf(&ViewOf(counts), para), SCRATCH, {"WelfordFinalize", site}); \
  }
TOPROPE_BOTH_SCRATCH_FORMS(TOPROPE_WELFORD)
#undef TOPROPE_WELFORD

}  // namespace AscendC
