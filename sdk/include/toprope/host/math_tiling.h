// The temporary space of the lane-wise functions and of quantisation, in bytes.
#pragma once

#include <cstdint>

#include "tiling/platform/platform_ascendc.h"
#include "toprope/host/tensor_shape.h"

// The functions that have both Get<Name>MaxMinTmpSize and Get<Name>TmpBufferFactorSize in their usual form,
// with the library's name for each.
// clang-format off
#define TOPROPE_USUAL_MATH_SIZES(X) \
  X(Acos, kAcos) X(Acosh, kAcosh) X(Asin, kAsin) X(Asinh, kAsinh) X(Atan, kAtan) X(Atanh, kAtanh) \
  X(Axpy, kAxpy) X(Ceil, kCeil) X(Clamp, kClampMax) X(Cos, kCos) X(Cosh, kCosh) X(Digamma, kDigamma) \
  X(Erf, kErf) X(Erfc, kErfc) X(Floor, kFloor) X(Fmod, kFmod) X(Frac, kFrac) X(GeGLU, kGeGlu) \
  X(Lgamma, kLgamma) X(Log, kLog) X(Log10, kLog10) X(Log2, kLog2) X(Sign, kSign) X(Sin, kSin) \
  X(Sinh, kSinh) X(Tan, kTan) X(Tanh, kTanh) X(Trunc, kTrunc) X(Xor, kXor)
// clang-format on

#define TOPROPE_MATH_SIZE_PARAMETERS \
  const TensorShape &shape, uint32_t type_bytes, bool reuse_source, uint32_t &max_bytes, uint32_t &min_bytes

namespace AscendC {

// The most that a function uses is live_values times the bytes of its input, and extra_bytes.
#define TOPROPE_DECLARE_MATH_SIZES(NAME, FUNCTION)             \
  void Get##NAME##MaxMinTmpSize(TOPROPE_MATH_SIZE_PARAMETERS); \
  void Get##NAME##TmpBufferFactorSize(uint32_t type_bytes, uint32_t& live_values, uint32_t& extra_bytes);
TOPROPE_USUAL_MATH_SIZES(TOPROPE_DECLARE_MATH_SIZES)
#undef TOPROPE_DECLARE_MATH_SIZES

bool GetExpMaxMinTmpSize(TOPROPE_MATH_SIZE_PARAMETERS);
void GetExpTmpBufferFactorSize(uint32_t type_bytes, uint32_t& live_values, uint32_t& extra_bytes);

void GetRoundMaxMinTmpSize(const platform_ascendc::PlatformAscendC& platform, TOPROPE_MATH_SIZE_PARAMETERS);
void GetRoundTmpBufferFactorSize(const platform_ascendc::PlatformAscendC& platform, uint32_t type_bytes,
                                 uint32_t& live_values, uint32_t& extra_bytes);

void GetPowerMaxMinTmpSize(const TensorShape& base_shape, const TensorShape& exponent_shape, bool is_integer,
                           uint32_t type_bytes, bool reuse_source, uint32_t& max_bytes, uint32_t& min_bytes);
void GetPowerTmpBufferFactorSize(bool base_is_tensor, bool exponent_is_tensor, bool is_integer,
                                 uint32_t type_bytes, uint32_t& live_values, uint32_t& extra_bytes);

void GetCumSumMaxMinTmpSize(const TensorShape& shape, uint32_t type_bytes, bool is_last_axis,
                            bool reuse_source, uint32_t& max_bytes, uint32_t& min_bytes);

// These also hold for FasterGelu and FasterGeluV2.
void GetGeluMaxMinTmpSize(const TensorShape& shape, uint32_t type_bytes, uint32_t& max_bytes,
                          uint32_t& min_bytes);
uint32_t GetGeluMaxTmpSize(const TensorShape& shape, uint32_t type_bytes);
uint32_t GetGeluMinTmpSize(const TensorShape& shape, uint32_t type_bytes);

void GetReGluMaxMinTmpSize(TOPROPE_MATH_SIZE_PARAMETERS);
void GetSigmoidMaxMinTmpSize(TOPROPE_MATH_SIZE_PARAMETERS);
void GetSiluTmpSize(TOPROPE_MATH_SIZE_PARAMETERS);
void GetSwishTmpSize(TOPROPE_MATH_SIZE_PARAMETERS);

void GetSwiGLUMaxMinTmpSize(const TensorShape& shape, uint32_t type_bytes, uint32_t& max_bytes,
                            uint32_t& min_bytes, bool reuse_source);
void GetSwiGLUTmpBufferFactorSize(uint32_t type_bytes, uint32_t& live_values, uint32_t& extra_bytes);

void GetAscendQuantMaxMinTmpSize(const TensorShape& shape, uint32_t type_bytes, uint32_t& max_bytes,
                                 uint32_t& min_bytes);
void GetAscendQuantTmpBufferFactorSize(uint32_t& live_values, uint32_t& extra_bytes);

void GetAscendDequantMaxMinTmpSize(const TensorShape& shape, uint32_t type_bytes, uint32_t& max_bytes,
                                   uint32_t& min_bytes);
void GetAscendDequantTmpBufferFactorSize(const TensorShape& shape, uint32_t& live_values,
                                         uint32_t& extra_bytes);

#define TOPROPE_ANTIQUANT_SIZE_PARAMETERS                                                          \
  const TensorShape &shape, const TensorShape &scale_shape, bool transposed, TensorDataType input, \
      TensorDataType output
void GetAscendAntiQuantMaxMinTmpSize(TOPROPE_ANTIQUANT_SIZE_PARAMETERS, uint32_t& max_bytes,
                                     uint32_t& min_bytes);
uint32_t GetAscendAntiQuantMaxTmpSize(TOPROPE_ANTIQUANT_SIZE_PARAMETERS);
uint32_t GetAscendAntiQuantMinTmpSize(TOPROPE_ANTIQUANT_SIZE_PARAMETERS);
void GetAscendAntiQuantTmpBufferFactorSize(TOPROPE_ANTIQUANT_SIZE_PARAMETERS, uint32_t& live_values,
                                           uint32_t& extra_bytes);

}  // namespace AscendC
