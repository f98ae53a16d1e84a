// A one-tile matrix product through the basic API, and the plain references that tests compare it with.
#pragma once

#include <random>

#include "kernel_operator.h"
#include "support/kernel_harness.h"

namespace toprope::test {

constexpr KernelOptions kOnCube{.type = KernelType::kCube};

constexpr uint16_t RoundUp(uint32_t value, uint32_t unit) { return (value + unit - 1) / unit * unit; }

template <AscendC::HardEvent event>
void Order(Site site = Site::Here()) {
  AscendC::SetFlag<event>(0, site);
  AscendC::WaitFlag<event>(0, site);
}

// Small whole numbers, so that every type and every order of summation gives one exact result.
template <typename T>
std::vector<T> SmallIntegers(std::mt19937& random, size_t count, int most = 7) {
  std::vector<T> values(count);
  for (T& value : values) value = static_cast<T>(static_cast<int>(random() % (2 * most + 2)) - most - 1);
  return values;
}

template <typename T>
using SumOf = std::conditional_t<sizeof(T) == 1, int32_t, float>;

template <typename T>
struct OnChip {
  static constexpr uint32_t kColumns = 32 / sizeof(T);
  using Position = AscendC::TPosition;

  // A row-major matrix in GM becomes strips in L1, `strip_rows` apart.
  static void ToL1(const AscendC::LocalTensor<T>& l1, const DeviceArray<T>& matrix, uint16_t rows,
                   uint16_t columns, uint16_t strip_rows) {
    AscendC::DataCopy(l1, matrix.template As<AscendC::GlobalTensor>(),
                      AscendC::Nd2NzParams{1, rows, columns, 0, columns, strip_rows, 1, 0});
  }

  // A is m by k and B is n by k, so that neither needs transposing.
  void Load(const DeviceArray<T>& left, const DeviceArray<T>& right, uint16_t m, uint16_t n,
            uint16_t k) const {
    const uint16_t rows = RoundUp(m, 16) / 16, strips = RoundUp(n, 16) / 16,
                   depth = RoundUp(k, kColumns) / kColumns;
    ToL1(a1, left, m, k, m == 1 ? 1 : rows * 16);
    ToL1(b1, right, n, k, strips * 16);
    Order<AscendC::HardEvent::MTE2_MTE1>();
    for (uint16_t row = 0; row < rows; ++row) {
      AscendC::LoadData(
          a2[row * depth * 16 * kColumns], a1,
          AscendC::LoadData2DParams(row, m == 1 ? RoundUp(depth, 16) / 16 : depth, rows, 0, 0, false, 0));
    }
    AscendC::LoadData(b2, b1, AscendC::LoadData2DParams(0, depth * strips, 1, 0, 0, false, 0));
    Order<AscendC::HardEvent::MTE1_M>();
  }

  AscendC::LocalTensor<T> a1{Position::A1, 0, 65536 / sizeof(T)};
  AscendC::LocalTensor<T> b1{Position::B1, 65536, 65536 / sizeof(T)};
  AscendC::LocalTensor<T> a2{Position::A2, 0, 65536 / sizeof(T)};
  AscendC::LocalTensor<T> b2{Position::B2, 0, 65536 / sizeof(T)};
  AscendC::LocalTensor<SumOf<T>> c{Position::CO1, 0, 32768};
};

// `b` is n by k.
template <typename T>
std::vector<SumOf<T>> Product(const std::vector<T>& a, const std::vector<T>& b, size_t m, size_t n,
                              size_t k) {
  std::vector<SumOf<T>> c(m * n);
  for (size_t index = 0; index < m * n; ++index) {
    for (size_t step = 0; step < k; ++step) {
      c[index] +=
          static_cast<SumOf<T>>(a[index / n * k + step]) * static_cast<SumOf<T>>(b[index % n * k + step]);
    }
  }
  return c;
}

template <typename T>
std::vector<T> Transposed(const std::vector<T>& matrix, size_t rows, size_t columns) {
  std::vector<T> result(matrix.size());
  for (size_t index = 0; index < matrix.size(); ++index)
    result[index % columns * rows + index / columns] = matrix[index];
  return result;
}

// Multiplies what is in L0A and L0B, and stores the result by rows.
template <typename T>
void MultiplyOut(const OnChip<T>& chip, const DeviceArray<SumOf<T>>& out, const AscendC::MmadParams& params) {
  AscendC::Mmad(chip.c, chip.a2, chip.b2, params);
  Order<AscendC::HardEvent::M_FIX>();
  AscendC::Fixpipe(out.template As<AscendC::GlobalTensor>(), chip.c,
                   {params.n, params.m, RoundUp(params.m, 16), params.n, false});
}

}  // namespace toprope::test
