// Which lanes a vector instruction works on, and where they lie.
#pragma once

#include <cstdint>

#include "toprope/abi/site.h"

namespace toprope {

// The lanes that a call asks for, and what it does to the mask register.
struct Mask {
  enum class Form : uint8_t { kCount, kLeading, kBits, kRegister };

  // The first `count` elements, however many repeats they take. Leaves normal mode and a full mask.
  static constexpr Mask Count(int64_t count) { return {Form::kCount, static_cast<uint64_t>(count), 0}; }
  // These two stay in the register. In counter mode `lanes` or `low` is the number of elements.
  static constexpr Mask Leading(uint64_t lanes) { return {Form::kLeading, lanes, 0}; }
  static constexpr Mask Bits(uint64_t high, uint64_t low) { return {Form::kBits, low, high}; }
  // Whatever the register holds: isSetMask = false, and every raw intrinsic.
  static constexpr Mask Register() { return {Form::kRegister, 0, 0}; }

  Form form;
  uint64_t low;
  uint64_t high;
};

// In 32-byte blocks, from start to start.
struct Strides {
  uint16_t block = 1;
  uint16_t repeat = 8;
};

// With Mask::Count the operands are unbroken, and the other members are ignored.
struct Repeats {
  Mask mask;
  uint32_t times = 1;
  Strides dst{};
  Strides src0{};
  Strides src1{};
};

// SetVectorMask(len) in normal mode.
void SetLeadingMask(int64_t lanes, const Call& call);

}  // namespace toprope
