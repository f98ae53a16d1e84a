// The arithmetic of Mmad. Each sum runs along K in order with fused multiply-adds, on every host.
#pragma once

#include <cstddef>
#include <cstdint>

#include "toprope/abi/hardware.h"

namespace toprope::cube {

enum class Precision : uint8_t { kFull, kHf32TiesToEven, kHf32TiesToZero };

struct Multiplication {
  std::byte* c;
  const std::byte* a;
  const std::byte* b;
  const std::byte* bias;  // Null for none.
  DataType type;
  uint32_t rows;        // A multiple of 16, or 1 for a plain row.
  uint32_t strips;      // Of 16 columns.
  uint32_t k;           // The chip ignores whatever pads K.
  uint32_t a_fractals;  // From one row of fractals in A to the next.
  bool accumulates;
  bool saturates;  // Floats only; integer sums always do.
  Precision precision;
};

void Multiply(const Multiplication& product);

}  // namespace toprope::cube
