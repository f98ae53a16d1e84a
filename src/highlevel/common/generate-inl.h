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

// Calls store(make(i), address) for i = 0, kLanes, ... and writes no element past `count`.
template <size_t kLanes = kFloatLanes, typename Make, typename Store>
HWY_INLINE void Generate(std::byte* to, size_t count, size_t width, const Make& make, const Store& store) {
  alignas(64) std::byte last[HWY_MAX_BYTES];
  const size_t whole = count / kLanes * kLanes;
  // The last, partial vector takes a second turn through the same code, which keeps one copy of `make`.
  std::byte* at = to;
  for (size_t i = 0, end = whole;; at = last, end = count) {
    for (; i < end; i += kLanes, at += kLanes * width) store(make(i), at);
    if (end == count) break;
  }
  if (whole != count) std::memcpy(to + whole * width, last, (count - whole) * width);
}

// Stores make(i), which gives Floats, as T.
template <typename T, typename Make>
HWY_INLINE void GenerateFloats(std::byte* to, size_t count, const Make& make) {
  Generate(to, count, sizeof(T), make,
           [](Floats value, std::byte* at) HWY_ATTR { StoreFloats(value, reinterpret_cast<T*>(at)); });
}

template <typename T>
HWY_INLINE Floats FloatsAt(const std::byte* elements, size_t index) {
  return LoadFloats(reinterpret_cast<const T*>(elements) + index);
}

}  // namespace toprope::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
