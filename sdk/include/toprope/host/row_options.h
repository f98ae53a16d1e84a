// Choices that both a kernel and its tiling code make about the operations on rows and shapes.
#pragma once

#include <cstdint>

#include "toprope/abi/data_format.h"

namespace AscendC {

// Axis by axis, whether it is kept (A) or reduced (R).
enum class ReducePattern : uint32_t {
  AR,
  RA,
  R,
  ARA,
  ARAR,
  ARARA,
  ARARAR,
  ARARARA,
  ARARARAR,
  ARARARARA,
  RAR,
  RARA,
  RARAR,
  RARARA,
  RARARAR,
  RARARARA,
};

enum class TopKMode { TOPK_NORMAL, TOPK_NSMALL };

struct TransDataConfig {
  DataFormat srcFormat;
  DataFormat dstFormat;
};

}  // namespace AscendC
