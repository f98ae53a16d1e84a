// AscendQuant, AscendDequant and AscendAntiQuant.
#pragma once

#include "toprope/abi/quantize.h"
#include "toprope/kernel/tensor.h"

namespace AscendC {

struct AscendQuantConfig {
  constexpr AscendQuantConfig(uint32_t count, uint32_t offsets, uint32_t scales, uint32_t scratch_bytes)
      : calcCount(count), offsetCount(offsets), scaleCount(scales), workLocalSize(scratch_bytes) {}
  uint32_t calcCount;
  uint32_t offsetCount;
  uint32_t scaleCount;
  uint32_t workLocalSize;
};
inline constexpr AscendQuantConfig ASCEND_QUANT_DEFAULT_CFG = {0, 0, 0, 0};

enum class DeQuantMode : uint8_t { DEQUANT_WITH_SINGLE_ROW, DEQUANT_WITH_MULTI_ROW };

struct DequantParams {
  uint32_t m;
  uint32_t n;
  uint32_t calCount;
};

struct AntiQuantShapeInfo {
  uint32_t offsetHeight = 0;
  uint32_t offsetWidth = 0;
  uint32_t scaleHeight = 0;
  uint32_t scaleWidth = 0;
};

}  // namespace AscendC

namespace toprope {

template <typename T>
Coefficient CoefficientOf(const AscendC::LocalTensor<T>& tensor) {
  return {&ViewOf(tensor)};
}
inline Coefficient CoefficientOf(float value) { return {nullptr, value}; }

// A complete configuration takes the place of the arguments.
constexpr QuantCounts Configured(const AscendC::AscendQuantConfig& config, const QuantCounts& given) {
  if (config.calcCount == 0 || config.workLocalSize == 0) return given;
  if (given.scales == 0) return {config.calcCount};
  if (config.scaleCount == 0) return given;
  return {config.calcCount, config.scaleCount, given.offsets == 0 ? 0 : config.offsetCount};
}

constexpr DequantShape DequantShapeOf(const AscendC::DequantParams& params, AscendC::DeQuantMode mode) {
  return {params.m, params.n, params.calCount, mode == AscendC::DeQuantMode::DEQUANT_WITH_SINGLE_ROW};
}

constexpr AntiQuantShape AntiQuantShapeOf(uint32_t k, bool transposed,
                                          const AscendC::AntiQuantShapeInfo& info) {
  return {k, transposed, transposed ? info.scaleWidth : info.scaleHeight,
          transposed ? info.offsetWidth : info.offsetHeight};
}

}  // namespace toprope

// The last arguments of each of these macros are the parameters that follow `src`.
#define TOPROPE_QUANT_FORM(SCRATCH, ELEMENTS, SCALES, OFFSETS, ...)                                       \
  template <typename T, bool kReuse = false, const AscendQuantConfig& kConfig = ASCEND_QUANT_DEFAULT_CFG> \
  inline void AscendQuant(const LocalTensor<int8_t>& dst, const LocalTensor<T>& src, __VA_ARGS__,         \
                          toprope::Site site = toprope::Site::Here()) {                                   \
    toprope::RunQuant({&ViewOf(dst), &ViewOf(src), SCRATCH, toprope::CoefficientOf(scale),                \
                       toprope::CoefficientOf(offset)},                                                   \
                      toprope::kDataTypeOf<T>, toprope::Configured(kConfig, {ELEMENTS, SCALES, OFFSETS}), \
                      site);                                                                              \
  }
#define TOPROPE_QUANT(ELEMENTS, SCALES, OFFSETS, ...)                                                       \
  TOPROPE_QUANT_FORM(&ViewOf(tmp), ELEMENTS, SCALES, OFFSETS, const LocalTensor<uint8_t>& tmp, __VA_ARGS__) \
  TOPROPE_QUANT_FORM(nullptr, ELEMENTS, SCALES, OFFSETS, __VA_ARGS__)

