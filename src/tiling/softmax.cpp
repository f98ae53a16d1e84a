#include "toprope/host/softmax.h"

#include "tiling/rows.h"

namespace AscendC {
namespace {

using toprope::RowShape;

toprope::ScratchSize Scratch(const TensorShape& shape, bool copies_row) {
  return toprope::SoftmaxScratch(RowShape::Of(shape), copies_row);
}

template <typename Tiling = tiling::SoftMaxTiling>
Tiling Split(const TensorShape& shape, uint32_t statistic_size, uint32_t space, bool copies_row) {
  const RowShape matrix = RowShape::Of(shape);
  return toprope::SplitSoftmax<Tiling>(matrix.rows, matrix.columns, statistic_size, space, copies_row);
}

}  // namespace

uint32_t GetSoftMaxMaxTmpSize(const TensorShape& shape, uint32_t type_size, bool) {
  return Scratch(shape, type_size == 2).most;
}
uint32_t GetSoftMaxMinTmpSize(const TensorShape& shape, uint32_t type_size, bool) {
  return Scratch(shape, type_size == 2).least;
}
void SoftMaxTilingFunc(const TensorShape& shape, uint32_t type_size, uint32_t space,
                       toprope::SoftMaxTilingOutput tiling) {
  tiling.Store(Split(shape, type_size, space, type_size == 2));
}
bool IsBasicBlockInSoftMax(const tiling::SoftMaxTiling& tiling, uint32_t type_size) {
  return tiling.tailM == 0 && toprope::IsSoftmaxBasicBlock({tiling.splitM, tiling.splitK}, type_size);
}
bool IsBasicBlockInSoftMax(const optiling::SoftMaxTiling& tiling, uint32_t type_size) {
  return IsBasicBlockInSoftMax(
      tiling::SoftMaxTiling{
          .splitM = tiling.get_splitM(), .splitK = tiling.get_splitK(), .tailM = tiling.get_tailM()},
      type_size);
}

uint32_t GetLogSoftMaxMaxTmpSize(const TensorShape& shape, uint32_t type_size, bool reuse_source) {
  return GetSoftMaxMaxTmpSize(shape, type_size, reuse_source);
}
uint32_t GetLogSoftMaxMinTmpSize(const TensorShape& shape, uint32_t type_size, bool reuse_source) {
  return GetSoftMaxMinTmpSize(shape, type_size, reuse_source);
}
void LogSoftMaxTilingFunc(const TensorShape& shape, uint32_t type_size, uint32_t space,
                          toprope::LogSoftMaxTilingOutput tiling) {
  tiling.Store(Split<tiling::LogSoftMaxTiling>(shape, type_size, space, type_size == 2));
}

uint32_t GetSoftMaxFlashMaxTmpSize(const TensorShape& shape, uint32_t type_size, bool, bool reuse_source) {
  return GetSoftMaxMaxTmpSize(shape, type_size, reuse_source);
}
uint32_t GetSoftMaxFlashMinTmpSize(const TensorShape& shape, uint32_t type_size, bool, bool reuse_source) {
  return GetSoftMaxMinTmpSize(shape, type_size, reuse_source);
}
void SoftMaxFlashTilingFunc(const TensorShape& shape, uint32_t type_size, uint32_t space,
                            toprope::SoftMaxTilingOutput tiling, bool) {
  SoftMaxTilingFunc(shape, type_size, space, tiling);
}

uint32_t GetSoftMaxFlashV2MaxTmpSize(const TensorShape& shape, uint32_t type_size, uint32_t, bool, bool,
                                     bool) {
  return GetSoftMaxMaxTmpSize(shape, type_size, false);
}
uint32_t GetSoftMaxFlashV2MinTmpSize(const TensorShape& shape, uint32_t type_size, uint32_t, bool, bool,
                                     bool) {
  return GetSoftMaxMinTmpSize(shape, type_size, false);
}
void SoftMaxFlashV2TilingFunc(const TensorShape& shape, uint32_t type_size, uint32_t statistic_size,
                              uint32_t space, toprope::SoftMaxTilingOutput tiling, bool, bool, bool) {
  tiling.Store(Split(shape, statistic_size, space, type_size == 2));
}

void GetSoftMaxFlashV3MaxMinTmpSize(const TensorShape& shape, uint32_t, uint32_t, uint32_t& max_value,
                                    uint32_t& min_value, bool, bool) {
  Scratch(shape, true).Give(max_value, min_value);
}
void SoftMaxFlashV3TilingFunc(const TensorShape& shape, uint32_t, uint32_t statistic_size, uint32_t space,
                              toprope::SoftMaxTilingOutput tiling, bool, bool) {
  tiling.Store(Split(shape, statistic_size, space, true));
}

uint32_t GetSoftMaxGradMaxTmpSize(const TensorShape& shape, uint32_t, bool, bool) {
  return Scratch(shape, true).most;
}
uint32_t GetSoftMaxGradMinTmpSize(const TensorShape& shape, uint32_t, bool, bool) {
  return Scratch(shape, true).least;
}
void SoftMaxGradTilingFunc(const TensorShape& shape, uint32_t type_size, uint32_t space,
                           toprope::SoftMaxTilingOutput tiling, bool) {
  tiling.Store(Split(shape, type_size, space, true));
}

}  // namespace AscendC
