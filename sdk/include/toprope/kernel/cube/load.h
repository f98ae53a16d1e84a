// Loads into the cube's memories.
#pragma once

#include "toprope/abi/cube.h"
#include "toprope/kernel/cube/load_params.h"
#include "toprope/kernel/data_copy.h"

namespace toprope::cube {

template <typename Params>
FractalWalk WalkOf(const Params& params) {
  return {params.startIndex, params.repeatTimes, params.srcStride, params.dstGap, params.addrMode != 0};
}

constexpr uint32_t WindowSize(uint8_t size, bool is_large) { return size + (is_large ? 256 : 0); }

}  // namespace toprope::cube

namespace AscendC {

template <typename T>
inline void LoadData(const LocalTensor<T>& dst, const toprope::TensorBase<PrimT<T>>& src,
                     const LoadData2DParams& params, toprope::Site site = toprope::Site::Here()) {
  toprope::cube::LoadFractals(ViewOf(dst), ViewOf(src), toprope::CopiedType<T>(),
                              toprope::cube::WalkOf(params), params.ifTranspose, {"LoadData", site});
}

template <typename T>
inline void LoadData(const LocalTensor<T>&, const toprope::TensorBase<PrimT<T>>&, const LoadData2DParamsV2&,
                     toprope::Site site = toprope::Site::Here()) {
  toprope::StopUnsupported("LoadData with LoadData2DParamsV2, which is for dav-3510", site);
}

template <typename T>
inline void LoadDataWithTranspose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                                  const LoadData2dTransposeParams& params,
                                  toprope::Site site = toprope::Site::Here()) {
  toprope::cube::LoadSquares(ViewOf(dst), ViewOf(src), toprope::CopiedType<T>(),
                             toprope::cube::WalkOf(params), params.dstFracGap,
                             {"LoadDataWithTranspose", site});
}

template <
    typename T = int8_t, typename U = uint8_t,
    std::enable_if_t<std::is_same_v<PrimT<T>, int8_t> && std::is_same_v<PrimT<U>, uint8_t>, bool> = true>
inline void LoadDataWithSparse(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                               const LocalTensor<U>& indices, const LoadData2DParams& params,
                               toprope::Site site = toprope::Site::Here()) {
  toprope::cube::LoadSparse(ViewOf(dst), ViewOf(src), ViewOf(indices), params.startIndex, params.repeatTimes,
                            {"LoadDataWithSparse", site});
}

inline void SetFmatrix(uint16_t height, uint16_t width, const uint8_t padding[4], FmatrixMode mode,
                       toprope::Site site = toprope::Site::Here()) {
  toprope::cube::SetFeatureMap({height, width, {padding[0], padding[1], padding[2], padding[3]}},
                               mode == FmatrixMode::FMATRIX_RIGHT, {"SetFmatrix", site});
}
template <typename T>
inline void SetLoadDataPaddingValue(T value, toprope::Site site = toprope::Site::Here()) {
  toprope::cube::SetImagePadding(toprope::ToBits(value), toprope::kDataTypeOf<T>,
                                 {"SetLoadDataPaddingValue", site});
}
inline void SetLoadDataBoundary(uint32_t bytes, toprope::Site site = toprope::Site::Here()) {
  toprope::cube::SetImageBoundary(bytes, {"SetLoadDataBoundary", site});
}
inline void SetLoadDataRepeat(const LoadDataRepeatParam& params, toprope::Site site = toprope::Site::Here()) {
  toprope::cube::SetImageRepeat(params.repeatStride, params.repeatTime, params.repeatMode != 0,
                                {"SetLoadDataRepeat", site});
}

template <typename T, const IsResetLoad3dConfig& config = IS_RESER_LOAD3D_DEFAULT_CONFIG,
          typename U = PrimT<T>, std::enable_if_t<std::is_same_v<PrimT<T>, U>, bool> = true>
inline void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                     const LoadData3DParamsV2<U>& params, toprope::Site site = toprope::Site::Here()) {
  using toprope::cube::WindowSize;
  if (config.isSetFMatrix)
    SetFmatrix(params.l1H, params.l1W, params.padList, FmatrixMode::FMATRIX_LEFT, site);
  if (config.isSetPadding) SetLoadDataPaddingValue(params.padValue, site);
  toprope::cube::LoadImageColumns(
      ViewOf(dst), ViewOf(src), toprope::CopiedType<T>(),
      {params.channelSize,
       params.mStartPt,
       params.mExtension,
       params.kStartPt,
       params.kExtension,
       params.enTranspose,
       {WindowSize(params.filterW, params.filterSizeW), params.strideW, params.dilationFilterW},
       {WindowSize(params.filterH, params.filterSizeH), params.strideH, params.dilationFilterH},
       params.fMatrixCtrl},
      {"LoadData", site});
}

template <typename T>
inline void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                     const LoadData3DParamsV2Pro& params, toprope::Site site = toprope::Site::Here()) {
  using toprope::cube::WindowSize;
  const auto part = [&](int field) { return static_cast<uint16_t>(params.extConfig >> (16 * field)); };
  const auto window = [&](int field) { return static_cast<uint8_t>(params.filterConfig >> (8 * field)); };
  toprope::cube::LoadImageColumns(ViewOf(dst), ViewOf(src), toprope::CopiedType<T>(),
                                  {params.channelSize,
                                   part(3),
                                   part(1),
                                   part(2),
                                   part(0),
                                   params.enTranspose,
                                   {WindowSize(window(2), params.filterSizeW), window(0), window(4)},
                                   {WindowSize(window(3), params.filterSizeH), window(1), window(5)},
                                   params.fMatrixCtrl},
                                  {"LoadData", site});
}

template <typename T, typename U = PrimT<T>, std::enable_if_t<std::is_same_v<PrimT<T>, U>, bool> = true>
inline void Fill(const LocalTensor<T>& dst, const InitConstValueParams<U>& params,
                 toprope::Site site = toprope::Site::Here()) {
  toprope::cube::FillMatrix(ViewOf(dst), toprope::kDataTypeOf<U>,
                            {params.repeatTimes, params.blockNum, 0, params.dstGap},
                            toprope::ToBits(params.initValue), {"Fill", site});
}
template <typename T, typename U = PrimT<T>, std::enable_if_t<std::is_same_v<PrimT<T>, U>, bool> = true>
inline void InitConstValue(const LocalTensor<T>& dst, const InitConstValueParams<U>& params,
                           toprope::Site site = toprope::Site::Here()) {
  Fill(dst, params, site);
}

}  // namespace AscendC
