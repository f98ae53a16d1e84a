// High-level operations that only move or make elements. A null `scratch` stands for the part of UB that the
// TPipe has left, and scalars come as their bits.
#pragma once

#include "toprope/abi/data_format.h"
#include "toprope/abi/typed_view.h"
#include "toprope/host/row_tiling_structs.h"

namespace toprope {

void BroadcastAxis(TypedView dst, const View& src, const uint32_t* dst_shape, const uint32_t* src_shape,
                   int32_t rank, int32_t axis, const View* scratch, const Call& call);

void PadRows(TypedView dst, const View& src, PaddedRows shape, uint32_t left, uint32_t right, uint32_t value,
             const View* scratch, const Call& call);
void UnpadRows(TypedView dst, const View& src, uint32_t rows, uint32_t width, uint32_t right,
               const View* scratch, const Call& call);

// `scene` is the value of a TransposeType.
void TransposeScene(TypedView dst, const View& src, uint32_t scene,
                    const AscendC::tiling::ConfusionTransposeTiling& tiling, const View* scratch,
                    const Call& call);

// Between NCDHW, of the shape `ncdhw`, and `blocked`.
void ConvertFormat(TypedView dst, const View& src, AscendC::DataFormat blocked, bool to_blocked,
                   const int64_t (&ncdhw)[5], const View* scratch, const Call& call);

// The older spellings have no page in the reference, and take every type that Duplicate does.
void FillGlobal(TypedView dst, uint64_t count, uint32_t value, bool older_spelling, const Call& call);
void MakeProgression(TypedView dst, uint32_t first, uint32_t step, int32_t count, const Call& call);

struct MaskedRows {
  uint32_t rows;
  uint32_t columns;
  uint32_t mask_width;
};
// Takes `scalar` where the mask is not zero, or if `scalar_first` where it is zero.
void SelectByElements(TypedView dst, const View& src, uint32_t scalar, bool scalar_first, TypedView mask,
                      MaskedRows shape, bool reuse_mask, const View& scratch, const Call& call);
void DropElements(TypedView dst, const View& src, const View& mask, float keep, MaskedRows shape,
                  uint32_t mode, const View* scratch, const Call& call);

}  // namespace toprope
