// Compiles a source file once for each target. It must come before every Highway header:
//
//   #include "machine/simd/dispatch.h"
//   #undef HWY_TARGET_INCLUDE
//   #define HWY_TARGET_INCLUDE "machine/simd/sum.cpp"
//   #include <hwy/foreach_target.h>
//
//   #include "machine/simd/floats-inl.h"
//
//   HWY_BEFORE_NAMESPACE();
//   namespace toprope::simd::HWY_NAMESPACE {
//   float Sum(const float* values, size_t count) { ... }
//   }
//   HWY_AFTER_NAMESPACE();
//
//   #if HWY_ONCE
//   namespace toprope::simd {
//   float Sum(const float* values, size_t count) { return TOPROPE_DISPATCH(Sum)(values, count); }
//   }
//   #endif
//
// The portable target is HWY_SCALAR, whose vectors have one lane: g++ 12 miscompiles HWY_EMU128.
#pragma once

#define HWY_BROKEN_EMU128 1
#define HWY_COMPILE_ALL_ATTAINABLE
#define HWY_DISABLED_TARGETS (~(HWY_AVX3 | HWY_AVX2 | HWY_NEON | HWY_SCALAR))

#include "machine/simd/target.h"

// The address of each target's function or variable `name`, in the order of Target.
#define TOPROPE_ON_EACH_TARGET(name) \
  { &N_SCALAR::name, HWY_CHOOSE_AVX2(name), HWY_CHOOSE_AVX3(name), HWY_CHOOSE_NEON(name) }

// The current target's `name`.
#define TOPROPE_DISPATCH(name)                                                          \
  (*[] {                                                                                \
    static constexpr decltype(&N_SCALAR::name) kTable[] = TOPROPE_ON_EACH_TARGET(name); \
    return kTable[static_cast<int>(::toprope::simd::current_target)];                   \
  }())
