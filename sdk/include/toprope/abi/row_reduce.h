// The high-level reductions. A null `scratch` stands for the part of UB that the TPipe has left.
#pragma once

#include "toprope/abi/typed_view.h"

namespace toprope {

enum class AxisReduction : uint8_t { kSum, kMean, kProduct, kMax, kMin, kAny, kAll };

// Sum and Mean, which add in the documented order.
void SumEachRow(TypedView dst, const View& src, PaddedRows shape, DataType accumulator, bool mean,
                const View* scratch, const Call& call);

struct AxisOptions {
  uint32_t rows;
  uint32_t columns;
  bool along_rows;  // Pattern AR rather than RA.
  bool padded;
  bool reuse_source;
  const View* scratch;
};
void ReduceAxis(AxisReduction reduction, TypedView dst, const View& src, const AxisOptions& options,
                const Call& call);

void SumOfXor(TypedView dst, const View& src0, const View& src1, uint32_t count, bool reuse_source,
              const View* scratch, const Call& call);

}  // namespace toprope
