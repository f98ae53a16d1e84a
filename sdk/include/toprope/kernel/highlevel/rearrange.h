// Broadcast, Pad, UnPad, and the conversions between layouts.
#pragma once

#include "toprope/abi/rearrange.h"
#include "toprope/host/row_options.h"
#include "toprope/kernel/highlevel/row_operands.h"
#include "toprope/kernel/layout.h"
#include "toprope/kernel/transpose.h"

namespace AscendC {

struct PadParams {
  PadParams() {}
  PadParams(uint16_t left, uint16_t right, int32_t value) : leftPad(left), rightPad(right), padValue(value) {}
  uint16_t leftPad = 0;
  uint16_t rightPad = 0;
  int32_t padValue = 0;
};

struct UnPadParams {
  UnPadParams() {}
  UnPadParams(uint16_t left, uint16_t right) : leftPad(left), rightPad(right) {}
  uint16_t leftPad = 0;
  uint16_t rightPad = 0;
};

template <typename Source, typename Destination>
struct TransDataParams {
  Source srcLayout;
  Destination dstLayout;
};

}  // namespace AscendC

namespace toprope {

template <typename Layout>
inline void ConvertFormatOf(TypedView dst, const View& src, AscendC::DataFormat blocked, bool to_blocked,
                            Layout ncdhw, const View* scratch, Site site) {
  using AscendC::Std::get;
  const auto shape = ncdhw.GetShape();
  ConvertFormat(dst, src, blocked, to_blocked,
                {static_cast<int64_t>(get<0>(shape)), static_cast<int64_t>(get<1>(shape)),
                 static_cast<int64_t>(get<2>(shape)), static_cast<int64_t>(get<3>(shape)),
                 static_cast<int64_t>(get<4>(shape))},
                scratch, {"TransData", site});
}

}  // namespace toprope

namespace AscendC {

#define TOPROPE_BROADCAST(name)                                                                         \
  template <typename T, int32_t dim, int32_t axis, bool isReuseSource = false>                          \
  inline void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t dst_shape[dim], \
                   const uint32_t src_shape[dim], LocalTensor<uint8_t>& scratch, TOPROPE_CALLER) {      \
    toprope::BroadcastAxis(Typed(dst), ViewOf(src), dst_shape, src_shape, dim, axis, &ViewOf(scratch),  \
                           {#name, site});                                                              \
  }                                                                                                     \
  template <typename T, int32_t dim, int32_t axis, bool isReuseSource = false>                          \
  inline void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t dst_shape[dim], \
                   const uint32_t src_shape[dim], TOPROPE_CALLER) {                                     \
    toprope::BroadcastAxis(Typed(dst), ViewOf(src), dst_shape, src_shape, dim, axis, nullptr,           \
                           {#name, site});                                                              \
  }
TOPROPE_BROADCAST(Broadcast)
TOPROPE_BROADCAST(BroadCast)
#undef TOPROPE_BROADCAST

#define TOPROPE_TRANSPOSE_SCENE(name, SCRATCH, ...)                                                      \
  template <typename T>                                                                                  \
  inline void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, __VA_ARGS__ TransposeType type, \
                   ConfusionTransposeTiling& tiling, TOPROPE_CALLER) {                                   \
    toprope::TransposeScene(Typed(dst), ViewOf(src), static_cast<uint32_t>(type), tiling, SCRATCH,       \
                            {#name, site});                                                              \
  }

#define TOPROPE_REARRANGE(SCRATCH, ...)                                                                      \
  TOPROPE_TRANSPOSE_SCENE(Transpose, SCRATCH, __VA_ARGS__)                                                   \
  TOPROPE_TRANSPOSE_SCENE(ConfusionTranspose, SCRATCH, __VA_ARGS__)                                          \
  template <typename T>                                                                                      \
  inline void Pad(const LocalTensor<T>& dst, const LocalTensor<T>& src, PadParams& params,                   \
                  __VA_ARGS__ PadTiling& tiling, TOPROPE_CALLER) {                                           \
    toprope::PadRows(Typed(dst), ViewOf(src), {tiling.srcHeight, tiling.srcWidth, tiling.srcOriWidth},       \
                     params.leftPad, params.rightPad, toprope::ToBits(static_cast<T>(params.padValue)),      \
                     SCRATCH, {"Pad", site});                                                                \
  }                                                                                                          \
  template <typename T>                                                                                      \
  inline void UnPad(const LocalTensor<T>& dst, const LocalTensor<T>& src, UnPadParams& params,               \
                    __VA_ARGS__ UnPadTiling& tiling, TOPROPE_CALLER) {                                       \
    toprope::UnpadRows(Typed(dst), ViewOf(src), tiling.srcHeight, tiling.srcWidth, params.rightPad, SCRATCH, \
                       {"UnPad", site});                                                                     \
  }                                                                                                          \
  template <const TransDataConfig& config, typename T, typename U, typename S>                               \
  inline void TransData(const LocalTensor<T>& dst, const LocalTensor<T>& src,                                \
                        __VA_ARGS__ const TransDataParams<U, S>& params, TOPROPE_CALLER) {                   \
    if constexpr (config.srcFormat == DataFormat::NCDHW) {                                                   \
      toprope::ConvertFormatOf(Typed(dst), ViewOf(src), config.dstFormat, true, params.srcLayout, SCRATCH,   \
                               site);                                                                        \
    } else {                                                                                                 \
      static_assert(config.dstFormat == DataFormat::NCDHW, "TransData converts to or from NCDHW");           \
      toprope::ConvertFormatOf(Typed(dst), ViewOf(src), config.srcFormat, false, params.dstLayout, SCRATCH,  \
                               site);                                                                        \
    }                                                                                                        \
  }
TOPROPE_BOTH_SCRATCH_FORMS(TOPROPE_REARRANGE)
#undef TOPROPE_REARRANGE
#undef TOPROPE_TRANSPOSE_SCENE

}  // namespace AscendC
