// Whole kernels against native loops on the same threads and memory. TOPROPE_CHECK picks the targets.
#include "kernels.h"

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include <cmath>
#include <random>
#include <thread>
#include <vector>

#include "base/settings.h"
#include "support/compare.h"
#include "support/device.h"
#include "toprope/abi/float16.h"

namespace toprope::bench {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr uint32_t kSide = 4096;
constexpr uint32_t kLength = kSide * kSide;

template <typename T>
DeviceArray<T> RandomArray(unsigned seed) {
  std::minstd_rand random(seed);
  std::vector<T> values(kLength);
  for (T& value : values) value = std::uniform_real_distribution<float>(-4, 4)(random);
  return DeviceArray<T>(values);
}

// Calls work(first, end) for each thread's share of the rows.
template <typename Work>
void OverRows(Work work) {
  const uint32_t threads = GetSettings().threads;
  std::vector<std::jthread> others;
  for (uint32_t thread = 1; thread < threads; ++thread) {
    others.emplace_back(work, size_t{kSide} * thread / threads * kSide,
                        size_t{kSide} * (thread + 1) / threads * kSide);
  }
  work(0, size_t{kSide} / threads * kSide);
}

void NativeAdd(const float* __restrict x, const float* __restrict y, float* __restrict z, size_t count) {
  for (size_t index = 0; index < count; ++index) z[index] = x[index] + y[index];
}

// Compilers do not vectorise a loop over halves by themselves.
void NativeAdd(const Half* x, const Half* y, Half* z, size_t count) {
  const hn::ScalableTag<float> floats;
  const hn::Rebind<hwy::float16_t, decltype(floats)> halves;
  const auto load = [&](const Half* from) {
    return PromoteTo(floats, LoadU(halves, reinterpret_cast<const hwy::float16_t*>(from)));
  };
  for (size_t index = 0; index < count; index += Lanes(floats)) {
    StoreU(DemoteTo(halves, load(x + index) + load(y + index)), halves,
           reinterpret_cast<hwy::float16_t*>(z + index));
  }
}

void NativeSoftmax(const float* x, float* y) {
  const hn::ScalableTag<float> tag;
  const size_t lanes = Lanes(tag);
  auto most = Set(tag, -INFINITY);
  auto next = most;
  for (size_t index = 0; index < kSide; index += 2 * lanes) {
    most = Max(most, Load(tag, x + index));
    next = Max(next, Load(tag, x + index + lanes));
  }
  most = MaxOfLanes(tag, Max(most, next));
  auto sum = Zero(tag);
  for (size_t index = 0; index < kSide; index += lanes) {
    const auto value = hn::Exp(tag, Load(tag, x + index) - most);
    Store(value, tag, y + index);
    sum += value;
  }
  const auto scale = Set(tag, 1) / SumOfLanes(tag, sum);
  for (size_t index = 0; index < kSide; index += lanes) Store(Load(tag, y + index) * scale, tag, y + index);
}

template <typename T>
void Add(benchmark::State& state) {
  const DeviceArray<T> x = RandomArray<T>(1), y = RandomArray<T>(2), z = RandomArray<T>(3);
  const auto tile = static_cast<uint32_t>(state.range(0));
  const auto launch = std::is_same_v<T, float> ? AddFloats : AddHalves;
  const double checked_target = tile >= 8192 ? 1.15 : tile >= 2048 ? 1.3 : 2;
  const double unchecked_target = tile >= 2048 ? 1.1 : 1.5;
  Compare(
      state, [&] { launch(x.data, y.data, z.data, kLength, tile, Stream()); },
      [&] {
        OverRows([&](size_t first, size_t end) {
          NativeAdd(x.data + first, y.data + first, z.data + first, end - first);
        });
      },
      GetSettings().check ? checked_target : unchecked_target);
}
TOPROPE_BENCHMARK(Add<float>)->Arg(128)->Arg(2048)->Arg(8192);
TOPROPE_BENCHMARK(Add<Half>)->Arg(128)->Arg(2048)->Arg(8192);

void RowSoftmax(benchmark::State& state) {
  const DeviceArray<float> x = RandomArray<float>(1), y = RandomArray<float>(2);
  const auto rows = [&](size_t first, size_t end) {
    for (size_t row = first; row < end; row += kSide) NativeSoftmax(x.data + row, y.data + row);
  };
  Compare(
      state, [&] { Softmax(x.data, y.data, kSide, kSide, Stream()); }, [&] { OverRows(rows); },
      GetSettings().check ? 1.25 : 1.2);
}
TOPROPE_BENCHMARK(RowSoftmax);

}  // namespace
}  // namespace toprope::bench
