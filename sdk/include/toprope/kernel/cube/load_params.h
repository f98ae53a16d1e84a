// The parameters of LoadData and Fill.
#pragma once

#include <cstdint>

namespace AscendC {

struct LoadData2DParams {
  LoadData2DParams() {}
  LoadData2DParams(uint16_t first, uint8_t count, uint16_t source_stride, uint8_t stream, uint16_t gap,
                   bool transpose, uint8_t backwards)
      : startIndex(first),
        dstGap(gap),
        srcStride(source_stride),
        ifTranspose(transpose),
        repeatTimes(count),
        sid(stream),
        addrMode(backwards) {}
  uint16_t startIndex = 0;
  uint16_t dstGap = 0;
  uint16_t srcStride = 0;
  bool ifTranspose = false;
  uint8_t repeatTimes = 0;
  uint8_t sid = 0;
  uint8_t addrMode = 0;
};
using LoadData2dParams = LoadData2DParams;

// For dav-3510. Programs for both chips name it in code that is compiled, but never run, on dav-2201.
struct LoadData2DParamsV2 {
  LoadData2DParamsV2() {}
  LoadData2DParamsV2(uint32_t first_row, uint32_t first_column, uint16_t rows, uint16_t columns,
                     int32_t source_stride, uint16_t destination_stride, bool transpose, uint8_t stream)
      : mStartPosition(first_row),
        kStartPosition(first_column),
        mStep(rows),
        kStep(columns),
        srcStride(source_stride),
        dstStride(destination_stride),
        ifTranspose(transpose),
        sid(stream) {}
  uint32_t mStartPosition = 0;
  uint32_t kStartPosition = 0;
  uint16_t mStep = 0;
  uint16_t kStep = 0;
  int32_t srcStride = 0;
  uint16_t dstStride = 0;
  bool ifTranspose = false;
  uint8_t sid = 0;
};

struct LoadData2dTransposeParams {
  LoadData2dTransposeParams() {}
  LoadData2dTransposeParams(uint16_t first, uint8_t count, uint16_t source_stride, uint16_t gap,
                            uint16_t fractal_gap, uint8_t backwards = 0)
      : startIndex(first),
        repeatTimes(count),
        srcStride(source_stride),
        dstGap(gap),
        dstFracGap(fractal_gap),
        addrMode(backwards) {}
  uint16_t startIndex = 0;
  uint8_t repeatTimes = 0;
  uint16_t srcStride = 0;
  uint16_t dstGap = 0;
  uint16_t dstFracGap = 0;
  uint8_t addrMode = 0;
};

constexpr int32_t PAD_SIZE = 4;

template <typename T>
struct LoadData3DParamsV2 {
  LoadData3DParamsV2() {}
  LoadData3DParamsV2(const uint8_t padding[PAD_SIZE], uint16_t height, uint16_t width, uint16_t channels,
                     uint16_t columns, uint16_t rows, uint16_t first_column, uint16_t first_row,
                     uint8_t stride_across, uint8_t stride_down, uint8_t window_width, uint8_t window_height,
                     uint8_t dilation_across, uint8_t dilation_down, bool transpose, bool small_k, T value,
                     bool wide_window = false, bool tall_window = false, bool right_map = false)
      : padList{padding[0], padding[1], padding[2], padding[3]},
        l1H(height),
        l1W(width),
        channelSize(channels),
        kExtension(columns),
        mExtension(rows),
        kStartPt(first_column),
        mStartPt(first_row),
        strideW(stride_across),
        strideH(stride_down),
        filterW(window_width),
        filterH(window_height),
        dilationFilterW(dilation_across),
        dilationFilterH(dilation_down),
        enTranspose(transpose),
        enSmallK(small_k),
        padValue(value),
        filterSizeW(wide_window),
        filterSizeH(tall_window),
        fMatrixCtrl(right_map) {}
  uint8_t padList[PAD_SIZE] = {};
  uint16_t l1H = 0;
  uint16_t l1W = 0;
  uint16_t channelSize = 0;
  uint16_t kExtension = 0;
  uint16_t mExtension = 0;
  uint16_t kStartPt = 0;
  uint16_t mStartPt = 0;
  uint8_t strideW = 1;
  uint8_t strideH = 1;
  uint8_t filterW = 1;
  uint8_t filterH = 1;
  uint8_t dilationFilterW = 1;
  uint8_t dilationFilterH = 1;
  bool enTranspose = false;
  bool enSmallK = false;
  T padValue = 0;
  bool filterSizeW = false;
  bool filterSizeH = false;
  bool fMatrixCtrl = false;
};

struct LoadData3DParamsV2Pro {
  LoadData3DParamsV2Pro() {}
  LoadData3DParamsV2Pro(uint16_t channels, bool transpose, bool small_k, bool wide_window, bool tall_window,
                        bool right_map, uint64_t part, uint64_t window)
      : channelSize(channels),
        enTranspose(transpose),
        enSmallK(small_k),
        filterSizeW(wide_window),
        filterSizeH(tall_window),
        fMatrixCtrl(right_map),
        extConfig(part),
        filterConfig(window) {}
  uint16_t channelSize = 0;
  bool enTranspose = false;
  bool enSmallK = false;
  bool filterSizeW = false;
  bool filterSizeH = false;
  bool fMatrixCtrl = false;
  uint64_t extConfig = 0;  // From the lowest 16 bits: kExtension, mExtension, kStartPt, mStartPt.
  uint64_t filterConfig = 0x10101010101;  // From the lowest byte: strides, sizes and dilations, W before H.
};

struct IsResetLoad3dConfig {
  constexpr IsResetLoad3dConfig(bool sets_map = true, bool sets_padding = true)
      : isSetFMatrix(sets_map), isSetPadding(sets_padding) {}
  bool isSetFMatrix;
  bool isSetPadding;
};
constexpr IsResetLoad3dConfig IS_RESER_LOAD3D_DEFAULT_CONFIG;

enum class FmatrixMode : uint8_t { FMATRIX_LEFT, FMATRIX_RIGHT };

struct LoadDataRepeatParam {
  LoadDataRepeatParam() {}
  LoadDataRepeatParam(uint16_t stride, uint8_t times, uint8_t mode)
      : repeatStride(stride), repeatTime(times), repeatMode(mode) {}
  uint16_t repeatStride = 0;
  uint8_t repeatTime = 1;
  uint8_t repeatMode = 0;
  uint8_t reserved = 0;
};

template <typename T>
struct InitConstValueParams {
  InitConstValueParams() {}
  InitConstValueParams(uint16_t times, uint16_t blocks, uint16_t gap, T value)
      : repeatTimes(times), blockNum(blocks), dstGap(gap), initValue(value) {}
  InitConstValueParams(uint16_t times, T value) : repeatTimes(times), initValue(value) {}
  uint16_t repeatTimes = 0;
  uint16_t blockNum = 0;
  uint16_t dstGap = 0;
  T initValue = 0;
};

}  // namespace AscendC
