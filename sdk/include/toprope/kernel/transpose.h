// Transpose and TransDataTo5HD.
#pragma once

#include "toprope/abi/transpose.h"
#include "toprope/kernel/tensor.h"

namespace AscendC {

constexpr int32_t NCHW_CONV_ADDR_LIST_SIZE = toprope::kBlockListSize;

enum class TransposeType : uint8_t {
  TRANSPOSE_TYPE_NONE,
  TRANSPOSE_NZ2ND_0213,
  TRANSPOSE_NZ2NZ_0213,
  TRANSPOSE_NZ2NZ_012_WITH_N,
  TRANSPOSE_NZ2ND_012_WITH_N,
  TRANSPOSE_NZ2ND_012_WITHOUT_N,
  TRANSPOSE_NZ2NZ_012_WITHOUT_N,
  TRANSPOSE_ND2ND_ONLY,
  TRANSPOSE_ND_UB_GM,
  TRANSPOSE_GRAD_ND_UB_GM,
  TRANSPOSE_ND2ND_B16,
  TRANSPOSE_NCHW2NHWC,
  TRANSPOSE_NHWC2NCHW,
};

struct TransposeParamsExt {
  constexpr TransposeParamsExt() = default;
  constexpr TransposeParamsExt(uint16_t images, uint16_t channels, uint16_t height, uint16_t width,
                               TransposeType type)
      : nSize(images), cSize(channels), hSize(height), wSize(width), transposeType(type) {}
  uint16_t nSize = 0;
  uint16_t cSize = 0;
  uint16_t hSize = 0;
  uint16_t wSize = 0;
  TransposeType transposeType = TransposeType::TRANSPOSE_ND2ND_B16;
};

struct TransDataTo5HDParams {
  constexpr TransDataTo5HDParams() = default;
  constexpr TransDataTo5HDParams(bool dst_high_half, bool src_high_half, uint8_t repeats, uint16_t dst_stride,
                                 uint16_t src_stride)
      : dstHighHalf(dst_high_half),
        srcHighHalf(src_high_half),
        repeatTimes(repeats),
        dstRepStride(dst_stride),
        srcRepStride(src_stride) {}
  bool dstHighHalf = false;
  bool srcHighHalf = false;
  uint8_t repeatTimes = 1;
  uint16_t dstRepStride = 0;
  uint16_t srcRepStride = 0;
};

}  // namespace AscendC

namespace toprope {

constexpr ImageTranspose ImageTransposeOf(AscendC::TransposeType type) {
  switch (type) {
    case AscendC::TransposeType::TRANSPOSE_TYPE_NONE: return ImageTranspose::kNothing;
    case AscendC::TransposeType::TRANSPOSE_ND2ND_B16: return ImageTranspose::kSquare;
    case AscendC::TransposeType::TRANSPOSE_NCHW2NHWC: return ImageTranspose::kChannelsLast;
    case AscendC::TransposeType::TRANSPOSE_NHWC2NCHW: return ImageTranspose::kChannelsFirst;
    default: return ImageTranspose::kOther;
  }
}

constexpr BlockListRepeats RepeatsOf(const AscendC::TransDataTo5HDParams& params) {
  return {params.repeatTimes, params.dstRepStride, params.srcRepStride, params.dstHighHalf,
          params.srcHighHalf};
}

}  // namespace toprope

namespace AscendC {

template <typename T>
inline void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                      toprope::Site site = toprope::Site::Here()) {
  toprope::TransposeSquare(ViewOf(dst), ViewOf(src), toprope::kDataTypeOf<PrimT<T>>, {"Transpose", site});
}

template <typename T>
inline void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                      const LocalTensor<uint8_t>& scratch, const TransposeParamsExt& params,
                      toprope::Site site = toprope::Site::Here()) {
  toprope::TransposeImages(ViewOf(dst), ViewOf(src), ViewOf(scratch), toprope::kDataTypeOf<PrimT<T>>,
                           toprope::ImageTransposeOf(params.transposeType),
                           {params.nSize, params.cSize, params.hSize, params.wSize}, {"Transpose", site});
}

template <typename T>
inline void TransDataTo5HD(const LocalTensor<T> (&dst)[NCHW_CONV_ADDR_LIST_SIZE],
                           const LocalTensor<T> (&src)[NCHW_CONV_ADDR_LIST_SIZE],
                           const TransDataTo5HDParams& params, toprope::Site site = toprope::Site::Here()) {
  toprope::View dst_views[NCHW_CONV_ADDR_LIST_SIZE];
  toprope::View src_views[NCHW_CONV_ADDR_LIST_SIZE];
  for (int row = 0; row < NCHW_CONV_ADDR_LIST_SIZE; ++row) {
    dst_views[row] = ViewOf(dst[row]);
    src_views[row] = ViewOf(src[row]);
  }
  toprope::TransposeBlockLists(dst_views, src_views, toprope::kDataTypeOf<PrimT<T>>,
                               toprope::RepeatsOf(params), {"TransDataTo5HD", site});
}

template <typename T>
inline void TransDataTo5HD(uint64_t dst[NCHW_CONV_ADDR_LIST_SIZE], uint64_t src[NCHW_CONV_ADDR_LIST_SIZE],
                           const TransDataTo5HDParams& params, toprope::Site site = toprope::Site::Here()) {
  toprope::TransposeBlockLists(dst, src, false, toprope::kDataTypeOf<PrimT<T>>, toprope::RepeatsOf(params),
                               {"TransDataTo5HD", site});
}

// The scalar unit reads the two lists of addresses.
template <typename T>
inline void TransDataTo5HD(const LocalTensor<uint64_t>& dst, const LocalTensor<uint64_t>& src,
                           const TransDataTo5HDParams& params, toprope::Site site = toprope::Site::Here()) {
  uint64_t dst_addresses[NCHW_CONV_ADDR_LIST_SIZE];
  uint64_t src_addresses[NCHW_CONV_ADDR_LIST_SIZE];
  for (uint64_t row = 0; row < NCHW_CONV_ADDR_LIST_SIZE; ++row) {
    dst_addresses[row] = toprope::LoadScalar(ViewOf(dst), row * sizeof(uint64_t), sizeof(uint64_t), site);
    src_addresses[row] = toprope::LoadScalar(ViewOf(src), row * sizeof(uint64_t), sizeof(uint64_t), site);
  }
  TransDataTo5HD<T>(dst_addresses, src_addresses, params, site);
}

}  // namespace AscendC
