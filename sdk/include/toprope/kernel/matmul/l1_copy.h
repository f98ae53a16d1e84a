// Copies from UB into L1 that change the format. They pass through Matmul's workspace, as plain ones do.
#pragma once

#include "toprope/abi/matmul.h"
#include "toprope/kernel/data_copy.h"
#include "toprope/kernel/layout_copy.h"

namespace AscendC {

template <typename T>
inline void DataCopy(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Nd2NzParams& params,
                     toprope::Site site = toprope::Site::Here()) {
  toprope::CopyNdToNz(ViewOf(dst), ViewOf(src), toprope::CopiedType<T>(), toprope::ShapeOf(params),
                      {"DataCopy", site});
}

template <typename T>
inline void DataCopyPad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyExtParams& bursts,
                        const Nd2NzParams& params, toprope::Site site = toprope::Site::Here()) {
  toprope::cube::client::CopyPaddedToL1(ViewOf(dst), ViewOf(src), toprope::CopiedType<T>(),
                                        toprope::BurstsOf(bursts), toprope::ShapeOf(params),
                                        {"DataCopyPad", site});
}

}  // namespace AscendC
