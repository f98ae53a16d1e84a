// clang-format off
#include "machine/simd/dispatch.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "machine/reorder/lane_orders.cpp"
#include <hwy/foreach_target.h>
// clang-format on

#include <algorithm>
#include <cstring>

#include "machine/reorder/lane_orders.h"
#include "machine/simd/floats-inl.h"
#include "machine/simd/transpose-inl.h"

HWY_BEFORE_NAMESPACE();
namespace toprope::simd::HWY_NAMESPACE {
namespace {

// A tile is a square whose rows fill 128 bits, or a single element on the portable target.
template <typename T>
using TileTag = hn::CappedTag<T, 16 / sizeof(T)>;
template <typename T>
constexpr size_t kTile = hn::MaxLanes(TileTag<T>());

template <typename T>
HWY_INLINE auto LoadTileRow(const std::byte* from) {
  return hn::LoadU(TileTag<T>(), reinterpret_cast<const T*>(from));
}

template <typename T>
void TransposeMatrixOf(std::byte* dst, size_t dst_stride, const std::byte* src, size_t src_stride,
                       size_t rows, size_t columns) {
  constexpr size_t kSide = kTile<T>;
  const TileTag<T> d;
  // A short tile goes first. Where dst is dense it can spill into the next row, which is written later.
  const size_t short_rows = rows % kSide;
  const std::byte* spill_end = dst + (dst_stride == rows * sizeof(T) ? columns * dst_stride : 0);
  for (size_t column = 0; column < columns; column += kSide) {
    const size_t width = std::min(kSide, columns - column);
    for (size_t row = rows - short_rows + (short_rows != 0 ? kSide : 0); row != 0;) {
      row -= kSide;
      hn::Vec<TileTag<T>> tile[kSide];
      const std::byte* from = src + row * src_stride + column * sizeof(T);
      if (row + kSide <= rows) {
#pragma GCC unroll 16
        for (size_t i = 0; i < kSide; ++i, from += src_stride) tile[i] = LoadTileRow<T>(from);
      } else {
#pragma GCC unroll 16
        for (size_t i = 0; i < kSide; ++i)
          tile[i] = LoadTileRow<T>(from + (i < short_rows ? i * src_stride : 0));
      }
      TransposeTiles(d, tile);
      std::byte* to = dst + column * dst_stride + row * sizeof(T);
      if (width == kSide &&
          (row + kSide <= rows || to + (kSide - 1) * dst_stride + sizeof(tile[0]) <= spill_end)) {
#pragma GCC unroll 16
        for (size_t i = 0; i < kSide; ++i) hn::StoreU(tile[i], d, reinterpret_cast<T*>(to + i * dst_stride));
        continue;
      }
      HWY_ALIGN T held[kSide][kSide];
#pragma GCC unroll 16
      for (size_t i = 0; i < kSide; ++i) hn::Store(tile[i], d, held[i]);
      for (size_t i = 0; i < width; ++i, to += dst_stride) {
        row + kSide <= rows ? std::memcpy(to, held[i], sizeof(held[i]))
                            : std::memcpy(to, held[i], short_rows * sizeof(T));
      }
    }
  }
}

// The result is a matrix of 16 columns. A row of it fills half a block, a block or two.
template <typename T>
void TransposeListsOf(const BlockLists& lists, size_t repeats) {
  constexpr size_t kSide = kTile<T>;
  constexpr size_t kColumns = sizeof(T) == 4 ? 8 : 16;
  constexpr size_t kPiece = sizeof(T) == 4 ? 8 : 16;  // The elements for one destination.
  // Two tiles side by side, where vectors are wide enough.
  const hn::CappedTag<T, kPiece> d;
  constexpr size_t kStep = hn::MaxLanes(d);
  for (size_t repeat = 0; repeat < repeats; ++repeat) {
    hn::Vec<decltype(d)> pieces[kBlockListSize][kPiece / kStep];
#pragma GCC unroll 2
    for (size_t column = 0; column < kColumns; column += kSide) {
      const size_t offset = repeat * lists.src_stride + column * sizeof(T);
#pragma GCC unroll 2
      for (size_t row = 0; row < kBlockListSize; row += kStep) {
        hn::Vec<decltype(d)> tiles[kSide];
#pragma GCC unroll 16
        for (size_t i = 0; i < kSide; ++i) {
          const auto low = LoadTileRow<T>(lists.src[row + i] + offset);
          if constexpr (kStep == kSide) {
            tiles[i] = low;
          } else {
#if HWY_TARGET != HWY_SCALAR
            tiles[i] = hn::Combine(d, LoadTileRow<T>(lists.src[row + kSide + i] + offset), low);
#endif
          }
        }
        TransposeTiles(d, tiles);
#pragma GCC unroll 16
        for (size_t i = 0; i < kSide; ++i)
          pieces[((column + i) * kBlockListSize + row) / kPiece][row % kPiece / kStep] = tiles[i];
      }
    }
#pragma GCC unroll 16
    for (size_t piece = 0; piece < kBlockListSize; ++piece) {
      T* to = reinterpret_cast<T*>(lists.dst[piece] + repeat * lists.dst_stride);
      for (size_t part = 0; part < kPiece / kStep; ++part)
        hn::StoreU(pieces[piece][part], d, to + part * kStep);
    }
  }
}

}  // namespace

void TransposeLists(const BlockLists& lists, uint32_t element, uint32_t repeats) {
  (element == 1   ? TransposeListsOf<uint8_t>
   : element == 2 ? TransposeListsOf<uint16_t>
                  : TransposeListsOf<uint32_t>)(lists, repeats);
}

void TransposeMatrix(std::byte* dst, size_t dst_stride, const std::byte* src, size_t src_stride,
                     uint32_t element, size_t rows, size_t columns) {
  // Strips of 16 rows go through the block transpose, which uses wider vectors.
  if (element != 1 && rows % kBlockListSize == 0 && columns * element % kBlockBytes == 0) {
    const size_t halves = element / 2;
    BlockLists lists{{}, {}, kBlockBytes / element * dst_stride, kBlockBytes};
    for (size_t row = 0; row < rows; row += kBlockListSize) {
      for (size_t i = 0; i < kBlockListSize; ++i) {
        lists.src[i] = src + (row + i) * src_stride;
        lists.dst[i] =
            dst + (i >> (halves - 1)) * dst_stride + row * element + (i & (halves - 1)) * kBlockBytes;
      }
      HWY_NAMESPACE::TransposeLists(lists, element, columns * element / kBlockBytes);
    }
    return;
  }
  (element == 1   ? TransposeMatrixOf<uint8_t>
   : element == 2 ? TransposeMatrixOf<uint16_t>
                  : TransposeMatrixOf<uint32_t>)(dst, dst_stride, src, src_stride, rows, columns);
}

// A score's place is the number that beat it, and an earlier score wins a tie.
void RankScores(const std::byte* scores, DataType type, int32_t* ranks) {
  const IntTag d;
  HWY_ALIGN int32_t keys[kRankedScores];
  for (size_t lane = 0; lane < kRankedScores; lane += kFloatLanes) {
    const Floats score = type == DataType::kHalf ? LoadFloats(reinterpret_cast<const Half*>(scores) + lane)
                                                 : LoadFloats(reinterpret_cast<const float*>(scores) + lane);
    const Ints magnitude = BitsOf(hn::Abs(score));
    const Ints key = hn::IfThenElse(hn::Lt(BitsOf(score), hn::Zero(d)), hn::Neg(magnitude), magnitude);
    hn::Store(hn::IfThenElse(hn::RebindMask(d, hn::IsNaN(score)), SplatInt(INT32_MAX), key), d, keys + lane);
  }
  for (size_t lane = 0; lane < kRankedScores; lane += kFloatLanes) {
    const Ints key = hn::Load(d, keys + lane);
    const Ints below = hn::Sub(key, SplatInt(1));
    Ints rank = hn::Zero(d);
    for (size_t first = 0; first < kRankedScores; first += kFloatLanes) {
      const Ints outside = first < lane ? below : key;
      const auto count = [&](size_t other, Ints threshold) {
        rank = hn::Sub(rank, hn::VecFromMask(d, hn::Gt(SplatInt(keys[first + other]), threshold)));
      };
      if (first != lane) {
#pragma GCC unroll 16
        for (size_t other = 0; other < kFloatLanes; ++other) count(other, outside);
        continue;
      }
#pragma GCC unroll 16
      for (size_t other = 0; other < kFloatLanes; ++other) {
        count(other, hn::Add(key, hn::VecFromMask(d, hn::Gt(hn::Iota(d, 0), SplatInt(other)))));
      }
    }
    hn::StoreU(rank, d, ranks + lane);
  }
}

}  // namespace toprope::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace toprope::simd {

void TransposeMatrix(std::byte* dst, size_t dst_stride, const std::byte* src, size_t src_stride,
                     uint32_t element, size_t rows, size_t columns) {
  TOPROPE_DISPATCH(TransposeMatrix)(dst, dst_stride, src, src_stride, element, rows, columns);
}
void TransposeLists(const BlockLists& lists, uint32_t element, uint32_t repeats) {
  TOPROPE_DISPATCH(TransposeLists)(lists, element, repeats);
}
void RankScores(const std::byte* scores, DataType type, int32_t* ranks) {
  TOPROPE_DISPATCH(RankScores)(scores, type, ranks);
}

}  // namespace toprope::simd
#endif
