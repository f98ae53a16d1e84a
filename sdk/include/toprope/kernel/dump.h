// DumpTensor.
#pragma once

#include "toprope/abi/registers.h"
#include "toprope/kernel/print.h"
#include "toprope/kernel/tensor.h"

namespace AscendC {

// Names the memory that printing goes through on the chip. Here it needs none.
inline void InitDump(bool, uint8_t*, uint32_t, toprope::Site site = toprope::Site::Here()) {
  toprope::IssueHint({"InitDump", site});
}

template <typename T>
inline void DumpTensor(const toprope::TensorBase<T>& tensor, uint32_t label, uint32_t count,
                       toprope::Site site = toprope::Site::Here()) {
  if (!toprope::kPrints) return;
  toprope::PrintTensor(ViewOf(tensor), toprope::kDataTypeOf<T>, label, count, nullptr, {"DumpTensor", site});
}

template <typename T>
inline void DumpTensor(const toprope::TensorBase<T>& tensor, uint32_t label, uint32_t count,
                       const ShapeInfo& shape, toprope::Site site = toprope::Site::Here()) {
  if (!toprope::kPrints) return;
  const toprope::ShapeRecord record = toprope::ToRecord(shape);
  toprope::PrintTensor(ViewOf(tensor), toprope::kDataTypeOf<T>, label, count, &record, {"DumpTensor", site});
}

template <typename T>
inline void DumpAccChkPoint(const toprope::TensorBase<T>& tensor, uint32_t label, uint32_t offset,
                            uint32_t count, toprope::Site site = toprope::Site::Here()) {
  if (!toprope::kPrints) return;
  toprope::PrintTensor(ViewOf(tensor).Advanced(toprope::BytesOfElements<T>(offset)), toprope::kDataTypeOf<T>,
                       label, count, nullptr, {"DumpAccChkPoint", site});
}

}  // namespace AscendC
