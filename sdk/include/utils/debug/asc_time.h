// Time stamps and profiler marks, under the C API's names.
#pragma once

#include <time.h>

#include "kernel_operator.h"

inline void asc_time_stamp(uint32_t label, TOPROPE_SITE) { AscendC::PrintTimeStamp(label, site); }
inline void asc_prof_start(TOPROPE_SITE) { AscendC::MetricsProfStart(site); }
inline void asc_prof_stop(TOPROPE_SITE) { AscendC::MetricsProfStop(site); }

// A kernel's clock() has the C library's name. This body is only ever inlined, so the library keeps its own.
extern inline __attribute__((gnu_inline, always_inline)) clock_t clock() noexcept {
  return toprope::ReadClock();
}
