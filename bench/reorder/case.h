// Times one instruction in a loop on one core, against a native loop over the same data.
#pragma once

#include <cstring>
#include <limits>
#include <random>

#include "kernel_operator.h"
#include "machine/core.h"
#include "support/compare.h"
#include "support/in_kernel.h"

namespace toprope::bench {

// Where the operands lie, in UB and in the baseline's memory.
constexpr uint32_t kSrc = 0;
constexpr uint32_t kAux = (64 << 10) + 256;
constexpr uint32_t kDst = (96 << 10) + 768;
constexpr uint32_t kScratch = 176 << 10;
constexpr uint32_t kMemoryBytes = 184 << 10;

template <typename T>
AscendC::LocalTensor<T> Ub(uint32_t address) {
  return TensorOf<AscendC::LocalTensor<T>>(
      {.address = address, .bytes = kMemoryBytes - address, .space = Space::kUb});
}

// The benchmark's arguments: a number of elements, and a step of 1 for contiguous operands or 2 for strided.
class Case {
 public:
  explicit Case(benchmark::State& state) : count(state.range(0)), step(state.range(1)), state_(state) {
    std::generate_n(At<float>(kSrc), kAux / sizeof(float),
                    [&] { return static_cast<float>(random() % 4096) / 64; });
  }

  template <typename T>
  static T* At(uint32_t address) {
    return reinterpret_cast<T*>(memory_ + address);
  }

  template <typename Instruction, typename Native>
  void Time(Instruction instruction, Native native) const {
    const uint32_t rounds = (1 << 21) / (count + 256);
    const auto body = [&] {
      Core& core = CurrentCore({"bench", Site()});
      core.memory.Prepare(Space::kUb, kMemoryBytes);
      std::memcpy(core.memory.base(Space::kUb), At<std::byte>(0), kDst);
      for (uint32_t round = 0; round < rounds; ++round) instruction();
    };
    const auto baseline = [&] {
      for (uint32_t round = 0; round < rounds; ++round) {
        native();
        benchmark::ClobberMemory();
      }
    };
    // Only long, contiguous calls have a target; the rest show the cost of issuing and of strides.
    Compare(
        state_, [&] { InKernel(body); }, baseline,
        count > 64 && step == 1 ? 2 : std::numeric_limits<double>::infinity());
  }

  const uint32_t count;
  const uint32_t step;
  std::mt19937 random{1};

 private:
  alignas(4096) static inline std::byte memory_[kMemoryBytes];
  benchmark::State& state_;
};

#define TOPROPE_CASES(...) TOPROPE_BENCHMARK(__VA_ARGS__)->ArgsProduct({{64, 8192}, {1, 2}})
#define TOPROPE_CONTIGUOUS_CASES(...) TOPROPE_BENCHMARK(__VA_ARGS__)->ArgsProduct({{64, 8192}, {1}})

}  // namespace toprope::bench
