// The mathematical functions of the high-level API.
#pragma once

#include "toprope/kernel/highlevel/math_overloads.h"

// These take no temporary buffer.
#define TOPROPE_MATH_PLAIN(NAME, FUNCTION, PARAMETERS, SOURCES, SCALAR)                          \
  TOPROPE_MATH_FORM(NAME, FUNCTION, PARAMETERS, SOURCES, SCALAR, nullptr, count, uint32_t count, \
                    toprope::Site site)                                                          \
  TOPROPE_MATH_FORM(NAME, FUNCTION, PARAMETERS, SOURCES, SCALAR, nullptr, src.GetSize(), toprope::Site site)

namespace AscendC {

TOPROPE_MATH_UNARY(TOPROPE_MATH_WHOLE, Acos)
TOPROPE_MATH_UNARY(TOPROPE_MATH_WHOLE, Acosh)
TOPROPE_MATH_UNARY(TOPROPE_MATH_WHOLE, Asin)
TOPROPE_MATH_UNARY(TOPROPE_MATH_WHOLE, Asinh)
TOPROPE_MATH_UNARY(TOPROPE_MATH_WHOLE, Atan)
TOPROPE_MATH_UNARY(TOPROPE_MATH_WHOLE, Atanh)
TOPROPE_MATH_UNARY(TOPROPE_MATH_WHOLE, Cos)
TOPROPE_MATH_UNARY(TOPROPE_MATH_WHOLE, Cosh)
TOPROPE_MATH_UNARY(TOPROPE_MATH_WHOLE, Erf)
TOPROPE_MATH_UNARY(TOPROPE_MATH_WHOLE, Erfc)
TOPROPE_MATH_UNARY(TOPROPE_MATH_WHOLE, Frac)
TOPROPE_MATH_UNARY(TOPROPE_MATH_WHOLE, Log2)
TOPROPE_MATH_UNARY(TOPROPE_MATH_WHOLE, Sign)
TOPROPE_MATH_UNARY(TOPROPE_MATH_WHOLE, Sin)
TOPROPE_MATH_UNARY(TOPROPE_MATH_WHOLE, Sinh)
TOPROPE_MATH_UNARY(TOPROPE_MATH_WHOLE, Tan)
TOPROPE_MATH_UNARY(TOPROPE_MATH_WHOLE, Tanh)
TOPROPE_MATH_UNARY(TOPROPE_MATH_WHOLE, Trunc)
TOPROPE_MATH_UNARY(TOPROPE_MATH_COUNTED, Ceil)
TOPROPE_MATH_UNARY(TOPROPE_MATH_COUNTED, Digamma)
TOPROPE_MATH_UNARY(TOPROPE_MATH_COUNTED, Floor)
TOPROPE_MATH_UNARY(TOPROPE_MATH_COUNTED, Lgamma)
TOPROPE_MATH_UNARY(TOPROPE_MATH_COUNTED, Round)
TOPROPE_MATH_UNARY(TOPROPE_MATH_PLAIN, Log)
TOPROPE_MATH_UNARY(TOPROPE_MATH_PLAIN, Log10)
TOPROPE_MATH_BINARY(TOPROPE_MATH_WHOLE, Fmod, kFmod)
TOPROPE_MATH_BINARY(TOPROPE_MATH_WHOLE, Power, kPower)
TOPROPE_MATH_BINARY(TOPROPE_MATH_WHOLE, Xor, kXor)
TOPROPE_MATH_WHOLE(Power, kPower, (const LocalTensor<T>& src, const T& exponent), (&ViewOf(src), nullptr),
                   toprope::ToBits(exponent))
TOPROPE_MATH_WHOLE(Power, kPower, (const T& base, const LocalTensor<T>& src), (nullptr, &ViewOf(src)),
                   toprope::ToBits(base))

TOPROPE_MATH_FORM(ClampMax, kClampMax, (const LocalTensor<T>& src), (&ViewOf(src), nullptr),
                  toprope::ToBits(limit), &ViewOf(tmp), count, const LocalTensor<uint8_t>& tmp, const T limit,
                  uint32_t count, toprope::Site site)
TOPROPE_MATH_FORM(ClampMax, kClampMax, (const LocalTensor<T>& src), (&ViewOf(src), nullptr),
                  toprope::ToBits(limit), nullptr, count, const T limit, uint32_t count, toprope::Site site)
TOPROPE_MATH_FORM(ClampMin, kClampMin, (const LocalTensor<T>& src), (&ViewOf(src), nullptr),
                  toprope::ToBits(limit), &ViewOf(tmp), count, const LocalTensor<uint8_t>& tmp, const T limit,
                  uint32_t count, toprope::Site site)
TOPROPE_MATH_FORM(ClampMin, kClampMin, (const LocalTensor<T>& src), (&ViewOf(src), nullptr),
                  toprope::ToBits(limit), nullptr, count, const T limit, uint32_t count, toprope::Site site)

template <typename T, uint8_t kTaylorTerms, bool kReuse = false>
inline void Exp(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& tmp,
                uint32_t count, toprope::Site site = toprope::Site::Here()) {
  toprope::RunMath(toprope::MathFunction::kExp, {&ViewOf(dst), &ViewOf(src), nullptr, &ViewOf(tmp), count},
                   {toprope::kDataTypeOf<T>, kReuse, 0, kTaylorTerms}, {"Exp", site});
}
template <typename T, uint8_t kTaylorTerms, bool kReuse = false>
inline void Exp(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count,
                toprope::Site site = toprope::Site::Here()) {
  toprope::RunMath(toprope::MathFunction::kExp, {&ViewOf(dst), &ViewOf(src), nullptr, nullptr, count},
                   {toprope::kDataTypeOf<T>, kReuse, 0, kTaylorTerms}, {"Exp", site});
}

template <typename T, typename U, bool kReuse = false>
inline void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const U factor,
                 const LocalTensor<uint8_t>& tmp, uint32_t count,
                 toprope::Site site = toprope::Site::Here()) {
  constexpr bool kWidened = std::is_same_v<T, float> && std::is_same_v<U, half>;
  static_assert(kWidened || std::is_same_v<T, U>, "Axpy takes tensors of one type, or adds half to float");
  toprope::RunMath(toprope::MathFunction::kAxpy, {&ViewOf(dst), &ViewOf(src), nullptr, &ViewOf(tmp), count},
                   {toprope::kDataTypeOf<U>, kReuse, toprope::ToBits(factor), 0, kWidened}, {"Axpy", site});
}

