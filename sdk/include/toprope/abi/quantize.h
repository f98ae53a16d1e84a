// Quantisation and its inverses.
#pragma once

#include <cstdint>

#include "toprope/abi/view.h"

namespace toprope {

// A scale or an offset: a tensor, or else `value`.
struct Coefficient {
  const View* tensor = nullptr;
  float value = 0;
};

// In all of these a null `scratch` stands for what the TPipe has left.
struct QuantOperands {
  const View* dst;
  const View* src;
  const View* scratch;
  Coefficient scale;
  Coefficient offset;
};

struct QuantCounts {
  uint32_t elements;
  uint32_t scales = 0;
  uint32_t offsets = 0;
};
void RunQuant(const QuantOperands& operands, DataType type, const QuantCounts& counts, Site site);

struct DequantShape {
  uint32_t rows;
  uint32_t columns;
  uint32_t used_columns;
  bool folds_single_row;
};
void RunDequant(const QuantOperands& operands, DataType dst_type, DataType scale_type,
                const DequantShape& shape, Site site);
// The older form, which repeats the whole of the scale tensor over `count` elements.
void RunDequant(const QuantOperands& operands, DataType dst_type, DataType scale_type, uint32_t count,
                Site site);

struct AntiQuantShape {
  uint32_t k;
  bool transposed;
  // How many groups the caller says that the K axis is cut into; 0 leaves it to the tensors' ShapeInfo.
  uint32_t scale_groups;
  uint32_t offset_groups;
};
void RunAntiQuant(const QuantOperands& operands, DataType dst_type, DataType src_type,
                  const AntiQuantShape& shape, Site site);

}  // namespace toprope
