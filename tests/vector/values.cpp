#include "vector/values.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "vector/reference.h"

namespace toprope::test {

uint64_t ReadLane(const uint8_t* memory, uint64_t bit, uint32_t width) {
  uint64_t word = 0;
  std::memcpy(&word, memory + bit / 8, (width + 7) / 8);
  return word >> bit % 8 & UINT64_MAX >> (64 - width);
}

void WriteLane(uint8_t* memory, uint64_t bit, uint32_t width, uint64_t value) {
  const uint64_t word =
      ReadLane(memory, bit / 8 * 8, std::max(width, 8U)) ^ (ReadLane(memory, bit, width) ^ value) << bit % 8;
  std::memcpy(memory + bit / 8, &word, (width + 7) / 8);
}

uint64_t AwkwardValue(DataType type, Random& random) {
  static constexpr long double kSpecial[] = {
      0,       0.5,      1,        127.5,  65504,  65520,          0x1p-14,  0x1p-24,
      0x1p-25, 0x1p-126, 0x1p-149, 0x1p31, 0x1p63, 0x1.FFFFFEp127, INFINITY, NAN};
  const long double sign = random() % 2 == 0 ? 1 : -1;
  uint64_t bits = random();
  switch (random() % 6) {
    case 0: bits = Encode(type, sign * kSpecial[random() % std::size(kSpecial)]); break;
    case 1: bits = Encode(type, sign * kSpecial[random() % std::size(kSpecial)]) + random() % 3 - 1; break;
    case 2: bits = Encode(type, sign * static_cast<long double>(random() % 600) / 4); break;
    case 3:
      bits = Encode(type, sign * std::ldexp(static_cast<long double>(random() % 100000),
                                            -static_cast<int>(random() % 20)));
      break;
    // A tie for some narrower type.
    case 4: bits = ((bits >> random() % 64) | 1) << random() % BitsOf(type); break;
    default: break;
  }
  return bits & UINT64_MAX >> (64 - BitsOf(type));
}

const std::vector<uint8_t>& PoolOf(DataType type) {
  static std::vector<uint8_t> pools[static_cast<int>(DataType::kOther)];
  std::vector<uint8_t>& pool = pools[static_cast<int>(type)];
  if (!pool.empty()) return pool;
  Random random(static_cast<int>(type));
  pool.resize(kPoolBytes);
  for (uint64_t bit = 0; bit < pool.size() * 8; bit += BitsOf(type))
    WriteLane(pool.data(), bit, BitsOf(type), AwkwardValue(type, random));
  return pool;
}

}  // namespace toprope::test
