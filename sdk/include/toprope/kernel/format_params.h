// The parameters of copies that convert between row-major (ND) and fractal (NZ) matrices.
#pragma once

#include <cstdint>

namespace AscendC {

// Sizes and source strides are in elements, as is dstNzMatrixStride. The other two strides are in blocks.
struct Nd2NzParams {
  Nd2NzParams() {}
  Nd2NzParams(uint16_t matrices, uint16_t rows, uint16_t columns, uint16_t source_matrix_stride,
              uint16_t source_row_stride, uint16_t strip_stride, uint16_t row_stride, uint16_t matrix_stride)
      : ndNum(matrices),
        nValue(rows),
        dValue(columns),
        srcNdMatrixStride(source_matrix_stride),
        srcDValue(source_row_stride),
        dstNzC0Stride(strip_stride),
        dstNzNStride(row_stride),
        dstNzMatrixStride(matrix_stride) {}
  uint16_t ndNum = 0;
  uint16_t nValue = 0;
  uint16_t dValue = 0;
  uint16_t srcNdMatrixStride = 0;
  uint16_t srcDValue = 0;
  uint16_t dstNzC0Stride = 0;
  uint16_t dstNzNStride = 0;
  uint16_t dstNzMatrixStride = 0;
};

// srcNdMatrixStride is in 256 elements and srcNStride in 16; the rest are in elements.
struct Nz2NdParamsFull {
  Nz2NdParamsFull() {}
  Nz2NdParamsFull(uint16_t matrices, uint16_t rows, uint16_t columns, uint16_t source_matrix_stride,
                  uint16_t strip_stride, uint16_t row_stride, uint16_t matrix_stride)
      : ndNum(matrices),
        nValue(rows),
        dValue(columns),
        srcNdMatrixStride(source_matrix_stride),
        srcNStride(strip_stride),
        dstDStride(row_stride),
        dstNdMatrixStride(matrix_stride) {}
  uint16_t ndNum = 1;
  uint16_t nValue = 0;
  uint16_t dValue = 0;
  uint16_t srcNdMatrixStride = 1;
  uint16_t srcNStride = 0;
  uint16_t dstDStride = 0;
  uint16_t dstNdMatrixStride = 1;
};

}  // namespace AscendC
