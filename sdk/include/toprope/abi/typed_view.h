// An operand of a high-level operation on rows.
#pragma once

#include "toprope/abi/view.h"

namespace toprope {

struct TypedView {
  const View* view = nullptr;  // Null for an optional operand that the call lacks.
  DataType type = DataType::kOther;
};

// `rows` rows that are `width` elements apart. Past its first `columns`, a row is padding.
struct PaddedRows {
  uint32_t rows;
  uint32_t width;
  uint32_t columns;
};

}  // namespace toprope
