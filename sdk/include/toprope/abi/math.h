// The lane-wise functions of the high-level API.
#pragma once

#include <cstdint>

#include "toprope/abi/view.h"

namespace toprope {

enum class MathFunction : uint8_t {
  kAcos,
  kAcosh,
  kAsin,
  kAsinh,
  kAtan,
  kAtanh,
  kAxpy,
  kCeil,
  kClampMax,
  kClampMin,
  kCos,
  kCosh,
  kDigamma,
  kErf,
  kErfc,
  kExp,
  kFasterGelu,
  kFasterGeluV2,
  kFloor,
  kFmod,
  kFrac,
  kGeGlu,
  kGelu,
  kLgamma,
  kLog,
  kLog10,
  kLog2,
  kPower,
  kReGlu,
  kRound,
  kSigmoid,
  kSign,
  kSilu,
  kSin,
  kSinh,
  kSwiGlu,
  kSwish,
  kTan,
  kTanh,
  kTrunc,
  kXor,
};
constexpr int kMathFunctionCount = static_cast<int>(MathFunction::kXor) + 1;

struct MathOperands {
  const View* dst;
  const View* first;    // Null for a Power whose base is the scalar.
  const View* second;   // Null unless the function takes two tensors.
  const View* scratch;  // Null for what the TPipe has left.
  uint32_t count;
};

struct MathOptions {
  DataType type;  // Of the sources.
  bool reuse_source = false;
  uint64_t scalar = 0;  // The bits of a value of `type`; of a float for SwiGLU.
  uint8_t taylor_terms = 0;
  bool widened = false;  // Gelu computes in float, or Axpy adds to floats, although `type` is half.
};

void RunMath(MathFunction function, const MathOperands& operands, const MathOptions& options,
             const Call& call);

struct CumSumShape {
  uint32_t rows;
  uint32_t columns;
  bool along_rows;
  bool sklansky;
};
// `last_row` is null unless it is wanted.
void RunCumSum(const View& dst, const View* last_row, const View& src, const View* scratch, DataType type,
               const CumSumShape& shape, Site site);

}  // namespace toprope
