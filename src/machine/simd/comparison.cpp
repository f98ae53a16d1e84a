// The kernels that turn lanes into bits, and choose lanes by bits.
#include "machine/simd/dispatch.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "machine/simd/comparison.cpp"
#include <hwy/foreach_target.h>

#include <cstring>

#include "machine/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace toprope::simd::HWY_NAMESPACE {
namespace {

using enum Comparison;

// A step covers one word of bits, whatever the length of a vector.
constexpr size_t kWordLanes = 32;

template <Comparison kComparison, typename V>
HWY_INLINE auto Holds(V a, V b) {
  if constexpr (kComparison == kLt) return hn::Lt(a, b);
  if constexpr (kComparison == kGt) return hn::Gt(a, b);
  if constexpr (kComparison == kEq) return hn::Eq(a, b);
  if constexpr (kComparison == kLe) return hn::Le(a, b);
  if constexpr (kComparison == kGe) return hn::Ge(a, b);
  // On the chip, NaN is not unequal to anything either.
  if constexpr (kComparison == kNe) return hn::Or(hn::Lt(a, b), hn::Gt(a, b));
}

template <Comparison kComparison, Second kSecond, typename T>
struct Compare : StepOf<kWordLanes> {
  HWY_INLINE explicit Compare(uint64_t bits) : scalar(Broadcast<T>(bits)) {}
  HWY_INLINE void operator()(const Work& work, size_t lane) const {
    uint32_t word = 0;
#if HWY_TARGET != HWY_SCALAR
#pragma GCC unroll 8
#endif
    for (size_t part = 0; part < kWordLanes; part += kFloatLanes) {
      const VecOf<T> b = kSecond == Second::kScalar ? scalar : Load<T>(work.src[1], lane + part);
      uint64_t bits = 0;
      hn::StoreMaskBits(TagOf<T>(), Holds<kComparison>(Load<T>(work.src[0], lane + part), b),
                        reinterpret_cast<uint8_t*>(&bits));
      word |= bits << part;
    }
    std::memcpy(work.dst + lane / 8, &word, sizeof(word));
  }
  VecOf<T> scalar;
};

template <typename T, Comparison... kComparisons>
constexpr auto Comparisons() {
  return std::array{
      KernelOf<Compare<kComparisons, Second::kTensor, T>>({VectorOp::kCompare, TypeOf<T>(), kComparisons})...,
      KernelOf<Compare<kComparisons, Second::kScalar, T>>(
          {VectorOp::kCompares, TypeOf<T>(), kComparisons})...};
}

// Lanes pass through unchanged, so only their width matters.
template <Second kSecond, typename Bits>
struct Select : StepOf<kWordLanes> {
  HWY_INLINE explicit Select(uint64_t bits) : scalar(Broadcast<Bits>(bits)) {}
  HWY_INLINE void operator()(const Work& work, size_t lane) const {
    const TagOf<Bits> tag;
    uint32_t word;
    std::memcpy(&word, work.src[2] + lane / 8, sizeof(word));
#if HWY_TARGET != HWY_SCALAR
#pragma GCC unroll 8
#endif
    for (size_t part = 0; part < kWordLanes; part += hn::MaxLanes(tag)) {
      const uint64_t bits = word >> part;
      const VecOf<Bits> b = kSecond == Second::kScalar ? scalar : Load<Bits>(work.src[1], lane + part);
      const auto chosen = hn::LoadMaskBits(tag, reinterpret_cast<const uint8_t*>(&bits));
      Store<Bits>(hn::IfThenElse(chosen, Load<Bits>(work.src[0], lane + part), b), work, lane + part);
    }
  }
  VecOf<Bits> scalar;
};

template <typename Bits>
constexpr auto Selections(DataType type) {
  return std::array{KernelOf<Select<Second::kTensor, Bits>>({VectorOp::kSelect, type}),
                    KernelOf<Select<Second::kScalar, Bits>>({VectorOp::kSelectScalar, type})};
}

constexpr std::array kKernels =
    Join(Comparisons<Half, kLt, kGt, kEq, kLe, kGe, kNe>(),
         Comparisons<float, kLt, kGt, kEq, kLe, kGe, kNe>(), Comparisons<int32_t, kEq>(),
         Selections<uint16_t>(DataType::kHalf), Selections<uint32_t>(DataType::kFloat));

}  // namespace

constexpr std::span<const Kernel> kComparisonList = kKernels;

}  // namespace toprope::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
std::span<const toprope::simd::Kernel> toprope::simd::ComparisonKernels(Target target) {
  return KernelsOn(target, TOPROPE_ON_EACH_TARGET(kComparisonList));
}
#endif
