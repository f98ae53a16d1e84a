#include "toprope/host/normalize.h"

#include "tiling/rows.h"

namespace AscendC {
namespace {

using toprope::RowShape;

uint32_t Axis(const TensorShape& shape, size_t axis) { return std::max<int64_t>(shape.GetDim(axis), 0); }

uint32_t Padded(uint64_t count, uint32_t type_size) {
  return type_size == 0 ? count : toprope::WholeBlocks(count * type_size) / type_size;
}

// {B, S, H}, perhaps followed by the original H.
RowShape Tokens(const TensorShape& shape) {
  return {uint64_t{Axis(shape, 0)} * Axis(shape, 1), Axis(shape, 2)};
}
uint32_t OriginalH(const TensorShape& shape) { return Axis(shape, shape.GetDimNum() > 3 ? 3 : 2); }

template <typename Tiling>
Tiling Describe(const TensorShape& shape, uint32_t original_h) {
  return {.bLength = Axis(shape, 0),
          .sLength = Axis(shape, 1),
          .hLength = Axis(shape, 2),
          .originalHLength = original_h};
}

template <typename Tiling>
Tiling DescribeLayerNorm(const TensorShape& shape, uint32_t original_h, uint32_t space) {
  auto tiling = Describe<Tiling>(shape, original_h);
  tiling.meanVarSize = tiling.bLength * tiling.sLength;
  tiling.inputXSize = tiling.meanVarSize * tiling.hLength;
  tiling.tmpBufSize = space / sizeof(float);
  tiling.lastDimValueBack = 1.0F / original_h;
  return tiling;
}

bool Accepts(const TensorShape& shape, bool basic_block) {
  return shape.GetDimNum() == 3 && toprope::ElementsOf(shape) != 0 &&
         (!basic_block || toprope::IsBasicBlock(Tokens(shape)));
}

bool PadsOnlyH(const TensorShape& shape, const TensorShape& original, bool basic_block) {
  return Axis(original, 0) == Axis(shape, 0) && Axis(original, 1) == Axis(shape, 1) &&
         Axis(original, 2) > 0 &&
         (basic_block ? Axis(original, 2) == Axis(shape, 2) : Axis(original, 2) <= Axis(shape, 2));
}

RowShape Batch(const TensorShape& shape, const TensorShape& original) {
  return {Axis(original, 0), uint64_t{Axis(shape, 1)} * Axis(shape, 2)};
}

tiling::GroupNormTiling DescribeGroups(const TensorShape& shape, uint32_t type_size, uint32_t groups) {
  tiling::GroupNormTiling tiling{
      .n = Axis(shape, 0), .c = Axis(shape, 1), .hw = Axis(shape, 2) * Axis(shape, 3), .g = groups};
  tiling.d = groups == 0 ? 0 : tiling.c / groups;
  tiling.hwAlignSize = Padded(tiling.hw, type_size);
  tiling.dhwAlignSize = tiling.d * tiling.hwAlignSize;
  tiling.inputXSize = tiling.n * tiling.c * tiling.hwAlignSize;
  tiling.meanVarSize = tiling.n * groups;
  tiling.factor = 1.0F / (tiling.d * tiling.hw);
  return tiling;
}

}  // namespace

void GetLayerNormMaxMinTmpSize(const TensorShape& shape, uint32_t type_size, bool, uint32_t& max_value,
                               uint32_t& min_value) {
  toprope::NormScratch(Tokens(shape), type_size).Give(max_value, min_value);
}
void GetLayerNormNDTilingInfo(const TensorShape& shape, uint32_t space, uint32_t, bool,
                              toprope::LayerNormTilingOutput tiling) {
  tiling.Store(DescribeLayerNorm<tiling::LayerNormTiling>(shape, OriginalH(shape), space));
}
void GetLayerNormNDTillingInfo(const TensorShape& shape, uint32_t space, uint32_t type_size,
                               bool reuse_source, optiling::LayerNormTiling& tiling) {
  GetLayerNormNDTilingInfo(shape, space, type_size, reuse_source, tiling);
}

void GetLayerNormGradMaxMinTmpSize(const TensorShape& shape, uint32_t, bool, uint32_t& max_value,
                                   uint32_t& min_value) {
  toprope::NormGradScratch(Tokens(shape)).Give(max_value, min_value);
}
void GetLayerNormGradNDTilingInfo(const TensorShape& shape, uint32_t space, uint32_t, bool,
                                  toprope::LayerNormGradTilingOutput tiling) {
  auto plain = Describe<tiling::LayerNormGradTiling>(shape, OriginalH(shape));
  plain.stackBufferSize = space;
  tiling.Store(plain);
}

void GetLayerNormGradBetaMaxMinTmpSize(const TensorShape& shape, uint32_t, bool, uint32_t& max_value,
                                       uint32_t& min_value) {
  toprope::NormGradBetaScratch(Tokens(shape)).Give(max_value, min_value);
}
void GetLayerNormGradBetaNDTilingInfo(const TensorShape& shape, uint32_t space, uint32_t, bool,
                                      toprope::LayerNormGradBetaTilingOutput tiling) {
  auto plain = Describe<tiling::LayerNormGradBetaTiling>(shape, OriginalH(shape));
  plain.stackBufferSize = space;
  plain.bsLength = plain.bLength * plain.sLength;
  plain.bshLength = plain.bsLength * plain.hLength;
  tiling.Store(plain);
}

void GetLayerNormMaxMinTmpSize(const TensorShape& shape, uint32_t type_size, bool, bool, bool,
                               uint32_t& max_value, uint32_t& min_value) {
  toprope::NormScratch(RowShape::Of(shape), type_size).Give(max_value, min_value);
}
void GetLayerNormNDTilingInfo(const TensorShape& shape, uint32_t space, uint32_t type_size, bool, bool,
                              toprope::LayerNormSeparateTilingOutput tiling) {
  const uint32_t rows = Axis(shape, 0);
  const uint32_t columns = Axis(shape, 1);
  tiling.Store({.aLength = rows,
                .rLength = columns,
                .inputXSize = rows * Padded(columns, type_size),
                .meanVarSize = rows,
                .tmpBufSize = space / 4,
                .rValueBack = 1.0F / columns});
}
void GetNormalizeMaxMinTmpSize(const TensorShape& shape, uint32_t, uint32_t type_size, bool, bool, bool,
                               uint32_t& max_value, uint32_t& min_value) {
  toprope::NormalizeScratch(RowShape::Of(shape), type_size).Give(max_value, min_value);
}

bool GetRmsNormMaxMinTmpSize(const TensorShape& shape, uint32_t type_size, uint32_t& max_value,
                             uint32_t& min_value, bool basic_block) {
  if (!Accepts(shape, basic_block)) return false;
  toprope::NormScratch(Tokens(shape), type_size).Give(max_value, min_value);
  return true;
}
bool GetRmsNormTilingInfo(const TensorShape& shape, const TensorShape& original, uint32_t space,
                          uint32_t type_size, toprope::RmsNormTilingOutput tiling, bool basic_block) {
  if (!Accepts(shape, basic_block) || !PadsOnlyH(shape, original, basic_block)) return false;
  if (space < toprope::NormScratch(Tokens(shape), type_size).least) return false;
  auto plain = Describe<tiling::RmsNormTiling>(shape, Axis(original, 2));
  plain.reciprocalOfHLength = 1.0F / plain.originalHLength;
  tiling.Store(plain);
  return true;
}

bool GetDeepNormMaxMinTmpSize(const TensorShape& shape, uint32_t type_size, bool, bool basic_block,
                              uint32_t& max_value, uint32_t& min_value) {
  return Axis(shape, 2) <= toprope::kMaxDeepNormColumns &&
         GetRmsNormMaxMinTmpSize(shape, type_size, max_value, min_value, basic_block);
}
bool GetDeepNormTilingInfo(const TensorShape& shape, const TensorShape& original, uint32_t space,
                           uint32_t type_size, bool reuse_source, bool basic_block,
                           toprope::DeepNormTilingOutput tiling) {
  uint32_t most = 0;
  uint32_t least = 0;
  if (!GetDeepNormMaxMinTmpSize(shape, type_size, reuse_source, basic_block, most, least)) return false;
  if (space < least || !PadsOnlyH(shape, original, basic_block)) return false;
  tiling.Store(DescribeLayerNorm<tiling::DeepNormTiling>(shape, Axis(original, 2), space));
  return true;
}

bool GetBatchNormMaxMinTmpSize(const TensorShape& shape, const TensorShape& original, uint32_t type_size,
                               bool, uint32_t& max_value, uint32_t& min_value, bool basic_block) {
  const RowShape batch = Batch(shape, original);
  if (!Accepts(shape, false) || batch.rows == 0 || batch.columns * type_size % toprope::kBlockBytes != 0)
    return false;
  if (basic_block && !toprope::IsBasicBlock(batch)) return false;
  toprope::BatchNormScratch(batch).Give(max_value, min_value);
  return true;
}
bool GetBatchNormNDTilingInfo(const TensorShape& shape, const TensorShape& original, uint32_t space,
                              uint32_t type_size, bool reuse_source, toprope::BatchNormTilingOutput tiling,
                              bool basic_block) {
  uint32_t most = 0;
  uint32_t least = 0;
  if (!GetBatchNormMaxMinTmpSize(shape, original, type_size, reuse_source, most, least, basic_block) ||
      space < least)
    return false;
  tiling.Store({.originalBLength = Axis(original, 0),
                .meanVarSize = Axis(shape, 1) * Axis(shape, 2),
                .tmpBufSize = space / 4,
                .firstDimValueBack = 1.0F / Axis(original, 0)});
  return true;
}

void GetGroupNormMaxMinTmpSize(const TensorShape& shape, uint32_t type_size, bool, uint32_t groups,
                               uint32_t& max_value, uint32_t& min_value) {
  const tiling::GroupNormTiling tiling = DescribeGroups(shape, type_size, groups);
  toprope::NormScratch({tiling.meanVarSize, tiling.dhwAlignSize}, type_size).Give(max_value, min_value);
}
void GetGroupNormNDTilingInfo(const TensorShape& shape, uint32_t, uint32_t type_size, bool, uint32_t groups,
                              toprope::GroupNormTilingOutput tiling) {
  tiling.Store(DescribeGroups(shape, type_size, groups));
}

void GetWelfordUpdateMaxMinTmpSize(const TensorShape& shape, uint32_t, uint32_t, bool, bool,
                                   uint32_t& max_value, uint32_t& min_value) {
  toprope::WelfordScratch(toprope::ElementsOf(shape)).Give(max_value, min_value);
}
void GetWelfordFinalizeMaxMinTmpSize(const TensorShape& shape, uint32_t, bool, uint32_t& max_value,
                                     uint32_t& min_value) {
  toprope::WelfordScratch(toprope::ElementsOf(shape)).Give(max_value, min_value);
}

}  // namespace AscendC
