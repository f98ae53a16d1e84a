// Declares a library tiling struct from one list of its fields:
//
//   #define TOPROPE_PAD_TILING(FIELD) FIELD(uint32_t, srcHeight) FIELD(uint32_t, srcWidth)
//   TOPROPE_KERNEL_TILING(PadTiling, TOPROPE_PAD_TILING)  // For kernel_tiling/kernel_tiling.h.
//   TOPROPE_HOST_TILING(PadTiling, TOPROPE_PAD_TILING)    // For tiling/tiling_api.h.
#pragma once

#include <cstdint>

#define TOPROPE_PLAIN_FIELD(type, name) type name = 0;

// AscendC::tiling::NAME, which is also a global name.
#define TOPROPE_KERNEL_TILING(name, FIELDS) \
  namespace AscendC {                       \
  namespace tiling {                        \
  struct name {                             \
    FIELDS(TOPROPE_PLAIN_FIELD)             \
  };                                        \
  }                                         \
  }                                         \
  using AscendC::tiling::name;

// optiling::NAME. It needs register/tilingdata_base.h.
#define TOPROPE_HOST_TILING(name, FIELDS) \
  namespace optiling {                    \
  BEGIN_TILING_DATA_DEF(name)             \
  FIELDS(TILING_DATA_FIELD_DEF)           \
  END_TILING_DATA_DEF                     \
  }
