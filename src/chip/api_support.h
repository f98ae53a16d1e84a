// Which chips have an API, and for which types. The checks and docs/api-support.md both come from this.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <vector>

#include "chip/chip.h"

namespace toprope {

class TypeSet {
 public:
  constexpr TypeSet() = default;
  constexpr TypeSet(std::initializer_list<DataType> types) {
    for (const DataType type : types) bits_ |= 1U << static_cast<int>(type);
  }
  // Bit DataType stands for each type.
  static constexpr TypeSet OfBits(uint32_t bits) {
    TypeSet types;
    types.bits_ = bits;
    return types;
  }
  // For an API that takes any type, or none.
  static constexpr TypeSet Any() { return ~TypeSet(); }

  constexpr bool contains(DataType type) const { return (bits_ >> static_cast<int>(type) & 1) != 0; }
  constexpr bool empty() const { return bits_ == 0; }
  constexpr bool operator==(const TypeSet&) const = default;
  constexpr TypeSet operator~() const { return OfBits(~bits_); }

 private:
  uint32_t bits_ = 0;
};

// An empty set means that the chip lacks the API.
struct ApiSupport {
  const char* names;  // Spellings that share these types: "Compares, CompareScalar".
  TypeSet dav2201;
  TypeSet dav2002;
  TypeSet dav1001;
  const char* note = "";

  constexpr TypeSet On(const Architecture& arch) const {
    return arch.number == 2201 ? dav2201 : arch.number == 2002 ? dav2002 : dav1001;
  }
};

// Defining one at namespace scope puts its rows in the support table.
struct ApiFamily {
  ApiFamily(const char* title, std::span<const ApiSupport> apis);

  const char* title;
  std::span<const ApiSupport> apis;
};

// In no particular order. Families may share a title.
const std::vector<const ApiFamily*>& AllApiFamilies();

}  // namespace toprope
