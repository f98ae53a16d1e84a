// The lane-wise vector instructions. The C++ API, the raw intrinsics, the C API and the library's own
// composite operations all issue them from here:
//
//   Compute({VectorOp::kAdd, type}, {&z, &x, &y}, count, call);
//   Compute({VectorOp::kMuls, type}, {&y, &x, nullptr, ToBits(2.0F)}, {Mask::Register(), 4, {1, 8}}, call);
//   Compute({VectorOp::kCast, DataType::kHalf, DataType::kFloat, Rounding::kOdd}, {&y, &x}, count, call);
#pragma once

#include <cstdint>

#include "toprope/abi/repeats.h"
#include "toprope/abi/view.h"

namespace toprope {

enum class VectorOp : uint8_t {
  // Of src0 and src1.
  kAdd,
  kSub,
  kMul,
  kDiv,
  kMax,
  kMin,
  kAnd,
  kOr,
  kAddRelu,
  kSubRelu,
  kMulCast,
  kAddReluCast,
  kSubReluCast,
  kAddDeqRelu,
  kCompare,  // Writes one bit a lane, for whole repeats. Its dst type is kUint8.
  // Of src0, src1 and dst.
  kMulAddDst,
  kFusedMulAdd,
  kMulAddRelu,
  // Of src0, the scalar and dst.
  kAxpy,
  // Of src0 and the scalar.
  kAdds,
  kMuls,
  kMaxs,
  kMins,
  kLeakyRelu,
  kShiftLeft,
  kShiftRight,
  kShiftRightRounded,
  kCompares,
  // Of src0.
  kAbs,
  kRelu,
  kNot,
  kExp,
  kLn,
  kSqrt,
  kRsqrt,
  kReciprocal,
  kCast,
  // Of the scalar.
  kDuplicate,
  kCreateVecIndex,
  // These have entry points of their own.
  kSelect,
  kSelectScalar,
  kDequantize,
};

// In the order of AscendC::RoundMode, CMPMODE and SELMODE.
enum class Rounding : uint8_t { kNone, kRint, kFloor, kCeil, kRound, kTrunc, kOdd };
enum class Comparison : uint8_t { kLt, kGt, kEq, kLe, kGe, kNe };
enum class Selection : uint8_t { kSameBitsEachRepeat, kTensorOrScalar, kTensorOrTensor };

struct alignas(4) VectorOperation {
  constexpr VectorOperation(VectorOp op, DataType type) : VectorOperation(op, type, type) {}
  constexpr VectorOperation(VectorOp op, DataType dst, DataType src, Rounding rounding = Rounding::kNone)
      : op(op), dst(dst), src(src), mode(static_cast<uint8_t>(rounding)) {}
  constexpr VectorOperation(VectorOp op, DataType src, Comparison comparison)
      : op(op), dst(DataType::kUint8), src(src), mode(static_cast<uint8_t>(comparison)) {}

  VectorOp op;
  DataType dst;
  DataType src;
  uint8_t mode;
};

struct Operands {
  const View* dst;
  const View* src0 = nullptr;
  const View* src1 = nullptr;
  uint64_t scalar = 0;  // The bits of a value of the source type.
};

// Each checks the types against the chip, and does nothing on a cube core. The first is a quicker way to say
// Mask::Count(count).
void Compute(VectorOperation operation, const Operands& operands, int64_t count, const Call& call);
void Compute(VectorOperation operation, const Operands& operands, const Repeats& repeats, const Call& call);

// Takes src0 where the lane's bit of `bits` is set, and elsewhere src1 or the scalar. With `from_register`
// the compare register supplies what the mode needs: the bits, the scalar, or the address of the bits.
void SelectLanes(Selection selection, DataType type, const Operands& operands, const View* bits,
                 bool from_register, const Repeats& repeats, const Call& call);

// The 128-bit compare register. A comparison into it covers one repeat and has no dst.
void CompareIntoRegister(VectorOperation operation, const Operands& operands, const Repeats& repeats,
                         const Call& call);
void LoadCompareRegister(const View& src, const Call& call);
void StoreCompareRegister(const View& dst, const Call& call);

// From int16_t to one half of each block of an 8-bit dst, by the scale register or the table that it names.
void Dequantize(DataType dst_type, const Operands& operands, bool by_table, bool upper_half,
                const Repeats& repeats, const Call& call);

// The scale register holds a half, a word made by PackDequantization, or a table's address in blocks.
void SetScaleRegister(uint64_t bits, const Call& call);
uint64_t PackDequantization(float scale, int16_t offset, bool is_signed);
// Writes a table of 16 packed words, and points the register at it.
void SetScaleTable(const View& table, const uint64_t* words, const Call& call);

// The CTRL register. Saturation is on while the first or third of these bits is clear, or the second set.
constexpr int kFloatOverflowBit = 48;
constexpr int kIntegerSaturationBit = 53;
constexpr int kCastOverflowBit = 59;
uint64_t ReadControlRegister(const Call& call);
void WriteControlRegister(uint64_t bits, const Call& call);

}  // namespace toprope
