#include "machine/simd/staging.h"

#include "machine/simd/dispatch.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "machine/simd/staging.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "toprope/abi/hardware.h"

HWY_BEFORE_NAMESPACE();
namespace toprope::simd::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<uint8_t, kBlockBytes> kByteTag;
constexpr size_t kByteLanes = hn::MaxLanes(kByteTag);

void StageBlocks(uint8_t* staged, const uint8_t* from, BlockGrid grid) {
  for (size_t block = 0; block < grid.blocks; ++block, staged += kBlockBytes, from += grid.block_stride) {
    for (size_t row = 0; row < grid.rows; ++row) {
      for (size_t part = 0; part < kBlockBytes; part += kByteLanes)
        hn::StoreU(hn::LoadU(kByteTag, from + row * grid.row_stride + part), kByteTag,
                   staged + row * kRepeatBytes + part);
    }
  }
}

void UnstageBlocks(uint8_t* to, const uint8_t* staged, BlockGrid grid, uint32_t step,
                   const uint32_t* byte_masks) {
  for (size_t block = 0; block < grid.blocks; ++block, to += grid.block_stride, staged += step) {
    if (byte_masks[block] == 0) continue;
    for (size_t part = 0; part < kBlockBytes; part += kByteLanes) {
      const uint64_t bits = byte_masks[block] >> part;
      const auto changes = hn::LoadMaskBits(kByteTag, reinterpret_cast<const uint8_t*>(&bits));
      for (size_t row = 0; row < grid.rows; ++row) {
        uint8_t* place = to + row * grid.row_stride + part;
        const auto fresh = hn::LoadU(kByteTag, staged + row * kRepeatBytes + part);
        hn::StoreU(hn::IfThenElse(changes, fresh, hn::LoadU(kByteTag, place)), kByteTag, place);
      }
    }
  }
}

}  // namespace toprope::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace toprope::simd {

void StageBlocks(std::byte* staged, const std::byte* from, const BlockGrid& grid) {
  TOPROPE_DISPATCH(StageBlocks)
  (reinterpret_cast<uint8_t*>(staged), reinterpret_cast<const uint8_t*>(from), grid);
}

void UnstageBlocks(std::byte* to, const std::byte* staged, const BlockGrid& grid, uint32_t step,
                   const uint32_t* byte_masks) {
  TOPROPE_DISPATCH(UnstageBlocks)
  (reinterpret_cast<uint8_t*>(to), reinterpret_cast<const uint8_t*>(staged), grid, step, byte_masks);
}

}  // namespace toprope::simd
#endif
