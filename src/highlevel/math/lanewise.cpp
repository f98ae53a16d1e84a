#include <array>

#include "highlevel/common/operation.h"
#include "highlevel/math/kernels.h"
#include "tiling/math_scratch.h"

namespace toprope {
namespace {

using enum DataType;
using enum MathFunction;

constexpr TypeSet kReal = {kHalf, kFloat};
constexpr TypeSet kPowerTypes = {kHalf, kFloat, kInt32};
constexpr TypeSet kXorTypes = {kInt16, kUint16};
constexpr ApiSupport kMathApis[] = {
    {"Acos, Acosh, Asin, Asinh, Atan, Atanh, Axpy (with a temporary buffer), Ceil, ClampMax, ClampMin, Cos, "
     "Cosh, "
     "Digamma, Erf, Erfc, Floor, Fmod, Frac, Lgamma, Log, Log2, Log10, Round, Sign, Sin, Sinh, Tan, Tanh, "
     "Trunc",
     kReal,
     kReal,
     {}},
    {"Exp (with taylorExpandLevel)", kReal, {}, {}},
    {"Power", kPowerTypes, kPowerTypes, {}},
    {"Xor", kXorTypes, kXorTypes, {}},
};
const ApiFamily kMathFamily("High-level mathematics", kMathApis);

constexpr ApiSupport kActivationApis[] = {
    {"FasterGelu, FasterGeluV2, GeGLU, Gelu, Silu, SwiGLU, Swish", kReal, kReal, {}},
    {"ReGlu", {kHalf, kBfloat16, kFloat}, kReal, {}},
    {"Sigmoid", kReal, kReal, kReal},
};
const ApiFamily kActivationFamily("Activations", kActivationApis);

// What comes of a destination that is exactly a source.
enum class InPlace : uint8_t {
  kAllowed,
  kUndocumented,  // The reference forbids it, but published kernels rely on it.
  kWrong,  // With no temporary space, the destination must hold intermediates while the source is needed.
};

struct Traits {
  const ApiSupport* support = &kMathApis[0];
  uint8_t passes =
      1;  // An estimate of the basic instructions that the method takes; Exp, Ln and Div count twice.
  InPlace in_place = InPlace::kUndocumented;
  bool stays_half = false;      // Its passes over half are not widened to float.
  bool reuses_source = false;   // isReuseSource has an effect on float.
  bool has_half_range = false;  // Its input must lie within +-65504, even as float.
};

constexpr Traits TraitsOf(MathFunction function) {
  const ApiSupport* const activation = &kActivationApis[0];
  switch (function) {
    case kCeil:
    case kFloor: return {};
    case kRound:
    case kTrunc: return {.in_place = InPlace::kAllowed};
    case kAxpy:
    case kFrac: return {.passes = 2};
    case kClampMax:
    case kClampMin:
    case kLog: return {.passes = 2, .stays_half = true};
    case kLog10: return {.passes = 3, .stays_half = true};
    case kLog2: return {.passes = 3};
    case kSign: return {.passes = 5, .stays_half = true};
    case kAtanh:
    case kCosh:
    case kFmod:
    case kSinh: return {.passes = 8};
    case kTanh: return {.passes = 9};
    case kAcosh: return {.passes = 7, .has_half_range = true};
    case kAsinh: return {.passes = 12, .has_half_range = true};
    case kCos:
    case kSin: return {.passes = 30, .reuses_source = true, .has_half_range = true};
    case kTan: return {.passes = 30, .has_half_range = true};
    case kErf: return {.passes = 26};
    case kAcos:
    case kAsin:
    case kAtan:
    case kErfc: return {.passes = 45};
    case kDigamma:
    case kLgamma: return {.passes = 80, .reuses_source = true};
    case kExp: return {.support = &kMathApis[1], .passes = 2, .reuses_source = true};
    case kPower: return {.support = &kMathApis[2], .passes = 25};
    case kXor: return {.support = &kMathApis[3], .passes = 4, .stays_half = true};
    case kFasterGelu: return {activation, 6, InPlace::kAllowed, true};
    case kGelu: return {activation, 10, InPlace::kAllowed, true};
    case kFasterGeluV2: return {activation, 15, InPlace::kAllowed, true};
    case kSilu:
    case kSwish: return {activation, 6, InPlace::kWrong, true};
    case kSwiGlu: return {activation, 7};
    case kGeGlu: return {activation, 10};
    case kReGlu: return {&kActivationApis[1], 2};
    case kSigmoid: return {.support = &kActivationApis[2], .passes = 7, .stays_half = true};
  }
  return {};
}

constexpr auto kTraits = [] {
  std::array<Traits, kMathFunctionCount> traits;
  for (size_t i = 0; i < traits.size(); ++i) traits[i] = TraitsOf(static_cast<MathFunction>(i));
  return traits;
}();

constexpr bool UsesReservedUb(MathFunction function) {
  return function == kDigamma || function == kLgamma || function == kPower || function == kSign;
}

uint32_t RepeatsFor(const Traits& traits, const MathOptions& options, uint32_t count) {
  const bool narrow = BitsOf(options.type) == 16;
  const bool widens = narrow && (options.widened || !traits.stays_half);
  const uint32_t passes = traits.passes + (widens ? 2 : 0) + 3 * options.taylor_terms;
  return passes * RepeatsOf(uint64_t{count} * (narrow && !widens ? 2 : 4));
}

void CheckOverlap(const Operation& op, InPlace rule, const Operand& dst, const Operand& src) {
  if (rule == InPlace::kWrong || dst.layout.bytes != src.layout.bytes) return op.RequireApart(dst, src);
  op.RequireSameOrApart(dst, src);
  if (rule == InPlace::kUndocumented && dst.data == src.data) op.WarnInPlace();
}

void CheckRange(const Operation& op, const Operand& src, uint32_t count) {
  constexpr float kLargestHalf = 65504;
  if (op.core().observer() == nullptr) return;
  if (simd::AnyFiniteBeyond(reinterpret_cast<const float*>(src.data), count, kLargestHalf)) {
    op.Warn("is given values beyond 65504 in magnitude, for which the chip's result is not specified",
            "bring the input into range first");
  }
}

}  // namespace

void RunMath(MathFunction function, const MathOperands& operands, const MathOptions& options,
             const Call& call) {
  Operation op(call);
  if (!op.runs()) return;
  const Traits& traits = kTraits[static_cast<size_t>(function)];
  op.core().Require(*traits.support, options.type, call);
  const uint32_t count = operands.count;
  if (count == 0) return;

  const uint32_t width = BitsOf(options.type) / 8;
  const uint32_t dst_width = function == kAxpy && options.widened ? sizeof(float) : width;
  const uint64_t bytes = uint64_t{count} * width;
  const Operand& dst = op.Add(*operands.dst, function == kAxpy ? Mode::kUpdate : Mode::kWrite,
                              Layout::Contiguous(uint64_t{count} * dst_width), "dstTensor");
  const auto read = [&](const View* view, const char* name) -> const Operand* {
    if (view == nullptr) return nullptr;
    const Operand& src = op.Read(*view, bytes, name);
    CheckOverlap(op, traits.in_place, dst, src);
    return &src;
  };
  const Operand* first = read(operands.first, operands.second == nullptr ? "srcTensor" : "src0Tensor");
  const Operand* second = read(operands.second, "src1Tensor");
  if (traits.has_half_range && options.type == kFloat && first != nullptr) CheckRange(op, *first, count);

  // Without Taylor terms, Exp is the basic instruction.
  const bool is_basic = function == kExp && options.taylor_terms == 0;
  const bool reuses = options.reuse_source && traits.reuses_source && options.type == kFloat && !is_basic;
  if (!is_basic) op.TakeScratch(operands.scratch, MathScratch(function, width, reuses).For(bytes));
  if (UsesReservedUb(function) && op.core().arch().split_cores) op.UseReservedUb();
  if (reuses && first != nullptr && first->data != dst.data) op.Clobber(*first->view, first->layout);

  const auto trace = [&](Dataflow& flow) {
    for (const View* src : {operands.first, operands.second}) {
      if (src != nullptr) flow.Derive(At(*dst.view), dst_width, At(*src), width, count);
    }
    if (dst.mode == Mode::kUpdate) flow.Derive(At(*dst.view), dst_width, At(*dst.view), dst_width, count);
  };
  op.Run(Opcode::kArithmetic, options.type, RepeatsFor(traits, options, count), trace, [&] {
    simd::ComputeLanes(function, {dst.data, first != nullptr ? first->data : nullptr,
                                  second != nullptr ? second->data : nullptr, count, options});
    if (op.core().registers.saturates_floats() && dst_width == 2 && function != kXor)
      simd::Saturate(dst.data, count, options.type);
  });
}

}  // namespace toprope
