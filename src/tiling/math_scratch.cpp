#include "tiling/math_scratch.h"

#include "toprope/host/math_tiling.h"

namespace AscendC {
namespace {

using toprope::ElementsOf;
using toprope::MathFunction;
using toprope::MathScratch;
using toprope::ScratchFactors;
using toprope::ScratchSize;

ScratchSize SizeOf(MathFunction function, const TensorShape& shape, uint32_t type_bytes, bool reuse_source) {
  return MathScratch(function, type_bytes, reuse_source).For(ElementsOf(shape) * type_bytes);
}

void Give(const ScratchFactors& factors, uint32_t& live_values, uint32_t& extra_bytes) {
  live_values = factors.live_values;
  extra_bytes = factors.extra_bytes;
}

ScratchFactors AntiQuantFactors(const TensorShape& scale_shape, bool transposed, TensorDataType output) {
  return toprope::AntiQuantScratch(output == ge::DT_BF16, transposed, ElementsOf(scale_shape) > 1);
}

}  // namespace

#define TOPROPE_DEFINE_SIZE(NAME, FUNCTION)                                                     \
  void NAME(TOPROPE_MATH_SIZE_PARAMETERS) {                                                     \
    SizeOf(MathFunction::FUNCTION, shape, type_bytes, reuse_source).Give(max_bytes, min_bytes); \
  }
#define TOPROPE_DEFINE_FACTORS(NAME, FUNCTION)                                                             \
  void Get##NAME##TmpBufferFactorSize(uint32_t type_bytes, uint32_t& live_values, uint32_t& extra_bytes) { \
    Give(MathScratch(MathFunction::FUNCTION, type_bytes), live_values, extra_bytes);                       \
  }
