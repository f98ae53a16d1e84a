// Matrices of small whole numbers, whose products are exact in every type, and a plain product of them.
#pragma once

#include <algorithm>
#include <random>
#include <vector>

namespace toprope::test {

struct Matrix {
  Matrix(uint32_t rows, uint32_t columns) : rows(rows), columns(columns), values(size_t{rows} * columns) {}
  Matrix(uint32_t rows, uint32_t columns, std::mt19937& random) : Matrix(rows, columns) {
    for (int& value : values) value = static_cast<int>(random() % 7) - 3;
  }

  int& at(size_t row, size_t column) { return values[row * columns + column]; }
  int at(size_t row, size_t column) const { return values[row * columns + column]; }

  Matrix Transposed() const {
    Matrix result(columns, rows);
    for (size_t index = 0; index < values.size(); ++index)
      result.at(index % columns, index / columns) = values[index];
    return result;
  }

  // Strips `width` wide and `height` high, padded with zeros.
  Matrix InStrips(uint32_t width, uint32_t height) const {
    Matrix result((columns + width - 1) / width * height, width);
    for (size_t index = 0; index < values.size(); ++index) {
      const size_t column = index % columns;
      result.at(column / width * height + index / columns, column % width) = values[index];
    }
    return result;
  }

  template <typename T>
  std::vector<T> As() const {
    std::vector<T> result;
    result.reserve(values.size());
    for (const int value : values) result.push_back(static_cast<T>(value));
    return result;
  }

  uint32_t rows;
  uint32_t columns;
  std::vector<int> values;
};

inline Matrix Times(const Matrix& a, const Matrix& b, const Matrix* bias = nullptr) {
  Matrix c(a.rows, b.columns);
  for (size_t row = 0; row < a.rows; ++row) {
    int* const sums = &c.at(row, 0);
    if (bias != nullptr) std::ranges::copy(bias->values, sums);
    for (size_t step = 0; step < a.columns; ++step) {
      const int factor = a.at(row, step);
      const int* const line = &b.values[step * b.columns];
      for (size_t column = 0; column < b.columns; ++column) sums[column] += factor * line[column];
    }
  }
  return c;
}

}  // namespace toprope::test
