// Runs a few instructions on known floats in UB, and samples the result.
#pragma once

#include <numeric>

#include "c_api/asc_simd.h"
#include "support/kernel_harness.h"

namespace toprope::test {

constexpr uint32_t kSampleSource = 1024;
constexpr uint32_t kSampleResult = 4096;
constexpr uint32_t kSampleSpare = 8192;

template <typename T>
AscendC::LocalTensor<T> UbTensor(uint32_t address, uint32_t count = 256) {
  return {AscendC::TPosition::VECCALC, address, count};
}

template <typename T>
T* UbArray(uint32_t address, uint32_t count = 256) {
  return reinterpret_cast<T*>(UbTensor<T>(address, count).GetPhyAddr());
}

// Runs body(z, x) with x[i] = i and z all -1, and returns z at the given places.
inline std::vector<float> Sample(std::initializer_list<int> places,
                                 const std::function<void(float*, float*)>& body) {
  std::vector<float> values(256);
  std::iota(values.begin(), values.end(), 0);
  const DeviceArray<float> in(values), out(256);
  EXPECT_EQ(FindingsOf(RunKernel([&] {
              float* const x = UbArray<float>(kSampleSource);
              float* const z = UbArray<float>(kSampleResult);
              copy_gm_to_ubuf(x, in.data(), 0, 1, 32, 0, 0);
              vector_dup(z, -1, 4, 1, 1, 8, 0);
              pipe_barrier(PIPE_ALL);
              body(z, x);
              set_vector_mask(-1, -1);
              set_flag(PIPE_V, PIPE_MTE3, EVENT_ID0);
              wait_flag(PIPE_V, PIPE_MTE3, EVENT_ID0);
              copy_ubuf_to_gm_align_b32(out.data(), z, 0, 1, 1024, 0, 0, 0, 0);
            })),
            "");
  std::vector<float> sampled;
  for (const int place : places) sampled.push_back(out.data()[place]);
  return sampled;
}

}  // namespace toprope::test