#define TOPROPE_DEQUANT_FORM(SCRATCH, SHAPE, ...)                                                    \
  template <typename T, typename Scale, DeQuantMode kMode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW>    \
  inline void AscendDequant(const LocalTensor<T>& dst, const LocalTensor<int32_t>& src, __VA_ARGS__, \
                            toprope::Site site = toprope::Site::Here()) {                            \
    toprope::RunDequant({&ViewOf(dst), &ViewOf(src), SCRATCH, toprope::CoefficientOf(scale), {}},    \
                        toprope::kDataTypeOf<T>, toprope::kDataTypeOf<Scale>, SHAPE, site);          \
  }
#define TOPROPE_DEQUANT(SHAPE, SCALE, LAST)                                               \
  TOPROPE_DEQUANT_FORM(&ViewOf(tmp), SHAPE, SCALE, const LocalTensor<uint8_t>& tmp, LAST) \
  TOPROPE_DEQUANT_FORM(nullptr, SHAPE, SCALE, LAST)

#define TOPROPE_ANTIQUANT_FORM(SCRATCH, OFFSET, ...)                                                 \
  template <typename Input, typename T, bool kTransposed>                                            \
  inline void AscendAntiQuant(const LocalTensor<T>& dst, const LocalTensor<Input>& src, __VA_ARGS__, \
                              uint32_t k, const AntiQuantShapeInfo& info = {},                       \
                              toprope::Site site = toprope::Site::Here()) {                          \
    toprope::RunAntiQuant({&ViewOf(dst), &ViewOf(src), SCRATCH, toprope::CoefficientOf(scale),       \
                           toprope::CoefficientOf(OFFSET)},                                          \
                          toprope::kDataTypeOf<T>, toprope::kDataTypeOf<Input>,                      \
                          toprope::AntiQuantShapeOf(k, kTransposed, info), site);                    \
  }
#define TOPROPE_ANTIQUANT(COEFFICIENT)                                                           \
  TOPROPE_ANTIQUANT_FORM(&ViewOf(tmp), offset, COEFFICIENT offset, COEFFICIENT scale,            \
                         const LocalTensor<uint8_t>& tmp)                                        \
  TOPROPE_ANTIQUANT_FORM(&ViewOf(tmp), 0.0F, COEFFICIENT scale, const LocalTensor<uint8_t>& tmp) \
  TOPROPE_ANTIQUANT_FORM(nullptr, offset, COEFFICIENT offset, COEFFICIENT scale)

namespace AscendC {

TOPROPE_QUANT(count, 0, 0, float scale, float offset, uint32_t count)
TOPROPE_QUANT(src.GetSize(), 0, 0, float scale, float offset)
TOPROPE_QUANT(count, scales, 0, const LocalTensor<T>& scale, const T offset, uint32_t scales, uint32_t count)
TOPROPE_QUANT(src.GetSize(), scale.GetSize(), 0, const LocalTensor<T>& scale, const T offset)
TOPROPE_QUANT(count, scales, offsets, const LocalTensor<T>& scale, const LocalTensor<T>& offset,
              uint32_t scales, uint32_t offsets, uint32_t count)
TOPROPE_QUANT(src.GetSize(), scale.GetSize(), offset.GetSize(), const LocalTensor<T>& scale,
              const LocalTensor<T>& offset)

TOPROPE_DEQUANT(toprope::DequantShapeOf(params, kMode), const LocalTensor<Scale>& scale, DequantParams params)
TOPROPE_DEQUANT(toprope::DequantShapeOf(params, kMode), const Scale scale, DequantParams params)
TOPROPE_DEQUANT(count, const LocalTensor<Scale>& scale, uint32_t count)
TOPROPE_DEQUANT_FORM(&ViewOf(tmp), src.GetSize(), const LocalTensor<Scale>& scale,
                     const LocalTensor<uint8_t>& tmp)
TOPROPE_DEQUANT_FORM(nullptr, src.GetSize(), const LocalTensor<Scale>& scale)

TOPROPE_ANTIQUANT(const LocalTensor<T>&)
TOPROPE_ANTIQUANT(const T)

}  // namespace AscendC
