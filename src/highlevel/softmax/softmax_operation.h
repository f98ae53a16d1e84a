// What the members of the SoftMax family share.
#pragma once

#include "highlevel/matrix/matrix_operation.h"
#include "toprope/abi/softmax.h"

namespace toprope {

inline constexpr ApiSupport kSoftmaxApis[] = {
    {"SoftMax, SimpleSoftMax, LogSoftMax, SoftmaxFlash, SoftmaxFlashV2, SoftmaxGrad, SoftmaxGradFront, "
     "AdjustSoftMaxRes",
     kHalfOrFloat,
     kHalfOrFloat,
     {}},
    {"SoftmaxFlashV3", {DataType::kHalf}, {}, {}},
};

// Checks the type and the shape, which comes from the options or else from `src`. The result may have no
// rows.
PaddedRows CheckedSoftmaxShape(const Operation& op, const ApiSupport& api, TypedView src,
                               const SoftmaxOptions& options);

}  // namespace toprope
