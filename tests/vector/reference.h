// What each lane-wise instruction gives for one lane, written from the documentation in long double.
#pragma once

#include <cstdint>

#include "toprope/abi/elementwise.h"

namespace toprope::test {

struct Saturation {
  bool floats = false;
  bool integers = false;
  bool casts = true;
};

// All of these are bit patterns.
struct Lane {
  uint64_t src0;
  uint64_t src1;  // Or the scalar.
  uint64_t old;   // dst, or the half scale, or the bit of a selection.
  uint32_t index;
};

bool IsFloating(DataType type);
long double Decode(DataType type, uint64_t bits);
// Integers saturate.
uint64_t Encode(DataType type, long double value, Rounding rounding = Rounding::kRint);

uint64_t Expected(VectorOperation operation, const Lane& lane, const Saturation& saturation);

}  // namespace toprope::test
