// Tensors in UB for the tests of the operations on rows, and the comparison of results with a reference in
// double.
#pragma once

#include <cmath>
#include <random>
#include <vector>

#include "kernel_operator.h"
#include "support/kernel_harness.h"
#include "support/simd_targets.h"
#include "tiling/tiling_api.h"

namespace toprope::test {

using AscendC::LocalTensor;
using Values = std::vector<double>;

// Where each element of a matrix is stored. Padding is never written, so a result that depends on it is
// reported.
struct Grid {
  uint32_t rows;
  uint32_t columns;
  uint32_t width = columns;
  bool nz = false;

  uint32_t At(uint32_t index) const {
    const uint32_t row = index / columns;
    const uint32_t column = index % columns;
    return nz ? (column / 16 * rows + row) * 16 + column % 16 : row * width + column;
  }
  uint32_t count() const { return rows * columns; }
  uint32_t stored() const { return rows * width; }
};

inline Grid Line(uint32_t count) { return {1, count}; }

template <typename T>
constexpr uint32_t Padded(uint32_t count) {
  return (count * sizeof(T) + 31) / 32 * 32 / sizeof(T);
}

template <typename T>
constexpr double kTolerance = std::is_same_v<T, half> ? 1e-3 : 2e-5;

// Reports the first element that is further from its expected value than `tolerance`, times that if it is
// above 1.
void ExpectNear(const Values& actual, const Values& expected, double tolerance, Site site);

class Ub {
 public:
  explicit Ub(std::mt19937& random) : random_(random) {}

  uint32_t Between(uint32_t least, uint32_t most) { return least + random_() % (most - least + 1); }

  template <typename T>
  Grid AnyGrid(uint32_t most_rows, uint32_t most_columns) {
    const uint32_t columns = Between(1, most_columns);
    return {Between(1, most_rows), columns, Padded<T>(columns)};
  }

  // Values that T holds exactly.
  template <typename T>
  Values Random(uint32_t count, double least = -4, double most = 4) {
    Values values(count);
    for (double& value : values) value = static_cast<T>(std::uniform_real_distribution(least, most)(random_));
    return values;
  }

  template <typename T>
  LocalTensor<T> New(uint32_t count) {
    AscendC::TBuf<AscendC::TPosition::VECCALC> buffer;
    pipe.InitBuffer(buffer, Padded<T>(count) * sizeof(T));
    return buffer.Get<T>();
  }

  template <typename T>
  LocalTensor<T> Put(const Values& values, Grid grid) {
    const LocalTensor<T> tensor = New<T>(grid.stored());
    for (uint32_t index = 0; index < grid.count(); ++index) tensor.SetValue(grid.At(index), values[index]);
    return tensor;
  }
  template <typename T>
  LocalTensor<T> Put(const Values& values) {
    return Put<T>(values, Line(values.size()));
  }

  AscendC::TPipe pipe;

 private:
  std::mt19937& random_;
};

template <typename T>
Values Get(const LocalTensor<T>& tensor, Grid grid) {
  Values values(grid.count());
  for (uint32_t index = 0; index < grid.count(); ++index) values[index] = tensor.GetValue(grid.At(index));
  return values;
}

template <typename T>
void Expect(const LocalTensor<T>& tensor, Grid grid, const Values& expected, double tolerance = kTolerance<T>,
            Site site = Site::Here()) {
  ExpectNear(Get(tensor, grid), expected, tolerance, site);
}

// f(row, column) for each element.
Values Tabulate(Grid grid, const std::function<double(uint32_t, uint32_t)>& f);
// The sum of f(row, column) along each row.
Values RowSums(Grid grid, const std::function<double(uint32_t, uint32_t)>& f);

LaunchResult RunOnUb(const std::function<void(Ub&)>& body, const KernelOptions& options = {});
// Runs `body` with each of a few seeds on each SIMD target, and expects no finding.
void ForEachSeed(const std::function<void(Ub&)>& body, const KernelOptions& options = {});

}  // namespace toprope::test
