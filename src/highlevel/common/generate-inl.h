// The loop that fills a run of elements a vector at a time.
#if defined(TOPROPE_HIGHLEVEL_GENERATE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TOPROPE_HIGHLEVEL_GENERATE_INL_H
#undef TOPROPE_HIGHLEVEL_GENERATE_INL_H
#else
#define TOPROPE_HIGHLEVEL_GENERATE_INL_H
#endif

#include <cstring>

#include "machine/simd/floats-inl.h"

HWY_BEFORE_NAMESPACE();
namespace toprope::simd::HWY_NAMESPACE {

// Calls store(make(i), address) for i = 0, kLanes, ... and writes no element past `count`. A short `make`
// gains from taking several vectors a turn.
template <size_t kVectors = 1, size_t kLanes = kFloatLanes, typename Make, typename Store>
HWY_INLINE void Generate(std::byte* to, size_t count, size_t width, const Make& make, const Store& store) {
  constexpr size_t kStep = kVectors * kLanes;
  alignas(64) std::byte last[kVectors * HWY_MAX_BYTES];
  const size_t whole = count / kStep * kStep;
  // The last, partial turn goes through the same code, which keeps one copy of `make`.
  std::byte* at = to;
  for (size_t i = 0, end = whole;; at = last, end = count) {
    for (; i < end; i += kStep, at += kStep * width) {
#pragma GCC unroll 4
      for (size_t lane = 0; lane < kStep; lane += kLanes) store(make(i + lane), at + lane * width);
    }
    if (end == count) break;
  }
  if (whole != count) std::memcpy(to + whole * width, last, (count - whole) * width);
}

// Portable code is too long to repeat.
constexpr size_t kShortTurn = kFloatLanes == 1 ? 1 : 2;

// Stores make(i), which gives Floats, as T.
template <typename T, size_t kVectors = 1, typename Make>
HWY_INLINE void GenerateFloats(std::byte* to, size_t count, const Make& make) {
  Generate<kVectors>(to, count, sizeof(T), make, [](Floats value, std::byte* at) HWY_ATTR {
    StoreFloats(value, reinterpret_cast<T*>(at));
  });
}

template <typename T>
HWY_INLINE Floats FloatsAt(const std::byte* elements, size_t index) {
  return LoadFloats(reinterpret_cast<const T*>(elements) + index);
}

}  // namespace toprope::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
