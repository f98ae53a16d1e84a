#include "toprope/host/sort.h"

#include "chip/chip.h"
#include "tiling/rows.h"

namespace AscendC {

using platform_ascendc::PlatformAscendC;

uint32_t GetConcatTmpSize(const PlatformAscendC& platform, uint32_t count, uint32_t type_size) {
  return ChipOf(platform).arch.number == 2201 ? 0 : GetSortTmpSize(platform, count, type_size);
}

uint32_t GetSortTmpSize(const PlatformAscendC& platform, uint32_t count, uint32_t type_size) {
  return count * toprope::SortRecordBytes(ChipOf(platform).arch.number, type_size);
}

void GetSortMaxMinTmpSize(const TensorShape& shape, TensorDataType value_type, TensorDataType, bool,
                          const SortConfig&, uint32_t& max_value, uint32_t& min_value) {
  const uint64_t record =
      toprope::SortRecordBytes(toprope::SelectedChip().arch.number, ge::GetSizeByDataType(value_type));
  toprope::AtLeastOneBlock({toprope::WholeBlocks(toprope::ElementsOf(shape) * record)})
      .Give(max_value, min_value);
}

bool GetTopKMaxMinTmpSize(const PlatformAscendC& platform, int32_t inner, int32_t outer, bool, bool,
                          TopKMode mode, bool, uint32_t type_size, uint32_t& max_value, uint32_t& min_value) {
  const bool small = mode == TopKMode::TOPK_NSMALL;
  if (outer < 1 || inner < 1 || inner % 32 != 0 || inner > (small ? 32 : toprope::kMaxTopKColumns))
    return false;
  const toprope::RowShape shape{static_cast<uint64_t>(outer), static_cast<uint64_t>(inner)};
  toprope::TopKScratch(shape, GetSortTmpSize(platform, 1, type_size), small).Give(max_value, min_value);
  return true;
}

bool TopKTilingFunc(const PlatformAscendC& platform, int32_t inner, int32_t outer, int32_t k,
                    uint32_t type_size, bool has_indices, TopKMode mode, bool largest,
                    toprope::TopkTilingOutput tiling) {
  uint32_t most = 0;
  uint32_t least = 0;
  if (k < 1 || k > inner || (type_size != 2 && type_size != 4)) return false;
  if (!GetTopKMaxMinTmpSize(platform, inner, outer, false, has_indices, mode, largest, type_size, most,
                            least))
    return false;
  tiling.Store({.tmpLocalSize = static_cast<int32_t>(least / type_size),
                .allDataSize = inner * outer,
                .sortRepeat = static_cast<uint32_t>(inner / 32),
                .kAlignFourBytes = (k + 7) / 8 * 8,
                .kAlignTwoBytes = (k + 15) / 16 * 16});
  return true;
}

}  // namespace AscendC
