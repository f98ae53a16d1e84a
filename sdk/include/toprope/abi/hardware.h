// The memories, pipes and element types of a core.
#pragma once

#include <cstdint>

namespace toprope {

constexpr uint32_t kBlockBytes = 32;    // The unit of alignment and of strides.
constexpr uint32_t kRepeatBytes = 256;  // What one repeat of a vector instruction covers.

enum class Space : uint8_t { kGm, kUb, kL1, kL0A, kL0B, kL0C, kBias, kFixpipe, kNone };
constexpr int kSpaceCount = 8;

// kAll is accepted by barriers only.
enum class Pipe : uint8_t { kS, kV, kM, kMte1, kMte2, kMte3, kAll, kFix };
constexpr int kPipeCount = 8;

enum class DataType : uint8_t {
  kInt4,
  kInt8,
  kUint8,
  kInt16,
  kUint16,
  kInt32,
  kUint32,
  kInt64,
  kUint64,
  kHalf,
  kBfloat16,
  kFloat,
  kBool,
  kOther,  // A type that can be moved but not computed on.
};

constexpr uint32_t BitsOf(DataType type) {
  constexpr uint8_t kBits[] = {4, 8, 8, 16, 16, 32, 32, 64, 64, 16, 16, 32, 8, 8};
  return kBits[static_cast<int>(type)];
}

// Rounds a byte count up to a multiple of the block size.
constexpr uint64_t WholeBlocks(uint64_t bytes) {
  return (bytes + kBlockBytes - 1) / kBlockBytes * kBlockBytes;
}

}  // namespace toprope
