// How many tiles of each operand L1 holds. Host tiling and constant tiling share the rule.
#pragma once

#include <cstdint>

namespace toprope {

struct L1Budget {
  int64_t bytes;
  int64_t a_tile_bytes;
  int64_t b_tile_bytes;
  bool groups_tiles;  // Whether stepM and stepN may exceed 1, which changes the order of Iterate.
};

// Sets the steps, the depths and shareL1Size from the single-core and base shapes. Fails if one tile of each
// operand does not fit.
template <typename Tiling>
constexpr bool ChooseSteps(Tiling& tiling, const L1Budget& l1) {
  const auto tiles = [](int64_t length, int64_t tile) { return (length + tile - 1) / tile; };
  const int64_t m = tiles(tiling.singleCoreM, tiling.baseM);
  const int64_t n = tiles(tiling.singleCoreN, tiling.baseN);
  const int64_t k = tiles(tiling.singleCoreK, tiling.baseK);
  const auto fits = [&](int64_t step_ka, int64_t depth_a, int64_t step_kb, int64_t depth_b) {
    const int64_t bytes = depth_a * l1.a_tile_bytes + depth_b * l1.b_tile_bytes;
    if (step_ka < 1 || step_kb < 1 || bytes > l1.bytes) return false;
    tiling.stepKa = static_cast<int32_t>(step_ka);
    tiling.stepKb = static_cast<int32_t>(step_kb);
    tiling.depthA1 = static_cast<int32_t>(depth_a);
    tiling.depthB1 = static_cast<int32_t>(depth_b);
    tiling.shareL1Size = static_cast<int32_t>(bytes);
    return true;
  };
  const bool whole = l1.groups_tiles && fits(k, m * k, k, n * k);
  tiling.stepM = whole ? static_cast<int32_t>(m) : 1;
  tiling.stepN = whole ? static_cast<int32_t>(n) : 1;
  if (whole || fits(k, m > 1 ? 2 * k : k, k, n > 1 ? 2 * k : k)) return true;

  // The operand that consecutive tiles have in common stays, and the other streams past it.
  const auto streamed = [&](int64_t kept_bytes, int64_t tile_bytes) {
    const int64_t step = (l1.bytes - k * kept_bytes) / (2 * tile_bytes);
    return step < k ? step : k;
  };
  if (n > 1 && (m == 1 || tiling.iterateOrder == 1)) {
    const int64_t step = streamed(l1.a_tile_bytes, l1.b_tile_bytes);
    if (fits(k, k, step, 2 * step)) return true;
  } else if (m > 1) {
    const int64_t step = streamed(l1.b_tile_bytes, l1.a_tile_bytes);
    if (fits(step, 2 * step, k, k)) return true;
  }
  // With a power of two, a program can double one operand's step and keep both in phase.
  int64_t step = 1;
  while (4 * step * (l1.a_tile_bytes + l1.b_tile_bytes) <= l1.bytes) step *= 2;
  return fits(step, 2 * step, step, 2 * step) || fits(1, 1, 1, 1);
}

}  // namespace toprope
