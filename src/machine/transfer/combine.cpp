#include "machine/transfer/combine.h"

#include <cstring>

#include "toprope/abi/float16.h"

namespace toprope {
namespace {

template <typename T>
void CombineAs(std::byte* to, const std::byte* from, uint64_t bytes, AtomicOp op) {
  for (uint64_t offset = 0; offset + sizeof(T) <= bytes; offset += sizeof(T)) {
    T old;
    T value;
    std::memcpy(&old, to + offset, sizeof(T));
    std::memcpy(&value, from + offset, sizeof(T));
    if (op == AtomicOp::kAdd) {
      if constexpr (std::is_integral_v<T>) {
        value = static_cast<T>(int64_t{old} + value);
      } else {
        value = old + value;
      }
    } else if (old != old || (op == AtomicOp::kMax ? old > value : old < value)) {
      value = old;
    }
    std::memcpy(to + offset, &value, sizeof(T));
  }
}

}  // namespace

void CombineInto(std::byte* to, const std::byte* from, uint64_t bytes, AtomicOp op, DataType type) {
  switch (type) {
    case DataType::kInt8: return CombineAs<int8_t>(to, from, bytes, op);
    case DataType::kInt16: return CombineAs<int16_t>(to, from, bytes, op);
    case DataType::kInt32: return CombineAs<int32_t>(to, from, bytes, op);
    case DataType::kHalf: return CombineAs<Half>(to, from, bytes, op);
    case DataType::kBfloat16: return CombineAs<Bfloat16>(to, from, bytes, op);
    default: return CombineAs<float>(to, from, bytes, op);
  }
}

}  // namespace toprope
