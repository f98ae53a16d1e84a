// Lanes of any width in memory, and values that are likely to be got wrong.
#pragma once

#include <cstdint>
#include <random>
#include <vector>

#include "toprope/abi/hardware.h"

namespace toprope::test {

using Random = std::mt19937_64;

uint64_t ReadLane(const uint8_t* memory, uint64_t bit, uint32_t width);
void WriteLane(uint8_t* memory, uint64_t bit, uint32_t width, uint64_t value);

uint64_t AwkwardValue(DataType type, Random& random);

// Trials draw from it, since making values is the slow part of a test.
constexpr uint32_t kPoolBytes = 96 * 1024;
const std::vector<uint8_t>& PoolOf(DataType type);

}  // namespace toprope::test
