// The shape that a tensor may carry.
#pragma once

#include <cstdint>

#include "toprope/abi/buffers.h"
#include "toprope/abi/data_format.h"
#include "toprope/abi/faults.h"

#ifndef K_MAX_SHAPE_DIM
#define K_MAX_SHAPE_DIM 8
#endif

namespace AscendC {

struct ShapeInfo {
  ShapeInfo() {}
  ShapeInfo(uint8_t rank, const uint32_t sizes[], uint8_t original_rank, const uint32_t original_sizes[],
            DataFormat format, toprope::Site site = toprope::Site::Here())
      : shapeDim(rank), originalShapeDim(original_rank), dataFormat(format) {
    if (rank > toprope::kMaxShapeRank || original_rank > toprope::kMaxShapeRank) {
      toprope::StopBadParameter("has more than 8 dimensions", {"ShapeInfo", site});
    }
    for (int axis = 0; axis < rank; ++axis) shape[axis] = sizes[axis];
    for (int axis = 0; axis < original_rank; ++axis) originalShape[axis] = original_sizes[axis];
  }
  ShapeInfo(uint8_t rank, const uint32_t sizes[], DataFormat format = DataFormat::ND,
            toprope::Site site = toprope::Site::Here())
      : ShapeInfo(rank, sizes, rank, sizes, format, site) {}

  uint8_t shapeDim = 0;
  uint8_t originalShapeDim = 0;
  uint32_t shape[toprope::kMaxShapeRank] = {};
  uint32_t originalShape[toprope::kMaxShapeRank] = {};
  DataFormat dataFormat = DataFormat::ND;
};

inline uint64_t GetShapeSize(const ShapeInfo& info) {
  uint64_t size = 1;
  for (int axis = 0; axis < info.shapeDim; ++axis) size *= info.shape[axis];
  return size;
}

}  // namespace AscendC

namespace toprope {

inline ShapeRecord ToRecord(const AscendC::ShapeInfo& info) {
  ShapeRecord record{info.shapeDim, info.originalShapeDim, static_cast<uint8_t>(info.dataFormat), {}, {}};
  __builtin_memcpy(record.shape, info.shape, sizeof(record.shape));
  __builtin_memcpy(record.original_shape, info.originalShape, sizeof(record.original_shape));
  return record;
}

inline AscendC::ShapeInfo FromRecord(const ShapeRecord& record) {
  return {record.rank, record.shape, record.original_rank, record.original_shape,
          static_cast<AscendC::DataFormat>(record.format)};
}

}  // namespace toprope
