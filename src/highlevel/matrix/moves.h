// Passes over host memory that convert, repeat or choose elements.
#pragma once

#include <cstddef>
#include <cstdint>

#include "toprope/abi/float16.h"
#include "toprope/abi/rearrange.h"

namespace toprope::matrix {

void WidenHalves(float* dst, const Half* src, size_t count);
void NarrowToHalves(Half* dst, const float* src, size_t count);

// Fills each of `rows` adjacent rows with its element of `values`, which has 1, 2 or 4 bytes.
void FillRows(void* dst, size_t row_bytes, size_t rows, const void* values, uint32_t element_bytes);

// values[i] = values[i - distance] + step, from `distance` to `count`. Both cover whole blocks.
void ExtendProgression(void* values, DataType type, uint32_t step, size_t distance, size_t count);

// Elements have 2 or 4 bytes, and rows whole blocks of them. The mask's have 1, 2 or 4.
void ChooseElements(void* dst, const void* src, uint32_t element_bytes, uint32_t scalar, bool scalar_if_clear,
                    const void* mask, uint32_t mask_bytes, MaskedRows shape);

// src * factor where the mask's byte, or with `bits` its bit, is set, and otherwise 0.
void KeepScaled(float* dst, const float* src, float factor, const uint8_t* mask, bool bits, MaskedRows shape);

}  // namespace toprope::matrix
