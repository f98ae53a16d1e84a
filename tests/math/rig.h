// Tensors in UB for tests of single calls.
#pragma once

#include <cmath>
#include <random>
#include <vector>

#include "kernel_operator.h"
#include "support/kernel_harness.h"
#include "support/simd_targets.h"

namespace toprope::test {

// To be made inside a kernel.
class Ub {
 public:
  // Its contents are undefined.
  template <typename T>
  AscendC::LocalTensor<T> Take(uint32_t count) {
    AscendC::TBuf<AscendC::TPosition::VECCALC> buffer;
    pipe_.InitBuffer(buffer, WholeBlocks(BytesOfElements<T>(count)));
    AscendC::LocalTensor<T> tensor = buffer.Get<T>();
    tensor.SetSize(count);
    return tensor;
  }

  template <typename T, typename Value = float>
  AscendC::LocalTensor<T> Put(const std::vector<Value>& values) {
    const AscendC::LocalTensor<T> tensor = Take<T>(values.size());
    for (uint32_t i = 0; i < values.size(); ++i) tensor.SetValue(i, values[i]);
    return tensor;
  }

 private:
  AscendC::TPipe pipe_;
};

template <typename Value = float, typename T>
std::vector<Value> ValuesOf(const AscendC::LocalTensor<T>& tensor) {
  std::vector<Value> values;
  for (uint32_t i = 0; i < tensor.GetSize(); ++i) values.push_back(static_cast<Value>(tensor.GetValue(i)));
  return values;
}

inline LaunchResult InKernel(const std::function<void(Ub&)>& body, const KernelOptions& options = {}) {
  return RunKernel(
      [&] {
        Ub ub;
        body(ub);
      },
      options);
}

inline void ExpectClean(const std::function<void(Ub&)>& body, const KernelOptions& options = {}) {
  EXPECT_EQ(FindingsOf(InKernel(body, options)), "");
}

// Seeded, and exact in T.
template <typename T = float>
std::vector<float> Uniform(size_t count, double low, double high, uint32_t seed = 1) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<double> distribution(low, high);
  std::vector<float> values(count);
  for (float& value : values) value = static_cast<T>(distribution(random));
  return values;
}

inline float AsHalf(double value) { return half(value); }

}  // namespace toprope::test
