#include "machine/vector/support.h"

#include <fmt/core.h>

#include "isa/names.h"
#include "machine/vector/plan.h"
#include "toprope/abi/elementwise_types.h"

namespace toprope {
namespace {

using enum DataType;
using enum VectorOp;

constexpr ApiSupport Row(const char* names, VectorOp op, const char* note = "") {
  const TypesByChip types = SourceTypesOf(op);
  return {names, TypeSet::OfBits(types.dav2201), TypeSet::OfBits(types.dav2002),
          TypeSet::OfBits(types.dav1001), note};
}

constexpr ApiSupport kArithmeticApis[] = {
    Row("Add, Sub, Mul, Max, Min", kAdd),
    Row("Div, Exp, Ln, Abs, Sqrt", kDiv),
    Row("Reciprocal, Rsqrt", kRsqrt, "8 bits of fraction"),
    Row("Adds, Muls", kAdds),
    Row("Maxs, Mins", kMaxs),
    Row("Relu", kRelu),
    Row("LeakyRelu", kLeakyRelu),
    Row("And, Or, Not", kAnd),
    Row("ShiftLeft, ShiftRight", kShiftLeft),
    Row("Duplicate", kDuplicate),
    Row("CreateVecIndex", kCreateVecIndex),
};
const ApiFamily kArithmeticFamily("Arithmetic and logic", kArithmeticApis);

constexpr ApiSupport kCompoundApis[] = {
    Row("Axpy", kAxpy, "half also into float"),
    Row("MulAddDst", kMulAddDst, "half also into float"),
    Row("FusedMulAdd, MulAddRelu, FusedMulAddRelu", kFusedMulAdd),
    Row("AddRelu, SubRelu", kAddRelu),
    Row("AddReluCast, SubReluCast", kAddReluCast, "float to half, the others to int8_t"),
    Row("MulCast", kMulCast, "to int8_t or uint8_t"),
    Row("AddDeqRelu", kAddDeqRelu, "to half"),
    {"CastDequant, CastDeq",
     {kInt16, kInt32},
     {kInt16, kInt32},
     {},
     "int32_t to half, int16_t to int8_t or uint8_t"},
    Row("Cast", kCast, "source types; numerics.md has the pairs"),
};
const ApiFamily kCompoundFamily("Compound operations and conversions", kCompoundApis);

constexpr ApiSupport kComparisonApis[] = {
    Row("Compare", kCompare, "int32_t for EQ only"),
    Row("Compares, CompareScalar", kCompares, "int32_t for EQ only"),
    Row("Select", kSelect, "dav-1001 has VSEL_CMPMASK_SPR only"),
};
const ApiFamily kComparisonFamily("Comparison and selection", kComparisonApis);

constexpr uint32_t Modes(std::initializer_list<Rounding> modes) {
  uint32_t bits = 0;
  for (const Rounding mode : modes) bits |= 1U << static_cast<int>(mode);
  return bits;
}

uint16_t OldestChipWithCast(VectorOperation cast) {
  struct OlderCast {
    DataType src;
    DataType dst;
    uint32_t modes;
    uint16_t oldest;
  };
  constexpr uint32_t kPlain = Modes({Rounding::kNone});
  constexpr uint32_t kNearest = Modes({Rounding::kRint});
  constexpr uint32_t kDirected =
      Modes({Rounding::kFloor, Rounding::kCeil, Rounding::kRound, Rounding::kTrunc});
  constexpr OlderCast kOlderCasts[] = {
      {kInt8, kHalf, kPlain, 1001},
      {kUint8, kHalf, kPlain, 1001},
      {kInt16, kHalf, kPlain, 1001},
      {kHalf, kInt8, kPlain | kDirected, 1001},
      {kHalf, kUint8, kPlain | kDirected, 1001},
      {kHalf, kInt32, kNearest | kDirected, 1001},
      {kHalf, kFloat, kPlain, 1001},
      {kInt32, kFloat, kPlain, 1001},
      {kFloat, kHalf, Modes({Rounding::kNone, Rounding::kOdd}), 1001},
      // The reference prints int64_t here, a type that these chips have nowhere else.
      {kFloat, kInt32, kNearest | kDirected, 1001},
      {kHalf, kInt4, kPlain, 2002},
      {kHalf, kInt16, kNearest, 2002},
      {kInt32, kInt16, kPlain, 2002},
      {kInt32, kHalf, UINT32_MAX, 2002},
  };
  for (const OlderCast& older : kOlderCasts) {
    if (older.src == cast.src && older.dst == cast.dst && (older.modes >> cast.mode & 1) != 0)
      return older.oldest;
  }
  return 2201;
}

[[noreturn]] void RejectCast(Core& core, VectorOperation cast, const Call& call) {
  static constexpr const char* kModeNames[] = {"CAST_NONE",  "CAST_RINT",  "CAST_FLOOR", "CAST_CEIL",
                                               "CAST_ROUND", "CAST_TRUNC", "CAST_ODD"};
  const auto modes_to = [&](DataType dst) {
    std::string names;
    for (size_t mode = 0; mode < std::size(kModeNames); ++mode) {
      if (kPlans.Find({kCast, dst, cast.src, static_cast<Rounding>(mode)}).oldest_chip > core.arch().number)
        continue;
      names += fmt::format("{}{}", names.empty() ? "" : ", ", kModeNames[mode]);
    }
    return names;
  };
  const std::string problem = fmt::format("cannot convert {} to {}", NameOf(cast.src), NameOf(cast.dst));
  const std::string_view chip = core.launch().chip.name;
  if (const std::string modes = modes_to(cast.dst); !modes.empty()) {
    const char* mode = cast.mode < std::size(kModeNames) ? kModeNames[cast.mode] : "this rounding mode";
    core.BadParameter(call, fmt::format("{} with {} on {}", problem, mode, chip),
                      fmt::format("use {}", modes));
  }
  uint32_t targets = 0;
  for (int dst = 0; dst < static_cast<int>(kOther); ++dst)
    targets |= modes_to(static_cast<DataType>(dst)).empty() ? 0 : 1U << dst;
  core.BadParameter(
      call, fmt::format("{} on {}", problem, chip),
      targets == 0 ? ""
                   : fmt::format("{} converts to {}", NameOf(cast.src), NameOf(TypeSet::OfBits(targets))));
}

}  // namespace

std::optional<uint16_t> OldestChipWith(VectorOperation operation) {
  if (operation.op == kCast) return OldestChipWithCast(operation);
  for (const uint16_t arch : {1001, 2002, 2201}) {
    if (Takes(arch, operation.op, operation.dst, operation.src)) return arch;
  }
  return std::nullopt;
}

void RejectOperation(Core& core, VectorOperation operation, const Call& call) {
  if (operation.op == kCast) RejectCast(core, operation, call);
  core.Require(Row(call.api, operation.op), operation.src, call);
  if (IsComparison(operation.op)) {
    core.BadParameter(call, operation.src == kInt32 ? "can compare int32_t only with CMPMODE::EQ"
                                                    : "has an unknown CMPMODE");
  }
  core.BadParameter(
      call, fmt::format("cannot give {} from {}", NameOf(operation.dst), NameOf(operation.src)),
      fmt::format("it gives {}", NameOf(TypeSet::OfBits(DestinationTypesOf(operation.op, operation.src)))));
}

}  // namespace toprope
