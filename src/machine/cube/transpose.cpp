#include "machine/simd/dispatch.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "machine/cube/transpose.cpp"
#include <hwy/foreach_target.h>

#include "machine/cube/transpose-inl.h"

HWY_BEFORE_NAMESPACE();
namespace toprope::simd::HWY_NAMESPACE {

// Widened to a byte each, nibbles take the bytes' path.
void TransposeNibbles(std::byte* dst, const std::byte* src, const cube::Tile& tile) {
  constexpr uint32_t kMaxSide = 64;
  std::byte wide[kMaxSide][kMaxSide];
  std::byte turned[kMaxSide][kMaxSide];
  for (uint32_t row = 0; row < tile.rows; ++row) {
    for (uint32_t pair = 0; pair < tile.columns / 2; ++pair) {
      wide[row][2 * pair] = src[row * tile.src_stride + pair] & std::byte{0xF};
      wide[row][2 * pair + 1] = src[row * tile.src_stride + pair] >> 4;
    }
  }
  TransposeSquares<uint8_t>(turned[0], wide[0], {tile.rows, tile.columns, 8, kMaxSide, kMaxSide});
  for (uint32_t row = 0; row < tile.columns; ++row) {
    for (uint32_t pair = 0; pair < tile.rows / 2; ++pair) {
      dst[row * tile.dst_stride + pair] = turned[row][2 * pair] | turned[row][2 * pair + 1] << 4;
    }
  }
}

void TransposeTile(std::byte* dst, const std::byte* src, const cube::Tile& tile) {
  switch (tile.element_bits) {
    case 4: return TransposeNibbles(dst, src, tile);
    case 8: return TransposeSquares<uint8_t>(dst, src, tile);
    case 16: return TransposeSquares<uint16_t>(dst, src, tile);
    default: return TransposeSquares<uint32_t>(dst, src, tile);
  }
}

}  // namespace toprope::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace toprope::simd {

auto* CurrentTileTransposer() { return &TOPROPE_DISPATCH(TransposeTile); }

}  // namespace toprope::simd

namespace toprope::cube {

void TransposeTile(std::byte* dst, const std::byte* src, const Tile& tile) {
  simd::CurrentTileTransposer()(dst, src, tile);
}

void TraceTile(Dataflow& flow, Place dst, Place src, const Tile& tile) {
  const uint32_t element = (tile.element_bits + 7) / 8;
  for (uint32_t row = 0; row < tile.rows; ++row) {
    const uint64_t from = src.address + row * tile.src_stride;
    if (flow.IsDefined({src.space, from}, tile.columns * tile.element_bits / 8)) continue;
    for (uint32_t column = 0; column < tile.columns; ++column) {
      flow.Copy({dst.space, dst.address + column * tile.dst_stride + row * tile.element_bits / 8},
                {src.space, from + column * tile.element_bits / 8}, element);
    }
  }
}

}  // namespace toprope::cube
#endif
