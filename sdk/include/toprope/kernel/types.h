// Element types, and how the API takes its arguments.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "toprope/abi/faults.h"
#include "toprope/abi/float16.h"
#include "toprope/abi/hardware.h"
#include "toprope/kernel/qualifiers.h"

using half = toprope::Half;
using float16_t = toprope::Half;
using bfloat16_t = toprope::Bfloat16;
using float32_t = float;

namespace AscendC {

// Two of these share a byte of a tensor.
struct int4b_t {
  int4b_t() = default;
  constexpr int4b_t(int32_t value) : storage(static_cast<uint8_t>(value & 0xF)) {}
  constexpr operator int32_t() const { return (storage ^ 8) - 8; }
  uint8_t storage;
};

}  // namespace AscendC

namespace toprope {

template <typename Given>
constexpr DataType DataTypeOf() {
  using T = std::remove_cv_t<Given>;
  if constexpr (std::is_same_v<T, float>) return DataType::kFloat;
  if constexpr (std::is_same_v<T, half>) return DataType::kHalf;
  if constexpr (std::is_same_v<T, bfloat16_t>) return DataType::kBfloat16;
  if constexpr (std::is_same_v<T, bool>) return DataType::kBool;
  if constexpr (std::is_same_v<T, AscendC::int4b_t>) return DataType::kInt4;
  if constexpr (std::is_integral_v<T>) {
    return static_cast<DataType>(static_cast<int>(DataType::kInt8) + 2 * __builtin_ctz(sizeof(T)) +
                                 std::is_unsigned_v<T>);
  }
  return DataType::kOther;
}
template <typename T>
inline constexpr DataType kDataTypeOf = DataTypeOf<T>();

template <typename T>
constexpr uint64_t BytesOfElements(uint64_t count) {
  return kDataTypeOf<T> == DataType::kInt4 ? count / 2 : count * sizeof(T);
}
template <typename T>
constexpr uint64_t ElementsInBytes(uint64_t bytes) {
  return kDataTypeOf<T> == DataType::kInt4 ? bytes * 2 : bytes / sizeof(T);
}

// Scalars cross into the library as the low bits of a word.
template <typename T>
inline uint64_t ToBits(T value) {
  static_assert(sizeof(T) <= sizeof(uint64_t));
  uint64_t bits = 0;
  __builtin_memcpy(&bits, &value, sizeof(T));
  return bits;
}
template <typename T>
inline T FromBits(uint64_t bits) {
  static_assert(sizeof(T) <= sizeof(uint64_t));
  std::remove_cv_t<T> value;
  __builtin_memcpy(static_cast<void*>(&value), &bits, sizeof(T));
  return value;
}

// A parameter of type T that knows its caller's line, for operators, which take no default arguments.
template <typename T>
struct Located {
  template <typename Given, std::enable_if_t<std::is_convertible_v<Given, T>, int> = 0>
  constexpr Located(Given given, Site site = Site::Here()) : value(static_cast<T>(given)), site(site) {}
  T value;
  Site site;
};

// A parameter of the narrow integer type T that reports an argument which does not fit: 256 repeats.
template <typename T>
struct Narrow {
  template <typename Given, std::enable_if_t<std::is_convertible_v<Given, T>, int> = 0>
  Narrow(Given given, Site site = Site::Here()) : value(static_cast<T>(given)) {
    if (static_cast<int64_t>(given) != value) {
      NoteNarrowed(static_cast<int64_t>(given), value, 8 * sizeof(T), site);
    }
  }
  constexpr operator T() const { return value; }
  T value;
};

}  // namespace toprope
