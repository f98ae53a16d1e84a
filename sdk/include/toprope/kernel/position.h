// Logical positions, and the memories and pipes behind them.
#pragma once

#include <cstdint>

#include "toprope/abi/hardware.h"

namespace AscendC {

enum class TPosition : uint8_t {
  GM,
  A1,
  A2,
  B1,
  B2,
  C1,
  C2,
  CO1,
  CO2,
  VECIN,
  VECOUT,
  VECCALC,
  LCM = VECCALC,
  SPM,
  SHM = SPM,
  TSCM,
  C2PIPE2GM,
  C2PIPE2LOCAL,
  MAX,
};
using QuePosition = TPosition;

enum class Hardware : uint8_t { GM, UB, L1, L0A, L0B, L0C, BIAS, FIXBUF, MAX };

}  // namespace AscendC

namespace toprope {

// The architecture being compiled for. Every pass of the compiler has this macro.
#ifdef TOPROPE_NPU_ARCH
constexpr uint32_t kArch = TOPROPE_NPU_ARCH;
#else
constexpr uint32_t kArch = 2201;
#endif
constexpr bool kSplitCores = kArch == 2201;

constexpr Space SpaceOf(AscendC::TPosition position) {
  using P = AscendC::TPosition;
  switch (position) {
    case P::GM: return Space::kGm;
    case P::A1:
    case P::B1:
    case P::SPM:
    case P::TSCM: return Space::kL1;
    case P::C1: return kSplitCores ? Space::kL1 : Space::kUb;
    case P::A2: return Space::kL0A;
    case P::B2: return Space::kL0B;
    case P::C2: return kSplitCores ? Space::kBias : Space::kL0C;
    case P::CO1: return Space::kL0C;
    case P::CO2: return kSplitCores ? Space::kGm : Space::kUb;
    case P::C2PIPE2GM:
    case P::C2PIPE2LOCAL: return Space::kFixpipe;
    default: return Space::kUb;
  }
}

}  // namespace toprope

namespace AscendC {

constexpr Hardware GetPhyType(TPosition position) {
  return static_cast<Hardware>(toprope::SpaceOf(position));
}

}  // namespace AscendC
