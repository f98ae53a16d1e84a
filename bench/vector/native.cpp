#include "vector/native.h"

#include <hwy/highway.h>
// This one needs the other first.
#include <hwy/contrib/math/math-inl.h>

#include <map>

namespace toprope::bench {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Half = hwy::float16_t;
using Bfloat16 = hwy::bfloat16_t;

constexpr hn::ScalableTag<float> kFloats;
constexpr hn::ScalableTag<int32_t> kInts;
constexpr size_t kLanes = hn::MaxLanes(kFloats);

template <typename T>
auto Load(const void* from, size_t index) {
  const auto lanes = hn::LoadU(hn::Rebind<T, decltype(kFloats)>(), static_cast<const T*>(from) + index);
  if constexpr (sizeof(T) == 4) {
    return lanes;
  } else if constexpr (std::is_integral_v<T>) {
    return hn::PromoteTo(kInts, lanes);
  } else {
    return hn::PromoteTo(kFloats, lanes);
  }
}

template <typename T, typename V>
void Store(V lanes, void* to, size_t index) {
  const hn::Rebind<T, decltype(kFloats)> tag;
  if constexpr (sizeof(T) == 4) {
    hn::StoreU(lanes, tag, static_cast<T*>(to) + index);
  } else {
    hn::StoreU(hn::DemoteTo(tag, lanes), tag, static_cast<T*>(to) + index);
  }
}

// z = expression of a, b and z's old value c.
#define LOOP(Dst, Src, ...)                                                 \
  [](void* z, const void* x, const void* y, size_t count) {                 \
    for (size_t i = 0; i < count; i += kLanes) {                            \
      [[maybe_unused]] const auto a = Load<Src>(x, i), b = Load<Src>(y, i); \
      [[maybe_unused]] const auto c = Load<Dst>(z, i);                      \
      Store<Dst>(__VA_ARGS__, z, i);                                        \
    }                                                                       \
  }

template <typename V>
V AsHalf(V value) {
  return hn::PromoteTo(kFloats, hn::DemoteTo(hn::Rebind<Half, decltype(kFloats)>(), value));
}

template <typename V>
auto ToBfloat16(V value) {
  const auto bits = hn::BitCast(kInts, value);
  const auto odd = hn::And(hn::ShiftRight<16>(bits), hn::Set(kInts, 1));
  return hn::ShiftRight<16>(hn::Add(hn::Add(bits, hn::Set(kInts, 0x7FFF)), odd));
}

void Compare(void* z, const void* x, const void* y, size_t count) {
  for (size_t i = 0; i < count; i += kLanes)
    hn::StoreMaskBits(kFloats, hn::Lt(Load<float>(x, i), Load<float>(y, i)),
                      static_cast<uint8_t*>(z) + i / 8);
}

void Select(void* z, const void* x, const void* y, size_t count) {
  for (size_t i = 0; i < count; i += kLanes) {
    const auto chosen = hn::LoadMaskBits(kFloats, static_cast<const uint8_t*>(y) + i / 8);
    Store<float>(hn::IfThenElse(chosen, Load<float>(x, i), Load<float>(y, i)), z, i);
  }
}

void And(void* z, const void* x, const void* y, size_t count) {
  for (size_t i = 0; i < count; ++i)
    static_cast<uint16_t*>(z)[i] = static_cast<const uint16_t*>(x)[i] & static_cast<const uint16_t*>(y)[i];
}

void Lengthen(void* z, const void* x, const void*, size_t count) {
  for (size_t i = 0; i < count; ++i) static_cast<int64_t*>(z)[i] = static_cast<const int32_t*>(x)[i];
}

}  // namespace

NativeLoop FindNativeLoop(std::string_view name) {
  static const std::map<std::string_view, NativeLoop> loops = {
      {"Add", LOOP(float, float, hn::Add(a, b))},
      {"AddHalf", LOOP(Half, Half, hn::Add(a, b))},
      {"MulInt32", LOOP(int32_t, int32_t, hn::Mul(a, b))},
      {"Div", LOOP(float, float, hn::Div(a, b))},
      {"Max", LOOP(float, float, hn::Max(a, b))},
      {"MaxHalf", LOOP(Half, Half, hn::Max(a, b))},
      {"Muls", LOOP(float, float, hn::Mul(a, hn::Set(kFloats, 3)))},
      {"MulsHalf", LOOP(Half, Half, hn::Mul(a, hn::Set(kFloats, 3)))},
      {"Maxs", LOOP(float, float, hn::Max(a, hn::Set(kFloats, 3)))},
      {"Relu", LOOP(float, float, hn::Max(a, hn::Zero(kFloats)))},
      {"Exp", LOOP(float, float, hn::Exp(kFloats, a))},
      {"ExpHalf", LOOP(Half, Half, hn::Exp(kFloats, a))},
      {"Ln", LOOP(float, float, hn::Log(kFloats, a))},
      {"Sqrt", LOOP(float, float, hn::Sqrt(a))},
      {"Rsqrt", LOOP(float, float, hn::Div(hn::Set(kFloats, 1), hn::Sqrt(a)))},
      {"Reciprocal", LOOP(float, float, hn::Div(hn::Set(kFloats, 1), a))},
      {"And", And},
      {"ShiftLeft", LOOP(int32_t, int32_t, hn::ShiftLeft<3>(a))},
      {"Axpy", LOOP(float, float, hn::MulAdd(a, hn::Set(kFloats, 3), c))},
      {"MulAddDstHalf", LOOP(Half, Half, hn::Add(AsHalf(hn::Mul(a, b)), c))},
      {"MulCast", LOOP(int8_t, Half, hn::NearestInt(AsHalf(hn::Mul(a, b))))},
      {"Duplicate", LOOP(float, float, hn::Set(kFloats, 3))},
      {"CreateVecIndex",
       LOOP(int32_t, int32_t, hn::Add(hn::Iota(kInts, 0), hn::Set(kInts, static_cast<int32_t>(i))))},
      {"CastHalfToFloat", LOOP(float, Half, a)},
      {"CastFloatToHalf", LOOP(Half, float, a)},
      {"CastBfloat16ToFloat", LOOP(float, Bfloat16, a)},
      {"CastFloatToBfloat16", LOOP(int16_t, float, ToBfloat16(a))},
      {"CastFloatToInt32", LOOP(int32_t, float, hn::ConvertTo(kInts, hn::Floor(a)))},
      {"CastHalfToInt8", LOOP(int8_t, Half, hn::NearestInt(a))},
      {"CastInt32ToInt64", Lengthen},
      {"CastDequant", LOOP(int8_t, int16_t,
                           hn::NearestInt(hn::MulAdd(hn::ConvertTo(kFloats, a), hn::Set(kFloats, 0.5F),
                                                     hn::Set(kFloats, 3))))},
      {"Compare", Compare},
      {"Select", Select},
  };
  return loops.at(name);
}

}  // namespace toprope::bench
