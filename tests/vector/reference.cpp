#include "vector/reference.h"

#include <algorithm>
#include <cmath>

namespace toprope::test {
namespace {

using enum DataType;
using enum VectorOp;
using Real = long double;

struct Format {
  int fraction;
  int bias;
};

Format FormatOf(DataType type) {
  return type == kHalf ? Format{10, 15} : type == kBfloat16 ? Format{7, 127} : Format{23, 127};
}

bool IsSigned(DataType type) { return type != kUint8 && type != kUint16 && type != kUint32; }
uint64_t LowBits(uint32_t count) { return UINT64_MAX >> (64 - count); }

Real RoundWhole(Real value, Rounding rounding) {
  switch (rounding) {
    case Rounding::kFloor: return std::floor(value);
    case Rounding::kCeil: return std::ceil(value);
    case Rounding::kRound: return std::round(value);
    case Rounding::kTrunc: return std::trunc(value);
    case Rounding::kOdd: return std::fmod(std::floor(value), 2) != 0 ? std::floor(value) : std::ceil(value);
    default: return std::rint(value);
  }
}

uint64_t Wrap(DataType type, Real whole) {
  const Real rest = std::fmod(whole, 0x1p64L);
  return (rest < 0 ? -static_cast<uint64_t>(-rest) : static_cast<uint64_t>(rest)) & LowBits(BitsOf(type));
}

// The integer algorithms that the estimates follow.
Real EstimateReciprocal(Real x) {
  if (x == 0 || !std::isfinite(x)) return 1 / x;
  int exponent = 0;
  const int steps = static_cast<int>(std::frexp(std::fabs(x), &exponent) * 512);
  const int estimate = ((1 << 19) / (2 * steps + 1) + 1) / 2;
  return std::copysign(std::ldexp(Real(estimate), -8 - exponent), x);
}

Real EstimateRsqrt(Real x) {
  if (x <= 0 || !std::isfinite(x)) return 1 / std::sqrt(x);
  int exponent = 0;
  Real scaled = std::frexp(x, &exponent);
  if (exponent % 2 != 0) scaled /= 2, ++exponent;
  const int steps = static_cast<int>(scaled * 512);
  const int middle = steps < 256 ? 2 * steps + 1 : (steps | 1) * 2;
  int root = 512;
  while (middle * (root + 1) * (root + 1) < 1 << 28) ++root;
  const int estimate = (root + 1) / 2;
  return std::ldexp(Real(estimate), -8 - exponent / 2);
}

Real Extreme(Real a, Real b, bool greater) {
  if (std::isnan(a) || std::isnan(b)) return NAN;
  const bool a_greater = a == b ? std::signbit(b) : a > b;
  return a_greater == greater ? a : b;
}

Real Relu(Real x) { return x <= 0 ? 0 : x; }

bool Holds(Comparison comparison, Real a, Real b) {
  const bool results[] = {(a < b), (a > b), a == b, a <= b, a >= b, std::islessgreater(a, b)};
  return results[static_cast<int>(comparison)];
}

}  // namespace

bool IsFloating(DataType type) { return type == kHalf || type == kBfloat16 || type == kFloat; }

Real Decode(DataType type, uint64_t bits) {
  const uint32_t width = BitsOf(type);
  const bool negative = IsSigned(type) && (bits >> (width - 1) & 1) != 0;
  if (!IsFloating(type)) return Real(bits & LowBits(width)) - (negative ? std::ldexp(1.0L, width) : 0);
  const auto [fraction, bias] = FormatOf(type);
  const int exponent = static_cast<int>((bits & LowBits(width - 1)) >> fraction);
  const uint64_t significand = bits & LowBits(fraction);
  Real size = std::ldexp(Real(significand + (exponent != 0 ? 1 << fraction : 0)),
                         std::max(exponent, 1) - bias - fraction);
  if (exponent == 2 * bias + 1) size = significand == 0 ? INFINITY : NAN;
  return negative ? -size : size;
}

uint64_t Encode(DataType type, Real value, Rounding rounding) {
  const uint32_t width = BitsOf(type);
  if (!IsFloating(type)) {
    const Real least = IsSigned(type) ? -std::ldexp(1.0L, width - 1) : 0;
    return std::isnan(value)
               ? 0
               : Wrap(type, std::clamp(RoundWhole(value, rounding), least, least + LowBits(width)));
  }
  if (std::isnan(value)) return LowBits(width - 1);
  const auto [fraction, bias] = FormatOf(type);
  const uint64_t sign = uint64_t{std::signbit(value)} << (width - 1);
  const uint64_t infinity = uint64_t(2 * bias + 1) << fraction;
  if (std::isinf(value)) return sign | infinity;
  const int exponent = std::max(std::ilogb(value), 1 - bias);
  const Real units = std::fabs(RoundWhole(std::ldexp(value, fraction - exponent), rounding));
  const uint64_t size = (uint64_t(exponent + bias - 1) << fraction) + static_cast<uint64_t>(units);
  const bool stops_short = rounding == Rounding::kTrunc || rounding == Rounding::kOdd ||
                           rounding == (value < 0 ? Rounding::kCeil : Rounding::kFloor);
  return sign | std::min(size, infinity - stops_short);
}

uint64_t Expected(VectorOperation operation, const Lane& lane, const Saturation& saturation) {
  const DataType dst = operation.dst;
  const DataType src = operation.src;
  const Real a = Decode(src, lane.src0);
  const Real b = Decode(src, lane.src1);
  const Real old = Decode(dst, lane.old);
  const auto store = [&](Real value, bool saturate_integer, Rounding rounding) -> uint64_t {
    if (!IsFloating(dst) && !saturate_integer)
      return std::isfinite(value) ? Wrap(dst, RoundWhole(value, rounding)) : 0;
    const uint64_t bits = Encode(dst, value, rounding);
    if (!IsFloating(dst) || dst == kFloat || !saturation.floats) return bits;
    return std::isnan(value) ? 0 : bits - std::isinf(Decode(dst, bits));
  };
  const auto result = [&](Real value) { return store(value, saturation.integers, Rounding::kRint); };
  const auto cast = [&](Real value, Rounding rounding = Rounding::kRint) {
    return store(value, saturation.casts, rounding);
  };
  const auto as_dst = [&](Real value) { return Decode(dst, result(value)); };
  const auto as_src = [&](Real value) { return IsFloating(src) ? Decode(src, Encode(src, value)) : value; };
  const auto scaled = [](Real value, uint64_t scale) -> Real {
    return static_cast<float>(value) * static_cast<float>(Decode(kHalf, scale));
  };
  const uint64_t sign_bit = IsSigned(src) ? uint64_t{1} << (BitsOf(src) - 1) : 0;
  const auto distance = static_cast<int>(lane.src1);
  switch (operation.op) {
    case kAdd:
    case kAdds: return result(a + b);
    case kSub: return result(a - b);
    case kMul:
    case kMuls: return result(a * b);
    case kDiv: return result(a / b);
    case kMax:
    case kMaxs: return result(Extreme(a, b, true));
    case kMin:
    case kMins: return result(Extreme(a, b, false));
    case kAnd: return lane.src0 & lane.src1;
    case kOr: return lane.src0 | lane.src1;
    case kNot: return ~lane.src0 & 0xFFFF;
    case kAddRelu: return result(Relu(as_dst(a + b)));
    case kSubRelu: return result(Relu(as_dst(a - b)));
    case kMulCast: return cast(as_src(a * b));
    case kAddReluCast: return cast(std::fmax(Relu(as_src(a + b)), 0));
    case kSubReluCast: return cast(std::fmax(Relu(as_src(a - b)), 0));
    case kAddDeqRelu:
      return result(
          Relu(scaled(Decode(src, saturation.integers ? Encode(src, a + b) : Wrap(src, a + b)), lane.old)));
    case kCompare:
    case kCompares: return Holds(static_cast<Comparison>(operation.mode), a, b);
    case kAxpy:
    case kMulAddDst: return result(as_dst(a * b) + old);
    case kFusedMulAdd: return result(as_dst(a * old) + b);
    case kMulAddRelu: return result(Relu(as_dst(a * old) + b));
    case kLeakyRelu: return result(std::signbit(a) ? a * b : a);
    case kShiftLeft:
      return (lane.src0 & sign_bit) | (lane.src0 << distance & LowBits(BitsOf(src)) & ~sign_bit);
    case kShiftRight: return Wrap(dst, std::floor(std::ldexp(a, -distance)));
    case kShiftRightRounded:
      return Wrap(dst, std::floor(std::ldexp(a, -distance) + (IsSigned(src) ? 0.5L : 0)));
    case kAbs: return result(std::fabs(a));
    case kRelu: return result(Relu(a));
    case kExp: return result(std::exp(a));
    case kLn: return result(std::log(a));
    case kSqrt: return result(std::sqrt(a));
    case kRsqrt: return result(EstimateRsqrt(a));
    case kReciprocal: return result(EstimateReciprocal(a));
    case kCast:
      if (src == kInt32 && dst == kHalf) return result(scaled(a, lane.old));
      if (src == dst) return result(RoundWhole(a + 0, static_cast<Rounding>(operation.mode)));
      return cast(a, static_cast<Rounding>(operation.mode));
    case kDuplicate: return lane.src1;
    case kCreateVecIndex: return result(dst == kHalf ? static_cast<float>(b + lane.index) : b + lane.index);
    default: return lane.old != 0 ? lane.src0 : lane.src1;
  }
}

}  // namespace toprope::test
