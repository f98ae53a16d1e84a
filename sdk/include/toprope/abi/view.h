// An operand as the library sees it: a tensor or a raw pointer without its element type.
#pragma once

#include <cstdint>

#include "toprope/abi/hardware.h"
#include "toprope/abi/site.h"

namespace toprope {

constexpr uint64_t kUnknownSize = UINT64_MAX;

struct View {
  uint64_t address = 0;           // A host address in GM; an offset in every other space.
  uint64_t bytes = kUnknownSize;  // From `address` to the end of the tensor.
  Site origin{};                  // Where this view was made.
  uint16_t buffer = 0;            // The on-chip buffer that it was cut from; 0 for none.
  uint16_t shape = 0;             // The core's record of its ShapeInfo; 0 for none.
  Space space = Space::kNone;     // kNone until a tensor is bound to memory.
  uint8_t position = 0;           // Its AscendC::TPosition.
  uint8_t cache_mode = 0;         // Its AscendC::CacheMode.
  bool raw = false;               // A pointer, which the compiler's automatic synchronisation cannot see.

  // The view that starts `offset` bytes further on.
  constexpr View Advanced(uint64_t offset) const {
    View view = *this;
    view.address += offset;
    if (bytes != kUnknownSize) view.bytes = offset < bytes ? bytes - offset : 0;
    return view;
  }
};

}  // namespace toprope
