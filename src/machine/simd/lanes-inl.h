// The loop that every lane-wise kernel shares, and how it loads and stores each type.
#if defined(TOPROPE_SIMD_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TOPROPE_SIMD_LANES_INL_H
#undef TOPROPE_SIMD_LANES_INL_H
#else
#define TOPROPE_SIMD_LANES_INL_H
#endif

#include <array>
#include <bit>
#include <utility>

#include "machine/simd/floats-inl.h"
#include "machine/simd/kernel.h"

HWY_BEFORE_NAMESPACE();
namespace toprope::simd::HWY_NAMESPACE {

template <typename T>
constexpr bool kIsFloating =
    std::is_same_v<T, float> || std::is_same_v<T, Half> || std::is_same_v<T, Bfloat16>;

// Two signed 4-bit lanes, the first in the low bits.
struct Int4Pair {
  uint8_t bits;
};

template <typename T>
constexpr DataType TypeOf() {
  if constexpr (std::is_same_v<T, float>) return DataType::kFloat;
  if constexpr (std::is_same_v<T, Half>) return DataType::kHalf;
  if constexpr (std::is_same_v<T, Bfloat16>) return DataType::kBfloat16;
  if constexpr (std::is_same_v<T, Int4Pair>) return DataType::kInt4;
  return static_cast<DataType>(static_cast<int>(DataType::kInt8) + 2 * std::countr_zero(sizeof(T)) +
                               std::is_unsigned_v<T>);
}

// Lanes of T in registers: floating types as float, integers as they are.
template <typename T>
using TagOf = hn::ScalableTag<std::conditional_t<kIsFloating<T>, float, T>>;
template <typename T>
using VecOf = hn::Vec<TagOf<T>>;

template <typename T>
HWY_INLINE const T* At(const std::byte* row, size_t lane) {
  return reinterpret_cast<const T*>(row) + lane;
}
template <typename T>
HWY_INLINE T* At(std::byte* row, size_t lane) {
  return reinterpret_cast<T*>(row) + lane;
}

template <typename T>
HWY_INLINE VecOf<T> Load(const std::byte* row, size_t lane) {
  if constexpr (kIsFloating<T>) {
    return LoadFloats(At<T>(row, lane));
  } else {
    return hn::LoadU(TagOf<T>(), At<T>(row, lane));
  }
}

template <typename T>
HWY_INLINE VecOf<T> Broadcast(uint64_t bits) {
  return hn::Set(TagOf<T>(), std::bit_cast<T>(static_cast<hwy::UnsignedFromSize<sizeof(T)>>(bits)));
}

template <typename T>
HWY_INLINE Floats WithOverflow(Floats value, const Overflow& overflow) {
  if (sizeof(T) == 2 && HWY_UNLIKELY(overflow.saturate_floats)) return Saturated<T>(value);
  return value;
}

// Stores a result whose NaNs are canonical already.
template <typename T>
HWY_INLINE void Store(VecOf<T> value, const Work& work, size_t lane) {
  if constexpr (kIsFloating<T>) {
    StoreFloats(WithOverflow<T>(value, work.overflow), At<T>(work.dst, lane));
  } else {
    hn::StoreU(value, TagOf<T>(), At<T>(work.dst, lane));
  }
}

template <typename Step>
HWY_INLINE Step MakeStep(uint64_t scalar) {
  if constexpr (std::is_empty_v<Step>) {
    return {};
  } else {
    return Step(scalar);
  }
}

// A Step does kLanes lanes of the row that `work` points to, from `lane`.
template <typename Step>
void RunRows(const Work& given) {
  const Step step = MakeStep<Step>(given.scalar);
  // A copy, which the compiler knows that stores cannot change.
  Work work = given;
  do {
    size_t lane = 0;
    do {
      step(work, lane);
      lane += Step::kLanes;
    } while (lane < work.lanes);
    work.dst += given.dst_stride;
    work.src[0] += given.src_stride[0];
    work.src[1] += given.src_stride[1];
    work.src[2] += given.src_stride[2];
    work.first_index += Step::kIndexStride;
  } while (--work.rows != 0);
}

template <size_t kStep>
struct StepOf {
  static_assert(kStep <= kLongestStep);
  static constexpr size_t kLanes = kStep;
  static constexpr uint32_t kIndexStride = 0;
};

template <typename Step>
constexpr Kernel KernelOf(VectorOperation operation) {
  return {operation, &RunRows<Step>, Step::kLanes};
}

template <size_t... kSizes>
constexpr auto Join(const std::array<Kernel, kSizes>&... lists) {
  const auto all = std::to_array<std::span<const Kernel>>({lists...});
  const auto at = [&](size_t index) {
    const std::span<const Kernel>* list = all.data();
    while (index >= list->size()) index -= list++->size();
    return (*list)[index];
  };
  return [&]<size_t... kIndex>(std::index_sequence<kIndex...>) { return std::array{at(kIndex)...}; }
  (std::make_index_sequence<(kSizes + ...)>());
}

// Where the second operand comes from.
enum class Second : uint8_t { kNone, kTensor, kScalar };

// dst = Function::Of<T>(a, b, overflow), or Of<T>(a) without a second operand.
template <typename Function, Second kSecond, typename T>
struct Map : StepOf<hn::MaxLanes(TagOf<T>())> {
  HWY_INLINE explicit Map(uint64_t bits) : scalar(Broadcast<T>(bits)) {}
  HWY_INLINE void operator()(const Work& work, size_t lane) const {
    const VecOf<T> a = Load<T>(work.src[0], lane);
    if constexpr (kSecond == Second::kNone) {
      Store<T>(Function::template Of<T>(a), work, lane);
    } else {
      const VecOf<T> b = kSecond == Second::kScalar ? scalar : Load<T>(work.src[1], lane);
      Store<T>(Function::template Of<T>(a, b, work.overflow), work, lane);
    }
  }
  VecOf<T> scalar;
};

template <typename Function, Second kSecond, typename... Types>
constexpr auto Maps(VectorOp op) {
  return std::array{KernelOf<Map<Function, kSecond, Types>>({op, TypeOf<Types>()})...};
}

}  // namespace toprope::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
