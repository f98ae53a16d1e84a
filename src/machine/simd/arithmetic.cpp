// Kernels of one operation on one type.
#include "machine/simd/dispatch.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "machine/simd/arithmetic.cpp"
#include <hwy/foreach_target.h>

#include "machine/simd/math-inl.h"
#include "machine/simd/operators-inl.h"

HWY_BEFORE_NAMESPACE();
namespace toprope::simd::HWY_NAMESPACE {
namespace {

struct Quotient {
  template <typename T>
  static HWY_INLINE Floats Of(Floats a, Floats b, const Overflow&) {
    return Canonical(hn::Div(a, b));
  }
};

template <bool kGreater>
struct Extreme {
  template <typename T, typename V>
  static HWY_INLINE V Of(V a, V b, const Overflow&) {
    if constexpr (kIsFloating<T>) {
      return kGreater ? Maximum(a, b) : Minimum(a, b);
    } else {
      return kGreater ? hn::Max(a, b) : hn::Min(a, b);
    }
  }
};

// The chip goes by the sign bit, so it scales -0 too.
struct LeakyRectifier {
  template <typename T>
  static HWY_INLINE Floats Of(Floats a, Floats slope, const Overflow&) {
    const auto negative = hn::RebindMask(FloatTag(), hn::Lt(BitsOf(a), SplatInt(0)));
    return Canonical(hn::IfThenElse(negative, hn::Mul(a, slope), a));
  }
};

template <VectorOp kOp>
struct Function {
  template <typename T>
  static HWY_INLINE Floats Of(Floats a) {
    if constexpr (kOp == VectorOp::kAbs) return Canonical(hn::Abs(a));
    if constexpr (kOp == VectorOp::kExp) return Exp(a);
    if constexpr (kOp == VectorOp::kLn) return Log(a);
    if constexpr (kOp == VectorOp::kSqrt) return Canonical(hn::Sqrt(a));
    if constexpr (kOp == VectorOp::kRsqrt) return RsqrtEstimate(a);
    if constexpr (kOp == VectorOp::kReciprocal) return ReciprocalEstimate(a);
  }
};

template <VectorOp kOp>
constexpr auto Functions() {
  return Maps<Function<kOp>, Second::kNone, Half, float>(kOp);
}

template <VectorOp kOp>
struct Bitwise {
  template <typename T, typename V>
  static HWY_INLINE V Of(V a, V b, const Overflow&) {
    return kOp == VectorOp::kAnd ? hn::And(a, b) : hn::Or(a, b);
  }
  template <typename T, typename V>
  static HWY_INLINE V Of(V a) {
    return hn::Not(a);
  }
};

// A distance may be the whole width, which hosts treat differently, so each shift is made in two steps.
template <VectorOp kOp, typename T>
struct Shift : StepOf<hn::MaxLanes(TagOf<T>())> {
  HWY_INLINE explicit Shift(uint64_t distance)
      : last(distance != 0 ? 1 : 0), first(static_cast<T>(distance) - last) {}
  HWY_INLINE void operator()(const Work& work, size_t lane) const {
    const TagOf<T> tag;
    const VecOf<T> a = Load<T>(work.src[0], lane);
    if constexpr (kOp == VectorOp::kShiftLeft) {
      // A signed lane keeps its sign.
      const VecOf<T> kept = hn::Set(tag, hwy::LimitsMin<T>());
      const VecOf<T> moved = hn::ShiftLeftSame(hn::ShiftLeftSame(a, first), last);
      Store<T>(hn::Or(hn::And(kept, a), hn::AndNot(kept, moved)), work, lane);
    } else {
      const VecOf<T> almost = hn::ShiftRightSame(a, first);
      const VecOf<T> carry =
          hn::Set(tag, kOp == VectorOp::kShiftRightRounded && std::is_signed_v<T> ? last : 0);
      Store<T>(hn::Add(hn::ShiftRightSame(almost, last), hn::And(almost, carry)), work, lane);
    }
  }
  int last;
  int first;
};

template <VectorOp kOp>
constexpr auto Shifts() {
  return std::array{KernelOf<Shift<kOp, int16_t>>({kOp, DataType::kInt16}),
                    KernelOf<Shift<kOp, uint16_t>>({kOp, DataType::kUint16}),
                    KernelOf<Shift<kOp, int32_t>>({kOp, DataType::kInt32}),
                    KernelOf<Shift<kOp, uint32_t>>({kOp, DataType::kUint32})};
}

template <typename Bits>
struct Fill : StepOf<hn::MaxLanes(TagOf<Bits>())> {
  HWY_INLINE explicit Fill(uint64_t bits) : value(Broadcast<Bits>(bits)) {}
  HWY_INLINE void operator()(const Work& work, size_t lane) const { Store<Bits>(value, work, lane); }
  VecOf<Bits> value;
};

template <typename... Types>
constexpr auto Fills() {
  return std::array{
      KernelOf<Fill<hwy::UnsignedFromSize<sizeof(Types)>>>({VectorOp::kDuplicate, TypeOf<Types>()})...};
}

template <typename T>
struct Index : StepOf<hn::MaxLanes(TagOf<T>())> {
  using Counter = std::conditional_t<kIsFloating<T>, float, T>;
  static constexpr uint32_t kIndexStride = kRepeatBytes / sizeof(T);
  HWY_INLINE explicit Index(uint64_t bits) : first(Broadcast<T>(bits)), steps(hn::Iota(TagOf<T>(), 0)) {}
  HWY_INLINE void operator()(const Work& work, size_t lane) const {
    const auto base = static_cast<Counter>(static_cast<int32_t>(work.first_index + lane));
    Store<T>(Sum::Of<T>(first, hn::Add(steps, hn::Set(TagOf<T>(), base)), work.overflow), work, lane);
  }
  VecOf<T> first;
  VecOf<T> steps;
};

template <typename... Types>
constexpr auto Indices() {
  return std::array{KernelOf<Index<Types>>({VectorOp::kCreateVecIndex, TypeOf<Types>()})...};
}

template <typename Operator, Second kSecond, typename... More>
constexpr auto OnNumbers(VectorOp op) {
  return Maps<Operator, kSecond, int16_t, int32_t, Half, float, More...>(op);
}

using enum VectorOp;
using enum Second;
// Only atomic copies take int8_t and bfloat16_t.
constexpr std::array kKernels =
    Join(OnNumbers<Sum, kTensor, int8_t, Bfloat16>(kAdd),
         OnNumbers<Extreme<true>, kTensor, int8_t, Bfloat16>(kMax),
         OnNumbers<Extreme<false>, kTensor, int8_t, Bfloat16>(kMin), OnNumbers<Difference, kTensor>(kSub),
         OnNumbers<Product, kTensor>(kMul), Maps<Quotient, kTensor, Half, float>(kDiv),
         OnNumbers<Sum, kScalar>(kAdds), OnNumbers<Product, kScalar>(kMuls),
         OnNumbers<Extreme<true>, kScalar>(kMaxs), OnNumbers<Extreme<false>, kScalar>(kMins),
         Maps<LeakyRectifier, kScalar, Half, float>(kLeakyRelu),
         Maps<Rectifier, kNone, int32_t, Half, float>(kRelu), Functions<kAbs>(), Functions<kExp>(),
         Functions<kLn>(), Functions<kSqrt>(), Functions<kRsqrt>(), Functions<kReciprocal>(),
         Maps<Bitwise<kAnd>, kTensor, int16_t, uint16_t>(kAnd),
         Maps<Bitwise<kOr>, kTensor, int16_t, uint16_t>(kOr),
         Maps<Bitwise<kNot>, kNone, int16_t, uint16_t>(kNot), Shifts<kShiftLeft>(), Shifts<kShiftRight>(),
         Shifts<kShiftRightRounded>(), Fills<int16_t, uint16_t, Half, Bfloat16, int32_t, uint32_t, float>(),
         Indices<int16_t, int32_t, Half, float>());

}  // namespace

constexpr std::span<const Kernel> kArithmetic = kKernels;

}  // namespace toprope::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
std::span<const toprope::simd::Kernel> toprope::simd::ArithmeticKernels(Target target) {
  return KernelsOn(target, TOPROPE_ON_EACH_TARGET(kArithmetic));
}
#endif