#define TOPROPE_DEFINE_BOTH(NAME, FUNCTION) \
  TOPROPE_DEFINE_SIZE(Get##NAME##MaxMinTmpSize, FUNCTION) TOPROPE_DEFINE_FACTORS(NAME, FUNCTION)

TOPROPE_USUAL_MATH_SIZES(TOPROPE_DEFINE_BOTH)
TOPROPE_DEFINE_SIZE(GetReGluMaxMinTmpSize, kReGlu)
TOPROPE_DEFINE_SIZE(GetSigmoidMaxMinTmpSize, kSigmoid)
TOPROPE_DEFINE_SIZE(GetSiluTmpSize, kSilu)
TOPROPE_DEFINE_SIZE(GetSwishTmpSize, kSwish)
TOPROPE_DEFINE_FACTORS(Exp, kExp)
TOPROPE_DEFINE_FACTORS(SwiGLU, kSwiGlu)

bool GetExpMaxMinTmpSize(TOPROPE_MATH_SIZE_PARAMETERS) {
  SizeOf(MathFunction::kExp, shape, type_bytes, reuse_source).Give(max_bytes, min_bytes);
  return true;
}

void GetRoundMaxMinTmpSize(const platform_ascendc::PlatformAscendC& /*platform*/,
                           TOPROPE_MATH_SIZE_PARAMETERS) {
  SizeOf(MathFunction::kRound, shape, type_bytes, reuse_source).Give(max_bytes, min_bytes);
}

void GetRoundTmpBufferFactorSize(const platform_ascendc::PlatformAscendC& /*platform*/, uint32_t type_bytes,
                                 uint32_t& live_values, uint32_t& extra_bytes) {
  Give(MathScratch(MathFunction::kRound, type_bytes), live_values, extra_bytes);
}

void GetPowerMaxMinTmpSize(const TensorShape& base_shape, const TensorShape& exponent_shape,
                           bool /*is_integer*/, uint32_t type_bytes, bool reuse_source, uint32_t& max_bytes,
                           uint32_t& min_bytes) {
  const TensorShape& larger =
      ElementsOf(base_shape) >= ElementsOf(exponent_shape) ? base_shape : exponent_shape;
  SizeOf(MathFunction::kPower, larger, type_bytes, reuse_source).Give(max_bytes, min_bytes);
}

void GetPowerTmpBufferFactorSize(bool /*base_is_tensor*/, bool /*exponent_is_tensor*/, bool /*is_integer*/,
                                 uint32_t type_bytes, uint32_t& live_values, uint32_t& extra_bytes) {
  Give(MathScratch(MathFunction::kPower, type_bytes), live_values, extra_bytes);
}

void GetCumSumMaxMinTmpSize(const TensorShape& shape, uint32_t type_bytes, bool is_last_axis,
                            bool /*reuse_source*/, uint32_t& max_bytes, uint32_t& min_bytes) {
  toprope::CumSumScratch(type_bytes, is_last_axis)
      .For(ElementsOf(shape) * type_bytes)
      .Give(max_bytes, min_bytes);
}

void GetGeluMaxMinTmpSize(const TensorShape& shape, uint32_t type_bytes, uint32_t& max_bytes,
                          uint32_t& min_bytes) {
  SizeOf(MathFunction::kGelu, shape, type_bytes, false).Give(max_bytes, min_bytes);
}

uint32_t GetGeluMaxTmpSize(const TensorShape& shape, uint32_t type_bytes) {
  return SizeOf(MathFunction::kGelu, shape, type_bytes, false).Max();
}

uint32_t GetGeluMinTmpSize(const TensorShape& shape, uint32_t type_bytes) {
  return SizeOf(MathFunction::kGelu, shape, type_bytes, false).Min();
}

void GetSwiGLUMaxMinTmpSize(const TensorShape& shape, uint32_t type_bytes, uint32_t& max_bytes,
                            uint32_t& min_bytes, bool reuse_source) {
  SizeOf(MathFunction::kSwiGlu, shape, type_bytes, reuse_source).Give(max_bytes, min_bytes);
}

void GetAscendQuantMaxMinTmpSize(const TensorShape& shape, uint32_t type_bytes, uint32_t& max_bytes,
                                 uint32_t& min_bytes) {
  toprope::kQuantScratch.For(ElementsOf(shape) * type_bytes).Give(max_bytes, min_bytes);
}

void GetAscendQuantTmpBufferFactorSize(uint32_t& live_values, uint32_t& extra_bytes) {
  Give(toprope::kQuantScratch, live_values, extra_bytes);
}

void GetAscendDequantMaxMinTmpSize(const TensorShape& shape, uint32_t /*type_bytes*/, uint32_t& max_bytes,
                                   uint32_t& min_bytes) {
  toprope::kDequantScratch.For(ElementsOf(shape) * sizeof(int32_t)).Give(max_bytes, min_bytes);
}

void GetAscendDequantTmpBufferFactorSize(const TensorShape& /*shape*/, uint32_t& live_values,
                                         uint32_t& extra_bytes) {
  Give(toprope::kDequantScratch, live_values, extra_bytes);
}

void GetAscendAntiQuantMaxMinTmpSize(const TensorShape& shape, const TensorShape& scale_shape,
                                     bool transposed, TensorDataType /*input*/, TensorDataType output,
                                     uint32_t& max_bytes, uint32_t& min_bytes) {
  AntiQuantFactors(scale_shape, transposed, output).For(ElementsOf(shape) * 2).Give(max_bytes, min_bytes);
}

uint32_t GetAscendAntiQuantMaxTmpSize(const TensorShape& shape, const TensorShape& scale_shape,
                                      bool transposed, TensorDataType /*input*/, TensorDataType output) {
  return AntiQuantFactors(scale_shape, transposed, output).For(ElementsOf(shape) * 2).Max();
}

uint32_t GetAscendAntiQuantMinTmpSize(const TensorShape& shape, const TensorShape& scale_shape,
                                      bool transposed, TensorDataType /*input*/, TensorDataType output) {
  return AntiQuantFactors(scale_shape, transposed, output).For(ElementsOf(shape) * 2).Min();
}

void GetAscendAntiQuantTmpBufferFactorSize(const TensorShape& /*shape*/, const TensorShape& scale_shape,
                                           bool transposed, TensorDataType /*input*/, TensorDataType output,
                                           uint32_t& live_values, uint32_t& extra_bytes) {
  Give(AntiQuantFactors(scale_shape, transposed, output), live_values, extra_bytes);
}

}  // namespace AscendC
