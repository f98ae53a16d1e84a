// The parts of UB that a block has taken pointers to. A pointer access elsewhere has overrun one of them.
#pragma once

#include <vector>

#include "toprope/abi/view.h"

namespace toprope {

class Core;

class ExposedTensors {
 public:
  void Add(Core& core, const View& view);
  // Gives a raw access the bounds and origin of the tensor that it lies in, or else of the nearest one.
  void Attribute(View& access) const;

 private:
  std::vector<View> tensors_;
};

}  // namespace toprope
