// The lane-wise activations of the high-level API.
#pragma once

#include "toprope/kernel/highlevel/math_overloads.h"

// The faster variant's approximations are not published, so kFast changes nothing here.
#define TOPROPE_GELU_FORM(NAME, SCRATCH, ...)                                                               \
  template <typename T, bool kPrecise = false, bool kFast = false>                                          \
  inline void NAME(const LocalTensor<T>& dst, const LocalTensor<T>& src, __VA_ARGS__,                       \
                   toprope::Site site = toprope::Site::Here()) {                                            \
    toprope::RunMath(toprope::MathFunction::k##NAME, {&ViewOf(dst), &ViewOf(src), nullptr, SCRATCH, count}, \
                     {toprope::kDataTypeOf<T>, false, 0, 0, kPrecise}, {#NAME, site});                      \
  }
#define TOPROPE_GELU(NAME)                                                               \
  TOPROPE_GELU_FORM(NAME, &ViewOf(tmp), const LocalTensor<uint8_t>& tmp, uint32_t count) \
  TOPROPE_GELU_FORM(NAME, nullptr, uint32_t count)

namespace AscendC {

TOPROPE_GELU(Gelu)
TOPROPE_GELU(FasterGelu)
TOPROPE_GELU(FasterGeluV2)

TOPROPE_MATH_UNARY(TOPROPE_MATH_WHOLE, Sigmoid)
TOPROPE_MATH_BINARY(TOPROPE_MATH_WHOLE, GeGLU, kGeGlu)
TOPROPE_MATH_BINARY(TOPROPE_MATH_COUNTED, ReGlu, kReGlu)
TOPROPE_MATH_WHOLE(SwiGLU, kSwiGlu,
                   (const LocalTensor<T>& src, const LocalTensor<T>& gate, const float& beta),
                   (&ViewOf(src), &ViewOf(gate)), toprope::ToBits(beta))

TOPROPE_MATH_FORM(Silu, kSilu, (const LocalTensor<T>& src), (&ViewOf(src), nullptr), 0, nullptr, count,
                  uint32_t count, toprope::Site site)
TOPROPE_MATH_FORM(Swish, kSwish, (const LocalTensor<T>& src), (&ViewOf(src), nullptr), toprope::ToBits(beta),
                  nullptr, count, uint32_t count, const T beta, toprope::Site site)

}  // namespace AscendC