enum class CumSumAlgorithm { CUMSUM_ALGORITHM_LINEBYLINE, CUMSUM_ALGORITHM_SKLANSKY };

struct CumSumConfig {
  bool isLastAxis = true;
  bool isReuseSource = false;
  bool outputLastRow = false;
  CumSumAlgorithm algorithm = CumSumAlgorithm::CUMSUM_ALGORITHM_LINEBYLINE;
};
inline constexpr CumSumConfig defaultCumSumConfig = {true, false, true};

struct CumSumInfo {
  uint32_t outter = 0;
  uint32_t inner = 0;
};

template <typename T, const CumSumConfig& kConfig = defaultCumSumConfig>
inline void CumSum(LocalTensor<T>& dst, LocalTensor<T>& last_row, const LocalTensor<T>& src,
                   LocalTensor<uint8_t>& tmp, const CumSumInfo& info,
                   toprope::Site site = toprope::Site::Here()) {
  toprope::RunCumSum(ViewOf(dst), kConfig.outputLastRow ? &ViewOf(last_row) : nullptr, ViewOf(src),
                     &ViewOf(tmp), toprope::kDataTypeOf<T>,
                     {info.outter, info.inner, kConfig.isLastAxis,
                      kConfig.algorithm == CumSumAlgorithm::CUMSUM_ALGORITHM_SKLANSKY},
                     site);
}
template <typename T, const CumSumConfig& kConfig = defaultCumSumConfig>
inline void CumSum(LocalTensor<T>& dst, LocalTensor<T>& last_row, const LocalTensor<T>& src,
                   const CumSumInfo& info, toprope::Site site = toprope::Site::Here()) {
  toprope::RunCumSum(ViewOf(dst), kConfig.outputLastRow ? &ViewOf(last_row) : nullptr, ViewOf(src), nullptr,
                     toprope::kDataTypeOf<T>,
                     {info.outter, info.inner, kConfig.isLastAxis,
                      kConfig.algorithm == CumSumAlgorithm::CUMSUM_ALGORITHM_SKLANSKY},
                     site);
}

}  // namespace AscendC
