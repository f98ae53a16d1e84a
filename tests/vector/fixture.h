// Short ways to put values in UB and read them back, inside a kernel.
#pragma once

#include <vector>

#include "kernel_operator.h"
#include "support/kernel_harness.h"

namespace toprope::test {

// Slots are 2 KiB apart.
template <typename T>
AscendC::LocalTensor<T> InSlot(uint32_t slot, uint32_t count = ElementsInBytes<T>(2048),
                               Site site = Site::Here()) {
  return {AscendC::TPosition::VECCALC, slot * 2048, count, site};
}

// Repeats `values` until there are `count`.
template <typename T>
AscendC::LocalTensor<T> Filled(uint32_t slot, const std::vector<double>& values, uint32_t count = 128) {
  const AscendC::LocalTensor<T> tensor = InSlot<T>(slot, count);
  for (uint32_t index = 0; index < count; ++index) tensor.SetValue(index, values[index % values.size()]);
  return tensor;
}

template <typename T>
std::vector<double> Read(const AscendC::LocalTensor<T>& tensor, uint32_t count, uint32_t first = 0,
                         uint32_t step = 1) {
  std::vector<double> values(count);
  for (uint32_t index = 0; index < count; ++index) values[index] = tensor.GetValue(first + index * step);
  return values;
}

using Values = std::vector<double>;

inline void RunCleanly(const std::function<void()>& body) { EXPECT_EQ(FindingsOf(RunKernel(body)), ""); }

}  // namespace toprope::test
