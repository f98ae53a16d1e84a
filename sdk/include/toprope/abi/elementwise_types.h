// The element types of each lane-wise instruction, for the compiler's check and the library's alike.
#pragma once

#include "toprope/abi/elementwise.h"

namespace toprope {

// A set of types has bit DataType set for each of them.
constexpr uint32_t TypeBit(DataType type) { return 1U << static_cast<int>(type); }

// No older chip has a type that a newer one lacks.
struct TypesByChip {
  uint32_t dav2201;
  uint32_t dav2002;
  uint32_t dav1001;
};

constexpr TypesByChip SourceTypesOf(VectorOp op) {
  constexpr uint32_t kHalf = TypeBit(DataType::kHalf);
  constexpr uint32_t kFloats = kHalf | TypeBit(DataType::kFloat);
  constexpr uint32_t kShort = TypeBit(DataType::kInt16);
  constexpr uint32_t kInt = TypeBit(DataType::kInt32);
  constexpr uint32_t kNumbers = kFloats | kShort | kInt;
  constexpr uint32_t kShorts = kShort | TypeBit(DataType::kUint16);
  constexpr uint32_t kIntegers = kShorts | kInt | TypeBit(DataType::kUint32);
  constexpr uint32_t kFills = kIntegers | kFloats | TypeBit(DataType::kBfloat16);
  constexpr uint32_t kCasts = kNumbers | TypeBit(DataType::kInt8) | TypeBit(DataType::kUint8);
  switch (op) {
    case VectorOp::kAdd:
    case VectorOp::kSub:
    case VectorOp::kMul:
    case VectorOp::kMax:
    case VectorOp::kMin: return {kNumbers, kNumbers, kFloats | kInt};
    case VectorOp::kAdds:
    case VectorOp::kMuls: return {kNumbers, kNumbers, kFloats};
    case VectorOp::kMaxs:
    case VectorOp::kMins:
    case VectorOp::kCreateVecIndex: return {kNumbers, kNumbers, 0};
    case VectorOp::kAnd:
    case VectorOp::kOr:
    case VectorOp::kNot: return {kShorts, kShorts, kShorts};
    case VectorOp::kShiftLeft:
    case VectorOp::kShiftRight:
    case VectorOp::kShiftRightRounded: return {kIntegers, 0, 0};
    case VectorOp::kAddRelu:
    case VectorOp::kSubRelu:
    case VectorOp::kAddReluCast:
    case VectorOp::kSubReluCast: return {kFloats | kShort, kFloats | kShort, 0};
    case VectorOp::kMulAddDst:
    case VectorOp::kFusedMulAdd:
    case VectorOp::kMulAddRelu:
    case VectorOp::kLeakyRelu:
    case VectorOp::kSelectScalar: return {kFloats, kFloats, 0};
    case VectorOp::kMulCast: return {kHalf, kHalf, 0};
    case VectorOp::kAddDeqRelu: return {kInt, kInt, 0};
    case VectorOp::kDequantize: return {kShort, kShort, 0};
    case VectorOp::kRelu: return {kFloats | kInt, kFloats | kInt, kHalf};
    case VectorOp::kCompare: return {kFloats | kInt, kFloats, kFloats};
    case VectorOp::kCompares: return {kFloats | kInt, kFloats, 0};
    case VectorOp::kDuplicate: return {kFills, kFills, kFills};
    case VectorOp::kCast:
      return {kCasts | TypeBit(DataType::kInt4) | TypeBit(DataType::kBfloat16) | TypeBit(DataType::kInt64),
              kCasts, kCasts};
    default: return {kFloats, kFloats, kFloats};
  }
}

// Not for kCast, whose pairs depend on the rounding mode.
constexpr uint32_t DestinationTypesOf(VectorOp op, DataType src) {
  switch (op) {
    case VectorOp::kAxpy:
    case VectorOp::kMulAddDst: return TypeBit(src) | TypeBit(DataType::kFloat);
    case VectorOp::kAddReluCast:
    case VectorOp::kSubReluCast: return TypeBit(src == DataType::kFloat ? DataType::kHalf : DataType::kInt8);
    case VectorOp::kAddDeqRelu: return TypeBit(DataType::kHalf);
    case VectorOp::kMulCast:
    case VectorOp::kDequantize:
    case VectorOp::kCompare: return TypeBit(DataType::kInt8) | TypeBit(DataType::kUint8);
    case VectorOp::kCompares: return TypeBit(DataType::kUint8);
    default: return TypeBit(src);
  }
}

constexpr bool Takes(uint32_t arch, VectorOp op, DataType dst, DataType src) {
  const TypesByChip types = SourceTypesOf(op);
  const uint32_t sources = arch == 2201 ? types.dav2201 : arch == 2002 ? types.dav2002 : types.dav1001;
  return (sources & TypeBit(src)) != 0 && (DestinationTypesOf(op, src) & TypeBit(dst)) != 0;
}

}  // namespace toprope
