// Matrix products against sgemm on the same threads, and the barrier of a mixed kernel.
#include <algorithm>
#include <random>
#include <vector>

#include "acl/acl.h"
#include "kernels.h"
#include "sgemm.h"
#include "support/compare.h"
#include "support/device.h"
#include "toprope/abi/float16.h"

namespace toprope::bench {
namespace {

// Small whole numbers give one exact product in every type, so the results can be compared.
std::vector<float> SmallIntegers(size_t count, unsigned seed) {
  std::minstd_rand random(seed);
  std::vector<float> values(count);
  for (float& value : values) value = static_cast<float>(random() % 15) - 7;
  return values;
}

template <typename T, auto multiply>
void Product(benchmark::State& state) {
  constexpr bool kIsInteger = std::is_integral_v<T>;
  using Sum = std::conditional_t<kIsInteger, int32_t, float>;
  const Element element = kIsInteger                ? Element::kInt8
                          : std::is_same_v<T, Half> ? Element::kHalf
                                                    : Element::kBfloat16;
  const auto m = static_cast<uint32_t>(state.range(0));
  const auto n = static_cast<uint32_t>(state.range(1));
  const auto k = static_cast<uint32_t>(state.range(2));
  const Sgemm& sgemm = Sgemm::Get();
  const std::vector<float> a = SmallIntegers(size_t{m} * k, 1), b = SmallIntegers(size_t{k} * n, 2);
  std::vector<float> c(size_t{m} * n);
  const DeviceArray<T> left({a.begin(), a.end()}), right({b.begin(), b.end()});
  const DeviceArray<Sum> result(std::vector<Sum>(c.size()));
  const Work ours = [&] { multiply(element, {left.data, right.data, result.data, m, n, k}, Stream()); };
  const Work theirs = [&] { sgemm(a.data(), b.data(), c.data(), m, n, k); };
  ours();
  theirs();
  if (!std::equal(c.begin(), c.end(), result.data)) return state.SkipWithError("the products differ");
  state.SetLabel(sgemm.core_name());
  Compare(state, ours, theirs, 1 / 0.7);
}

// M, N and K: large, skinny in each direction, and small.
void Shapes(benchmark::internal::Benchmark* benchmark) {
  benchmark->Args({2048, 2048, 2048})->Args({16, 4096, 4096})->Args({4096, 32, 4096});
  benchmark->Args({2048, 2048, 256})->Args({256, 256, 256});
}
TOPROPE_BENCHMARK(Product<Half, MultiplyWithBasicApi>)->Apply(Shapes);
TOPROPE_BENCHMARK(Product<Bfloat16, MultiplyWithBasicApi>)->Args({2048, 2048, 2048});
TOPROPE_BENCHMARK(Product<int8_t, MultiplyWithBasicApi>)->Args({2048, 2048, 2048});
TOPROPE_BENCHMARK(Product<Half, MultiplyWithMatmul>)->Apply(Shapes);
TOPROPE_BENCHMARK(Product<Bfloat16, MultiplyWithMatmul>)->Args({2048, 2048, 2048});
TOPROPE_BENCHMARK(Product<int8_t, MultiplyWithMatmul>)->Args({2048, 2048, 2048});

void ThousandBarriersOf72Cores(benchmark::State& state) {
  constexpr uint32_t kTimes = 1000;
  CompareWithLimit(
      state, [] { MeetAtBarriers(kTimes, Stream()); }, kTimes * std::chrono::microseconds(10));
}
TOPROPE_BENCHMARK(ThousandBarriersOf72Cores);

}  // namespace
}  // namespace toprope::bench
