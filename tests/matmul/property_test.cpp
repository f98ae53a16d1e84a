// Ragged products in every type, format and configuration, through the engine's untyped entry.
#include <fmt/core.h>

#include <cstring>

#include "kernel_operator.h"
#include "matmul/reference.h"
#include "support/kernel_harness.h"
#include "toprope/abi/matmul.h"

namespace toprope::test {
namespace {

using enum DataType;
using cube::MatrixFormat;
using Bytes = std::vector<uint8_t>;

template <typename T>
Bytes BytesOf(const Matrix& matrix) {
  const std::vector<T> values = matrix.As<T>();
  const auto* first = reinterpret_cast<const uint8_t*>(values.data());
  return {first, first + values.size() * sizeof(T)};
}

Bytes Encode(const Matrix& matrix, DataType type) {
  switch (type) {
    case kInt8: return BytesOf<int8_t>(matrix);
    case kInt32: return BytesOf<int32_t>(matrix);
    case kHalf: return BytesOf<half>(matrix);
    case kBfloat16: return BytesOf<bfloat16_t>(matrix);
    case kFloat: return BytesOf<float>(matrix);
    default: break;
  }
  Bytes nibbles(matrix.values.size() / 2);
  for (size_t index = 0; index < matrix.values.size(); ++index)
    nibbles[index / 2] |= (matrix.values[index] & 15) << (index % 2 * 4);
  return nibbles;
}

View InGm(const DeviceArray<uint8_t>& array) {
  return {.address = reinterpret_cast<uint64_t>(array.data()), .bytes = array.size(), .space = Space::kGm};
}

Bytes Stored(Matrix matrix, const cube::MatmulOperand& operand) {
  if (operand.transposed) matrix = matrix.Transposed();
  if (operand.format == MatrixFormat::kNz)
    matrix = matrix.InStrips(256 / BitsOf(operand.type), (matrix.rows + 15) / 16 * 16);
  return Encode(matrix, operand.type);
}

void CheckOneProduct(DataType type, std::mt19937& random) {
  const auto pick = [&](uint32_t least, uint32_t most) { return least + random() % (most - least + 1); };
  const auto flip = [&] { return pick(0, 1) == 1; };
  const auto format = [&] { return pick(0, 2) == 0 ? MatrixFormat::kNz : MatrixFormat::kNd; };
  const uint32_t pair = type == kInt4 ? 2 : 1;
  const uint32_t m = pick(0, 5) == 0 ? 1 : pick(1, 100), n = pair * pick(1, 150), k = pair * pick(1, 200);
  const DataType sums = BitsOf(type) <= 8 ? kInt32 : kFloat;

  cube::MatmulObject object{.a = {.type = type, .format = format(), .transposed = type != kInt4 && flip()},
                            .b = {.type = type, .format = format(), .transposed = flip()},
                            .c = {.type = flip() ? sums : kHalf, .format = format()},
                            .bias = {.type = type == kHalf && flip() ? kHalf : sums},
                            .options = {.loads_panels = flip()}};
  object.a.may_transpose = object.b.may_transpose = true;
  TCubeTiling& tiling = object.tiling;
  const uint32_t unit = std::max(16U, 256 / BitsOf(type));
  tiling.M = tiling.singleCoreM = m;
  tiling.N = tiling.singleCoreN = n;
  tiling.Ka = tiling.Kb = tiling.singleCoreK = k;
  tiling.baseM = pick(1, 3) * (object.a.transposed && object.a.format == MatrixFormat::kNz ? unit : 16);
  tiling.baseN = pick(1, 3) * (!object.b.transposed && object.b.format == MatrixFormat::kNz ? unit : 16);
  tiling.baseK = pick(1, 3) * unit;
  for (int32_t* field : {&tiling.stepM, &tiling.stepN, &tiling.stepKa, &tiling.stepKb, &tiling.dbL0A,
                         &tiling.dbL0B, &tiling.dbL0C})
    *field = pick(1, 2);
  tiling.depthA1 = tiling.stepM * tiling.stepKa * pick(1, 2);
  tiling.depthB1 = tiling.stepN * tiling.stepKb * pick(1, 2);
  tiling.iterateOrder = flip();
  tiling.isBias = flip();
  const bool by_tile = flip();
  SCOPED_TRACE(fmt::format("{}x{}x{} in tiles of {}x{}x{}; transposed {} {}; formats {} {} {}", m, n, k,
                           tiling.baseM, tiling.baseN, tiling.baseK, object.a.transposed, object.b.transposed,
                           static_cast<int>(object.a.format), static_cast<int>(object.b.format),
                           static_cast<int>(object.c.format)));

  const Matrix left(m, k, random), right(k, n, random), row(1, n, random);
  Matrix product = Times(left, right, tiling.isBias != 0 ? &row : nullptr);
  if (object.c.format == MatrixFormat::kNz) product = product.InStrips(16, m);
  const Bytes expected = Encode(product, object.c.type);
  const DeviceArray<uint8_t> a(Stored(left, object.a)), b(Stored(right, object.b)),
      bias(Encode(row, object.bias.type)), c(expected.size());
  object.a.view = InGm(a);
  object.b.view = InGm(b);
  if (tiling.isBias != 0) object.bias.view = InGm(bias);
  object.scale = std::bit_cast<uint32_t>(1.0F);
  object.has_scale = true;

  using enum cube::MatmulCommand::Kind;
  const Call call{"Matmul", Site::Here()};
  const LaunchResult result = RunKernel(
      [&] {
        if (!by_tile) cube::RunMatmul(object, {kIterateAll, InGm(c)}, call);
        while (by_tile && cube::RunMatmul(object, {kIterate}, call))
          cube::RunMatmul(object, {kGetTile, InGm(c)}, call);
      },
      {.type = KernelType::kCube});
  ASSERT_EQ(FindingsOf(result), "");
  ASSERT_TRUE(c.values() == expected);
}

class RaggedProducts : public testing::TestWithParam<DataType> {};

TEST_P(RaggedProducts, MatchAPlainProduct) {
  std::mt19937 random(static_cast<uint32_t>(GetParam()));
  for (int trial = 0; trial < 120 && !HasFailure(); ++trial) CheckOneProduct(GetParam(), random);
}

INSTANTIATE_TEST_SUITE_P(Matmul, RaggedProducts, testing::Values(kHalf, kBfloat16, kFloat, kInt8, kInt4));

}  // namespace
}  // namespace toprope::test
