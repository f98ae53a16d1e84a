// What the normalisations share.
#pragma once

#include "highlevel/matrix/matrix_operation.h"
#include "toprope/abi/normalize.h"

namespace toprope {

inline constexpr ApiSupport kNormApis[] = {
    {"LayerNorm, LayerNormGrad, LayerNormGradBeta, Normalize, RmsNorm, DeepNorm, BatchNorm, WelfordUpdate",
     kHalfOrFloat,
     kHalfOrFloat,
     {}},
    {"GroupNorm", kHalfOrFloat, {}, {}},
    {"WelfordFinalize", {DataType::kFloat}, {DataType::kFloat}, {}},
};

// Checks the type and the options, and sets the shape. False if there is nothing to do.
bool BeginNorm(MatrixOperation& op, const ApiSupport& api, DataType type, const NormOptions& options,
               Mixing mixing);

constexpr RowShape StoredShape(const NormOptions& options) {
  return {options.shape.rows, options.shape.width};
}

}  // namespace toprope
