// The matrix product.
#pragma once

#include "toprope/abi/cube.h"
#include "toprope/abi/registers.h"
#include "toprope/kernel/tensor.h"

namespace AscendC {

struct MmadParams {
  MmadParams() {}
  MmadParams(uint16_t m, uint16_t n, uint16_t k, bool accumulate, int32_t offset, bool sparse,
             bool winograd_a, bool winograd_b)
      : m(m),
        n(n),
        k(k),
        isBias(accumulate),
        fmOffset(offset),
        enSsparse(sparse),
        enWinogradA(winograd_a),
        enWinogradB(winograd_b) {}
  MmadParams(uint16_t m, uint16_t n, uint16_t k, uint8_t unit_flag, bool from_bias, bool from_zero)
      : m(m), n(n), k(k), unitFlag(unit_flag), cmatrixSource(from_bias), cmatrixInitVal(from_zero) {}
  uint16_t m = 0;
  uint16_t n = 0;
  uint16_t k = 0;
  bool isBias = false;
  int32_t fmOffset = 0;
  bool enSsparse = false;
  bool enWinogradA = false;
  bool enWinogradB = false;
  uint8_t unitFlag = 0;
  bool kDirectionAlign = false;
  bool cmatrixSource = false;
  bool cmatrixInitVal = true;
};

}  // namespace AscendC

namespace toprope::cube {

inline Product ProductOf(const AscendC::MmadParams& params, bool from_bias) {
  using Start = Product::Start;
  const Start start = params.cmatrixInitVal && !params.isBias ? Start::kZero
                      : from_bias                             ? Start::kBias
                                                              : Start::kAccumulate;
  return {params.m, params.n, params.k, start, params.unitFlag, params.kDirectionAlign};
}

template <typename C, typename A, typename B>
void MultiplyTensors(const TensorBase<C>& c, const TensorBase<A>& a, const TensorBase<B>& b,
                     const Product& product, const Call& call) {
  if (kDataTypeOf<A> != kDataTypeOf<B>) StopBadParameter("needs both matrices to have one type", call);
  MultiplyAdd(ViewOf(c), kDataTypeOf<C>, ViewOf(a), ViewOf(b), kDataTypeOf<A>, product, call);
}

}  // namespace toprope::cube

namespace AscendC {

template <typename T, typename U, typename S>
inline void Mmad(const LocalTensor<T>& c, const LocalTensor<U>& a, const LocalTensor<S>& b,
                 const MmadParams& params, toprope::Site site = toprope::Site::Here()) {
  toprope::cube::MultiplyTensors(c, a, b, toprope::cube::ProductOf(params, params.cmatrixSource),
                                 {"Mmad", site});
}

// A bias in L0C is the sum so far.
template <typename T, typename U, typename S, typename V>
inline void Mmad(const LocalTensor<T>& c, const LocalTensor<U>& a, const LocalTensor<S>& b,
                 const LocalTensor<V>& bias, const MmadParams& params,
                 toprope::Site site = toprope::Site::Here()) {
  toprope::cube::Product product =
      toprope::cube::ProductOf(params, ViewOf(bias).space != toprope::Space::kL0C);
  product.bias = &ViewOf(bias);
  toprope::cube::MultiplyTensors(c, a, b, product, {"Mmad", site});
}

template <
    typename T = int32_t, typename U = int8_t,
    std::enable_if_t<std::is_same_v<PrimT<T>, int32_t> && std::is_same_v<PrimT<U>, int8_t>, bool> = true>
inline void MmadWithSparse(const LocalTensor<T>& c, const LocalTensor<U>& a, const LocalTensor<U>& b,
                           const MmadParams& params, toprope::Site site = toprope::Site::Here()) {
  toprope::cube::Product product = toprope::cube::ProductOf(params, params.cmatrixSource);
  product.sparse = true;
  toprope::cube::MultiplyTensors(c, a, b, product, {"MmadWithSparse", site});
}

enum class HF32Mode { ENABLE, DISABLE };
enum class HF32TransMode { NEAREST_ZERO, NEAREST_EVEN };

inline void SetHF32Mode(bool enabled, toprope::Site site = toprope::Site::Here()) {
  toprope::cube::SetHf32(enabled, {"SetHF32Mode", site});
}
inline void SetHF32Mode(HF32Mode mode, toprope::Site site = toprope::Site::Here()) {
  SetHF32Mode(mode == HF32Mode::ENABLE, site);
}
inline void SetHF32TransMode(bool ties_to_zero, toprope::Site site = toprope::Site::Here()) {
  toprope::cube::SetHf32Rounding(ties_to_zero, {"SetHF32TransMode", site});
}
inline void SetHF32TransMode(HF32TransMode mode, toprope::Site site = toprope::Site::Here()) {
  SetHF32TransMode(mode == HF32TransMode::NEAREST_ZERO, site);
}

// These choose the order in which the fractals of a result are finished, and so change no value.
inline void SetMMLayoutTransform(bool, toprope::Site site = toprope::Site::Here()) {
  toprope::IssueHint({"SetMMLayoutTransform", site});
}
inline void SetMMRowMajor(toprope::Site site = toprope::Site::Here()) { SetMMLayoutTransform(true, site); }
inline void SetMMColumnMajor(toprope::Site site = toprope::Site::Here()) {
  SetMMLayoutTransform(false, site);
}

}  // namespace AscendC
