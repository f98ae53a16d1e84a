// DumpTensor for pointers.
#pragma once

#include "kernel_operator.h"

#define TOPROPE_DUMP(name, space)                                                                          \
  template <typename T>                                                                                    \
  inline void name(T* data, uint32_t label, uint32_t count, TOPROPE_SITE) {                                \
    if (!toprope::kPrints) return;                                                                         \
    toprope::PrintTensor(toprope::ViewOfPointer(space, data, site), toprope::kDataTypeOf<T>, label, count, \
                         nullptr, {#name, site});                                                          \
  }
TOPROPE_DUMP(asc_dump_gm, toprope::Space::kGm)
TOPROPE_DUMP(asc_dump_ubuf, toprope::Space::kUb)
TOPROPE_DUMP(asc_dump_l1buf, toprope::Space::kL1)
TOPROPE_DUMP(asc_dump_cbuf, toprope::Space::kL0C)
TOPROPE_DUMP(asc_dump, toprope::SpaceOfPointer(data, site))
#undef TOPROPE_DUMP
