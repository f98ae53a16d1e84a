#include "rows/ub.h"

namespace toprope::test {
namespace {

LaunchResult RunSeeded(uint32_t seed, const std::function<void(Ub&)>& body, const KernelOptions& options) {
  const auto kernel = [&] {
    std::mt19937 random(seed);
    Ub ub(random);
    body(ub);
  };
  return RunKernel(kernel, options);
}

}  // namespace

void ExpectNear(const Values& actual, const Values& expected, double tolerance, Site site) {
  ASSERT_EQ(actual.size(), expected.size());
  for (size_t index = 0; index < actual.size(); ++index) {
    const double got = actual[index];
    const double wanted = expected[index];
    if (got == wanted || (std::isnan(got) && std::isnan(wanted))) continue;
    if (std::isfinite(wanted) && std::abs(got - wanted) <= tolerance * std::max(1.0, std::abs(wanted)))
      continue;
    ADD_FAILURE_AT(site.file(), site.line())
        << "element " << index << " of " << actual.size() << " is " << got << ", not " << wanted;
    return;
  }
}

Values Tabulate(Grid grid, const std::function<double(uint32_t, uint32_t)>& f) {
  Values values(grid.count());
  for (uint32_t index = 0; index < grid.count(); ++index)
    values[index] = f(index / grid.columns, index % grid.columns);
  return values;
}

Values RowSums(Grid grid, const std::function<double(uint32_t, uint32_t)>& f) {
  Values sums(grid.rows);
  for (uint32_t index = 0; index < grid.count(); ++index)
    sums[index / grid.columns] += f(index / grid.columns, index % grid.columns);
  return sums;
}

LaunchResult RunOnUb(const std::function<void(Ub&)>& body, const KernelOptions& options) {
  return RunSeeded(0, body, options);
}

void ForEachSeed(const std::function<void(Ub&)>& body, const KernelOptions& options) {
  OnEverySimdTarget([&] {
    for (uint32_t seed = 1; seed <= 8; ++seed)
      ASSERT_EQ(FindingsOf(RunSeeded(seed, body, options)), "") << "seed " << seed;
  });
}

}  // namespace toprope::test
