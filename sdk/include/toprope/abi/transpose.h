// Transposes within UB.
#pragma once

#include <cstdint>

#include "toprope/abi/view.h"

namespace toprope {

// 16 x 16 elements of 16 bits. It may work in place.
void TransposeSquare(const View& dst, const View& src, DataType type, const Call& call);

constexpr int kBlockListSize = 16;
struct BlockListRepeats {
  uint32_t repeats;
  uint32_t dst_stride;  // In blocks. A single repeat starts one stride on.
  uint32_t src_stride;
  bool dst_high_half;  // For 8-bit types, which use half of each block.
  bool src_high_half;
};
// Each repeat transposes the matrix whose rows are the 16 source blocks.
void TransposeBlockLists(const View* dst, const View* src, DataType type, const BlockListRepeats& repeats,
                         const Call& call);
// The same with addresses in UB. `raw` hides the operands from the compiler's automatic synchronisation.
void TransposeBlockLists(const uint64_t* dst, const uint64_t* src, bool raw, DataType type,
                         const BlockListRepeats& repeats, const Call& call);

enum class ImageTranspose : uint8_t { kNothing, kSquare, kChannelsLast, kChannelsFirst, kOther };
struct ImageShape {
  uint32_t images;
  uint32_t channels;
  uint32_t height;
  uint32_t width;
};
void TransposeImages(const View& dst, const View& src, const View& scratch, DataType type,
                     ImageTranspose kind, const ImageShape& shape, const Call& call);

}  // namespace toprope
