// How the operations on rows and shapes pass their tensors to the library.
#pragma once

#include "toprope/abi/typed_view.h"
#include "toprope/host/row_tiling_structs.h"
#include "toprope/kernel/tensor.h"

namespace toprope {

template <typename T>
inline TypedView Typed(const AscendC::LocalTensor<T>& tensor) {
  return {&ViewOf(tensor), kDataTypeOf<AscendC::PrimT<T>>};
}

}  // namespace toprope

// Most of these APIs come with and without a sharedTmpBuffer. DEFINE is given the library's argument for it,
// and then the parameter with its comma, or nothing.
#define TOPROPE_BOTH_SCRATCH_FORMS(DEFINE) \
  DEFINE(nullptr, )                        \
  DEFINE(&ViewOf(scratch), const LocalTensor<uint8_t>& scratch, )

#define TOPROPE_CALLER toprope::Site site = toprope::Site::Here()
