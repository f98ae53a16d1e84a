// Copies that slice a tensor or change its format on the way.
#pragma once

#include <cstdint>

#include "toprope/abi/copy.h"

namespace toprope {

// Row-major matrices become strips that are one block wide; the last strip is padded with zeros.
struct NdToNz {
  uint32_t matrices;
  uint32_t rows;
  uint32_t columns;
  uint32_t src_matrix_stride;  // In elements.
  uint32_t src_row_stride;     // In elements.
  uint32_t dst_strip_stride;   // In blocks.
  uint32_t dst_row_stride;     // In blocks.
  uint32_t dst_matrix_stride;  // In elements.
};
void CopyNdToNz(const View& dst, const View& src, DataType type, const NdToNz& shape, const Call& call);

// Strips that are 16 elements wide become row-major matrices.
struct NzToNd {
  uint32_t matrices;
  uint32_t rows;
  uint32_t columns;
  uint32_t src_matrix_stride;  // In 256 elements.
  uint32_t src_strip_stride;   // In 16 elements.
  uint32_t dst_row_stride;     // In elements.
  uint32_t dst_matrix_stride;  // In elements.
};
void CopyNzToNd(const View& dst, const View& src, DataType type, const NzToNd& shape, const Call& call);

// One axis of a slice; the innermost comes first.
struct SliceAxis {
  uint32_t first;
  uint32_t last;
  uint32_t gap;
  uint32_t burst_blocks;
  uint32_t size;  // 0 takes it from the tensor's ShapeInfo.
};
constexpr uint32_t kMaxSliceRank = 8;
void CopySlice(const View& dst, const View& src, DataType type, const SliceAxis* dst_axes,
               const SliceAxis* src_axes, uint32_t rank, const Call& call);

// The overloads that take DataCopyEnhancedParams, or two element types.
void CopyEnhanced(const View& dst, DataType dst_type, const View& src, DataType src_type,
                  const Bursts& bursts, const Call& call);

}  // namespace toprope
