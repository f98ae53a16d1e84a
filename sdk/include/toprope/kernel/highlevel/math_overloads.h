// The sets of overloads that most lane-wise functions share.
#pragma once

#include "toprope/abi/math.h"
#include "toprope/kernel/tensor.h"

// NAME(PARAMETERS, count), with and without a temporary buffer before the count. SOURCES gives MathOperands'
// `first` and `second`, and SCALAR its `scalar`. All three lists are in parentheses.
#define TOPROPE_MATH_LIST(...) __VA_ARGS__
#define TOPROPE_MATH_FORM(NAME, FUNCTION, PARAMETERS, SOURCES, SCALAR, SCRATCH, COUNT, ...) \
  template <typename T, bool kReuse = false>                                                \
  inline void NAME(const LocalTensor<T>& dst, TOPROPE_MATH_LIST PARAMETERS,                 \
                   __VA_ARGS__ = toprope::Site::Here()) {                                   \
    toprope::RunMath(toprope::MathFunction::FUNCTION,                                       \
                     {&ViewOf(dst), TOPROPE_MATH_LIST SOURCES, SCRATCH, COUNT},             \
                     {toprope::kDataTypeOf<T>, kReuse, SCALAR}, {#NAME, site});             \
  }

#define TOPROPE_MATH_COUNTED(NAME, FUNCTION, PARAMETERS, SOURCES, SCALAR)                        \
  TOPROPE_MATH_FORM(NAME, FUNCTION, PARAMETERS, SOURCES, SCALAR, &ViewOf(tmp), count,            \
                    const LocalTensor<uint8_t>& tmp, uint32_t count, toprope::Site site)         \
  TOPROPE_MATH_FORM(NAME, FUNCTION, PARAMETERS, SOURCES, SCALAR, nullptr, count, uint32_t count, \
                    toprope::Site site)

// The same, and both again without the count, for the whole of `src`.
#define TOPROPE_MATH_WHOLE(NAME, FUNCTION, PARAMETERS, SOURCES, SCALAR)                       \
  TOPROPE_MATH_COUNTED(NAME, FUNCTION, PARAMETERS, SOURCES, SCALAR)                           \
  TOPROPE_MATH_FORM(NAME, FUNCTION, PARAMETERS, SOURCES, SCALAR, &ViewOf(tmp), src.GetSize(), \
                    const LocalTensor<uint8_t>& tmp, toprope::Site site)                      \
  TOPROPE_MATH_FORM(NAME, FUNCTION, PARAMETERS, SOURCES, SCALAR, nullptr, src.GetSize(), toprope::Site site)

// FORMS is one of the two above.
#define TOPROPE_MATH_UNARY(FORMS, NAME) \
  FORMS(NAME, k##NAME, (const LocalTensor<T>& src), (&ViewOf(src), nullptr), 0)
#define TOPROPE_MATH_BINARY(FORMS, NAME, FUNCTION)                                \
  FORMS(NAME, FUNCTION, (const LocalTensor<T>& src, const LocalTensor<T>& other), \
        (&ViewOf(src), &ViewOf(other)), 0)
