#include "machine/transfer/combine.h"

#include <cstring>
#include <random>
#include <vector>

#include "support/simd_targets.h"
#include "vector/reference.h"

namespace toprope::test {
namespace {

using enum DataType;

TEST(AtomicCombine, AgreesWithTheReferenceAtAnyLengthAndAlignment) {
  std::mt19937 random(1);
  OnEverySimdTarget([&] {
    for (const DataType type : {kInt8, kInt16, kInt32, kHalf, kBfloat16, kFloat}) {
      for (const auto& [atomic, op] :
           {std::pair(AtomicOp::kAdd, VectorOp::kAdd), std::pair(AtomicOp::kMax, VectorOp::kMax),
            std::pair(AtomicOp::kMin, VectorOp::kMin)}) {
        const size_t element = BitsOf(type) / 8;
        const size_t bytes = (64 + random() % 100) * element;
        std::vector<std::byte> to(bytes + 8);
        std::vector<std::byte> from(bytes + 8);
        for (size_t at = 0; at < to.size(); ++at)
          to[at] = std::byte(random()), from[at] = std::byte(random());
        std::vector<std::byte> expected = to;
        for (size_t at = 4; at < bytes + 4; at += element) {
          Lane lane{};
          std::memcpy(&lane.src0, &to[at], element);
          std::memcpy(&lane.src1, &from[at], element);
          const uint64_t result = Expected({op, type}, lane, {});
          std::memcpy(&expected[at], &result, element);
        }
        CombineInto(&to[4], &from[4], bytes, atomic, type);
        ASSERT_EQ(to, expected) << static_cast<int>(type) << " " << static_cast<int>(op);
      }
    }
  });
}

}  // namespace
}  // namespace toprope::test
